"""What the assistant can do."""

import models  # noqa: F401 - turns telemetry off before OCR or Chroma can load ONNX Runtime

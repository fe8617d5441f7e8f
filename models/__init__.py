"""The catalogue, fetching and converting; chat, embedding, hearing and speaking."""

import os

# ONNX Runtime otherwise reports to its maker from the moment it is imported. Child processes inherit this.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

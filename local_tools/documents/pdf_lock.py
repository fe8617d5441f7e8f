"""PyMuPDF is not thread-safe: whatever uses it in the engine's process holds this."""

import threading

PDF_LOCK = threading.RLock()

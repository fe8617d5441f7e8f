"""From a passage to what the worker is shown."""

"""From a file as it was saved to clean, typed tables."""

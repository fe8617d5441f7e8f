"""From a file to passages. Runs in the library's worker process."""

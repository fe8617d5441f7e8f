"""`linehand doctor`: checks a station, without touching its library."""

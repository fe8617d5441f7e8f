"""Hearing a question in the plant's own words, and saying the answer."""

"""Puts results, questions back and refusals into words."""

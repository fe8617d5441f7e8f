"""Runs a model's Python in Monty, within limits."""

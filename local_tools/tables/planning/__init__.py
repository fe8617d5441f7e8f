"""Searches the plans that a question's links allow, and decides among them."""

"""Watched folders into the database, and what people have made."""

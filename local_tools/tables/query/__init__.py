"""A typed plan, and running it as SQL."""

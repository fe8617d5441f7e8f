"""The shapes that a plan can take: figures, a list, a ranking, the latest record, things side by side."""

"""The engine owns a home's library and the models, and serves every client of that home."""

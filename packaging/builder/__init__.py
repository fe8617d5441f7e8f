"""The stages of building an installer. `packaging/build.py` runs them."""

"""A larger model, for what the dispatcher and the small one cannot settle."""

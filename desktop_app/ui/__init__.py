"""The window: a thin client of `linehand serve`, and the only place that imports Qt."""

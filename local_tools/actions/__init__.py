"""The tools that change something: saving a report, and keeping a shift log."""

"""The ReAct loop, its two planners and what it remembers."""

"""The second planner: the chat model chooses a tool and fills its arguments, and code checks both."""

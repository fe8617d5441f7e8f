"""What stands between a planner's call and a tool."""

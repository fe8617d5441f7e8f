"""Takes a question beyond the station: to a tool found for it, then to a larger model."""

"""Links the words of a question to all that they might mean in a plant's tables."""

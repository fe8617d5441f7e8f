"""From spreadsheets to a catalogue, and from a question to a number."""

"""Other ways to read a question's words: as short forms, slips, homophones and translations of the plant's own."""

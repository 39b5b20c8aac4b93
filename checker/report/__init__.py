"""One module for each output. `words` holds what they say in common."""

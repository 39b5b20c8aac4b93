"""The checker from Python and from pytest. `checker` exports the public names."""

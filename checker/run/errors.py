class BadInput(ValueError):
    """Bad input that has no place in a claims file: a path, a pattern, a setting, an argument."""

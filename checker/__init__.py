"""A proof checker for the inequalities of theory papers."""

"""LaTeX sources: their theorems and steps, which claims cover them, and whether they have changed since."""

"""Linear classifiers that learn from one row at a time."""

"""What to draw and say about a step, as plain data."""

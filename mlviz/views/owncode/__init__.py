"""The window's side of running the user's own code."""

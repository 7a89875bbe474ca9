"""The window's side of exercises and homework."""

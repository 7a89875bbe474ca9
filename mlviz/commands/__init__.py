"""The commands that need no window. Each module has a `main` that takes the parsed options."""

"""A lesson in the window: its slides, their notes, and the ready lessons."""

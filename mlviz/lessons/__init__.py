"""The saved document: slides, their file format, and reading and writing it."""

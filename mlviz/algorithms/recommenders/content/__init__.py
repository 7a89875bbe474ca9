"""Content-based."""

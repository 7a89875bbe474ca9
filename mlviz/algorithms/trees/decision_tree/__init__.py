"""Decision tree."""

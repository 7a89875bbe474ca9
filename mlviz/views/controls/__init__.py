"""The settings and data controls on the left."""

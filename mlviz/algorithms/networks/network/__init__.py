"""Neural network."""

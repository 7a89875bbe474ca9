"""Gradient descent: the shared update rules and their race."""

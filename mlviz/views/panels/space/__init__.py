"""Draws the panel of three dimensions, with QPainter and NumPy alone."""

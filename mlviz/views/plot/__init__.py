"""Draws marks with pyqtgraph."""

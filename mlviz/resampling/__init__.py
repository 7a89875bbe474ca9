"""Fits one supervised model many times, to other rows each time."""

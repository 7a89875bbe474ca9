"""Giving a lecture: the pen, the bar, the keys and the second screen."""

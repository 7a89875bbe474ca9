"""Poses a slide's exercise from its run, judges answers, and sets and marks homework."""

"""Runs algorithms, records their steps and turns a step into a frame."""

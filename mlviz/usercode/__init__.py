"""Runs the user's own code in a child process, and shows it as an algorithm."""

"""Naive Bayes for text."""

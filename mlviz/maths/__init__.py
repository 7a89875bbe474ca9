"""Formulas that are written once and give their symbols, their numbers and their value."""

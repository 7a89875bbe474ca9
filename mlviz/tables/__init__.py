"""Reads and writes tables: files to cells, cells to columns, and columns to data."""

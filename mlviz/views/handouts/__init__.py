"""A whole lesson as a PDF, or as one web page."""

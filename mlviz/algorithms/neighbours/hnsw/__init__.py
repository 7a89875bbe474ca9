"""HNSW search."""

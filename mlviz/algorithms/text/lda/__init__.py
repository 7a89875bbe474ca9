"""Topic model (LDA)."""

"""The bias-variance decomposition of the expected error."""

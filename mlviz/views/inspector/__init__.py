"""The tabs on the right."""

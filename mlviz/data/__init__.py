"""What algorithms learn from: points, tables and objective surfaces."""

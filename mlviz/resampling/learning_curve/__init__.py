"""Learning curves: the scores against the number of training rows."""

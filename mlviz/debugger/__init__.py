"""What a step shows of its code: the listing, the variables, and the finer steps inside it."""

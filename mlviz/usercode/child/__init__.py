"""What runs in the child process. It imports NumPy, and of mlviz only `wire`."""

"""The algorithms, in plain NumPy. `registry` lists them."""

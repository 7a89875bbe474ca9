"""A view for each kind of panel, and the containers that hold them."""

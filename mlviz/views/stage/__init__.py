"""The middle of the window, which any panel can fill or share."""

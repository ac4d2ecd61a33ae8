"""The left side of the window: what is analysed."""

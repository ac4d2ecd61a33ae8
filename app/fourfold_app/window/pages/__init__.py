"""The right side of the window: the headline, the notices and the tabs."""

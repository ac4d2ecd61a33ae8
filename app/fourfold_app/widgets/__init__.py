"""Building blocks, and the look that they share."""

"""What follows from ranking the scores."""

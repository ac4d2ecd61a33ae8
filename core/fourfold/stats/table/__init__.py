"""What follows from the four counts of one table."""

"""What follows from reading the scores as probabilities."""

"""What the user entered, and the file that keeps it."""

"""Where the user enters things."""

"""From the rows in use to every number, with its interval and method."""

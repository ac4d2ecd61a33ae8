"""From a table and what the user said about it to the rows in use."""

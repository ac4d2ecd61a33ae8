"""Reports and listings as text."""

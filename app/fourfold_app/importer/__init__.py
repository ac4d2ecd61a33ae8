"""The import view."""

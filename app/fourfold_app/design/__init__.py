"""Saying what a table's columns mean. The import view and the main window share these controls."""

"""Combining markers."""

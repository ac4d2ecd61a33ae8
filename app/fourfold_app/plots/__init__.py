"""Figures drawn for the screen and for print."""

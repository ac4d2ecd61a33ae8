"""The tables, figures and notes of each of the report's sections."""

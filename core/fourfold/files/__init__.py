"""Reading tables, and writing CSV and project files."""

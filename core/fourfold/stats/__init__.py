"""NumPy in, numbers out: no files, no formatting. SciPy is imported on first use, to keep start-up short."""

"""The document, its history, background jobs, recovery and preferences."""

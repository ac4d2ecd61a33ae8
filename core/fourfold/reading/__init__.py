"""Files, pastes and DataFrames, read as they are written."""

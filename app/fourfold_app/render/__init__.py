"""Tables, plots and the PDF."""

"""Results as tables, figures and notes. All wording and number formatting is here."""

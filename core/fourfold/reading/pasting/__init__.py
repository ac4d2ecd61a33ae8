"""Counts as programs and papers print them. What the headings do not settle is asked, never guessed."""

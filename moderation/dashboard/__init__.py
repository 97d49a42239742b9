"""Admin's index, which answers "how is it going?", and the menu beside every admin page."""

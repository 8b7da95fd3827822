"""The Rules screen, which has a page for the campaign and a page for each game."""

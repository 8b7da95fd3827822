"""The search field with its results, which the Journal and the command palette show."""

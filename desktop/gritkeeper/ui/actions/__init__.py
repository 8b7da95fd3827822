"""Menu actions, their shortcuts, and the command palette."""

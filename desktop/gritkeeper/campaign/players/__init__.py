"""What the players are shown of the running fight."""

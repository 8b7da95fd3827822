"""What a game must supply, and the values that pass between a game and a fight."""

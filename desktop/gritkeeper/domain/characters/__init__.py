"""What a character has besides a profile: a player, a level and balances. Also the rewards that add to those."""

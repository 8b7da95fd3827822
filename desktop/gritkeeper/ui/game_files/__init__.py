"""Saves, removes, exports and imports the games that a campaign defines. Start at `commands.py`."""

"""The game-night pack: several encounters in one printout. Start reading at `printout.py`."""

"""Reads actors of the dnd5e system, in its versions 1 to 5. Start with `actor.py`."""

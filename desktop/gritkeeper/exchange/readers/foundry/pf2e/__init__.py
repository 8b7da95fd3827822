"""Reads actors of the pf2e system, for Pathfinder Second Edition. Start with `actor.py`."""

"""Lays out and prints statblocks, cards, encounter sheets, handouts and rules references."""

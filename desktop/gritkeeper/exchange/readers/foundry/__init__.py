"""Readers for the actors of Foundry Virtual Tabletop. Start with `documents.py`, which picks the reader of a system."""

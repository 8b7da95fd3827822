"""Readers for the actors of Foundry Virtual Tabletop."""

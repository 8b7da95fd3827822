"""Writes the results of a fight back to the campaign's statblocks."""

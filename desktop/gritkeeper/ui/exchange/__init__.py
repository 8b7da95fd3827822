"""Statblocks coming in and going out."""

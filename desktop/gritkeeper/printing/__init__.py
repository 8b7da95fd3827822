"""Statblocks on paper."""

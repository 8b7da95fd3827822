"""Searches everything in a campaign."""

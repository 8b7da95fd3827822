"""Statblocks and logs, to and from the files that GMs already have."""

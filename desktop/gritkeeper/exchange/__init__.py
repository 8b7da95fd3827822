"""Imports statblocks from the files that GMs already have, and exports statblocks and logs."""

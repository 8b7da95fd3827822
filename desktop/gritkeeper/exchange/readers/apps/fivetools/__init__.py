"""Reads the monsters of 5etools. `copies` makes each record whole, and `monster` maps it on to a creature."""

"""Every change to a fight is a command. `base.py` defines what one is, and `codec.py` lists them all."""

"""Makes any number of a fight a *dial*: one that the GM can try other values for, sweep, or have tuned.

A dial is a path into the JSON of a statblock or of the rules (`dial.py`). `groups.py` lists a fight's dials, and
`applying.py` sets them. `tried.py` holds what the GM is trying.
"""

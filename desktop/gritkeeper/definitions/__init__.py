"""A game as data: the definition that a GM writes, with its formulas, its file and its wording.

Start with `model.py`. `reading.py` is the only way to get a checked `Game`, and `rulesets/defined` plays one.
"""

"""What the game editor does to a definition. It works on the definition's JSON, which need not be valid meanwhile.

Start with `draft.py`. `pieces.py` has the named kinds of layer, and `starters.py` the other things that one click adds.
"""

"""Proposes changes to the enemies that give a fight a wanted length, a wanted chance to win, or both.

`aim.py` says what is wanted, and `limits.py` what is reasonable. `adjustments.py` lists the ways to change the enemies,
`search.py` simulates them, and `proposals.py` holds what it finds. Only `search.py` needs numpy.
"""

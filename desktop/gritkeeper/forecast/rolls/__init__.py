"""The ways in which the dice of an attack, a check or a tick can fall, with their chances. Nothing here needs numpy.

`attack_outcomes.py` has the results for an attack, `enumeration.py` lists them, and `damage_rolls.py` gives it the
damage dice. `known_odds.py` keeps them for reuse. `due_checks.py` and `tick_odds.py` stand alone.
"""

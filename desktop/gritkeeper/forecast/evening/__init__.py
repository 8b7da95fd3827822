"""Forecasts several encounters in a row, with the party's state carried from each to the next.

`plan.py` is the input, `recovery_forms.py` has the rests to choose from, and `fights.py` works out who is in each
fight. `member_states.py` takes one member through the end of a fight, a rest and the start of the next, with the
domain's own functions. `participation.py` does that for many evenings at once, and `tally.py` counts what is left.
`simulation.py` plays the evenings, and `report.py` puts the `results.py` into words and tables.
"""

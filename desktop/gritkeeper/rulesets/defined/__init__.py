"""The one ruleset that plays any game's definition.

Start with `ruleset.py`. It loads a combatant into a `State`, takes that through `layers.py` or `rules.py`, and reads
the outcome back. `models.py` makes the pydantic models from which the forms, spreadsheets and tuning work.
"""

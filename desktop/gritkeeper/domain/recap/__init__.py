"""Recaps: what happened in a fight or a night, in a few sentences and figures.

`recorder.py` follows a fight from one of the `viewpoints.py`, and makes a `Chronicle` of what that audience knows.
`wording.py` turns chronicles into a `Recap`. It never sees a fight, so it cannot give a secret away.
"""

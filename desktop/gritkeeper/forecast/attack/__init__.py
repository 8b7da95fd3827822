"""One attack on one target, in full: its exact outcomes, where its damage goes, and how those vary.

Start at `analysis.py`, which turns a `Question` into a `Report`. `play.py` plays every roll with the real rules, and
`shares.py` reads each receipt. `rows.py` and `sentences.py` put the report into tables and words.
"""

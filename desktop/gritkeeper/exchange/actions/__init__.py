"""The one reader of action text, for every format.

`tokens.py` gives each word a kind, from `vocabulary.py`. The rules in `damage.py` and `grammar.py` are patterns of
those kinds, so a new wording or language is a line of vocabulary. `abilities.py` makes a creature's abilities of them.
"""

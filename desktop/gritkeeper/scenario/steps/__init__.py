"""The models that validate a scenario's steps, and turn each into a function that plays it. Start at `verbs.py`."""

"""Rolls dice, and works out their odds. The domain and the rulesets never roll: they are given the results."""

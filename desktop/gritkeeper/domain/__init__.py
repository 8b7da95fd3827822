"""A fight and what can be done to it, for any ruleset. This package has no Qt, no SQL and no randomness."""

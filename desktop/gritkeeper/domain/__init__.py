"""A fight and what can be done to it, for any ruleset. No Qt, no SQL, no randomness."""

"""The five parts of a ruleset that are not about a hit. A game subclasses each one that it needs to change."""

"""The only home of widgets. Nothing here names a ruleset."""

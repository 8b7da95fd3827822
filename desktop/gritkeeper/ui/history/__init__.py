"""The page of a character or a recurring enemy, with its record across the campaign."""

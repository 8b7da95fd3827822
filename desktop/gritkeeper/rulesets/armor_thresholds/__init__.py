"""Armor Thresholds: an attack's total, less Evasion, falls in one of four bands, which cost 0 to 3 HP."""

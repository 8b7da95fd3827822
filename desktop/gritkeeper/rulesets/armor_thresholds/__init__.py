"""A roll, less Evasion, lands in a band that costs 0 to 3 HP."""

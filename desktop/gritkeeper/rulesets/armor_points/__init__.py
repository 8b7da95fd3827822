"""Armor Points: after AC or a save, resistance and DR, the defender splits the damage between armor (AP) and HP."""

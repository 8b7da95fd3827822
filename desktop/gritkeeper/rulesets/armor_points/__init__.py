"""Past AC or a save, resistance and DR, the defender shares the damage between armor and flesh."""

"""Each part of a hit meets ablative armor, deflection, and the abilities of its type."""

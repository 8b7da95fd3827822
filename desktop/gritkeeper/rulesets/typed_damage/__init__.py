"""Typed Damage: each part of a hit meets ablative armor, deflection, and the abilities that apply to its type."""

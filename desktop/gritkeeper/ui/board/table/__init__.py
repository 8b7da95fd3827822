"""The table of combatants."""

"""The panel that shows one combatant in full."""

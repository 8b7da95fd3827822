"""Dialogs that change combatants."""

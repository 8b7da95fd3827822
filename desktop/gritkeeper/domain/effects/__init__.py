"""What a condition, an item or a phase can do to a combatant, and the text in which a GM writes that."""

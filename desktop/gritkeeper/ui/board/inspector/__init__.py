"""The pane beside the table: what the acting combatant can do, above the selected combatant in full."""

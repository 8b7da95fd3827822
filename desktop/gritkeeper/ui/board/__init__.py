"""The combatant table, the tray, the inspector and the log, which the Fight and Party screens share."""

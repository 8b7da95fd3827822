"""The combatant table, the tray and the inspector, which the Fight and Party screens share; the log and the picker."""

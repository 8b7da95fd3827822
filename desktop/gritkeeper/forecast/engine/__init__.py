"""The state machine that exact odds and simulations both run on.

A combatant's *state* is its pools, its conditions and any checks that are due. An *event*, such as a hit for 7 or the
start of a turn, leads from one state to another. The rules are pure, so each such *transition* is worked out once, and
looked up from then on.

The events come from `rolls/`. Read the modules in this order: `events`, `condition_keys`, `solo_combatant`,
`transitions`, `uses_table`, `model`. `attack_ranking` and `look_ahead` serve the tactics, and the rest `transitions`
or `exact.py`.
"""

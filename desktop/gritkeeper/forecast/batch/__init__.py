"""Plays a batch of fights at once, with an element of each array for each fight.

Every fight follows the same schedule, so one step, such as one combatant's attack, is a few numpy operations for all
of them, however many targets they have between them. `fights` is always an array of indexes into the batch, and a
`row` is a combatant's place in `Lineup`.

Read the modules in this order: `dice`, `lineup`, `combined_table`, `state`, `targets`, `attack_rolls`, `actions`,
`rounds`, `tally`. The tactics that `actions` follows are in `preferences`, `healing` and `fires`.
`work_limit` decides when to stop early.
"""

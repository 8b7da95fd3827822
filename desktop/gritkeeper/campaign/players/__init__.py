"""What the players are shown, and what is hidden from them.

`feed.py` is the only source of the player display, the handout and the players' log. Until a fight visibly begins, it
shows only the party, whose members stay hidden or aliased between fights. In a fight, `visible_fight.py` hides that a
hidden combatant's turn has begun. `domain/views/player_view.py` then leaves out the secrets that its docstring lists.
`chronicles.py` follows a log through the same two steps, for the players' recap.
"""

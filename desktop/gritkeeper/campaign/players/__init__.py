"""What the players are shown, and what is hidden from them.

`feed.py` is the only source of the player display, the handout and the players' log. It filters in two steps:
`visible_fight.py` hides that a hidden combatant's turn has begun, and `domain/views/player_view.py`
then leaves out hidden combatants, real names behind aliases, secret conditions and undisclosed stats.
"""

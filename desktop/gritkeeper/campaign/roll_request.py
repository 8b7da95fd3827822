"""What a player is being asked to roll while a prompt is open. The player display shows it."""

from typing import NamedTuple


class RollRequest(NamedTuple):
    encounter: int
    who: int  # the combatant whose player rolls
    text: str  # in the game's own words, with no name and no secret in it: "roll AF against TL 3"

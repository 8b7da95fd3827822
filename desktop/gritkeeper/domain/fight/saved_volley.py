"""A volley as the campaign file keeps it, so that it can go on after a restart."""

from typing import Annotated

from pydantic import Field

from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.values import Inputs, Value


class SavedAttack(Value):
    """One attack of a volley, with its roll and the marks that it was given."""

    by: int
    weapon: str  # the name of one of that combatant's attacks
    hit: Hit | None  # None until the player who rolls it calls the total
    faces: str = ""
    explosions: int = 0
    marks: Inputs = {}
    halved: tuple[int, ...] | None = ()  # None halves everyone
    mark_words: tuple[str, ...] = ()
    direct: bool = False
    heals: bool = False
    seed: int = 0


class SavedVolley(Value):
    round: int
    active: int | None
    # Each is the id of a combatant, or minus the id of a group, which stands for its first standing member.
    targets: Annotated[tuple[int, ...], Field(min_length=1)]
    attacks: tuple[SavedAttack, ...]
    # The log entry of each attack so far. One that does not stand was not dealt.
    # An attack that was passed over has the entry of the one that was dealt in its place.
    entries: tuple[int, ...] = ()

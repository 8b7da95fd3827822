"""The stored form of a volley, which lets it continue after a restart. `pending/volley.py` runs it."""

from typing import Annotated

from pydantic import Field

from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.values import Inputs, Value, omitted_while


class SavedAttack(Value):
    """One attack of a volley, with its roll and the marks that it was given. It is made from a `PendingHit`."""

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
    continues: bool = omitted_while(False)  # it is a later attack of one action


class SavedVolley(Value):
    round: int
    active: int | None  # a turn slot's id; the volley expires once the turn is no longer that slot's
    # Each is a combatant's id, or minus a group's id, which means the group's first standing member.
    targets: Annotated[tuple[int, ...], Field(min_length=1)]
    attacks: tuple[SavedAttack, ...]
    spreads: bool = omitted_while(False)  # each attack goes to the next of the targets, and not to all of them
    # The number of the log entry of each attack so far. If that entry is undone, the attack counts as not dealt.
    # An attack that was skipped has the entry of the one that was dealt in its place.
    entries: tuple[int, ...] = ()

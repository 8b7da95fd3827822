"""What one audience knows of a fight, before it is put into words."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.gauges import Gauge

Fate = Literal["standing", "down", "dead", "fled", "surrendered", "gone"]  # "gone" is removed, or out of sight
Outcome = Literal["Won", "Lost", "Ended"]
EventKind = Literal["down", "dead", "fled", "surrendered", "standing", "side", "phase", "breakthrough", "clock"]


@dataclass(eq=False)
class CastMember:
    """A combatant, as the audience last knew it."""

    name: str
    first_side: Side
    side: Side
    fate: Fate
    is_late: bool = False  # it was first met after the first round
    alias: str = ""  # another name that the players knew it by
    was_seen: bool = True  # by the players
    hit_count: int = 0  # of the hits that it gave or took
    hits_taken: int = 0  # from opponents whom the audience could see
    was_out: bool = False  # it was out of the fight when that was resumed, and has been ever since

    @property
    def has_fallen(self) -> bool:
        return self.fate in ("down", "dead")

    @property
    def was_ever_enemy(self) -> bool:
        return self.first_side.is_enemy or self.side.is_enemy


class Event(NamedTuple):
    kind: EventKind
    round: int
    who: CastMember | None  # None for a clock
    by: CastMember | None = None
    text: str = ""  # the name of a phase or a clock, the layer that was broken, or the new side


class HitSize(NamedTuple):
    """How large a hit was. Of the last three fields, it has the one that the audience can know."""

    rank: tuple[int, ...]  # a larger hit has a higher one
    damage: int = 0
    losses: tuple[tuple[int, str], ...] = ()  # the points that it cost of each health gauge, with the gauge's label
    health_words: tuple[str, ...] = ()  # before and after; the second is empty if the target went down


class NotableHit(NamedTuple):
    size: HitSize
    who: CastMember
    by: CastMember | None


class PartyState(NamedTuple):
    """How a party member was at the end."""

    who: CastMember
    gauges: tuple[Gauge, ...]
    states: tuple[str, ...]  # such as "Stable" or "1 wound"
    conditions: tuple[str, ...]


@dataclass
class Chronicle:
    name: str = ""  # of the encounter; the players' chronicle has none
    rounds: int = 0
    has_ended: bool = False
    resumed_in: int = 0  # the round, if it tells only a later night's part of the fight
    is_paused: bool = False  # the fight went on, on a later night
    is_damaged: bool = False  # the log cannot be read, so it has only the name
    cast: list[CastMember] = field(default_factory=list)  # in the order met; empty until the fight has begun
    events: list[Event] = field(default_factory=list)
    breakthroughs: int = 0
    hit_on_enemy: NotableHit | None = None  # these two are the largest
    hit_on_party: NotableHit | None = None
    party: list[PartyState] = field(default_factory=list)
    rewards: str = ""  # "100 XP each and 50 gold to share"
    attackers: tuple[tuple[str, ...], ...] = ()

    @property
    def rounds_played(self) -> int:
        return self.rounds - max(0, self.resumed_in - 1)

    @property
    def chief_enemy(self) -> CastMember | None:
        """The enemy who gave and took the most hits."""
        enemies = (member for member in self.cast if member.first_side.is_enemy)
        return max(enemies, key=lambda member: member.hit_count, default=None)


def outcome_of(cast: Iterable[CastMember]) -> Outcome:
    """Say how a fight that is over went for the party or, if it had none, for the friendly side."""
    present = [member for member in cast if member.fate != "gone"]
    friends = [member for member in present if member.side.is_friendly]
    party = [member for member in friends if member.side.is_party] or friends
    party_stands = any(member.fate == "standing" for member in party)
    if any(member.side.is_enemy and member.fate == "standing" for member in present):
        return "Lost" if party and not party_stands else "Ended"
    return "Won" if party_stands and any(member.was_ever_enemy for member in present) else "Ended"

"""What the GM asks about one attack. It is pickled, to be sent to the worker process."""

from dataclasses import dataclass
from typing import Literal

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.fight.state import Fight

# What is put side by side. With "hits", that is one big hit and several small ones.
ComparisonKind = Literal["attacks", "attackers", "defences", "targets", "rules", "hits"]
AttackId = tuple[int, int]  # an attacker, and the index of one of its attacks
MAX_HITS = 10
SUGGESTED_AXIS = "suggested"


@dataclass(frozen=True)
class Question:
    attacker: int
    attack: int  # its index among the attacker's
    target: int
    defence: str = ""  # the label of what the target chooses; if it has no such choice, it takes its default
    comparison: ComparisonKind | None = None
    hits: int = 2  # how many small hits there are
    axis: str | None = None  # the key of the number to chart against; one that does not exist gives the suggested one
    span: tuple[int, int] | None = None  # the first and last values on that axis, if the GM has set them
    others: tuple[AttackId, ...] = ()  # if the comparison is of "attackers", these in place of each one's first attack


def attacks_of(fight: Fight, who: int) -> dict[int, Attack]:
    """Return the combatant's attacks that are aimed at a foe, by index."""
    return {index: attack for index, attack in enumerate(fight.profiles[who].attacks) if attack.is_offensive}


def possible_attackers(fight: Fight) -> list[int]:
    """Return all who have an attack, the party first."""
    armed = (who for who in fight.lineup if attacks_of(fight, who))
    return sorted(armed, key=lambda who: not fight.profiles[who].side.is_friendly)


def are_foes(fight: Fight, one: int, other: int) -> bool:
    return fight.profiles[one].side.is_friendly != fight.profiles[other].side.is_friendly


def possible_targets(fight: Fight, attacker: int) -> list[int]:
    """Return all others who have health, the attacker's foes first."""
    others = (who for who in fight.lineup if who != attacker and not fight.profiles[who].side.is_hazard)
    return sorted(others, key=lambda who: not are_foes(fight, attacker, who))

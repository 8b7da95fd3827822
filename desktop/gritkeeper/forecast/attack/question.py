"""What the GM asks about one attack. It is pickled, to be sent to the worker process."""

from dataclasses import dataclass
from typing import Literal

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.fight.state import Fight
from gritkeeper.forecast.dials.combatant_dials import statblock_groups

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


def other_attacks(fight: Fight, question: Question) -> dict[AttackId, Attack]:
    """Return the other attacks that could be made on the target: the attacker's own, its side's, and then the rest.

    Of combatants that share a statblock, only one is listed.
    """
    attacker, target = question.attacker, question.target
    groups = (members for members in statblock_groups(fight) if attacker not in members)
    others = [who for members in groups for who in [each for each in members if each != target][:1]]
    others.sort(key=lambda who: are_foes(fight, attacker, who))
    attacks = {(who, index): each for who in (attacker, *others) for index, each in attacks_of(fight, who).items()}
    return {id_: attack for id_, attack in attacks.items() if id_ != (attacker, question.attack)}

"""A combatant's state, and the events that lead from one state to another. Each event names a column of a table."""

from typing import Literal, NamedTuple

from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.stats import BasePools
from gritkeeper.forecast.rolls.attack_outcomes import AttackOutcome
from gritkeeper.forecast.rolls.due_checks import CheckEvent, DueChecks
from gritkeeper.forecast.rolls.tick_odds import TickRolls

SOLO_ID = -1  # stands for the combatant's own id, so that all who share a statblock can share a table


class TurnEvent(NamedTuple):
    kind: Literal[
        "turn starts", "turn ends", "round starts", "round ends", "round passes", "has attacked", "checks are due"
    ]
    number: int = SOLO_ID  # the id of the slot whose turn it is, or the round that ends
    rolls: TickRolls = ()  # the dice of the ticks that it brings; those with no total here deal their average
    checks: DueChecks = ()  # those that are due


class HitEvent(NamedTuple):
    outcome: AttackOutcome
    attacker: AnyTarget | None  # None unless the target's game reads it


class RetaliationEvent(NamedTuple):
    """A defence inflicts a condition on the attacker, as a critical Block knocks it Prone."""

    condition: str
    defender: int


class HealEvent(NamedTuple):
    amount: int
    percent: int  # of the maximum health, besides the amount
    inflicts: str


class RemedyEvent(NamedTuple):
    """The combatant ends one of its conditions, as when it puts out a fire."""

    condition: str


Event = TurnEvent | HitEvent | RetaliationEvent | CheckEvent | HealEvent | RemedyEvent
# These two are plain tuples, because a forecast makes tens of thousands of them.
State = tuple[BasePools, tuple[Condition, ...], DueChecks]  # pools, conditions, checks still to roll
Transition = tuple[State, bool, tuple[str, ...]]  # next state, whether it was a breakthrough, conditions on attacker

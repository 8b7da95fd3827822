"""Tells a combatant's ruleset that a turn, a round or the fight starts or ends, and follows up what its rules do."""

from typing import Any

from gritkeeper.domain.fight.consequences import apply_consequences
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.triggers import after_outcome
from gritkeeper.domain.ruleset.actions import AnyTarget, Outcome
from gritkeeper.domain.values import Value


def has_rules_for(tx: FightTransaction, who: int, kind: type[Value]) -> bool:
    return kind in tx.ruleset_of(who).notifications


def notify(tx: FightTransaction, who: int, notification: Value, summary: str) -> None:
    """Resolve the notification. If the game has rules for it, log what they change under this summary."""
    before = tx.fight.target(who)
    outcome = tx.resolve(who, notification)
    if has_rules_for(tx, who, type(notification)):
        if outcome.receipt:
            tx.log_outcome(who, summary, outcome)
        follow_up(tx, before, outcome)


def follow_up(tx: FightTransaction, before: AnyTarget, outcome: Outcome[Any]) -> None:
    apply_consequences(tx, before.who, outcome.consequences)
    after_outcome(tx, before, outcome)

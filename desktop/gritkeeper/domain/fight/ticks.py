"""Ticks: the damage and the healing that conditions bring as a turn or a round starts."""

from dataclasses import replace

from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.notation import average_amount, parse_healing
from gritkeeper.domain.fight import triggers
from gritkeeper.domain.fight.consequences import apply_consequences
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import Tick
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.healing import with_percent
from gritkeeper.domain.values import copy_with


def deal_ticks(tx: FightTransaction, who: int, start_of: str) -> None:
    """Apply the ticks of the combatant's conditions, if its game has them at the start of a "turn" or a "round"."""
    if tx.ruleset_of(who).ticks_at != start_of or not tx.conditions(who):
        return
    if tx.fight.participants[who].withdrawn or tx.fight.profiles[who].side.is_hazard:
        return
    for condition in tx.conditions(who):
        if condition.tick and _takes_ticks(tx, who):
            _deal_damage(tx, who, condition, condition.tick)
        if condition.effect.healing and _takes_ticks(tx, who):
            _heal(tx, who, condition, condition.effect.healing)


def _takes_ticks(tx: FightTransaction, who: int) -> bool:
    return tx.ruleset_of(who).takes_ticks(tx.fight.target(who))


def _deal_damage(tx: FightTransaction, who: int, condition: Condition, part: DamagePart) -> None:
    before, faces = tx.fight.target(who), ""
    if condition.effect.damage:
        roll = tx.roll_tick(who, condition.name, condition.effect.damage)
        part, faces = copy_with(part, amount=roll.amount), roll.faces
    outcome = tx.resolve(who, Tick(hit=(part,)))
    tx.log_outcome(who, str(part), outcome, "hit", by=condition.name, rolled=faces)
    apply_consequences(tx, who, outcome.consequences)
    triggers.after_outcome(tx, before, outcome)


def _heal(tx: FightTransaction, who: int, condition: Condition, formula: str) -> None:
    [part] = parse_healing(formula)
    amount, faces = average_amount(part), ""
    if dice := condition.effect.healing_dice:
        roll = tx.roll_tick(who, condition.name, dice)
        amount, faces = roll.amount, roll.faces
    amount, steps = with_percent(tx.ruleset_of(who), tx.fight.target(who), amount, part.percent)
    outcome = tx.resolve(who, tx.ruleset_of(who).actions["heal"].model.model_validate({"amount": amount}))
    outcome = replace(outcome, receipt=(*steps, *outcome.receipt))
    tx.log_outcome(who, f"heals {amount}", outcome, by=condition.name, rolled=faces)
    apply_consequences(tx, who, outcome.consequences)

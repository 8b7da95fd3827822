"""Applies the effects of an `Outcome` to the fight."""

from collections.abc import Iterable

from gritkeeper.domain.commands.conditions import inflict_condition
from gritkeeper.domain.commands.turn_order import ActNow
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset import actions
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import copy_with


def apply_effects(
    tx: FightTransaction, who: int, effects: Iterable[actions.Effect], attacker: int | None = None
) -> None:
    for effect in effects:
        match effect:
            case actions.InflictCondition(name, on_attacker=False):
                inflict_condition(tx, who, name, attacker)
            case actions.InflictCondition(name) if attacker is not None:
                inflict_condition(tx, attacker, name, who)
            case actions.AddCondition(condition, rounds):
                timed = condition.with_duration(Duration(rounds=rounds), who, tx.fight.turn.round)
                tx.set_conditions(who, (*tx.conditions(who), timed))
            case actions.RemoveConditions(conditions, log_text):
                tx.remove_conditions(who, conditions)
                for condition in conditions:
                    tx.log(who, f"{condition.caption} {log_text}")
            case actions.ReplaceStats(stats):
                tx.fight.profiles[who] = copy_with(tx.fight.profiles[who], stats=stats)
                if who in tx.fight.origins and tx.fight.is_prepared:
                    tx.fight.origins[who] = copy_with(tx.fight.origins[who], is_synced=False)
            case actions.GoNext():
                ActNow(who=who).apply(tx)

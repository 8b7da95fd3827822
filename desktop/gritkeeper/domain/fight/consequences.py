"""Applies the consequences of an `Outcome` to the fight."""

from collections.abc import Iterable

from gritkeeper.domain.fight.conditions import inflict_condition
from gritkeeper.domain.fight.state import ConditionList
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.triggers import concentrated_on, end_sustained, is_concentration
from gritkeeper.domain.ruleset import actions
from gritkeeper.domain.ruleset.conditions import Condition, Duration
from gritkeeper.domain.ruleset.stats import BaseStats
from gritkeeper.domain.values import Refusal, copy_with


def apply_consequences(
    tx: FightTransaction, who: int, consequences: Iterable[actions.Consequence], attacker: int | None = None
) -> None:
    for consequence in consequences:
        _apply(tx, who, consequence, attacker)


def _apply(tx: FightTransaction, who: int, consequence: actions.Consequence, attacker: int | None) -> None:
    match consequence:
        case actions.InflictCondition(name, on_attacker=False):
            inflict_condition(tx, who, name, attacker)
        case actions.InflictCondition(name) if attacker is not None:
            inflict_condition(tx, attacker, name, who)
        case actions.AddCondition(condition, rounds):
            timed = condition.with_duration(Duration(rounds=rounds), who, tx.fight.turn.round)
            tx.set_conditions(who, (*tx.conditions(who), timed))
        case actions.RemoveConditions(conditions, log_text):
            _remove_conditions(tx, who, conditions, log_text)
        case actions.ReplaceStats(stats):
            _replace_stats(tx, who, stats)
        case actions.GoNext():
            go_next(tx, who)
        case actions.TimeTemp(duration):
            _time_temp(tx, who, duration)
        case actions.EndConcentration():
            end_sustained(tx, who, is_concentration)
        case actions.Remind(summary, offer, needs_concentration) if not needs_concentration or concentrated_on(
            tx.fight, who
        ):
            tx.log(who, summary, event="reminder", offer=offer)


def go_next(tx: FightTransaction, who: int) -> None:
    """Make the combatant the next to act, for the present round only."""
    name = tx.name_of(who)
    tx.require_begun()
    if not tx.fight.has_arrived(who):
        raise Refusal(f"{name} has not arrived yet.")
    if tx.fight.is_acting(who):
        raise Refusal(f"{name} is acting already.")
    slot_id = next((id_ for id_ in tx.fight.slots_of(who) if not tx.fight.has_acted(id_)), None)
    if slot_id is None:
        raise Refusal(f"{name} has no turn left in this round.")
    tx.update_turn(goes_next=tuple(dict.fromkeys((slot_id, *tx.fight.turn.goes_next))))
    tx.log(who, "goes next" + tx.group_suffix(who))


def _replace_stats(tx: FightTransaction, who: int, stats: BaseStats) -> None:
    tx.fight.profiles[who] = copy_with(tx.fight.profiles[who], stats=stats)
    tx.fight.pools[who] = tx.ruleset_of(who).within_limits(tx.fight.target(who))
    if who in tx.fight.origins and tx.fight.is_prepared:
        tx.fight.origins[who] = copy_with(tx.fight.origins[who], is_synced=False)


def _remove_conditions(tx: FightTransaction, who: int, conditions: tuple[Condition, ...], log_text: str) -> None:
    tx.remove_conditions(who, conditions)
    for condition in conditions:
        tx.log(who, f"{condition.caption} {log_text}")


def _time_temp(tx: FightTransaction, who: int, duration: Duration) -> None:
    """Replace the condition that times the combatant's temporary health. With no duration, there is none."""
    marker = Condition(name="Temporary health", times_temp=True, shown=tx.fight.profiles[who].side.is_friendly)
    marker = marker.with_duration(duration, who, tx.fight.turn.round)
    others = [condition for condition in tx.conditions(who) if not condition.times_temp]
    # This bypasses `tx.set_conditions`, which would take away the temporary health with the old condition.
    tx.fight.conditions[who] = ConditionList(conditions=(*others, marker) if marker.is_timed else tuple(others))

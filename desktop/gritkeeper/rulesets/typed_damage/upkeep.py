"""Between hits: healing, rests, recharging, abilities that come and go, edits and the GM's hand."""

from gritkeeper.domain.damage.arithmetic import moved, refitted, refitted_health, remark, restore
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.names import counted
from gritkeeper.domain.ruleset.actions import AddCondition, Outcome, RemoveConditions
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.typed_damage.damage import unchanged_by
from gritkeeper.rulesets.typed_damage.equipment import part_names
from gritkeeper.rulesets.typed_damage.interactions import in_force, interaction
from gritkeeper.rulesets.typed_damage.models import Grant, House, Pools, Stats, TypedTarget

REST_PERCENT = {"short": 25, "long": 100}


def heal(target: TypedTarget, amount: int | None, percent: int | None) -> Outcome[Pools]:
    most = target.stats.hp
    amount = amount or 0 if percent is None else most * percent // 100
    if not target.pools.hp:
        return unchanged_by(target, amount)
    hp, receipt = restore("HP", target.pools.hp, amount, most)
    share = () if percent is None else (remark("Healing", f"{percent}% of {most} is {amount}"),)
    return Outcome(copy_with(target.pools, hp=hp), (*share, *receipt))


def recharge(target: TypedTarget) -> Outcome[Pools]:
    stats, steps, values = target.stats, [], []
    for label, pool, value in zip(stats.ablative_labels, stats.ablative, target.pools.ablative, strict=True):
        values.append(pool.value if pool.recharges else value)
        steps.append(
            moved(label, "guard", value, values[-1], None)
            if pool.recharges
            else ReceiptStep(rule=label, text="does not recharge")
        )
    return Outcome(
        copy_with(target.pools, ablative=tuple(values)), tuple(steps) or (remark("Ablative", "has no ablative armor"),)
    )


def admit(house: House, target: TypedTarget, condition: Condition) -> Outcome[Pools]:
    if condition.tick and (meets := interaction(house, in_force(target), condition.tick.type)).harmless:
        why = f"{'immune to' if meets.immune else 'absorbs all'} {condition.tick.type}"
        return Outcome(target.pools, (remark("Blocked", f"not applied: {why}"),), landed=False)
    return Outcome(target.pools)


def grant(target: TypedTarget, action: Grant) -> Outcome[Pools]:
    ability = action.ability
    cleansed = tuple(c for c in target.conditions if action.cleanse and c.tick and c.tick.type == ability.type)
    lasting = "" if action.rounds is None else f", for {counted(action.rounds, 'round')} after this"
    timed = Condition.with_modifier(ability.name, ability)
    effects = (RemoveConditions(cleansed, "is cleansed"), AddCondition(timed, action.rounds))
    return Outcome(target.pools, (remark("Gains", f"{ability.name}: {ability}{lasting}"),), effects=effects)


def revoke(house: House, target: TypedTarget, name: str) -> Outcome[Pools]:
    key, aside = name.lower(), target.pools.set_aside
    timed = tuple(each for each in target.conditions if each.modifier and each.name.lower() == key)
    own = key not in aside and key in part_names(house, target.stats, target.attacks)
    step = remark("Loses", name) if own or timed else remark("Nothing", f"had no {name}")
    return Outcome(
        copy_with(target.pools, set_aside=(*aside, *[key] * own)), (step,), effects=(RemoveConditions(timed, "ends"),)
    )


def equip(target: TypedTarget, name: str) -> Outcome[Pools]:
    aside = tuple(key for key in target.pools.set_aside if key != name.lower())
    step = (
        remark("Regains", name) if aside != target.pools.set_aside else remark("Nothing", f"{name} was not set aside")
    )
    return Outcome(copy_with(target.pools, set_aside=aside), (step,))


def refit(house: House, target: TypedTarget, stats: Stats) -> Pools:
    old, pools = target.stats, target.pools
    had = {
        label: (value, pool.value)
        for label, pool, value in zip(old.ablative_labels, old.ablative, pools.ablative, strict=True)
    }
    names = part_names(house, stats, target.attacks)
    return Pools(
        hp=refitted_health(pools.hp, old.hp, stats.hp),
        ablative=tuple(
            refitted(*had.get(label, (0, 0)), pool.value)
            for label, pool in zip(stats.ablative_labels, stats.ablative, strict=True)
        ),
        set_aside=tuple(key for key in pools.set_aside if key in names),
    )


def dials(target: TypedTarget) -> tuple[EditableValue, ...]:
    stats, pools = target.stats, target.pools
    ablative = zip(stats.ablative_labels, stats.ablative, pools.ablative, strict=True)
    return (
        EditableValue("HP", pools.hp, stats.hp, "health"),
        *(EditableValue(label, value, pool.value, "guard") for label, pool, value in ablative),
    )


def set_by_hand(target: TypedTarget, values: dict[str, int]) -> Outcome[Pools]:
    ablative = tuple(values[label] for label in target.stats.ablative_labels)
    return Outcome(copy_with(target.pools, hp=values["HP"], ablative=ablative))

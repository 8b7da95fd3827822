"""What changes a combatant between hits: healing, rests, recharging, and gaining or losing abilities."""

from gritkeeper.domain.damage.arithmetic import gauge_step, note_step, restore_pool
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.ruleset.actions import AddCondition, Outcome, RemoveConditions
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.typed_damage.damage import no_effect_on_dead
from gritkeeper.rulesets.typed_damage.equipment import is_set_aside, removable_names
from gritkeeper.rulesets.typed_damage.interactions import active_abilities, interaction_with
from gritkeeper.rulesets.typed_damage.models import HP, Grant, House, Pools, TypedTarget

REST_PERCENT = {"short": 25, "long": 100}


def heal(target: TypedTarget, amount: int | None, percent: int | None) -> Outcome[Pools]:
    """Heal by a percentage of the maximum if one is given, or else by the amount."""
    max_hp = target.effective("hp")
    points = (amount or 0) if percent is None else max_hp * percent // 100
    if not target.pools.hp:
        return no_effect_on_dead(target, points)
    hp, receipt = restore_pool(HP, target.pools.hp, points, max_hp)
    if percent is not None:
        receipt = (note_step("Healing", f"{percent}% of {max_hp} is {points}"), *receipt)
    return Outcome(copy_with(target.pools, hp=hp), receipt)


def recharge(target: TypedTarget) -> Outcome[Pools]:
    stats, steps, values = target.stats, [], []
    for id_, pool, value in zip(stats.ablative_ids, stats.ablative, target.pools.ablative, strict=True):
        values.append(pool.value if pool.recharges else value)
        if pool.recharges:
            steps.append(gauge_step(id_, "guard", value, pool.value, None))
        else:
            steps.append(ReceiptStep(rule=id_, text="does not recharge"))
    receipt = tuple(steps) or (note_step("Ablative", "has no ablative armor"),)
    return Outcome(copy_with(target.pools, ablative=tuple(values)), receipt)


def block_if_harmless(house: House, target: TypedTarget, condition: Condition) -> Outcome[Pools]:
    """Keep a new condition from landing if the target is immune to its tick, or absorbs all of it."""
    if condition.tick:
        interaction = interaction_with(house, active_abilities(target), condition.tick.type)
        if interaction.harmless:
            reason = f"{'immune to' if interaction.immune else 'absorbs all'} {condition.tick.type}"
            return Outcome(target.pools, (note_step("Blocked", f"not applied: {reason}"),), landed=False)
    return Outcome(target.pools)


def grant(target: TypedTarget, action: Grant) -> Outcome[Pools]:
    ability = action.ability
    ticking = (condition for condition in target.conditions if condition.tick and condition.tick.type == ability.type)
    cleanse = RemoveConditions(tuple(ticking) if action.cleanse else (), "is cleansed")
    changes = (cleanse, AddCondition(Condition.granting(ability), action.rounds))
    duration = "" if action.rounds is None else f", for {pluralize(action.rounds, 'round')} after this"
    return Outcome(target.pools, (note_step("Gains", f"{ability.name}: {ability}{duration}"),), consequences=changes)


def revoke(house: House, target: TypedTarget, name: str) -> Outcome[Pools]:
    """Set aside the statblock's item or ability of this name, and end any granted ability of this name."""
    key, pools = name.lower(), target.pools
    named = (condition for condition in target.conditions if condition.name.lower() == key)
    granted = tuple(condition for condition in named if condition.granted)
    has_it = key not in pools.set_aside and key in removable_names(house, target.stats, target.attacks)
    if has_it:
        pools = copy_with(pools, set_aside=(*pools.set_aside, key))
    step = note_step("Loses", name) if has_it or granted else note_step("Nothing", f"had no {name}")
    return Outcome(pools, (step,), consequences=(RemoveConditions(granted, "ends"),))


def equip(target: TypedTarget, name: str) -> Outcome[Pools]:
    if not is_set_aside(target, name):
        return Outcome(target.pools, (note_step("Nothing", f"{name} was not set aside"),))
    set_aside = tuple(key for key in target.pools.set_aside if key != name.lower())
    return Outcome(copy_with(target.pools, set_aside=set_aside), (note_step("Regains", name),))

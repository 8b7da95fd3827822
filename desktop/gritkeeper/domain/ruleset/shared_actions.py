"""The actions that every game has: temporary health, counters, recharging, saves, concentration and items."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from gritkeeper.domain.abilities import RECHARGE_DIE
from gritkeeper.domain.damage.arithmetic import gauge_step, note_step
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.ruleset.actions import (
    ActionKind,
    AnyTarget,
    EndConcentration,
    Outcome,
    RemoveConditions,
    TimeTemp,
)
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.ruleset.defences import TEMP
from gritkeeper.domain.values import Flag, FormField, Name, NonNegative, Positive, Refusal, Signed, Value, copy_with

CONCENTRATION = "concentration"  # the `ability` of the offer to stop concentrating
CONCENTRATING = "Concentrating"  # a condition for concentration on something that the app does not track


class GiveTemp(Value):
    amount: Annotated[NonNegative, FormField("Amount", layer="health", width=2)]
    turns: Annotated[Positive | None, FormField("For turns", placeholder="the fight", width=2)] = None
    rounds: Annotated[NonNegative | None, FormField("Or rounds", "After this one", "the fight", width=2)] = None

    @field_validator("rounds")
    @classmethod
    def _not_with_turns(cls, rounds: int | None, info: ValidationInfo) -> int | None:
        if rounds is not None and info.data.get("turns") is not None:
            raise ValueError("cannot be given with turns")
        return rounds


class ChangeCounter(Value):
    name: Annotated[Name, FormField("Counter", width=4)]
    change: Annotated[Signed, FormField("Add", width=2)]


class RechargeAbility(Value):
    name: Annotated[Name, FormField("Ability", width=4)]
    roll: Annotated[
        Annotated[int, Field(strict=True, ge=1, le=RECHARGE_DIE)] | None,
        FormField("Roll", placeholder="it recharges", dice=f"1d{RECHARGE_DIE}", width=2),
    ] = None


class SaveAgainst(Value):
    name: Annotated[Name, FormField("Condition", width=4)]
    passed: Annotated[Flag, FormField("The save succeeds")] = True


class StopConcentrating(Value):
    """Every condition that the combatant is concentrating on ends."""


class EquipItem(Value):
    name: Annotated[Name, FormField("Item", width=4)]
    equipped: Annotated[Flag, FormField("It is equipped")] = True


SHARED_ACTIONS: Mapping[str, ActionKind] = {
    "temp": ActionKind(GiveTemp, "Temporary health"),
    "counter": ActionKind(ChangeCounter, "Counter"),
    "recharge_ability": ActionKind(RechargeAbility, "Recharge roll"),
    "save": ActionKind(SaveAgainst, "Save"),
    "stop_concentrating": ActionKind(StopConcentrating, "Stops concentrating"),
    "item": ActionKind(EquipItem, "Item"),
}


def give_temp(target: AnyTarget, action: GiveTemp, is_dead: bool) -> Outcome[Any]:
    """Keep the higher of the old amount and the new one, with its own duration. The old one wins a tie."""
    before = target.pools.temp
    if is_dead or action.amount <= before:
        text = "the dead get none" if is_dead else f"{before} stays, since {action.amount} is no higher"
        return Outcome(target.pools, (ReceiptStep(TEMP, text, text),))
    step = gauge_step(TEMP, "health", before, action.amount, None)
    duration = Duration(turns=action.turns, rounds=action.rounds)
    return Outcome(copy_with(target.pools, temp=action.amount), (step,), consequences=(TimeTemp(duration),))


def save_against(target: AnyTarget, action: SaveAgainst) -> Outcome[Any]:
    named = tuple(condition for condition in target.conditions if condition.is_named(action.name))
    if not named:
        raise Refusal(f"They are not {action.name}.", "name")
    name = named[0].name
    step = note_step("Save", f"{'succeeds' if action.passed else 'fails'} against {name}")
    consequences = (RemoveConditions(named, "ends"),) if action.passed else ()
    return Outcome(target.pools, (step,), consequences=consequences, ability=name)


def stop_concentrating(target: AnyTarget) -> Outcome[Any]:
    return Outcome(target.pools, consequences=(EndConcentration(),), ability=CONCENTRATION)


def equip_item(target: AnyTarget, action: EquipItem, names: Mapping[str, str]) -> Outcome[Any]:
    """Equip or unequip an item. `names` has all the combatant's items, by their names in lower case."""
    key = action.name.lower()
    if key not in names:
        raise Refusal(f"They have no item named {action.name}.", "name")
    others = tuple(other for other in target.pools.set_aside if other != key)
    step = note_step("Item", f"{'equips' if action.equipped else 'unequips'} {names[key]}")
    return Outcome(copy_with(target.pools, set_aside=others if action.equipped else (*others, key)), (step,))

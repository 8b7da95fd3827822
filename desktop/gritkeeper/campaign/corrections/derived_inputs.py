"""Updates a stored hit when a correction changes the stats of its target or its attacker.

Some of a hit's inputs only repeat a statblock, such as an attack's DC. Those change with the correction.
An input that differs from what the statblock gave is the GM's own, and stays.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import ValidationError

from gritkeeper.dice.rolling import describe_faces
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.weapons import attack_named, likely_weapons
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Inputs, Value, copy_with

InputPath = tuple[str, ...]  # the keys that lead to a nested input, such as ("save", "dc")
_EDGE = ("edge",)  # it says how the dice were rolled at the table, which no correction changes


class HitPlan(NamedTuple):
    """Holds what the statblocks supply to a hit on one target."""

    inputs_model: type[Value]
    plan: Plan
    inflicts: str  # the name of a condition, or ""

    @property
    def fields(self) -> dict[InputPath, PromptField]:
        return {field.path: field for field in self.plan.fields}

    @property
    def values(self) -> dict[InputPath, Any]:
        initial_values = {field.path: field.initial for field in self.plan.fields}
        return initial_values | {(key,): value for key, value in self.plan.inputs.items()}


def plan_hit(rulesets: RulesetRegistry, fight: Fight, command: DealDamage, target: DamageTarget) -> HitPlan | None:
    """Return the plan that leads to the same action as the target took, if there is one."""
    ruleset, defender = rulesets[fight.profiles[target.who].ruleset], fight.target(target.who)
    attacker = command.by if command.by in fight.profiles else None
    attack = attack_named(fight, attacker, command.weapon)
    damage_type = " ".join(command.hit[0].type_and_tags) if command.hit else None
    worked_out = ruleset.forms.inputs_from_statblocks(attack)
    incoming = IncomingHit(
        hit=command.hit or None,
        inputs={key: value for key, value in target.inputs.items() if key not in worked_out},
        attack=attack,
        attacker=None if attacker is None else fight.target(attacker),
        as_attack=target.action != "damage",
        weapons=() if attack else likely_weapons(rulesets, fight, attacker, damage_type),
    )
    unhurt = replace(defender, pools=ruleset.initial_pools(defender.stats))  # one who is down is asked for no defence
    for candidate, hit in ((defender, incoming), (unhurt, incoming), (defender, incoming._replace(direct=True))):
        plan = ruleset.plan(candidate, hit)
        if plan.action == target.action:
            inflicts = attack.condition if attack and plan.applies_condition else ""
            return HitPlan(ruleset.actions[target.action].model, plan, inflicts)
    return None


def with_new_plan(target: DamageTarget, old: HitPlan | None, new: HitPlan | None) -> DamageTarget:
    """Return the target with the new plan's value for each input that it took from the old plan."""
    if old is None or new is None or old.inputs_model is not new.inputs_model:
        return target
    inputs, given = deepcopy(target.inputs), _with_defaults(old.inputs_model, target.inputs)
    old_values, new_values, fields = old.values, new.values, new.fields
    for path in old_values | new_values:
        old_value, new_value, field = old_values.get(path), new_values.get(path), fields.get(path)
        is_gms_own = (_get_input(given, path) or None) != (old_value or None)
        if new_value == old_value or is_gms_own or path == _EDGE:
            continue
        if new_value is None and field:  # the GM would now be asked for it, and the old value is the only answer
            continue
        _set_input(inputs, path, None if field and field.omit_if_unchanged else new_value)
    inflicts = new.inflicts if target.inflicts == old.inflicts else target.inflicts
    return _with_new_bonuses(copy_with(target, inputs=inputs, inflicts=inflicts), old, new)


def stale_rolls(old_target: DamageTarget, old: HitPlan | None, target: DamageTarget, new: HitPlan | None) -> list[str]:
    """Return a sentence for each roll that has kept its result, though its dice or its bonus would now differ."""
    if old is None or new is None:
        return []
    sentences = []
    for path, field in new.fields.items():
        old_field, result = old.fields.get(path), _get_input(target.inputs, path)
        is_kept = result is not None and result == _get_input(old_target.inputs, path)
        if is_kept and old_field and old_field.roll and field.roll and old_field.roll != field.roll:
            change = f"would now be rolled with {field.roll}, and not {old_field.roll}"
            sentences.append(f"{change}. Its result of {result} is kept.")
    return sentences


def moved_rolls(rulesets: RulesetRegistry, fight: Fight, old: Command | None, new: Command) -> Iterator[str]:
    """Yield a sentence for each roll that a corrected hit takes along to another target or attacker."""
    if not (isinstance(old, DealDamage) and isinstance(new, DealDamage)) or len(old.targets) != len(new.targets):
        return
    for old_target, target in zip(old.targets, new.targets, strict=True):
        has_moved = (old.by, old_target.who) != (new.by, target.who)
        if has_moved and old_target.who in fight.profiles and target.who in fight.profiles:
            old_plan = plan_hit(rulesets, fight, old, old_target)
            yield from stale_rolls(old_target, old_plan, target, plan_hit(rulesets, fight, new, target))


def _with_new_bonuses(target: DamageTarget, old: HitPlan, new: HitPlan) -> DamageTarget:
    """Give the new bonus to each die that the app rolled. A total that the GM typed is left alone."""
    inputs, app_rolls = deepcopy(target.inputs), target.rolled.split("; ")
    for path, field in new.fields.items():
        old_roll = old.fields[path].roll if path in old.fields else None
        result = _get_input(inputs, path)
        if not (old_roll and field.roll and old_roll.bonus != field.roll.bonus and isinstance(result, int)):
            continue
        for index, text in enumerate(app_rolls):
            if found := _read_roll(text, old_roll, result):
                as_rolled, faces = found[0]._replace(bonus=field.roll.bonus), found[1]
                app_rolls[index] = describe_faces(as_rolled, faces)
                _set_input(inputs, path, as_rolled.result(faces))
                break
    return copy_with(target, inputs=inputs, rolled="; ".join(app_rolls))


def _read_roll(text: str, usual: RollSpec, result: int) -> tuple[RollSpec, list[int]] | None:
    """Return the dice and their faces, if the text describes this roll. It may have had advantage, or have lost it."""
    faces = [int(face) for face in re.findall(r"(?<= )[0-9]+\b", text)]
    plain = usual._replace(dice=1, keep=0) if usual.keep else usual
    for spec in (plain, *(plain._replace(dice=2, keep=keep) for keep in (1, -1))):
        if faces and describe_faces(spec, faces) == text and spec.result(faces) == result:
            return spec, faces
    return None


def _with_defaults(model: type[Value], inputs: Inputs) -> Inputs:
    known = {key: value for key, value in inputs.items() if key in model.model_fields}
    with suppress(ValidationError):  # its form may be half filled in
        return model.model_validate(known | {"hit": ()}).model_dump(mode="json")
    return inputs


def _get_input(inputs: Any, path: InputPath) -> Any:
    for key in path:
        inputs = inputs.get(key) if isinstance(inputs, dict) else None
    return inputs


def _set_input(inputs: Inputs, path: InputPath, value: Any) -> None:
    """Set the input, or remove it if the value is None. Do nothing if the hit lacks its parent, such as a save."""
    parent = _get_input(inputs, path[:-1])
    if not isinstance(parent, dict):
        return
    if value is None:
        parent.pop(path[-1], None)
    else:
        parent[path[-1]] = value

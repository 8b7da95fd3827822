"""Keeps a stored hit true to its target and its attacker when a correction changes either of them.

Some of a hit's inputs only repeat a statblock, such as an attack's DC. Those follow the correction.
One that differs from what the statblock gave is the GM's own, and stays.
"""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from pydantic import ValidationError

from gritkeeper.dice.rolling import faces_in_words
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.weapons import attack_named, likely_weapons
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Inputs, Value, copy_with

Path = tuple[str, ...]


class Planned(NamedTuple):
    """What the statblocks give to a hit on one target."""

    model: type[Value]
    plan: Plan
    inflicts: str

    @property
    def blanks(self) -> dict[Path, PromptField]:
        return {blank.path: blank for blank in self.plan.fields}

    @property
    def values(self) -> dict[Path, Any]:
        starts = {blank.path: blank.start for blank in self.plan.fields}
        return starts | {(key,): value for key, value in self.plan.inputs.items()}


def planned(rulesets: RulesetRegistry, fight: Fight, strike: DealDamage, aim: DamageTarget) -> Planned | None:
    """Return the plan that leads to the aim's kind of hit, if there is one."""
    ruleset, target = rulesets[fight.profiles[aim.who].ruleset], fight.target(aim.who)
    by = strike.by if strike.by in fight.profiles else None
    attack = attack_named(fight, by, strike.weapon)
    type_ = " ".join(strike.hit[0].words) if strike.hit else None
    incoming = IncomingHit(
        hit=strike.hit or None,
        inputs=aim.inputs,
        attack=attack,
        attacker=None if by is None else fight.target(by),
        as_attack=aim.action != "damage",
        weapons=() if attack else likely_weapons(rulesets, fight, by, type_),
    )
    unhurt = replace(target, pools=ruleset.initial_pools(target.stats))  # one who is down is asked for no defence
    for whom, how in ((target, incoming), (unhurt, incoming), (target, incoming._replace(direct=True))):
        plan = ruleset.plan(whom, how)
        if plan.action == aim.action:
            return Planned(
                ruleset.actions[aim.action].model, plan, attack.condition if attack and plan.inflicts else ""
            )
    return None


def replanned(aim: DamageTarget, old: Planned | None, new: Planned | None) -> DamageTarget:
    """Return the aim with what it took from the old plan taken from the new one."""
    if old is None or new is None or old.model is not new.model:
        return aim
    inputs, given = deepcopy(aim.inputs), _with_defaults(old.model, aim.inputs)
    before, after, blanks = old.values, new.values, new.blanks
    for path in before | after:
        value, blank = after.get(path), blanks.get(path)
        if value == before.get(path) or (_at(given, path) or None) != (before.get(path) or None):
            continue
        if value is None and blank:  # the table is now asked for it, and the old value is the only answer there is
            continue
        _put(inputs, path, None if blank and blank.is_implied else value)
    inflicts = new.inflicts if aim.inflicts == old.inflicts else aim.inflicts
    return _with_new_bonuses(copy_with(aim, inputs=inputs, inflicts=inflicts), old, new)


def stale_rolls(old_aim: DamageTarget, old: Planned | None, aim: DamageTarget, new: Planned | None) -> list[str]:
    """Return a sentence for each roll that has kept its result, though its dice or its bonus would now differ."""
    if old is None or new is None:
        return []
    return [
        f"would now be rolled with {blank.roll}, and not {was.roll}. Its result of {result} stands."
        for path, blank in new.blanks.items()
        if (was := old.blanks.get(path)) and was.roll and blank.roll and was.roll != blank.roll
        if (result := _at(aim.inputs, path)) is not None and result == _at(old_aim.inputs, path)
    ]


def _with_new_bonuses(aim: DamageTarget, old: Planned, new: Planned) -> DamageTarget:
    """A die that the app threw keeps its face, and takes the new bonus. A total from the table is left alone."""
    inputs, rolled = deepcopy(aim.inputs), aim.rolled.split("; ")
    for path, blank in new.blanks.items():
        was, result = old.blanks.get(path), _at(inputs, path)
        if not (was and was.roll and blank.roll and blank.roll.success is None and isinstance(result, int)):
            continue
        face = result - was.roll.bonus
        if (faces := faces_in_words(was.roll, [face])) in rolled:
            rolled[rolled.index(faces)] = faces_in_words(blank.roll, [face])
            _put(inputs, path, face + blank.roll.bonus)
    return copy_with(aim, inputs=inputs, rolled="; ".join(rolled))


def _with_defaults(model: type[Value], inputs: Inputs) -> Inputs:
    known = {key: value for key, value in inputs.items() if key in model.model_fields}
    with suppress(ValidationError):  # its form may be half filled in
        return model.model_validate(known | {"hit": ()}).model_dump(mode="json")
    return inputs


def _at(inputs: Any, path: Path) -> Any:
    return reduce(lambda inner, key: inner.get(key) if isinstance(inner, dict) else None, path, inputs)


def _put(inputs: Inputs, path: Path, value: Any) -> None:
    """None removes the input. Nothing goes into a part that the hit does not have, such as a save."""
    part = _at(inputs, path[:-1])
    if not isinstance(part, dict):
        return
    if value is None:
        part.pop(path[-1], None)
    else:
        part[path[-1]] = value

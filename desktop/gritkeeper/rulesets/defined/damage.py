"""Resolves a hit: any roll to hit or save, then a critical hit's dice, the layers and the rules."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

from gritkeeper.definitions.model import CRITICAL, label_of
from gritkeeper.definitions.names import IS_DOWN, MARGIN, RANGED
from gritkeeper.domain.abilities import Trait
from gritkeeper.domain.damage.arithmetic import ZERO_HIT_STEP
from gritkeeper.domain.damage.hit import Hit, describe_hit, hit_total, merge_parts
from gritkeeper.domain.damage.receipt import ATTACK_RULE, ReceiptStep
from gritkeeper.domain.damage.roll_spec import RollSpec, parse_roll
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.defences import apply_resistances
from gritkeeper.domain.ruleset.saves import apply_save
from gritkeeper.domain.values import MAX_NUMBER, Refusal, copy_with
from gritkeeper.rulesets.defined.layers import HitPath
from gritkeeper.rulesets.defined.models import AttackRoll, DefinedDamage, DefinedTarget, Verdict
from gritkeeper.rulesets.defined.rules import run_rules, set_own_name
from gritkeeper.rulesets.defined.state import State

_VERBS = {"critical": "is a critical hit on", "hit": "hits", "miss": "misses"}


def resolve_hit(state: State, action: DefinedDamage, against_label: str) -> tuple[bool, bool]:
    """Return whether the hit has landed, and whether it is a critical one."""
    values, program, fields, hit, landed = state.values, state.program, vars(action), action.hit, True
    values["pierce"] = action.pierce
    for field, id_ in program.input_fields.items():
        values[id_] = int(fields[field] or 0)
    if action.ranged:
        set_own_name(state, RANGED, 1)
    is_critical = bool(program.game.attack and values.get(CRITICAL) and CRITICAL in program.game.inputs)
    if isinstance(action, AttackRoll):
        verdict = _judge_roll(state, action, is_critical, against_label)
        if verdict == "miss":
            return False, False
        is_critical = verdict == "critical"
        if CRITICAL in program.game.inputs:
            values[CRITICAL] = int(is_critical)
    elif action.save:
        hit, landed = _make_save(state, action)
    if hit and state.target.needs_receipt and (said := _inputs_in_words(state)):
        state.steps.append(ReceiptStep("With", said, said))
    if is_critical and hit and action.critical_dice:
        text = f"the dice are rolled again, for {describe_hit(action.critical_dice)}"
        added = hit_total(action.critical_dice)
        state.steps.append(ReceiptStep("Critical", text, f"critical dice +{added}", -added))
        hit = merge_parts((*hit, *action.critical_dice))
    deal(state, hit)
    return landed, is_critical


def _inputs_in_words(state: State) -> str:
    """Return the hit's inputs that are not 0, which tell the GM why a layer has acted or been passed by."""
    game, texts = state.program.game, []
    for id_, each in game.inputs.items():
        if (value := state.values[id_]) and not (id_ == CRITICAL and game.attack):
            choice = next((label for label, number in each.choices.items() if number == value), value)
            texts.append(label_of(id_, each) if each.kind == "switch" else f"{label_of(id_, each)} {choice}")
    return ", ".join(texts)


def deal(state: State, hit: Hit) -> None:
    """A part of 0 is dropped, and a hit with no parts meets no layer and no rule."""
    if len(hit) > 1:
        hit = tuple(part for part in hit if part.amount) or hit[:1]
    state.values["dealt"] = total = hit_total(hit)
    if not total:
        state.steps += [ZERO_HIT_STEP] if hit and not state.steps else []  # after a roll, that says what happened
        return
    if state.program.other_resistances:
        hit, steps = apply_resistances(state.target, hit, kinds=state.program.other_resistances)
        state.steps += steps
    HitPath(state, hit).go_through_layers()
    run_rules(state, "hit")


def number_to_hit(state: State) -> int:
    assert state.program.game.attack is not None
    set_own_name(state, IS_DOWN, state.is_down)
    return max(-MAX_NUMBER, min(MAX_NUMBER, state.whole(state.program.game.attack.against)))


class RolledAttack(NamedTuple):
    total: int
    bonus: int | None  # the part of the total that is not dice, if it is known
    dice: RollSpec
    needs: int = 0  # the attack's number, in a game that rolls under it


def _goal_and_margin(state: State, roll: RolledAttack) -> tuple[int, int]:
    """Return the total that just hits, and by how much the roll is better than that."""
    rule, against = state.program.game.attack, number_to_hit(state)
    assert rule is not None
    return (roll.needs - against, roll.needs - against - roll.total) if rule.under else (against, roll.total - against)


def verdict_of(state: State, roll: RolledAttack, is_marked_critical: bool) -> tuple[Verdict, str]:
    """Return what a roll to hit comes to, and the roll in words."""
    rule, total = state.program.game.attack, roll.total
    assert rule is not None
    natural = total if rule.under else None if roll.bonus is None else total - roll.bonus
    if natural is not None and roll.dice.can_show(natural):  # if not, it has some other bonus
        if not (rule.critical_up_to or -1) < natural < (rule.critical_from or inf):
            return "critical", f"a natural {natural}"
        if not (rule.miss_up_to or -1) < natural < (rule.miss_from or inf):
            return "miss", f"a natural {natural}"
    if _goal_and_margin(state, roll)[1] < 0:
        return "miss", str(total)
    is_critical = is_marked_critical or (rule.critical_if and state.holds(rule.critical_if))
    return "critical" if is_critical else "hit", str(total)


def _judge_roll(state: State, action: AttackRoll, is_marked_critical: bool, against_label: str) -> Verdict:
    rule = state.program.game.attack
    assert rule is not None
    if rule.under and action.needs is None and not action.verdict:
        raise Refusal("The roll to hit needs the number that it must not exceed.", "needs")
    roll = RolledAttack(action.roll, action.bonus, parse_roll(action.dice or rule.dice), action.needs or 0)
    goal, margin = _goal_and_margin(state, roll)
    verdict, roll_text = verdict_of(state, roll, is_marked_critical)
    if action.verdict and action.verdict != verdict:
        verdict, roll_text = action.verdict, f"{action.roll}, as the GM rules,"
    set_own_name(state, MARGIN, margin)
    if not state.target.needs_receipt:
        return verdict
    if rule.under:
        text = f"{roll_text} {_VERBS[verdict].removesuffix(' on')} ({goal} or less)"
    else:
        text = f"{roll_text} {_VERBS[verdict]} {against_label} {goal}".replace("  ", " ")
    text += "" if action.edge in (None, "normal") else f", with {action.edge}"
    points = hit_total(action.hit) if verdict == "miss" else 0
    state.steps.append(ReceiptStep(ATTACK_RULE, text, text, points, "guard"))
    return verdict


def fails_save(state: State, stat: str) -> bool:
    """Return whether the combatant fails that save, whatever it rolls."""
    saves = state.program.game.saves
    if saves is None or stat not in saves.fail_if:
        return False
    set_own_name(state, IS_DOWN, state.is_down)
    return state.holds(saves.fail_if[stat])


def save_traits(target: DefinedTarget) -> list[Trait]:
    """Return the traits that can turn a failed save into a success, such as Legendary Resistance."""
    traits = (each for each in target.abilities if isinstance(each, Trait) and each.trigger == "failed_save")
    return [trait for trait in traits if not uses.shortage(target, trait)]


def _make_save(state: State, action: DefinedDamage) -> tuple[Hit, bool]:
    """Return what is left of the hit, and whether it has landed."""
    save = action.save
    assert save is not None
    name = state.program.game.stat_label(action.saving) if action.saving else "Save"
    must_fail = fails_save(state, action.saving)
    traits = save_traits(state.target) if action.pass_with and (must_fail or not save.succeeds) else []
    if trait := next((each for each in traits if each.name == action.pass_with), None):
        paid = uses.spend(state.target, trait)
        state.target = state.target.with_pools(paid.pools)
        hit, step = apply_save(action.hit, copy_with(save, total=save.dc), name)
        text = f"{save.total} fails, but {trait.name} makes it a success"
        state.steps += [replace(step, text=text, brief=text), *paid.receipt]
        return hit, False
    if must_fail:
        state.steps.append(ReceiptStep(name, "fails, whatever the roll", "the save fails", 0, "guard"))
        return action.hit, True
    hit, step = apply_save(action.hit, save, name)
    state.steps.append(step)
    return hit, not save.succeeds

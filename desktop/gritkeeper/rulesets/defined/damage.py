"""Resolves a hit: any roll to hit or save, then a critical hit's dice, the layers and the rules."""

from gritkeeper.definitions.field_types import roll_spec_of
from gritkeeper.definitions.model import CRITICAL
from gritkeeper.definitions.names import IS_DOWN, MARGIN, RANGED
from gritkeeper.domain.damage.arithmetic import ZERO_HIT_STEP
from gritkeeper.domain.damage.hit import Hit, describe_hit, hit_total, merge_parts
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.ruleset.defences import apply_resistances
from gritkeeper.domain.ruleset.saves import apply_save
from gritkeeper.domain.values import MAX_NUMBER
from gritkeeper.rulesets.defined.layers import HitPath
from gritkeeper.rulesets.defined.models import AttackRoll, DefinedDamage, Verdict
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
        hit, step, landed = _make_save(state, action)
        state.steps.append(step)
    if is_critical and hit and action.critical_dice:
        text = f"the dice are rolled again, for {describe_hit(action.critical_dice)}"
        added = hit_total(action.critical_dice)
        state.steps.append(ReceiptStep("Critical", text, f"critical dice +{added}", -added))
        hit = merge_parts((*hit, *action.critical_dice))
    deal(state, hit)
    return landed, is_critical


def deal(state: State, hit: Hit) -> None:
    if not hit:
        return
    state.values["dealt"] = total = hit_total(hit)
    if state.program.other_resistances:
        hit, steps = apply_resistances(state.target, hit, kinds=state.program.other_resistances)
        state.steps += steps
    if not total:
        state.steps.append(ZERO_HIT_STEP)
    HitPath(state, hit).go_through_layers()
    run_rules(state, "hit")


def number_to_hit(state: State) -> int:
    assert state.program.game.attack is not None
    set_own_name(state, IS_DOWN, state.is_down)
    return max(-MAX_NUMBER, min(MAX_NUMBER, state.whole(state.program.game.attack.against)))


def _judge_roll(state: State, action: AttackRoll, is_marked_critical: bool, against_label: str) -> Verdict:
    rule, against = state.program.game.attack, number_to_hit(state)
    assert rule is not None
    dice, natural = roll_spec_of(rule.dice), None if action.bonus is None else action.roll - action.bonus
    if natural is not None and not dice.dice <= natural <= dice.dice * dice.sides:
        natural = None  # the total has a bonus that the statblock lacks
    verdict: Verdict = "hit" if action.roll >= against else "miss"
    roll_text = str(action.roll)
    if natural is not None and natural >= (rule.critical_from or MAX_NUMBER):
        verdict, roll_text = "critical", f"a natural {natural}"
    elif natural is not None and natural <= (rule.miss_up_to or 0):
        verdict, roll_text = "miss", f"a natural {natural}"
    if verdict == "hit" and (is_marked_critical or (rule.critical_if and state.holds(rule.critical_if))):
        verdict = "critical"
    if action.verdict and action.verdict != verdict:
        verdict, roll_text = action.verdict, f"{action.roll}, as the GM rules,"
    text = f"{roll_text} {_VERBS[verdict]} {against_label} {against}".replace("  ", " ")
    text += f", with {action.edge}" if action.edge else ""
    points = hit_total(action.hit) if verdict == "miss" else 0
    state.steps.append(ReceiptStep("Attack", text, text, points, "guard"))
    set_own_name(state, MARGIN, action.roll - against)
    return verdict


def fails_save(state: State, stat: str) -> bool:
    """Return whether the combatant fails that save, whatever it rolls."""
    saves = state.program.game.saves
    if saves is None or stat not in saves.fail_if:
        return False
    set_own_name(state, IS_DOWN, state.is_down)
    return state.holds(saves.fail_if[stat])


def _make_save(state: State, action: DefinedDamage) -> tuple[Hit, ReceiptStep, bool]:
    """Return what is left of the hit, the step for the save, and whether the hit has landed."""
    assert action.save is not None
    name = state.program.game.stat_label(action.saving) if action.saving else "Save"
    if fails_save(state, action.saving):
        return action.hit, ReceiptStep(name, "fails, whatever the roll", "the save fails", 0, "guard"), True
    hit, step = apply_save(action.hit, action.save, name)
    return hit, step, not action.save.succeeds

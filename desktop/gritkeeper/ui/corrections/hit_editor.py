"""The editor for a hit: its damage, its attacker, and for each target the inputs that its ruleset asks for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, Any

from pydantic import ValidatorFunctionWrapHandler, WrapValidator, create_model

from gritkeeper.campaign.corrections.unrolled_damage import may_be_unrolled, needs_damage
from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import Roll, roll
from gritkeeper.domain.commands.damage import ENVIRONMENT, DealDamage
from gritkeeper.domain.damage.hit import TYPE_WORD_PATTERN, Hit, hit_total
from gritkeeper.domain.damage.notation import FormulaText, NotationError, hit_as_formula, parse_formula, pierce_of
from gritkeeper.domain.damage.tokens import plain_text
from gritkeeper.domain.damage.words import SCALE_WORDS, quoted_if_reserved
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.ruleset.campaign_rules import closest_type, unrecognized_words
from gritkeeper.domain.values import FormField, Refusal, Value, copy_with
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.pending_action import PendingHit
from gritkeeper.pending.type_question import with_type_settled
from gritkeeper.ui.board.dialogs.condition import NOBODY, combatant_field
from gritkeeper.ui.corrections.command_editor import CommandEditor, next_target
from gritkeeper.ui.corrections.hit_target import HitTarget, pending_hit
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary

_UNTYPED = "untyped"


def _complete_damage(typed: object, old: Hit) -> object:
    """Complete the typed damage from an old hit of one part. After "7 fire", "9" is "9 fire" and "cold" is "7 cold".

    A word such as "half" applies to any old hit.
    """
    if not isinstance(typed, str):
        return typed
    text = plain_text(typed)
    if text.startswith("+"):
        raise ValueError("cannot heal: delete this entry, and insert healing")
    if pierce_of(text):
        raise ValueError("takes no pierce: each target has a field for that")
    if old and text.lower() in SCALE_WORDS:
        return f"{hit_as_formula(old)} {text}"
    if len(old) > 1:
        return text
    if old and re.fullmatch(rf'"?{TYPE_WORD_PATTERN}"?( {TYPE_WORD_PATTERN})*', text):
        return f"{old[0].amount} {text}".removesuffix(f" {_UNTYPED}")
    if text.endswith(f" {_UNTYPED}"):
        return text.removesuffix(_UNTYPED)
    old_type = " ".join(map(quoted_if_reserved, old[0].type_and_tags)) if old else ""
    with suppress(NotationError):
        if old_type and [part.type for part in parse_formula(text)] == [None]:
            return f"{text.removesuffix('.')} {old_type}"
    return text


def _check_types(scene: Scene, damage: str, old: Hit) -> None:
    known = [*scene.damage_types(), *(word for part in old for word in part.type_and_tags)]
    if unknown := unrecognized_words(parse_formula(damage), known):
        suggestion = closest_type(unknown[0], known)
        advice = f"Did you mean {suggestion}?" if suggestion else "The Rules screen can add it."
        raise Refusal(f"“{unknown[0]}” is not a known damage type. {advice}")


def _with_default_type(scene: Scene, command: DealDamage) -> DealDamage:
    """Return the command with the type that the tray would give a plain number. Refuse where the tray would ask."""
    builder = ActionBuilder(scene)
    builder.marks.overrides["by"] = command.by
    pending = PendingHit(Roll(command.hit, "", 0), command.by, possible_types=builder.possible_types)
    if len(pending.possible_types) == 1:
        pending = pending.with_type(builder.damage_type)
    pending = with_type_settled(scene, pending, [target.who for target in command.targets])
    if pending.possible_types:
        types = " or ".join(type_ or _UNTYPED for type_ in pending.possible_types)
        raise Refusal(f"The damage type matters here. Add it after the number: {types}.")
    assert pending.roll is not None
    return copy_with(command, hit=pending.roll.hit)


def _open_questions(scene: Scene, command: DealDamage) -> list[str]:
    """Return, for each target whose defence has no result, what the tray would still ask."""
    pending, questions = pending_hit(scene, command), []
    for target in command.targets:
        plan = pending.with_answer(target.who, target.inputs).plan_for(scene, target.who)
        if plan.answers and plan.action == target.action:
            questions.append(f"{scene.fight.profiles[target.who].name}: {plan.question.rstrip('?')}")
    return questions


def _check_damage_is_rolled(scene: Scene, old: DealDamage, new: DealDamage) -> None:
    rulesets, fight = scene.rulesets, scene.fight
    if may_be_unrolled(fight, old) and needs_damage(rulesets, fight, new) and not needs_damage(rulesets, fight, old):
        attack = attack_named(fight, new.by, new.weapon)
        dice = attack.formula if attack else "the dice"
        raise Refusal(f"It now hits, and its damage was never rolled. Type the total, or {dice} to roll it.", "damage")


def hit_editor(scene: Scene, old: DealDamage) -> CommandEditor:
    """Return an editor for the command. One with an empty `hit` is being inserted, and its damage starts empty."""
    is_new, fight = not old.hit, scene.fight
    old_damage = "" if is_new else hit_as_formula(old.hit)
    was_direct = not is_new and bool(_open_questions(scene, old))  # it landed with no defence, and may stay so
    roll_once = cache(lambda text: roll(parse_formula(text)))  # so that the preview's dice are the ones that are saved

    def validate_damage(typed: object, validate_formula: ValidatorFunctionWrapHandler) -> object:
        # The logged damage is always valid, even if it is larger than can be typed.
        return typed if typed == old_damage else validate_formula(_complete_damage(typed, old.hit))

    def build_command(values: Any, edited: Sequence[HitTarget]) -> DealDamage:
        if len({target.who for target in edited}) < len(edited):
            raise Refusal("A target is there twice.")
        attacker, hit, faces = values.by or None, old.hit, old.rolled
        if values.damage != old_damage:
            _check_types(scene, values.damage, old.hit)
            hit = roll_once(values.damage).hit
            faces = roll_once(values.damage).faces or (old.rolled if hit_total(hit) == hit_total(old.hit) else "")
        weapon = old.weapon if attacker == old.by or attack_named(fight, attacker, old.weapon) else ""
        targets = tuple(target.to_target(hit) for target in edited)
        continues = old.continues and attacker == old.by
        new = DealDamage(targets=targets, hit=hit, by=attacker, weapon=weapon, rolled=faces, continues=continues)
        typed = form.editor("damage").read()
        if is_new and hit[0].type is None and not typed.endswith(_UNTYPED):
            new = _with_default_type(scene, new)
        if values.damage == old_damage or not re.search(r"\d", typed):  # no new number was typed
            _check_damage_is_rolled(scene, old, new)
        if not was_direct and (questions := _open_questions(scene, new)):
            raise Refusal(f"{questions[0]}. Give the result, or set From to {ENVIRONMENT}.")
        return new

    def copy_last_target(edited: Sequence[HitTarget]) -> HitTarget:
        last = edited[-1]
        target = HitTarget(scene, old, copy_with(last.draft, who=last.who, rolled=""), last.logged, by_editor)
        target.who = next_target(scene, edited)
        return target

    damage = FormField("Damage", "A number alone keeps the type, and a type alone keeps the number", "7 fire", width=3)
    fields: dict[str, Any] = {
        "damage": Annotated[FormulaText, WrapValidator(validate_damage), damage],
        "by": combatant_field(scene, ENVIRONMENT, FormField("From", width=3)),
    }
    initial = {"damage": old_damage or None, "by": old.by or NOBODY}
    form: Form[Any] = Form(create_model("Hit", __base__=Value, **fields), initial, Vocabulary(scene))
    by_editor = form.editor("by")
    edited = [HitTarget(scene, old, target, None if is_new else target, by_editor) for target in old.targets]
    return CommandEditor(form, build_command, edited, copy_last_target)

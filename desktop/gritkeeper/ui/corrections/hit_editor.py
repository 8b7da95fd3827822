"""The editor for a hit: its damage, its attacker, and for each target the inputs that its ruleset asks for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import ValidationError, ValidatorFunctionWrapHandler, WrapValidator, create_model
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.campaign.corrections.derived_inputs import HitPlan, plan_hit, with_new_plan
from gritkeeper.campaign.corrections.unrolled_damage import may_be_unrolled, needs_damage
from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import Roll, roll
from gritkeeper.domain.commands.damage import ENVIRONMENT, DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import TYPE_WORD_PATTERN, DamagePart, Hit, hit_total
from gritkeeper.domain.damage.notation import FormulaText, NotationError, hit_as_formula, parse_formula, pierce_of
from gritkeeper.domain.damage.tokens import plain_text
from gritkeeper.domain.damage.words import SCALE_WORDS, quoted_if_reserved
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.ruleset.actions import DamageAction
from gritkeeper.domain.ruleset.campaign_rules import closest_type, unrecognized_words
from gritkeeper.domain.ruleset.prompts import Plan
from gritkeeper.domain.values import FormField, Inputs, Refusal, Value, copy_with
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.pending_action import PendingHit
from gritkeeper.pending.type_question import with_type_settled
from gritkeeper.ui.board.dialogs.condition import NOBODY, combatant_field
from gritkeeper.ui.corrections.command_editor import CommandEditor, TargetRow, next_target
from gritkeeper.ui.corrections.critical_dice_field import CriticalDiceField
from gritkeeper.ui.forms.editors import Editor
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.controls import ComboBox, button_text

_UNTYPED = "untyped"


def _common_inputs(plan: Plan) -> Inputs:
    """Return the inputs that hold whichever answer is picked, such as the defence that a band is rolled with."""
    first, *others = [answer.inputs for answer in plan.answers.values() if answer.allowed] or [{}]
    return {key: value for key, value in first.items() if all(other.get(key) == value for other in others)}


def _without_foreign_values(model: type[Value], inputs: Inputs) -> Inputs:
    """Drop the inputs that another kind of hit has left and this form cannot show, such as another game's save."""
    try:
        model.model_validate(inputs | {"hit": ()})
    except ValidationError as error:
        foreign = {each["loc"] for each in error.errors() if each["type"] in ("literal_error", "none_required")}
        return {key: value for key, value in inputs.items() if (key,) not in foreign}
    return inputs


class _HitTargetRow(TargetRow):
    """A target of a hit, with the kind of hit and a form for that kind's inputs, such as a defence roll."""

    _model: type[Value]  # of the form

    def __init__(
        self, scene: Scene, command: DealDamage, target: DamageTarget, logged: DamageTarget | None, by_editor: Editor
    ) -> None:
        super().__init__(scene, target.who)
        self._command, self._by_editor = command, by_editor  # the editor in which the attacker is chosen
        self.logged = logged  # the target as it is in the log, or None if the hit is being inserted
        self.draft = target  # keeps the inputs while the form is rebuilt
        self._action_ids: list[str] = []
        self._presets: Inputs = {}  # the plan's values for inputs that the draft lacks; the draft's own win
        self._shown_pair = self._attacker, target.who  # a pair is an attacker and a target
        self._last_pair_by_ruleset = {scene.ruleset_of(target.who).id: self._shown_pair}
        self.form: Form[Any] | None = None
        self._rolled_values: object = None  # the form's values that the logged dice belong to
        self.action, self.half, self.inflicts = ComboBox("Kind of hit"), QCheckBox("Half"), QCheckBox()
        self.action.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.half.setChecked(target.half)
        self.inflicts.setChecked(True)
        for index, widget in enumerate((self.action, self.half, self.inflicts), 1):
            self._top_line.insertWidget(index, widget)
        self.critical_dice = CriticalDiceField(scene, command.hit, target.inputs)
        self._page.addWidget(self.critical_dice)
        self.critical_dice.changed.connect(self.changed)
        self.retarget()
        self.action.currentIndexChanged.connect(self._on_action_changed)
        self.half.toggled.connect(self.changed)
        self.inflicts.toggled.connect(self.changed)
        by_editor.changed.connect(self.retarget)

    @property
    def _attacker(self) -> int | None:
        return self._by_editor.read() or None

    def in_tab_order(self) -> list[QWidget]:
        inputs = [*(self.form.in_tab_order() if self.form else []), *self.critical_dice.in_tab_order()]
        return [self.choice, self.action, self.half, self.inflicts, *inputs, self.remove_button]

    def retarget(self) -> None:
        """Rebuild the row for the chosen attacker and target, keeping the inputs that the target's ruleset can use."""
        logged, pending, pair = self.logged, self._pending_hit_by(self._attacker), (self._attacker, self.who)
        is_as_rolled = not self.form or self.form.valid_values() == self._rolled_values
        self._remove_form()
        self._drop_presets()
        plan = pending.plan_for(self._scene, self.who)
        self._presets = {} if logged and (self._command.by, logged.who) == pair else _common_inputs(plan)
        if logged and self._is_same_kind_of_hit(self._command.by, logged.who):  # so the logged action still fits
            keeps_choice = self._action_ids and self._is_same_kind_of_hit(*self._shown_pair)
            action_id = self._action_ids[self.action.currentIndex()] if keeps_choice else logged.action
            self._update_derived_inputs(action_id)
            self._condition = self.draft.inflicts
        else:
            self._update_derived_inputs(plan.action)
            action_id, self._presets = plan.action, self._presets | plan.inputs
            self._condition = pending.attack.condition if pending.attack and plan.applies_condition else ""
        self._shown_pair = pair
        self.inflicts.setText(button_text(self._condition, 110))
        self.inflicts.setVisible(bool(self._condition))
        self._fill_actions(action_id)
        self._build_form()
        has_same_model = self._rolled_values is None or type(self._rolled_values) is self._model
        if is_as_rolled and has_same_model and self.form:
            self._rolled_values = self.form.valid_values()  # only inputs from the stats changed, so the dice still hold
        self.changed.emit()

    def _fill_actions(self, chosen_id: str) -> None:
        kinds = self._scene.ruleset_of(self.who).actions
        self._action_ids = [id_ for id_, kind in kinds.items() if issubclass(kind.model, DamageAction)]
        index = self._action_ids.index(chosen_id if chosen_id in self._action_ids else "damage")
        with QSignalBlocker(self.action):
            self.action.clear()
            self.action.addItems([kinds[id_].label for id_ in self._action_ids])
            self.action.setCurrentIndex(index)
        self.action.setVisible(len(self._action_ids) > 1)

    def _pending_hit_by(self, attacker: int | None) -> PendingHit:
        """Return the hit as this attacker's. A weapon's attack stays an attack, even if they lack the weapon."""
        was_attack = bool(self._command.weapon and self.logged and self.logged.action != "damage")
        return replace(_pending_hit(self._scene, copy_with(self._command, by=attacker)), as_attack=was_attack)

    def _is_same_kind_of_hit(self, attacker: int | None, who: int) -> bool:
        """Return whether a hit between these two uses the same ruleset and action as one between the chosen two."""
        if self._scene.ruleset_of(who) is not self._scene.ruleset_of(self.who):
            return False
        chosen_plan = self._pending_hit_by(self._attacker).plan_for(self._scene, self.who)
        return self._pending_hit_by(attacker).plan_for(self._scene, who).action == chosen_plan.action

    def _update_derived_inputs(self, action_id: str) -> None:
        """Update the draft's inputs that only repeat a stat, such as a DC, for the chosen attacker and target."""

        def plan_for(attacker: int | None, who: int) -> HitPlan | None:
            target = copy_with(self.draft, who=who, action=action_id)
            return plan_hit(self._scene.rulesets, self._scene.fight, copy_with(self._command, by=attacker), target)

        ruleset_id, pair = self._scene.ruleset_of(self.who).id, (self._attacker, self.who)
        last_pair = self._last_pair_by_ruleset.get(ruleset_id, pair)
        self._last_pair_by_ruleset[ruleset_id] = pair
        if last_pair != pair:
            self.draft = with_new_plan(self.draft, plan_for(*last_pair), plan_for(*pair))

    def _drop_presets(self) -> None:
        """Drop the inputs that were filled in for the last target and attacker, and that the GM has left alone."""
        logged_inputs = self.logged.inputs if self.logged else {}
        presets = [(key, value) for key, value in self._presets.items() if key not in logged_inputs]
        kept = {key: value for key, value in self.draft.inputs.items() if (key, value) not in presets}
        self.draft = copy_with(self.draft, inputs=kept)

    def _remove_form(self) -> None:
        """Delete the form, after copying its values into the draft."""
        if self.form:
            others = {key: value for key, value in self.draft.inputs.items() if key not in self._model.model_fields}
            self.draft = copy_with(self.draft, inputs=others | self.form.read())
            self.form.setParent(None)  # at once, because CommandEditor validates every Form that it contains
            self.form.deleteLater()
            self.form = None

    def _on_action_changed(self) -> None:
        self._remove_form()
        self._build_form()
        self.changed.emit()

    def _build_form(self) -> None:
        ruleset = self._scene.ruleset_of(self.who)
        self._model = ruleset.actions[self._action_ids[self.action.currentIndex()]].model
        unused = ruleset.forms.unused_hit_inputs(self._scene.fight.target(self.who))
        inputs = self._presets | self.draft.inputs
        initial = {key: value for key, value in inputs.items() if key in self._model.model_fields and key not in unused}
        initial = _without_foreign_values(self._model, initial)
        self.form = Form(self._model, initial | {"hit": ()}, Vocabulary(self._scene, ruleset), unused)
        self._page.insertWidget(1, self.form)
        self.form.show()
        self.critical_dice.show_for(self._model)
        self.form.changed.connect(self.changed)

    def to_target(self, hit: Hit) -> DamageTarget:
        values = self.form and self.form.valid_values()
        assert values
        inputs = values.model_dump(mode="json", exclude={"hit"}, exclude_defaults=True)
        return DamageTarget(
            who=self.who,
            half=self.half.isChecked(),
            action=self._action_ids[self.action.currentIndex()],
            inputs=self.critical_dice.applied_to(inputs, hit),
            inflicts=self._condition if self.inflicts.isChecked() else "",
            rolled=self.draft.rolled if values == self._rolled_values else "",
        )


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


def _pending_hit(scene: Scene, command: DealDamage) -> PendingHit:
    attacker = command.by if command.by in scene.fight.profiles else None
    hit = command.hit or (DamagePart(amount=1),)  # a hit that is being inserted has no damage yet
    return PendingHit(Roll(hit, "", 0), attacker, attack_named(scene.fight, attacker, command.weapon))


def _open_questions(scene: Scene, command: DealDamage) -> list[str]:
    """Return, for each target whose defence has no result, what the tray would still ask."""
    pending, questions = _pending_hit(scene, command), []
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

    def build_command(values: Any, rows: Sequence[_HitTargetRow]) -> DealDamage:
        if len({row.who for row in rows}) < len(rows):
            raise Refusal("A target is there twice.")
        attacker, hit, faces = values.by or None, old.hit, old.rolled
        if values.damage != old_damage:
            _check_types(scene, values.damage, old.hit)
            hit = roll_once(values.damage).hit
            faces = roll_once(values.damage).faces or (old.rolled if hit_total(hit) == hit_total(old.hit) else "")
        weapon = old.weapon if attacker == old.by or attack_named(fight, attacker, old.weapon) else ""
        targets = tuple(row.to_target(hit) for row in rows)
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

    def copy_last_row(rows: Sequence[_HitTargetRow]) -> _HitTargetRow:
        last = rows[-1]
        row = _HitTargetRow(scene, old, copy_with(last.draft, who=last.who, rolled=""), last.logged, by_editor)
        row.choice.setCurrentIndex(fight.lineup.index(next_target(scene, rows)))
        return row

    damage = FormField("Damage", "A number alone keeps the type, and a type alone keeps the number", "7 fire", width=3)
    fields: dict[str, Any] = {
        "damage": Annotated[FormulaText, WrapValidator(validate_damage), damage],
        "by": combatant_field(scene, ENVIRONMENT, FormField("From", width=3)),
    }
    initial = {"damage": old_damage or None, "by": old.by or NOBODY}
    form: Form[Any] = Form(create_model("Hit", __base__=Value, **fields), initial, Vocabulary(scene))
    by_editor = form.editor("by")
    rows = [_HitTargetRow(scene, old, target, None if is_new else target, by_editor) for target in old.targets]
    return CommandEditor(form, build_command, rows, copy_last_row)

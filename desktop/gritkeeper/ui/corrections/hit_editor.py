"""A hit's inputs: the damage and the attacker, and for each target whatever its ruleset asked."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import ValidatorFunctionWrapHandler, WrapValidator, create_model
from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.campaign.corrections.derived_inputs import plan_hit, with_new_plan
from gritkeeper.campaign.corrections.unrolled_damage import may_be_unrolled, needs_damage
from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import Roll, roll
from gritkeeper.domain.commands.damage import ENVIRONMENT, DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import TYPE_WORD_PATTERN, DamagePart, Hit, describe_hit, hit_total
from gritkeeper.domain.damage.notation import FormulaText, NotationError, parse_formula
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.ruleset.actions import DamageAction
from gritkeeper.domain.ruleset.campaign_rules import closest_type, unrecognized_words
from gritkeeper.domain.ruleset.prompts import Plan
from gritkeeper.domain.values import FormField, Inputs, Refusal, Value, copy_with
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.pending_action import PendingHit
from gritkeeper.pending.type_question import with_type_settled
from gritkeeper.ui.board.dialogs.condition import NOBODY, anyone
from gritkeeper.ui.corrections.command_editor import CommandEditor, Target, untaken
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.basic import Choice, literal

_UNTYPED = "untyped"


def _common_inputs(plan: Plan) -> Inputs:
    """Return the inputs that hold whichever answer is picked, such as the defence that a band is rolled with."""
    first, *others = [answer.inputs for answer in plan.answers.values() if answer.allowed] or [{}]
    return {key: value for key, value in first.items() if all(other.get(key) == value for other in others)}


class Aimed(Target):
    _model: type[Value]

    def __init__(
        self,
        scene: Scene,
        aim: DamageTarget,
        dealt: DamageTarget | None,
        strike: DealDamage,
        by: Callable[[], int | None],
    ) -> None:
        """`dealt` is how `strike` landed at the table, unless it is being inserted. `by` gives the chosen attacker."""
        super().__init__(scene, aim.who)
        self.dealt, self._strike, self._by = dealt, strike, by
        self.given, self._actions = aim, list[str]()
        self._presets: Inputs = {}
        self._shown_for = by(), aim.who
        self._given_for = {scene.ruleset_of(aim.who).id: self._shown_for}  # in each game that it has been aimed at
        self.form: Form[Any] | None = None
        self._as_rolled: object = None
        self.action, self.half = Choice(), QCheckBox("Half")
        self.action.setAccessibleName("Kind of hit")
        self.action.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.half.setChecked(aim.half)
        self.inflicts = QCheckBox()
        self.inflicts.setChecked(True)
        for at, widget in enumerate((self.action, self.half, self.inflicts), 1):
            self.row.insertWidget(at, widget)
        self.retarget()
        self.action.currentIndexChanged.connect(self._ask)
        self.half.toggled.connect(self.changed)
        self.inflicts.toggled.connect(self.changed)

    def stops(self) -> list[QWidget]:
        inputs = self.form.in_tab_order() if self.form else []
        return [self.choice, self.action, self.half, self.inflicts, *inputs, self.remover]

    def retarget(self) -> None:
        """What was given is kept, as far as the new target's game has a use for it."""
        kinds = self._scene.ruleset_of(self.who).actions
        dealt, blow, parties = self.dealt, self._blow(self._by()), (self._by(), self.who)
        is_as_rolled = not self.form or self.form.as_it_stands() == self._as_rolled
        self._put_form_away()
        self._forget_presets()
        plan = blow.plan_for(self._scene, self.who)
        self._presets = {} if dealt and (self._strike.by, dealt.who) == parties else _common_inputs(plan)
        if dealt and self._plays_alike(self._strike.by, dealt.who):
            is_chosen = self._actions and self._plays_alike(*self._shown_for)
            wanted = self._actions[self.action.currentIndex()] if is_chosen else dealt.action
            self._follow_stats(wanted)
            self._condition = self.given.inflicts
        else:
            self._follow_stats(plan.action)
            wanted, self._presets = plan.action, self._presets | plan.inputs
            self._condition = blow.attack.condition if blow.attack and plan.applies_condition else ""
        self._shown_for = parties
        self.inflicts.setText(literal(self._condition, 110))
        self.inflicts.setVisible(bool(self._condition))
        self._actions = [id_ for id_, kind in kinds.items() if issubclass(kind.model, DamageAction)]
        self.action.blockSignals(True)
        self.action.clear()
        self.action.addItems([kinds[id_].label for id_ in self._actions])
        self.action.setCurrentIndex(self._actions.index(wanted if wanted in self._actions else "damage"))
        self.action.blockSignals(False)
        self.action.setVisible(len(self._actions) > 1)
        self._build_form()
        if is_as_rolled and self.form and (self._as_rolled is None or type(self._as_rolled) is self._model):
            self._as_rolled = self.form.as_it_stands()  # what followed the stats is still the same roll
        self.changed.emit()

    def _blow(self, by: int | None) -> PendingHit:
        """Return the hit in the tray's terms. A weapon's attack stays one, though the new attacker lacks the weapon."""
        was_attack = bool(self._strike.weapon and self.dealt and self.dealt.action != "damage")
        return replace(_as_blow(self._scene, copy_with(self._strike, by=by)), as_attack=was_attack)

    def _plays_alike(self, by: int | None, who: int) -> bool:
        """Return whether a hit between those two is of the same kind as one between the chosen two."""
        scene = self._scene
        if scene.ruleset_of(who) is not scene.ruleset_of(self.who):
            return False
        return self._blow(by).plan_for(scene, who).action == self._blow(self._by()).plan_for(scene, self.who).action

    def _follow_stats(self, action: str) -> None:
        """Replace what the inputs took from the last target and attacker with what the chosen ones give."""
        scene, game = self._scene, self._scene.ruleset_of(self.who).id
        parties = self._by(), self.who
        last, self._given_for[game] = self._given_for.get(game, parties), parties
        if last != parties:
            old, new = (
                plan_hit(
                    scene.rulesets,
                    scene.fight,
                    copy_with(self._strike, by=by),
                    copy_with(self.given, who=who, action=action),
                )
                for by, who in (last, parties)
            )
            self.given = with_new_plan(self.given, old, new)

    def _forget_presets(self) -> None:
        """Drop the inputs that were filled in for the last target and attacker, and that the GM has left alone."""
        dealt = self.dealt.inputs if self.dealt else {}
        preset = [(key, value) for key, value in self._presets.items() if key not in dealt]
        self.given = copy_with(
            self.given, inputs=dict(item for item in self.given.inputs.items() if item not in preset)
        )

    def _put_form_away(self) -> None:
        if self.form:
            others = {key: value for key, value in self.given.inputs.items() if key not in self._model.model_fields}
            self.given = copy_with(self.given, inputs=others | self.form.read())
            self.form.setParent(None)
            self.form.deleteLater()
            self.form = None

    def _ask(self) -> None:
        self._put_form_away()
        self._build_form()
        self.changed.emit()

    def _build_form(self) -> None:
        game = self._scene.ruleset_of(self.who)
        self._model = game.actions[self._actions[self.action.currentIndex()]].model
        idle = game.forms.unused_hit_inputs(self._scene.fight.target(self.who))
        given = self._presets | self.given.inputs
        start = {key: value for key, value in given.items() if key in self._model.model_fields and key not in idle}
        self.form = Form(self._model, start | {"hit": ()}, Vocabulary(self._scene, game), idle)
        self.page.addWidget(self.form)
        self.form.show()
        self.form.changed.connect(self.changed)

    def aim(self) -> DamageTarget:
        answer = self.form and self.form.as_it_stands()
        assert answer
        inputs = answer.model_dump(mode="json", exclude={"hit"}, exclude_defaults=True)
        return DamageTarget(
            who=self.who,
            half=self.half.isChecked(),
            action=self._actions[self.action.currentIndex()],
            inputs=inputs,
            inflicts=self._condition if self.inflicts.isChecked() else "",
            rolled=self.given.rolled * (answer == self._as_rolled),
        )


def _retyped(typed: object, hit: Hit) -> object:
    """A number alone keeps the type, and a type alone keeps the number."""
    if not isinstance(typed, str) or len(hit) > 1:
        return typed
    if typed.startswith("+"):
        raise ValueError("cannot heal: delete this entry, and insert healing")
    if hit and re.fullmatch(rf"{TYPE_WORD_PATTERN}( {TYPE_WORD_PATTERN})*", typed):
        return f"{hit[0].amount} {typed}".removesuffix(f" {_UNTYPED}")
    if typed.endswith(f" {_UNTYPED}"):
        return typed.removesuffix(_UNTYPED)
    with suppress(NotationError):
        if hit and (kept := " ".join(hit[0].type_and_tags)) and [part.type for part in parse_formula(typed)] == [None]:
            return f"{typed} {kept}"
    return typed


def _check_types(scene: Scene, damage: str, old: Hit) -> None:
    known = [*scene.damage_types(), *(word for part in old for word in part.type_and_tags)]
    if doubtful := unrecognized_words(parse_formula(damage), known):
        likely = closest_type(doubtful[0], known)
        advice = f"Did you mean {likely}?" if likely else "The Rules screen can add it."
        raise Refusal(f"“{doubtful[0]}” is not a known damage type. {advice}")


def _with_weapons_type(scene: Scene, strike: DealDamage) -> DealDamage:
    """Give a bare number the type that the tray would, or refuse it where the tray would ask."""
    hand = ActionBuilder(scene)
    hand.marks.overrides["by"] = strike.by
    blow = PendingHit(Roll(strike.hit, "", 0), strike.by, possible_types=hand.possible_types)
    if len(blow.possible_types) == 1:
        blow = blow.with_type(hand.damage_type)
    blow = with_type_settled(scene, blow, [aim.who for aim in strike.targets])
    if blow.possible_types:
        types = " or ".join(type_ or _UNTYPED for type_ in blow.possible_types)
        raise Refusal(f"The damage type matters here. Add it after the number: {types}.")
    assert blow.roll is not None
    return copy_with(strike, hit=blow.roll.hit)


def _as_blow(scene: Scene, strike: DealDamage) -> PendingHit:
    by = strike.by if strike.by in scene.fight.profiles else None
    attack = attack_named(scene.fight, by, strike.weapon)
    return PendingHit(Roll(strike.hit or (DamagePart(amount=1),), "", 0), by, attack)


def _open_questions(scene: Scene, strike: DealDamage) -> list[str]:
    """Return, for each target whose defence has no result, what the tray would still ask."""
    blow, questions = _as_blow(scene, strike), []
    for aim in strike.targets:
        plan = blow.with_answer(aim.who, aim.inputs).plan_for(scene, aim.who)
        if plan.answers and plan.action == aim.action:
            questions.append(f"{scene.fight.profiles[aim.who].name}: {plan.question.rstrip('?')}")
    return questions


def _with_defences_given(scene: Scene, strike: DealDamage) -> DealDamage:
    if questions := _open_questions(scene, strike):
        raise Refusal(f"{questions[0]}. Give the result, or set From to {ENVIRONMENT}.")
    return strike


def _check_damage_is_rolled(scene: Scene, old: DealDamage, new: DealDamage) -> None:
    rulesets, fight = scene.rulesets, scene.fight
    if may_be_unrolled(fight, old) and needs_damage(rulesets, fight, new) and not needs_damage(rulesets, fight, old):
        attack = attack_named(fight, new.by, new.weapon)
        dice = attack.formula if attack else "the dice"
        raise Refusal(f"It now hits, and its damage was never rolled. Type the total, or {dice} to roll it.", "damage")


def _retarget(slip: CommandEditor) -> None:
    for target in slip.targets:
        target.retarget()


def hit_slip(scene: Scene, strike: DealDamage) -> CommandEditor:
    """With no hit, it starts empty, and a bare number means what it means in the tray."""
    is_new, fight = not strike.hit, scene.fight
    written = "" if is_new else describe_hit(strike.hit)
    was_direct = not is_new and bool(_open_questions(scene, strike))  # it landed with no defence, and may stay so
    rolled = cache(lambda text: roll(parse_formula(text)))  # dice typed here are thrown once

    def read(typed: object, as_notation: ValidatorFunctionWrapHandler) -> object:
        # What was dealt stands as it is, even an amount that is larger than can be typed.
        return typed if typed == written else as_notation(_retyped(typed, strike.hit))

    def make(answer: Any, targets: Sequence[Aimed]) -> DealDamage:
        if len({target.who for target in targets}) < len(targets):
            raise Refusal("A target is there twice.")
        by, hit, faces = answer.by or None, strike.hit, strike.rolled
        if answer.damage != written:
            _check_types(scene, answer.damage, strike.hit)
            hit = rolled(answer.damage).hit
            faces = rolled(answer.damage).faces or faces * (hit_total(hit) == hit_total(strike.hit))
        has_weapon = by == strike.by or attack_named(fight, by, strike.weapon)
        aims = tuple(target.aim() for target in targets)
        made = DealDamage(targets=aims, hit=hit, by=by, weapon=strike.weapon * bool(has_weapon), rolled=faces)
        if is_new and hit[0].type is None and not form.editor("damage").read().endswith(_UNTYPED):
            made = _with_weapons_type(scene, made)
        if answer.damage == written or not re.search(r"\d", form.editor("damage").read()):  # no number was typed
            _check_damage_is_rolled(scene, strike, made)
        return made if was_direct else _with_defences_given(scene, made)

    def attacker() -> int | None:
        return form.editor("by").read() or None

    def another(targets: Sequence[Aimed]) -> Aimed:
        last = targets[-1]
        added = Aimed(scene, copy_with(last.given, who=last.who, rolled=""), last.dealt, strike, attacker)
        added.choice.setCurrentIndex(fight.lineup.index(untaken(scene, targets)))
        return added

    fields: dict[str, Any] = {
        "damage": Annotated[
            FormulaText,
            WrapValidator(read),
            FormField("Damage", "A number alone keeps the type, and a type alone keeps the number", "7 fire", width=3),
        ],
        "by": anyone(scene, ENVIRONMENT, FormField("From", width=3)),
    }
    start = {"damage": written or None, "by": strike.by or NOBODY}
    form: Form[Any] = Form(create_model("Hit", __base__=Value, **fields), start, Vocabulary(scene))
    slip = CommandEditor(
        form, make, [Aimed(scene, aim, None if is_new else aim, strike, attacker) for aim in strike.targets], another
    )
    form.editor("by").changed.connect(lambda: _retarget(slip))
    return slip

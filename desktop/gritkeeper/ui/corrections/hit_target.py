"""One target of a hit that is being corrected, and the row that edits it."""

from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.campaign.corrections.derived_inputs import HitPlan, plan_hit, with_new_plan
from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import Roll
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import DamagePart, Hit
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.ruleset.actions import DamageAction
from gritkeeper.domain.ruleset.prompts import Plan
from gritkeeper.domain.values import Inputs, Refusal, Value, copy_with
from gritkeeper.pending.pending_action import PendingHit
from gritkeeper.ui.corrections.command_editor import EditedTarget, TargetRow
from gritkeeper.ui.corrections.critical_dice_field import CriticalDice, CriticalDiceField
from gritkeeper.ui.forms.editors import Editor
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.controls import ComboBox, button_text


def pending_hit(scene: Scene, command: DealDamage) -> PendingHit:
    attacker = command.by if command.by in scene.fight.profiles else None
    hit = command.hit or (DamagePart(amount=1),)  # a hit that is being inserted has no damage yet
    return PendingHit(Roll(hit, "", 0), attacker, attack_named(scene.fight, attacker, command.weapon))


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


class HitTarget(EditedTarget):
    """It has the kind of hit and its inputs, such as a defence roll. These follow the attacker, even with no row."""

    def __init__(
        self, scene: Scene, command: DealDamage, target: DamageTarget, logged: DamageTarget | None, by_editor: Editor
    ) -> None:
        super().__init__(scene, target.who)
        self._command, self.by_editor = command, by_editor  # the editor in which the attacker is chosen
        self.logged = logged  # the target as it is in the log, or None if the hit is being inserted
        self.draft = target  # has the inputs while there is no form
        self.form: Form[Any] | None = None
        self.action_id = self.condition = ""
        self.inflicts = True
        self.critical_dice = CriticalDice(command.hit, target.inputs)
        self._presets: Inputs = {}  # the plan's values for inputs that the draft lacks; the draft's own win
        self._shown_pair = self._attacker, target.who  # a pair is an attacker and a target
        self._last_pair_by_ruleset = {scene.ruleset_of(target.who).id: self._shown_pair}
        self._rolled_values: object = None  # the values that the logged dice belong to
        self._values_without_form: Value | None = None
        self.retarget()

    @property
    def caption(self) -> str:
        return super().caption + (" (half)" if self.draft.half else "")

    @property
    def _attacker(self) -> int | None:
        return self.by_editor.read() or None

    @property
    def action_ids(self) -> list[str]:
        kinds = self.scene.ruleset_of(self.who).actions
        return [id_ for id_, kind in kinds.items() if issubclass(kind.model, DamageAction)]

    def make_row(self) -> TargetRow:
        self._follow_attacker()
        return _HitTargetRow(self)

    def _follow_attacker(self) -> None:
        if self._shown_pair != (self._attacker, self.who):
            self.retarget()

    def retarget(self) -> None:
        """Fit the hit to the chosen attacker and target, keeping the inputs that the target's ruleset can use."""
        logged, pending, pair = self.logged, self._pending_hit_by(self._attacker), (self._attacker, self.who)
        is_as_rolled = not self.action_id or self._values == self._rolled_values
        self._remove_form()
        self._drop_presets()
        plan = pending.plan_for(self.scene, self.who)
        is_as_logged = logged is not None and (self._command.by, logged.who) == pair
        self._presets = {} if is_as_logged else _common_inputs(plan)
        if logged and (is_as_logged or self._is_same_kind_of_hit(self._command.by, logged.who)):
            keeps_choice = self.action_id and self._is_same_kind_of_hit(*self._shown_pair)
            action_id = self.action_id if keeps_choice else logged.action
            self._update_derived_inputs(action_id)
            self.condition = self.draft.inflicts
        else:
            self._update_derived_inputs(plan.action)
            action_id, self._presets = plan.action, self._presets | plan.inputs
            self.condition = pending.attack.condition if pending.attack and plan.applies_condition else ""
        self._shown_pair = pair
        self.choose_action(action_id if action_id in self.action_ids else "damage")
        if is_as_rolled and (self._rolled_values is None or type(self._rolled_values) is self.model):
            self._rolled_values = self._values  # only inputs from the stats changed, so the dice still hold

    def choose_action(self, action_id: str) -> None:
        """Change the kind of hit. Any form is deleted, so a row must then call `make_form`."""
        self._remove_form()
        ruleset = self.scene.ruleset_of(self.who)
        self.action_id, self.model = action_id, ruleset.actions[action_id].model
        self._unused = ruleset.forms.unused_hit_inputs(self.scene.fight.target(self.who))
        inputs, fields = self._presets | self.draft.inputs, self.model.model_fields
        usable = {key: value for key, value in inputs.items() if key in fields and key not in self._unused}
        self._initial = _without_foreign_values(self.model, usable) | {"hit": ()}
        try:
            self._values_without_form = self.model.model_validate(self._initial)
        except ValidationError:
            self._values_without_form = None

    def make_form(self) -> Form[Any]:
        vocabulary = Vocabulary(self.scene, self.scene.ruleset_of(self.who))
        is_as_rolled = self._values == self._rolled_values
        self.form = Form(self.model, self._initial, vocabulary, self._unused)
        if is_as_rolled:
            self._rolled_values = self._values  # a form leaves out the fields that do not apply
        return self.form

    @property
    def _values(self) -> Value | None:
        return self.form.valid_values() if self.form else self._values_without_form

    def _pending_hit_by(self, attacker: int | None) -> PendingHit:
        """Return the hit as this attacker's. A weapon's attack stays an attack, even if they lack the weapon."""
        was_attack = bool(self._command.weapon and self.logged and self.logged.action != "damage")
        return replace(pending_hit(self.scene, copy_with(self._command, by=attacker)), as_attack=was_attack)

    def _is_same_kind_of_hit(self, attacker: int | None, who: int) -> bool:
        """Return whether a hit between these two uses the same ruleset and action as one between the chosen two."""
        if self.scene.ruleset_of(who) is not self.scene.ruleset_of(self.who):
            return False
        chosen_plan = self._pending_hit_by(self._attacker).plan_for(self.scene, self.who)
        return self._pending_hit_by(attacker).plan_for(self.scene, who).action == chosen_plan.action

    def _update_derived_inputs(self, action_id: str) -> None:
        """Update the draft's inputs that only repeat a stat, such as a DC, for the chosen attacker and target."""

        def plan_for(attacker: int | None, who: int) -> HitPlan | None:
            target = copy_with(self.draft, who=who, action=action_id)
            return plan_hit(self.scene.rulesets, self.scene.fight, copy_with(self._command, by=attacker), target)

        ruleset_id, pair = self.scene.ruleset_of(self.who).id, (self._attacker, self.who)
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
        """Delete any form, after copying its values into the draft."""
        if self.form:
            others = {key: value for key, value in self.draft.inputs.items() if key not in self.model.model_fields}
            self.draft = copy_with(self.draft, inputs=others | self.form.read())
            self.form.setParent(None)  # at once, because CommandEditor validates every Form that it contains
            self.form.deleteLater()
            self.form = None

    def to_target(self, hit: Hit) -> DamageTarget:
        if not self.form:
            self._follow_attacker()
        values = self._values
        if values is None:
            raise Refusal(f"This hit needs more for {super().caption}. Click that name, and fill it in.")
        inputs = values.model_dump(mode="json", exclude={"hit"}, exclude_defaults=True)
        return DamageTarget(
            who=self.who,
            half=self.draft.half,
            action=self.action_id,
            inputs=self.critical_dice.applied_to(inputs, hit, self.model),
            inflicts=self.condition if self.inflicts else "",
            rolled=self.draft.rolled if values == self._rolled_values else "",
        )


class _HitTargetRow(TargetRow):
    _target: HitTarget

    def __init__(self, target: HitTarget) -> None:
        super().__init__(target)
        self.action, self.half, self.inflicts = ComboBox("Kind of hit"), QCheckBox("Half"), QCheckBox()
        self.action.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.half.setChecked(target.draft.half)
        self.inflicts.setChecked(target.inflicts)
        for index, widget in enumerate((self.action, self.half, self.inflicts), 1):
            self._top_line.insertWidget(index, widget)
        self._critical_field: CriticalDiceField | None = None  # most games have no use for it
        self._show_target()
        self.action.currentIndexChanged.connect(self._on_action_changed)
        self.half.toggled.connect(self._on_toggled)
        self.inflicts.toggled.connect(self._on_toggled)
        target.by_editor.changed.connect(self.retarget)

    def in_tab_order(self) -> list[QWidget]:
        forms = filter(None, (self._target.form, self._critical_field))
        inputs = [widget for form in forms for widget in form.in_tab_order()]
        return [self.choice, self.action, self.half, self.inflicts, *inputs, self.remove_button]

    def retarget(self) -> None:
        self._target.retarget()
        self._show_target()

    def _on_action_changed(self, index: int) -> None:
        self._target.choose_action(self._target.action_ids[index])
        self._show_form()

    def _on_toggled(self) -> None:
        self._target.draft = copy_with(self._target.draft, half=self.half.isChecked())
        self._target.inflicts = self.inflicts.isChecked()
        self.changed.emit()

    def _show_target(self) -> None:
        target = self._target
        kinds, action_ids = target.scene.ruleset_of(target.who).actions, target.action_ids
        self.inflicts.setText(button_text(target.condition, 110))
        self.inflicts.setVisible(bool(target.condition))
        with QSignalBlocker(self.action):
            self.action.clear()
            self.action.addItems([kinds[id_].label for id_ in action_ids])
            self.action.setCurrentIndex(action_ids.index(target.action_id))
        self.action.setVisible(len(action_ids) > 1)
        self._show_form()

    def _show_form(self) -> None:
        target = self._target
        form, has_critical_dice = target.make_form(), target.critical_dice.count_for(target.model)
        self._page.insertWidget(1, form)
        form.show()
        form.changed.connect(self.changed)
        if has_critical_dice and not self._critical_field:
            self._critical_field = CriticalDiceField(target.scene, target.critical_dice)
            self._critical_field.changed.connect(self.changed)
            self._page.addWidget(self._critical_field)
        if self._critical_field:
            self._critical_field.setVisible(has_critical_dice)
        self.changed.emit()

"""The forms and dialogs that apply a condition, or change one that a combatant has."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Annotated, Any, Literal, cast

from pydantic import Field, create_model
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.abilities import InflictedText
from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.effects.effect import Effect
from gritkeeper.domain.effects.modifiers import MAX_MODIFIERS, EffectError
from gritkeeper.domain.effects.text import ConditionText, Details, parse_condition_text, parse_details
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import pluralize, short_codes
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.ruleset.stats import fitted_modifier
from gritkeeper.domain.values import MAX_NAME_LENGTH, FormField, NonNegative, Positive, Refusal, Value, copy_with
from gritkeeper.ui.board.tray.chips import ChipRow
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.effect_fields import EffectFields
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary, choice_annotation
from gritkeeper.ui.widgets.controls import button, button_text

_MAX_BUTTONS = 24
NOBODY = 0  # no combatant has this id
_NAME_HELP = "A name, or all of it at once: Burning 1d6, or Hardlight: DR +2, 2 rounds"
_EFFECT = FormField("Effect: modifiers, damage or healing each turn, save ends", advanced=True)


def combatant_field(scene: Scene, nobody_label: str, form_field: FormField) -> Any:
    """Return the annotation for a choice of combatant, whose first choice is NOBODY."""
    names = {who: scene.fight.profiles[who].name for who in scene.fight.lineup}
    return choice_annotation({NOBODY: nobody_label} | names, form_field)


def _condition_model(scene: Scene, unchosen_label: str, first: JsonObject, last: JsonObject) -> type[Value]:
    """Return a model of a condition's amount and duration, with the `first` and `last` fields around them."""
    in_turns = ("lasts", "turns")
    amount = FormField("Amount", "The damage of each tick, or how much it takes away", "default", width=2)
    lasts = FormField("Lasts", choices=(unchosen_label, "Turns", "Rounds", "Until cleared"), width=4)
    rounds = FormField("Rounds", "After this one", only_if=("lasts", "rounds"), width=2)
    anchor = FormField("Counting the turns of", only_if=in_turns, width=6)
    at_start = FormField("Ends at the start of that turn, not at its end", only_if=in_turns)
    shown = FormField("Players see it", "On the player display, the handout and their log")
    fields: dict[str, Any] = {  # each is an annotation and a default
        **first,
        "amount": (Annotated[NonNegative | None, amount], None),
        "lasts": (Annotated[Literal["unchosen", "turns", "rounds", "cleared"], lasts], "unchosen"),
        "turns": (Annotated[Positive, FormField("Turns", only_if=in_turns, width=2)], 1),
        "rounds": (Annotated[NonNegative, rounds], 1),
        "anchor": (combatant_field(scene, "Whoever has it", anchor), NOBODY),
        "at_start": (Annotated[bool, at_start], False),
        **last,
        "shown": (Annotated[bool, shown], False),
    }
    return create_model("ConditionForm", __base__=Value, **fields)


def duration_from(values: Any) -> Duration | None:
    return {
        "turns": Duration(turns=values.turns, anchor=values.anchor or None, at_start=values.at_start),
        "rounds": Duration(rounds=values.rounds),
        "cleared": Duration(),
    }.get(values.lasts)


def duration_values(scene: Scene, duration: Duration | None) -> JsonObject:
    if duration is None:
        return {}
    if duration.turns:
        anchor = duration.anchor if duration.anchor in scene.fight.profiles else NOBODY
        return {"lasts": "turns", "turns": duration.turns, "anchor": anchor, "at_start": duration.at_start}
    return {"lasts": "cleared"} if duration.rounds is None else {"lasts": "rounds", "rounds": duration.rounds}


class ConditionForm(Form[Any]):
    def __init__(
        self, scene: Scene, targets: tuple[int, ...], by: int | None, initial: JsonObject, others: tuple[int, ...] = ()
    ) -> None:
        """`others` are those to whom a correction may move the condition. `initial` may have an effect's JSON."""
        self._scene, self._targets = scene, targets
        rulesets = [scene.ruleset_of(who) for who in (*targets, *others)]
        kinds = [kind for ruleset in rulesets for kind in ruleset.catalogue]
        self.names_by_code = short_codes(list(dict.fromkeys(kind.name for kind in kinds)))
        self.names_needing_tag = dict.fromkeys(kind.name for kind in kinds if kind.needs == "tag")
        name = FormField("Condition", _NAME_HELP, "Burning, Stunned, or your own", suggest="conditions", width=4)
        last: dict[str, Any] = {"source": (combatant_field(scene, "Nobody", FormField("From", width=6)), by or NOBODY)}
        if self.names_needing_tag:
            placeholder = f"for {', '.join(self.names_needing_tag)}"
            tag = FormField("Tag", placeholder=placeholder, suggest="damage types", width=6)
            last["tag"] = (Annotated[DamageType | None, tag], None)
        last["effect"] = (Annotated[EffectFields, _EFFECT], Field(default_factory=EffectFields))
        model = _condition_model(scene, "Default", {"name": Annotated[InflictedText, name]}, last)
        self._words = Vocabulary(scene, *rulesets)
        self._initial_name = initial.get("name")
        self._initial_effect = Effect.model_validate(initial.get("effect") or {})
        self._initial_fields = EffectFields.of(self._initial_effect, self._words)
        known_values = {key: value for key, value in initial.items() if key in model.model_fields}
        super().__init__(model, known_values | {"effect": dict(self._initial_fields)}, self._words)
        self._shown_box = cast(QCheckBox, self.editor("shown").widget)
        self._gm_chose_shown = initial.get("shown") is not None  # until then, the box shows the condition's default
        self._shown_box.clicked.connect(self._on_shown_clicked)
        for path in (("name",), ("effect", "save_ends"), ("effect", "sustained")):
            self.editor(*path).changed.connect(lambda: self._show_defaults(rulesets[0]))
        self._show_defaults(rulesets[0])

    def _on_shown_clicked(self) -> None:
        self._gm_chose_shown = True

    def _parse_name(self, typed: str) -> ConditionText:
        """Split what is typed as the name, which may be a code, from any details after it. Raise EffectError."""
        if typed == self._initial_name or typed.lower() in map(str.lower, self._words.conditions):
            text = ConditionText(typed)  # a name may have a colon in it
        elif self._words.is_bare_modifier(typed):
            text = ConditionText(typed.partition(",")[0].strip(), parse_details(typed))
        else:
            text = parse_condition_text(typed)
        return text._replace(head=self.names_by_code.get(text.head.casefold(), text.head))

    def _show_defaults(self, ruleset: AnyRuleset) -> None:
        """Show the default duration, amount and visibility of the condition whose name or code is typed."""
        typed = self.editor("name").read() or ""
        try:
            head, details = self._parse_name(typed)
        except EffectError:
            return  # it is still being typed
        kind, _amount, _tag = ruleset.catalogue.parse_head(head or "None")
        ending = f"ends with {kind.ends}" if kind.ends else "until cleared"
        duration = pluralize(kind.turns, "turn") if kind.turns else ending
        if Duration.of(details):
            duration = Details(turns=details.turns, rounds=details.rounds).describe()
        elif details.effect.with_defaults(kind.default_effect).has_own_ending or self._has_own_ending():
            duration = "until its effect ends it"
        cast(QComboBox, self.editor("lasts").widget).setItemText(0, f"Default: {duration}" if typed else "Default")
        amount = "needed" if kind.missing_input(None, "") else str(kind.make_condition(None).tick or "none")
        cast(QLineEdit, self.editor("amount").widget).setPlaceholderText(amount)
        if not self._gm_chose_shown:
            by_default = all(self._shown_by_default(kind.name, who) for who in self._targets)
            self._shown_box.setChecked(by_default if details.shown is None else details.shown)

    def _has_own_ending(self) -> bool:
        return any(self.editor("effect", name).read() for name in ("save_ends", "sustained"))

    def _shown_by_default(self, name: str, who: int) -> bool:
        catalogue = self._scene.ruleset_of(who).catalogue
        kind, _amount, _tag = catalogue.parse_head(name)
        return catalogue.is_shown(kind.make_condition(None))

    def _effect_from(self, fields: EffectFields, in_name: Effect) -> Effect:
        """Return the effect of the fields, together with the one that was typed after the name."""
        effect = self._initial_effect if dict(fields) == dict(self._initial_fields) else fields.to_effect()
        modifiers = (*in_name.modifiers, *effect.modifiers)
        if len(modifiers) > MAX_MODIFIERS:
            raise Refusal(f"An effect has {MAX_MODIFIERS} modifiers at most.", "modifiers")
        return copy_with(effect.with_defaults(in_name), modifiers=modifiers)

    def to_command(self, values: Any, targets: tuple[int, ...]) -> ApplyCondition:
        rulesets = [self._scene.ruleset_of(who) for who in targets]
        try:
            head, details = self._parse_name(values.name)
            for ruleset, modifier in product(rulesets, details.effect.modifiers):
                fitted_modifier(ruleset.stats_model, modifier)
        except EffectError as error:
            raise Refusal(str(error), "name") from None
        if len(head) > MAX_NAME_LENGTH:
            raise Refusal(f"Condition must be at most {MAX_NAME_LENGTH} characters.", "name")
        # The name may include an amount, a tag or details, as in "Burning 3". Their own fields take priority.
        kind, amount, tag = rulesets[0].catalogue.parse_head(head)
        amount = amount if values.amount is None else values.amount
        tag = getattr(values, "tag", None) or tag
        effect = self._effect_from(values.effect, details.effect)
        if values.effect.damage and amount is not None:
            raise Refusal("Give an amount or damage each turn, not both.", "amount")
        for ruleset in rulesets:
            if missing := ruleset.catalogue.kind_named(kind.name).missing_input(0 if effect.damage else amount, tag):
                raise Refusal(f"{kind.name} needs its {missing}.", missing)
        is_default = all(self._shown_by_default(kind.name, who) == values.shown for who in targets)
        return ApplyCondition(
            targets=targets,
            name=kind.name,
            amount=amount,
            duration=duration_from(values) or Duration.of(details),
            by=values.source or None,
            tag=tag,
            shown=None if is_default and not self._gm_chose_shown and details.shown is None else values.shown,
            effect=effect,
        )


class _ConditionDialog(FormDialog[Any]):
    """Under the form are buttons for up to `_MAX_BUTTONS` conditions, each with the code that can be typed for it."""

    def __init__(self, parent: QWidget, title: str, form: ConditionForm, on_submit: Callable[[Any], object]) -> None:
        self._names_by_code, self._name_editor = form.names_by_code, form.editor("name")
        shelf = ChipRow()
        super().__init__(parent, title, form, on_submit, "Apply", 520, under=[shelf])
        offered = sorted((name, code) for code, name in self._names_by_code.items())[:_MAX_BUTTONS]
        self._name_buttons = {name: self._name_button(name, code) for name, code in offered}
        shelf.resize(480, 1)
        shelf.fill(self._name_buttons.values())
        self.add_second_confirm("For one turn (Shift+Enter)", self._apply_for_one_turn, "Shift")
        self._name_editor.changed.connect(self._highlight_typed_name)

    def _name_button(self, name: str, code: str) -> QPushButton:
        name_button = button("", partial(self._choose_name, name), "small", f"Or type {code}")
        name_button.setText(f"{button_text(name, 130)} · {button_text(code)}")
        name_button.setCheckable(True)
        name_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return name_button

    def _choose_name(self, name: str) -> None:
        self._name_editor.write(name)
        self._highlight_typed_name()  # a second click changes no text, but has unchecked the button

    def _highlight_typed_name(self) -> None:
        typed = (self._name_editor.read() or "").casefold()
        for name, name_button in self._name_buttons.items():
            name_button.setChecked(name.casefold() == typed or name == self._names_by_code.get(typed))

    def _apply_for_one_turn(self) -> None:
        self.form.write({"lasts": "turns", "turns": 1})
        self.accept()


def change_form(scene: Scene, initial: JsonObject) -> Form[Any]:
    return Form(_condition_model(scene, "Unchanged", {}, {}), initial)


def ask_condition(parent: QWidget, scene: Scene, targets: tuple[int, ...], by: int | None, initial: JsonObject) -> None:
    form = ConditionForm(scene, targets, by, initial)
    title = f"Condition on {scene.fight.label_for(targets)}"
    _ConditionDialog(parent, title, form, lambda values: scene.execute(form.to_command(values, targets))).open()
    if initial:
        form.editor("tag" if initial.get("name") in form.names_needing_tag else "amount").widget.setFocus()


def ask_condition_change(parent: QWidget, scene: Scene, who: int, index: int) -> None:
    fight = scene.fight
    condition = fight.conditions[who].conditions[index]
    was_shown = scene.ruleset_of(who).catalogue.is_shown(condition)
    time_left = None
    if condition.turns_left and condition.anchor in fight.profiles:
        anchor = None if condition.anchor == who else condition.anchor
        time_left = Duration(turns=condition.turns_left, anchor=anchor, at_start=condition.at_start)
    elif condition.last_round is not None:
        time_left = Duration(rounds=max(0, condition.last_round - fight.turn.round))

    def save(values: Any) -> None:
        duration, shown = duration_from(values), None if values.shown == was_shown else values.shown
        change = ChangeCondition.for_index(fight, who, index, amount=values.amount, duration=duration, shown=shown)
        scene.execute(change)

    amount = condition.tick.amount if condition.tick else condition.amount
    form = change_form(scene, {"amount": amount, "shown": was_shown} | duration_values(scene, time_left))
    FormDialog(parent, f"{condition.name} on {fight.profiles[who].name}", form, save, "Change").open()

"""Applying a condition with a duration of the GM's choosing, or changing one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, cast

from pydantic import create_model
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QLineEdit, QPushButton, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import pluralize, short_codes
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import MAX_NAME_LENGTH, FormField, Name, NonNegative, Positive, Refusal, Value
from gritkeeper.ui.board.tray.chips import Shelf
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.basic import button, literal

_BY_TURNS = ("lasts", "turns")
_MAX_OFFERED = 24
NOBODY = 0  # no combatant has this id


def anyone(scene: Scene, otherwise: str, asked: FormField) -> Any:
    fight = scene.fight
    names = {NOBODY: otherwise, **{who: fight.profiles[who].name for who in fight.lineup}}
    literal: Any = Literal
    return Annotated[literal[tuple(names)], replace(asked, choices=tuple(names.values()))]


def _model(scene: Scene, unchosen: str, first: JsonObject, last: JsonObject) -> type[Value]:
    """Made afresh, because the anchors on offer are the fight's combatants."""
    lasts = FormField("Lasts", choices=(unchosen, "Turns", "Rounds", "Until cleared"), width=4)
    anchor = FormField("Counting the turns of", only_if=_BY_TURNS, width=6)
    fields: dict[str, Any] = {
        "amount": (
            Annotated[
                NonNegative | None,
                FormField("Amount", "The damage of each tick, or how much it takes away", "default", width=2),
            ],
            None,
        ),
        "lasts": (Annotated[Literal["unchosen", "turns", "rounds", "cleared"], lasts], "unchosen"),
        "turns": (Annotated[Positive, FormField("Turns", only_if=_BY_TURNS, width=2)], 1),
        "rounds": (
            Annotated[NonNegative, FormField("Rounds", "After this one", only_if=("lasts", "rounds"), width=2)],
            1,
        ),
        "anchor": (anyone(scene, "Whoever has it", anchor), NOBODY),
        "at_start": (
            Annotated[bool, FormField("Ends at the start of that turn, not at its end", only_if=_BY_TURNS)],
            False,
        ),
    }
    shown: Any = (
        Annotated[bool, FormField("Players see it", "On the player display, the handout and their log")],
        False,
    )
    return create_model("ConditionForm", __base__=Value, **first, **fields, **last, shown=shown)


def duration_of(answer: Any) -> Duration | None:
    return {
        "turns": Duration(turns=answer.turns, anchor=answer.anchor or None, at_start=answer.at_start),
        "rounds": Duration(rounds=answer.rounds),
        "cleared": Duration(),
    }.get(answer.lasts)


def as_fields(scene: Scene, duration: Duration | None) -> JsonObject:
    if duration is None:
        return {}
    if duration.turns:
        anchor = duration.anchor if duration.anchor in scene.fight.profiles else NOBODY
        return {"lasts": "turns", "turns": duration.turns, "anchor": anchor, "at_start": duration.at_start}
    return {"lasts": "cleared"} if duration.rounds is None else {"lasts": "rounds", "rounds": duration.rounds}


class _ConditionDialog(FormDialog[Any]):
    """Any of the catalogue is two letters, and Enter."""

    def __init__(
        self, parent: QWidget, title: str, form: Form[Any], then: Callable[[Any], None], codes: dict[str, str]
    ) -> None:
        self._codes, self._name = codes, form.editor("name")
        self._shelf = Shelf()
        super().__init__(parent, title, form, then, "Apply", 520, under=[self._shelf])
        self._picks = {
            name: self._pick(code, name)
            for code, name in sorted(codes.items(), key=lambda pair: pair[1])[:_MAX_OFFERED]
        }
        self._shelf.resize(480, 1)
        self._shelf.fill(self._picks.values())
        one_turn = button("For one turn (Shift+Enter)", self._for_one_turn)
        self.buttons.addButton(one_turn, QDialogButtonBox.ButtonRole.ActionRole)
        for key in ("Shift+Return", "Shift+Enter"):
            QShortcut(QKeySequence(key), self, self._for_one_turn)
        self._name.changed.connect(self._light)

    def _pick(self, code: str, name: str) -> QPushButton:
        made = button("", partial(self._write, name), "small", f"Or type {code}")
        made.setText(f"{literal(name, 130)} · {literal(code)}")
        made.setCheckable(True)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return made

    def _write(self, name: str) -> None:
        self._name.write(name)
        self._light()

    def _light(self) -> None:
        typed = (self._name.read() or "").casefold()
        for name, pick in self._picks.items():
            pick.setChecked(name.casefold() == typed or name == self._codes.get(typed))

    def _for_one_turn(self) -> None:
        self.form.editor("lasts").write("turns")
        self.form.editor("turns").write(1)
        self.accept()


class ConditionForm(Form[Any]):
    def __init__(
        self, scene: Scene, targets: tuple[int, ...], by: int | None, start: JsonObject, others: tuple[int, ...] = ()
    ) -> None:
        """`others` are those to whom a correction may move the condition."""
        self._scene, self._targets = scene, targets
        rulesets = [scene.ruleset_of(who) for who in (*targets, *others)]
        kinds = [kind for game in rulesets for kind in game.catalogue]
        self.codes = short_codes(list(dict.fromkeys(kind.name for kind in kinds)))
        self.tagged = dict.fromkeys(kind.name for kind in kinds if kind.needs == "tag")
        ask_name = FormField("Condition", placeholder="Burning, Stunned, or your own", suggest="conditions", width=4)
        last: dict[str, Any] = {"source": (anyone(scene, "Nobody", FormField("From", width=6)), by or NOBODY)}
        if self.tagged:
            ask_tag = FormField("Tag", placeholder=f"for {', '.join(self.tagged)}", suggest="damage types", width=6)
            last["tag"] = (Annotated[DamageType | None, ask_tag], None)
        model = _model(scene, "Default", {"name": Annotated[Name, ask_name]}, last)
        known = {key: value for key, value in start.items() if key in model.model_fields}
        super().__init__(model, known, Vocabulary(scene, *rulesets))
        self._shown_box = cast(QCheckBox, self.editor("shown").widget)
        self._is_shown_chosen = start.get("shown") is not None  # until then the box follows the name
        self._shown_box.clicked.connect(self._note_choice)
        self.editor("name").changed.connect(lambda: self._say_the_usual(rulesets[0]))
        self._say_the_usual(rulesets[0])

    def _note_choice(self) -> None:
        self._is_shown_chosen = True

    def _say_the_usual(self, game: AnyRuleset) -> None:
        typed = self.editor("name").read() or ""
        kind = game.catalogue.kind_named(self.codes.get(typed.casefold(), typed[:MAX_NAME_LENGTH] or "None"))
        lasts, amount = cast(QComboBox, self.editor("lasts").widget), cast(QLineEdit, self.editor("amount").widget)
        usual = (
            pluralize(kind.turns, "turn") if kind.turns else f"ends with {kind.ends}" if kind.ends else "until cleared"
        )
        lasts.setItemText(0, f"Default: {usual}" if typed else "Default")
        amount.setPlaceholderText(
            "needed" if kind.missing_input(None, "") else str(kind.make_condition(None).tick or "none")
        )
        if not self._is_shown_chosen:
            self._shown_box.setChecked(all(self._usually_shown(kind.name, self._targets)))

    def _usually_shown(self, written: str, targets: tuple[int, ...]) -> set[bool]:
        """Return whether the players would see it, by the catalogue of each target's game."""
        rulesets = map(self._scene.ruleset_of, targets)
        return {game.catalogue.is_shown(game.catalogue.parse(written)[0].make_condition(None)) for game in rulesets}

    def command(self, answer: Any, targets: tuple[int, ...]) -> ApplyCondition:
        rulesets = [self._scene.ruleset_of(who) for who in targets]
        kind, amount, tag = rulesets[0].catalogue.parse(self.codes.get(answer.name.casefold(), answer.name))
        amount, tag = amount if answer.amount is None else answer.amount, getattr(answer, "tag", None) or tag
        for game in rulesets:
            if lacking := game.catalogue.kind_named(kind.name).missing_input(amount, tag):
                raise Refusal(f"{kind.name} needs its {lacking}.", lacking)
        duration, source = duration_of(answer), answer.source or None
        is_usual = self._usually_shown(kind.name, targets) == {answer.shown} and not self._is_shown_chosen
        shown = None if is_usual else answer.shown
        return ApplyCondition(
            targets=targets, name=kind.name, amount=amount, duration=duration, by=source, tag=tag, shown=shown
        )


def change_form(scene: Scene, start: JsonObject) -> Form[Any]:
    return Form(_model(scene, "Unchanged", {}, {}), start)


def ask_condition(parent: QWidget, scene: Scene, targets: tuple[int, ...], by: int | None, start: JsonObject) -> None:
    def then(answer: Any) -> None:
        scene.execute(form.command(answer, targets))

    form = ConditionForm(scene, targets, by, start)
    _ConditionDialog(parent, f"Condition on {scene.fight.label_for(targets)}", form, then, form.codes).open()
    if start:
        form.editor("tag" if start["name"] in form.tagged else "amount").widget.setFocus()


def ask_condition_change(parent: QWidget, scene: Scene, who: int, place: int) -> None:
    fight = scene.fight
    condition = fight.conditions[who].conditions[place]
    was_shown = scene.ruleset_of(who).catalogue.is_shown(condition)
    start: JsonObject = {"amount": condition.tick.amount if condition.tick else condition.amount, "shown": was_shown}
    if condition.turns_left and condition.anchor in fight.profiles:
        anchor = None if condition.anchor == who else condition.anchor
        start |= as_fields(scene, Duration(turns=condition.turns_left, anchor=anchor, at_start=condition.at_start))
    elif condition.last_round is not None:
        start |= as_fields(scene, Duration(rounds=max(0, condition.last_round - fight.turn.round)))

    def then(answer: Any) -> None:
        shown = None if answer.shown == was_shown else answer.shown
        scene.execute(
            ChangeCondition.for_index(
                fight, who, place, amount=answer.amount, duration=duration_of(answer), shown=shown
            )
        )

    FormDialog(
        parent, f"{condition.name} on {fight.profiles[who].name}", change_form(scene, start), then, "Change"
    ).open()

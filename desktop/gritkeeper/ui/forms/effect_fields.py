"""An effect as plain fields, and the dialog that writes an effect's text from them."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QShortcut
from PySide6.QtWidgets import QLineEdit

from gritkeeper.bundled import resource
from gritkeeper.domain.damage.notation import FormulaText, HealingText, parse_formula, parse_healing
from gritkeeper.domain.effects.effect import Effect, Sustained
from gritkeeper.domain.effects.modifiers import EffectError, describe_modifiers
from gritkeeper.domain.effects.text import (
    MAX_TEXT_LENGTH,
    MODIFIERS_EXAMPLE,
    Details,
    parse_condition_text,
    parse_details,
    parse_modifiers,
)
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.stats import ModifiersText
from gritkeeper.domain.values import FormField, Label, Name, NonNegative, Positive, Refusal, Value
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.controls import key_name
from gritkeeper.ui.widgets.labels import label, set_text_or_hide, tooltip
from gritkeeper.ui.widgets.theme import font

_OPEN_KEY = "Alt+Down"
_MODIFIES = FormField("Modifies", f"Such as {MODIFIERS_EXAMPLE}", "damage +1, resist fire", width=6)
_DAMAGE = FormField("Damage each turn", "A number or dice, and a type", "such as 1d6 fire", width=3, is_damage=True)
_HEALING = FormField("Heals each turn", "A number, dice, or a percentage of the maximum", "nothing", width=3)
_SUSTAINED_CHOICES = ("Its source falls", "Its source stops concentrating")
_SUSTAINED = FormField("Also ends when", placeholder="Nothing else", choices=_SUSTAINED_CHOICES, width=4)
_SAVE_ENDS = FormField("Save ends", "You are reminded of the save as each of their turns ends", width=2)
_SAVE = FormField("The save", "For the reminder", "such as CON 13", only_if=("effect.save_ends", True), width=6)


class EffectFields(Value):
    """A form must hold these in a field named `effect`."""

    modifiers: Annotated[ModifiersText, _MODIFIES] = ""
    damage: Annotated[FormulaText | None, _DAMAGE] = None
    healing: Annotated[HealingText | None, _HEALING] = None
    sustained: Annotated[Sustained | None, _SUSTAINED] = None
    save_ends: Annotated[bool, _SAVE_ENDS] = False
    save: Annotated[Label, _SAVE] = ""

    @field_validator("modifiers")
    @classmethod
    def _modifiers_can_be_read(cls, text: str) -> str:
        try:
            parse_modifiers(text)
        except EffectError as error:
            raise ValueError(f"cannot be read. {error}") from None
        return text

    @field_validator("damage", "healing")
    @classmethod
    def _one_amount(cls, text: str | None, info: ValidationInfo) -> str | None:
        parse = parse_healing if info.field_name == "healing" else parse_formula
        if text and len(parse(text)) > 1:
            raise ValueError("takes one amount, of one type")
        return text and text.lstrip("+ ")  # in an effect's text, a plus would turn damage into healing

    @classmethod
    def of(cls, effect: Effect, vocabulary: Vocabulary) -> "EffectFields":
        return cls.model_construct(
            modifiers=describe_modifiers(effect.modifiers, vocabulary.stat_labels),
            damage=effect.damage,
            healing=effect.healing,
            sustained=effect.sustained,
            save_ends=effect.save is not None,
            save=effect.save or "",
        )

    def to_effect(self) -> Effect:
        return Effect(
            modifiers=parse_modifiers(self.modifiers),
            damage=self.damage,
            healing=self.healing,
            sustained=self.sustained,
            save=self.save if self.save_ends else None,
        )


_NAME = FormField("Condition", placeholder="Burning 2, Hardlight…", suggest="conditions", width=6)
_LASTS = FormField("Lasts", placeholder="Default", choices=("Turns", "Rounds"), width=2)
_SHOWN = FormField("For the players", placeholder="Default", choices=("Shown", "Secret"), width=2)


class _ConditionInputs(Value):
    name: Annotated[Name, _NAME]
    effect: Annotated[EffectFields, FormField("Effect")] = Field(default_factory=EffectFields)
    lasts: Annotated[Literal["turns", "rounds"] | None, _LASTS] = None
    turns: Annotated[Positive, FormField("Turns", only_if=("lasts", "turns"), width=2)] = 1
    rounds: Annotated[NonNegative, FormField("Rounds", "After this one", only_if=("lasts", "rounds"), width=2)] = 1
    shown: Annotated[Literal[True, False] | None, _SHOWN] = None

    def to_text(self) -> str:
        turns = self.turns if self.lasts == "turns" else None
        rounds = self.rounds if self.lasts == "rounds" else None
        details = Details(effect=self.effect.to_effect(), turns=turns, rounds=rounds, shown=self.shown)
        return join_nonempty(": ", self.name, details.describe())


class _EffectInputs(Value):
    effect: Annotated[EffectFields, FormField("Effect")] = Field(default_factory=EffectFields)

    def to_text(self) -> str:
        return self.effect.to_effect().describe()


def _inputs_from(text: str, has_name: bool, vocabulary: Vocabulary) -> JsonObject:
    """Return the fields for a text. Details that cannot be read go into Modifies, where the GM can correct them."""
    try:
        name, details = parse_condition_text(text) if has_name else ("", parse_details(text))
    except EffectError:
        name, _, rest = text.partition(":") if has_name else ("", "", text)
        inputs: JsonObject = {"effect": {"modifiers": rest.strip()}}
    else:
        inputs = {"effect": dict(EffectFields.of(details.effect, vocabulary))}
        if has_name:
            lasts = "turns" if details.turns else None if details.rounds is None else "rounds"
            inputs |= {"lasts": lasts, "turns": details.turns, "rounds": details.rounds, "shown": details.shown}
    return inputs | {"name": name} if has_name else inputs


class _EffectDialog(FormDialog[Any]):
    def __init__(self, line: QLineEdit, vocabulary: Vocabulary, has_name: bool) -> None:
        self._line, self._vocabulary, self._has_name = line, vocabulary, has_name
        model: type[Value] = _ConditionInputs if has_name else _EffectInputs
        form = Form(model, _inputs_from(line.text().strip(), has_name, vocabulary), vocabulary)
        self._written = label("", "muted", font(13), wrap=True)
        super().__init__(line, line.accessibleName(), form, self._write, "Done", 520, [self._written])
        form.changed.connect(self._show_text)
        self._show_text()

    def _show_text(self) -> None:
        text = values.to_text() if (values := self.form.valid_values()) else ""
        set_text_or_hide(self._written, text and f"Written as “{text}”")

    def _write(self, values: Any) -> None:
        text = values.to_text()
        if len(text) > MAX_TEXT_LENGTH:
            raise Refusal(f"That is too long: {MAX_TEXT_LENGTH} characters at most, when written out.")
        if self._has_name and (problem := self._vocabulary.condition_problem(text)):
            raise Refusal(problem, "name")
        self._line.setText(text)
        self._line.setCursorPosition(0)


def add_effect_button(line: QLineEdit, vocabulary: Vocabulary, has_name: bool = True) -> None:
    """Put a button in the field that edits its text as plain fields. Without `has_name`, the text is only an effect."""

    def open_dialog() -> None:
        _EffectDialog(line, vocabulary, has_name).open()

    action = line.addAction(QIcon(str(resource("icons", "sliders.svg"))), QLineEdit.ActionPosition.TrailingPosition)
    action.setText("Build an effect")
    action.setToolTip(tooltip(f"Build an effect from plain fields ({key_name(_OPEN_KEY)})"))
    action.triggered.connect(lambda: open_dialog())
    QShortcut(_OPEN_KEY, line, open_dialog).setContext(Qt.ShortcutContext.WidgetShortcut)

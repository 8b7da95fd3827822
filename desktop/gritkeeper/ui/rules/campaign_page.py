"""The page for the rules that all of a campaign's games share: the default ruleset, turn order and damage types."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError, create_model
from PySide6.QtWidgets import QLineEdit, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.damage.notation import FormulaText
from gritkeeper.domain.fight.initiative import TURN_ORDERS
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS, TurnOrderMode
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import FormField, Value
from gritkeeper.ui.board.tray.chips import ChipRow
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import ruleset_field
from gritkeeper.ui.rules.cards import card
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

Attempt = Callable[[Callable[[], object]], bool]  # makes a change, or else shows why it failed and returns False
_DAMAGE_TYPE: TypeAdapter[str] = TypeAdapter(DamageType)
_UNDO_LABELS = {"ruleset": "the default game", "turn_order": "the turn order", "initiative": "the initiative dice"}


def _save(campaign: Campaign, answer: Any) -> None:
    changed = (text for key, text in _UNDO_LABELS.items() if getattr(answer, key) != getattr(campaign.rules, key))
    campaign.rulebook.revise(next(changed, ""), **dict(answer))


class CampaignPage(QWidget):
    def __init__(self, autosave: Autosave, attempt: Attempt) -> None:
        super().__init__()
        self._rulebook, self._attempt = autosave.campaign.rulebook, attempt
        initiative = Annotated[FormulaText, FormField("Enemies roll initiative with", width=2)]
        ruleset = ruleset_field(autosave.campaign.rulesets, "Default game", 2)
        turn_order = Annotated[TurnOrderMode, FormField("Turn order", choices=tuple(TURN_ORDERS.values()), width=2)]
        model = create_model("General", __base__=Value, ruleset=ruleset, initiative=initiative, turn_order=turn_order)
        self.live = autosave.add("this campaign's rules", Form(model, self.saved_values()), _save)
        self.types, self.new_type = ChipRow(), QLineEdit()
        self.new_type.setPlaceholderText("a type of your own")
        self.new_type.setAccessibleName("A new damage type")
        self.new_type.setFixedWidth(200)
        self.new_type.returnPressed.connect(self._add_new_type)
        self.message = label("", "harm", font(13))
        self.presets = {
            name: button(f"+ {name}", partial(self._add_preset, name), tip=", ".join(types))
            for name, types in TYPE_PRESETS.items()
        }
        hint = "A type that is not here, or in a game's own rules, brings up a question when you type it. "
        hint += "Click one to remove it."
        title = label("This campaign", face=font(22, BOLD))
        add_row = hbox(self.new_type, button("Add", self._add_new_type), None, *self.presets.values())
        types = card("Damage types", label(hint, "muted", font(13), wrap=True), self.types, add_row, self.message)
        self.setLayout(vbox(title, card("How a fight runs", self.live), types, None, gap=14))
        self.message.hide()
        self.refresh()

    def refresh(self) -> None:
        types = self._rulebook.rules.damage_types
        self.types.fill(
            button(f"{name}  ×", partial(self._remove_type, name), "chip", f"Remove {name}") for name in types
        )
        for name, preset in self.presets.items():
            preset.setEnabled(not set(TYPE_PRESETS[name]) <= set(types))

    def saved_values(self) -> JsonObject:
        return {key: getattr(self._rulebook.rules, key) for key in _UNDO_LABELS}

    def _add_new_type(self) -> None:
        try:
            word = _DAMAGE_TYPE.validate_python(self.new_type.text())
        except ValidationError as error:
            set_text_or_hide(self.message, f"A damage type {validation_messages(error)[0].text}.")
        else:
            is_new = word not in self._rulebook.rules.damage_types
            set_text_or_hide(self.message, "" if is_new else f"The campaign already has {word}.")
            if is_new and self._attempt(partial(self._rulebook.add_damage_types, f"the type {word}", [word])):
                self.new_type.clear()
        set_style_property(self.new_type, "wrong", bool(self.message.text()))

    def _add_preset(self, name: str) -> None:
        self._attempt(partial(self._rulebook.add_damage_types, f"the {name.lower()} types", TYPE_PRESETS[name]))

    def _remove_type(self, type_: str) -> None:
        kept = tuple(other for other in self._rulebook.rules.damage_types if other != type_)
        self.new_type.setFocus()
        self._attempt(partial(self._rulebook.revise, f"remove the type {type_}", damage_types=kept))

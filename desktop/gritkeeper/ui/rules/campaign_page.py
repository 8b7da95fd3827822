"""What all of a campaign's games share: the default ruleset, initiative, and the damage types."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError, create_model
from PySide6.QtWidgets import QLineEdit, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.damage.notation import FormulaText
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import FormField, Value
from gritkeeper.ui.board.tray.chips import Shelf
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import ruleset_field
from gritkeeper.ui.widgets.basic import button, hbox, label, restyle, say, vbox
from gritkeeper.ui.widgets.theme import BOLD, STRONG, font

Attempt = Callable[[Callable[[], object]], bool]

_TYPE: TypeAdapter[str] = TypeAdapter(DamageType)


def _save(campaign: Campaign, answer: Any) -> None:
    what = "the default ruleset" if answer.ruleset != campaign.rules.ruleset else "the initiative dice"
    campaign.rulebook.revise(what, ruleset=answer.ruleset, initiative=answer.initiative)


class CampaignPage(QWidget):
    def __init__(self, autosave: Autosave, attempt: Attempt) -> None:
        super().__init__()
        self._rulebook, self._attempt = autosave.campaign.rulebook, attempt
        initiative = Annotated[FormulaText, FormField("Enemies roll initiative with", width=3)]
        ruleset = ruleset_field(autosave.campaign.rulesets, "Default ruleset", 3)
        model = create_model("General", __base__=Value, ruleset=ruleset, initiative=initiative)
        self.live = autosave.add("this campaign's rules", Form(model, self.stored()), _save)
        self.types, self.new_type = Shelf(), QLineEdit()
        self.new_type.setPlaceholderText("a type of your own")
        self.new_type.setAccessibleName("A new damage type")
        self.new_type.setFixedWidth(200)
        self.new_type.returnPressed.connect(self._add_typed)
        self.message = label("", "harm", font(13))
        self.presets = {
            name: button(f"+ {name}", partial(self._add_preset, name), tip=", ".join(types))
            for name, types in TYPE_PRESETS.items()
        }
        why = "A type that is not here, or in a game's own rules, brings up a question when you type it. Click one to remove it."
        self.setLayout(
            vbox(
                label("This campaign", face=font(22, BOLD)),
                self.live,
                vbox(label("Damage types", face=font(16, STRONG)), label(why, "muted", wrap=True), gap=2),
                self.types,
                hbox(self.new_type, button("Add", self._add_typed), None, *self.presets.values()),
                self.message,
                None,
                gap=14,
            )
        )
        self.message.hide()
        self.refresh()

    def refresh(self) -> None:
        types = self._rulebook.rules.damage_types
        self.types.fill(button(f"{type_}  ×", partial(self._remove, type_), tip=f"Remove {type_}") for type_ in types)
        for name, preset in self.presets.items():
            preset.setEnabled(not set(TYPE_PRESETS[name]) <= set(types))

    def stored(self) -> JsonObject:
        return {"ruleset": self._rulebook.rules.ruleset, "initiative": self._rulebook.rules.initiative}

    def _add_typed(self) -> None:
        try:
            word = _TYPE.validate_python(self.new_type.text())
        except ValidationError as error:
            say(self.message, f"A damage type {validation_messages(error)[0].text}.")
        else:
            say(self.message, f"The campaign already has {word}." * (word in self._rulebook.rules.damage_types))
            if not self.message.text() and self._attempt(
                partial(self._rulebook.add_damage_types, f"the type {word}", [word])
            ):
                self.new_type.clear()
        restyle(self.new_type, "wrong", bool(self.message.text()))

    def _add_preset(self, name: str) -> None:
        self._attempt(partial(self._rulebook.add_damage_types, f"the {name.lower()} types", TYPE_PRESETS[name]))

    def _remove(self, type_: str) -> None:
        kept = tuple(each for each in self._rulebook.rules.damage_types if each != type_)
        self.new_type.setFocus()
        self._attempt(partial(self._rulebook.revise, f"remove the type {type_}", damage_types=kept))

"""The dialog that adds or edits a clock."""

from typing import Annotated, Literal

from pydantic import Field
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.clocks import add_clock, edit_clock
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.fight.clocks import MAX_SEGMENTS, Clock
from gritkeeper.domain.values import FormField, Name, NonNegative, Value
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form

_SCOPE = FormField("For", choices=("This encounter", "The whole campaign"), width=6)
_EACH_ROUND = FormField("It advances at the end of each round", only_if=("scope", "encounter"))


class _ClockInput(Value):
    name: Annotated[Name, FormField("Name", placeholder="Reactor critical", width=6)]
    size: Annotated[int, Field(strict=True, ge=1, le=MAX_SEGMENTS), FormField("Segments", width=3)] = 6
    filled: Annotated[NonNegative, FormField("Filled", width=3)] = 0
    scope: Annotated[Literal["encounter", "campaign"], _SCOPE] = "encounter"
    each_round: Annotated[bool, _EACH_ROUND] = False
    secret: Annotated[bool, FormField("Secret: the players do not see it")] = False


def ask_for_new_clock(parent: QWidget, encounter: Encounter) -> None:
    def save(values: _ClockInput) -> None:
        fields = values.model_dump(exclude={"scope"})
        encounter.execute(add_clock(encounter, of_campaign=values.scope == "campaign", **fields))

    FormDialog(parent, "Add a clock", Form(_ClockInput, {}), save, "Add").open()


def ask_to_edit_clock(parent: QWidget, encounter: Encounter, clock: Clock) -> FormDialog[_ClockInput]:
    initial = clock.model_dump(include=set(_ClockInput.model_fields))

    def save(values: _ClockInput) -> None:
        if (fields := values.model_dump(exclude={"scope"})) != initial:
            encounter.execute(edit_clock(encounter, clock.id, **fields))

    form = Form(_ClockInput, initial | {"scope": "campaign" if clock.of_campaign else "encounter"}, omit=("scope",))
    dialog = FormDialog(parent, "Edit a campaign's clock" if clock.of_campaign else "Edit a clock", form, save, "Save")
    dialog.open()
    return dialog

"""The dialogs that name a night, change its date, or split it."""

from collections.abc import Callable
from datetime import date
from typing import Annotated

from PySide6.QtWidgets import QLineEdit, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.journal.dates import long_date, parse_date
from gritkeeper.campaign.journal.nights import Night
from gritkeeper.domain.values import FormField, Label, Name, Value
from gritkeeper.ui.forms.dialog import ChangeDialog, open_form
from gritkeeper.ui.widgets.controls import ComboBox
from gritkeeper.ui.widgets.labels import caption, label
from gritkeeper.ui.widgets.layouts import vbox


class _NightName(Value):
    name: Annotated[Label, FormField("Name", placeholder="With none, it is known by its date", width=6)] = ""


class _NightDate(Value):
    date: Annotated[Name, FormField("Date", help="Such as 4 Dec, 2026-12-04 or yesterday.", width=6)]


def ask_name(parent: QWidget, campaign: Campaign, night: Night) -> None:
    def save(answer: _NightName) -> None:
        campaign.journal.rename(night.id, answer.name)

    open_form(parent, "Name the night", _NightName, {"name": night.name}, save, "Save")


def ask_date(parent: QWidget, campaign: Campaign, night: Night) -> None:
    def save(answer: _NightDate) -> None:
        campaign.journal.set_date(night.id, parse_date(answer.date, campaign.journal.today()))

    without_weekday = long_date(night.date).partition(" ")[2]
    open_form(parent, "Change the night's date", _NightDate, {"date": without_weekday}, save, "Change")


class SplitDialog(ChangeDialog):
    def __init__(
        self,
        parent: QWidget,
        campaign: Campaign,
        night: Night,
        selected: int | None,
        split: Callable[[int, date | None], object],
    ) -> None:
        super().__init__(parent, "Split the night", "Split", width=440)
        self._ids, self._split, summaries = night.encounters[1:], split, campaign.encounter_summaries()
        names = (summaries[id_].name if id_ in summaries else f"Encounter {id_}" for id_ in self._ids)
        self.fight = ComboBox("The new night starts with", names)
        self.fight.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.fight.setCurrentIndex(self._ids.index(selected) if selected in self._ids else 0)
        hint = label("The fights after it go with it. The name and the notes stay where they are.", "muted", wrap=True)
        self._today, self.date = campaign.journal.today(), QLineEdit()
        self.date.setAccessibleName("Its date")
        self.date.setPlaceholderText("As it was played, or such as 4 Dec")
        self.lay_out(vbox(caption("The new night starts with"), self.fight, hint, caption("Its date"), self.date))
        self.fight.setFocus()

    def submit(self) -> bool:
        typed = self.date.text().strip()
        self._split(self._ids[self.fight.currentIndex()], parse_date(typed, self._today) if typed else None)
        return True

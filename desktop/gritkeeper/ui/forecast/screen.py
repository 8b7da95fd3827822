"""The Forecast screen: any encounter's odds, following its stats as they are turned."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError
from PySide6.QtWidgets import QButtonGroup, QMenu, QStackedWidget, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import Amended, History
from gritkeeper.campaign.opening import free_path
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.complaints import complaints
from gritkeeper.domain.following import restarted
from gritkeeper.exchange.writers.spreadsheet import csv_rows
from gritkeeper.forecast.knobs import Knob, tuning
from gritkeeper.forecast.question import Question
from gritkeeper.ui.choosing import choose_file
from gritkeeper.ui.fight.combatant_dialog import CombatantDialog
from gritkeeper.ui.forecast.length_page import LengthPage
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.side import Side
from gritkeeper.ui.forecast.sweep_page import SweepPage
from gritkeeper.ui.forecast.target_page import TargetPage
from gritkeeper.ui.forecast.whole_page import WholePage
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.widgets import MenuButton, across, action_button, button, down, literal, pane, scrolling

if TYPE_CHECKING:
    from gritkeeper.ui.actions import Actions


class ForecastScreen(Screen):
    name = "forecast"
    encounter: Encounter
    length: LengthPage
    sweep: SweepPage

    def __init__(self, parent: QWidget, campaign: Campaign, actions: "Actions") -> None:
        super().__init__(parent, campaign, actions)
        self.encounter, self._id = campaign.encounter, campaign.encounter.id
        self._is_in_view = self._has_guessed = self._from_the_start = False
        self._turned_at: tuple[int, int] | None = None  # the encounter and the step that the last turns made
        self._turned: dict[Knob, int] = {}
        oracle = actions.oracle
        self.whole, self.target, self.length, self.sweep = (
            WholePage(oracle),
            TargetPage(oracle),
            LengthPage(oracle),
            SweepPage(oracle),
        )
        self.pages: list[Page] = [self.whole, self.target, self.length, self.sweep]
        self.side = Side(campaign, self.attempt)
        self._stack, tabs = QStackedWidget(), QButtonGroup(self)
        self.tabs = [button(page.name, partial(self.turn_to, page)) for page in self.pages]
        for page, tab in zip(self.pages, self.tabs, strict=True):
            self._stack.addWidget(page)
            page.changed.connect(self.changed)
            tab.setCheckable(True)
            tabs.addButton(tab)
        self.tabs[0].setChecked(True)
        self.encounters = MenuButton(self._list_encounters, "The encounter to forecast", "title")
        self.moment = MenuButton(self._list_moments, "Where the forecast starts")
        left = pane(down(scrolling(down(self.side, None, margins=(14, 10)))), "left")
        left.setFixedWidth(290)
        export = action_button(self.action["export_forecast"], "Export CSV…")
        main = down(across(*self.tabs, None, export), self._stack, gap=12, margins=(18, 12))
        self.setLayout(down(self.bar(self.encounters, self.moment), across(left, main, gap=0), gap=0))
        self.side.changed.connect(self._ask)
        self.side.chosen.connect(self._show_stats)
        self.side.editor.clicked.connect(
            lambda: CombatantDialog(self, self.encounter, self.side.those[0], lambda who: None).open()
        )
        self.side.stats.turned.connect(self._turn)
        self.length.chosen.connect(self._apply)
        self.sweep.chosen.connect(self._apply)
        campaign.encounter.listeners.append(self._follow)
        campaign.history.listeners.append(self._follow_the_campaign)

    @property
    def page(self) -> Page:
        return self.pages[self._stack.currentIndex()]

    @property
    def history(self) -> Encounter | History:
        return self.campaign.history if self._has_guessed else self.encounter

    def enter(self) -> None:
        self._is_in_view, self._has_guessed, self._turned_at = True, False, None
        self._look()
        self.tabs[self._stack.currentIndex()].setFocus()

    def leave(self) -> None:
        self.side.flush()
        self.page.stop()
        self._is_in_view = False

    def wind(self, back: bool) -> None:
        super().wind(back)
        self.enter()

    def show_encounter(self, id_: int) -> None:
        if id_ != self._id:
            self.side.flush()
            self._id, self._from_the_start = id_, False
            self.side.forget()
            for page in self.pages:
                page.refuse("")
        if self._is_in_view:
            self._look()

    def turn_to(self, page: Page) -> None:
        self.page.stop()
        self._stack.setCurrentWidget(page)
        (tab := self.tabs[self.pages.index(page)]).setChecked(True)
        if self.focusWidget() in self.tabs:
            tab.setFocus()
        self._ask()

    def _apply(self, turns: dict[Knob, int]) -> None:
        self.side.flush()
        if self.attempt(partial(self.encounter.execute, tuning(self.encounter.fight, turns))):
            self.turn_to(self.whole)

    def _turn(self, turns: dict[Knob, int]) -> None:
        """Turns in a row are one step, so that the 4 typed on the way to 45 leaves no mark on the pools."""
        encounter = self.encounter
        try:
            tuning(encounter.fight, turns)
        except ValidationError as error:
            complaint = complaints(error)[0]
            self.notify(f"{str(complaint.path[-1]).capitalize()} {complaint.text}.")
            self.side.fill(self._question())
            return
        if self._turned_at == (encounter.id, encounter.done):
            again = {(knob.those, knob.path) for knob in turns}
            turns = {
                knob: value for knob, value in self._turned.items() if (knob.those, knob.path) not in again
            } | turns
            self._is_in_view = False
            is_undone = self.attempt(encounter.undo)
            self._is_in_view = True
            if not is_undone:
                return
        if self.attempt(partial(encounter.execute, tuning(encounter.fight, turns))):
            self._turned_at, self._turned = (encounter.id, encounter.done), turns

    def _show_stats(self) -> None:
        self.side.stats.flush()
        self.side.fill(self._question())

    def _question(self) -> Question:
        encounter, side = self.encounter, self.side
        return Question(
            encounter.fight, encounter.rules, side.party.read(), side.enemies.read(), attacks=dict(side.attacks)
        )

    def _look(self) -> None:
        def look() -> None:
            self._id = self._id if self._id in self.campaign.outlines() else self.campaign.encounter.id
            self.encounter = self.campaign.look_at(self._id)
            if self.encounter is not self.campaign.encounter:
                self.encounter.listeners.append(self._follow)

        if self.attempt(look):
            self._ask()

    def _follow(self, update: Update) -> None:
        if self._is_in_view and update.how != "revised":
            self._has_guessed = False
            self._ask()

    def _follow_the_campaign(self, amended: Amended) -> None:
        if self._is_in_view:
            self._has_guessed = True
            self._look()

    def _ask(self) -> None:
        self.side.stats.flush()
        encounter, side, fight, question = self.encounter, self.side, self.encounter.fight, self._question()
        side.fill(question)
        side.stats.setEnabled(not fight.turn.ended)
        is_afresh = fight.turn.ended or (fight.begun and self._from_the_start)
        self.encounters.setText(literal(fight.heading.name, 220))
        self.moment.setText("From the start" if is_afresh or not fight.begun else f"From now, round {fight.turn.round}")
        self.moment.setEnabled(fight.begun and not fight.turn.ended)
        question = (
            replace(question, fight=restarted(encounter.before_it_began(), fight, encounter.games))
            if is_afresh
            else question
        )
        if self._is_in_view:
            self.page.put(question)
        self.changed.emit()

    def _list_encounters(self, menu: QMenu) -> None:
        for id_, (name, turn) in self.campaign.outlines().items():
            if id_ == self._id or not turn.ended:
                item = menu.addAction(literal(name), partial(self.show_encounter, id_))
                item.setCheckable(True)
                item.setChecked(id_ == self._id)

    def _list_moments(self, menu: QMenu) -> None:
        for text, from_the_start in (("From where the fight stands", False), ("From the start", True)):
            item = menu.addAction(text, partial(self._start_from, from_the_start))
            item.setCheckable(True)
            item.setChecked(from_the_start == self._from_the_start)

    def _start_from(self, the_start: bool) -> None:
        self._from_the_start = the_start
        self._ask()

    def export(self) -> None:
        def write(path: Path) -> None:
            if self.attempt(lambda: list(csv_rows(rows, path))):
                self.notify(f"Exported to {path}")

        assert self.page.figures is not None
        rows, name = (
            [self.page.figures.headings, *self.page.figures.rows],
            f"{self.encounter.fight.heading.name}, {self.page.name.lower()}",
        )
        choose_file(self, "Export the figures", free_path(Path.home(), name, ".csv"), "CSV (*.csv)", write)

"""The Forecast screen: any encounter's odds, with any stats that the GM is trying laid over it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from PySide6.QtWidgets import QButtonGroup, QMenu, QStackedWidget, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.files.open import free_path
from gritkeeper.campaign.history import CampaignChanged, History
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.statblock_sync import restarted_fight
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.exchange.writers.spreadsheet import write_csv_rows
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tried_stats import TriedStats
from gritkeeper.forecast.tunable_stats import TunableStat, derived_changes, tuned_request, tuning_command
from gritkeeper.ui.board.dialogs.combatant import CombatantDialog
from gritkeeper.ui.forecast.length_page import LengthPage
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.inputs_panel import Side
from gritkeeper.ui.forecast.sweep_page import SweepPage
from gritkeeper.ui.forecast.target_page import TargetPage
from gritkeeper.ui.forecast.tried_bar import TriedBar
from gritkeeper.ui.forecast.whole_page import WholePage
from gritkeeper.ui.screen import EncounterScreen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.basic import MenuButton, action_button, button, hbox, literal, pane, scrolling, vbox
from gritkeeper.ui.widgets.file_dialogs import choose_file

_TRYING = "trying stats"


class ForecastScreen(EncounterScreen):
    name = "forecast"
    length: LengthPage
    sweep: SweepPage

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        campaign, actions = context.campaign, context.actions
        self.encounter, self._id = campaign.encounter, campaign.encounter.id
        self._unsubscribe: Callable[[], None] = lambda: None  # from the encounter in view, if it is not the open one
        self._is_in_view = self._has_guessed = self._from_the_start = False
        self.tried, self.tried_bar = TriedStats(), TriedBar(self._apply_tried, self._discard)
        task = context.forecast_task
        self.whole, self.target = WholePage(task), TargetPage(task)
        self.length, self.sweep = LengthPage(task), SweepPage(task)
        self.pages: list[Page[Any]] = [self.whole, self.target, self.length, self.sweep]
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
        left = pane(vbox(scrolling(vbox(self.side, None, margins=(14, 10)))), "left")
        left.setFixedWidth(290)
        export = action_button(actions["export_forecast"], "Export CSV…")
        main = vbox(hbox(*self.tabs, None, export), self.tried_bar, self._stack, gap=12, margins=(18, 12))
        main.setStretchFactor(self._stack, 1)
        self.setLayout(vbox(self.make_top_bar(self.encounters, self.moment), hbox(left, main, gap=0), gap=0))
        self.side.changed.connect(self._ask)
        self.side.chosen.connect(self._show_stats)
        self.side.editor.clicked.connect(
            lambda: CombatantDialog(self, self.encounter, self.side.those[0], lambda who: None).open()
        )
        self.side.stats.turned.connect(self._turn)
        self.length.chosen.connect(self._apply_proposal)
        self.sweep.chosen.connect(self._apply_proposal)
        subscribe(self, campaign.encounter.changed, self._follow)
        subscribe(self, campaign.history.changed, self._follow_the_campaign)

    @property
    def page(self) -> Page[Any]:
        return self.pages[self._stack.currentIndex()]

    @property
    def history(self) -> Encounter | History:
        return self.campaign.history if self._has_guessed else self.encounter

    @property
    def undo_label(self) -> str | None:
        return _TRYING if self.tried.can_undo else super().undo_label

    @property
    def redo_label(self) -> str | None:
        return _TRYING if self.tried.can_redo else super().redo_label

    def enter(self) -> None:
        self._is_in_view, self._has_guessed = True, False
        self._look()
        self.tried.collapse_history()
        self.tabs[self._stack.currentIndex()].setFocus()

    def leave(self) -> None:
        self.side.flush()
        self.page.stop()
        self._is_in_view = False

    def undo(self) -> None:
        """Undo the stats that are being tried first, so that taking one back never changes the fight."""
        self.side.flush()
        if self.tried.can_undo:
            self.tried.undo()
            self._ask()
            self.notify(f"Undone: {_TRYING}")
        else:
            super().undo()
            self.enter()

    def redo(self) -> None:
        self.side.flush()
        if self.tried.can_redo:
            self.tried.redo()
            self._ask()
            self.notify(f"Redone: {_TRYING}")
        else:
            super().redo()
            self.enter()

    def show_encounter(self, id_: int) -> None:
        if id_ != self._id:
            self.side.flush()
            self._id, self._from_the_start, self.tried = id_, False, TriedStats()
            self.side.forget()
            for page in self.pages:
                page.refuse("")
        if self._is_in_view:
            self._look()

    def turn_to(self, page: Page[Any]) -> None:
        self.page.stop()
        self._stack.setCurrentWidget(page)
        (tab := self.tabs[self.pages.index(page)]).setChecked(True)
        if self.focusWidget() in self.tabs:
            tab.setFocus()
        self._ask()

    def _apply_proposal(self, turns: dict[TunableStat, int]) -> None:
        """A proposal was worked out with the stats that are being tried, so they are applied with it."""
        if self._apply(turns):
            self.turn_to(self.whole)

    def _apply_tried(self) -> None:
        self._apply({})

    def _apply(self, proposal: dict[TunableStat, int]) -> bool:
        """Change the encounter in one step, and return whether that was done."""
        self.side.flush()
        try:
            tune = tuning_command(self.encounter.fight, self.tried.values, proposal)
        except ValidationError as error:
            self._complain(error)
            return False
        if not (tune.edits or tune.removed) or not self.attempt(partial(self.encounter.execute, tune)):
            return False
        self.tried = TriedStats()
        self._ask()
        self.notify(f"Applied to {self.encounter.fight.info.name}. Undo takes it back.")
        return True

    def _discard(self) -> None:
        self.side.flush()
        self.tried.discard()
        self._ask()

    def _turn(self, turns: dict[TunableStat, int]) -> None:
        try:
            self.tried.try_values(self._question(), turns)
        except ValidationError as error:
            self._complain(error)
            self._show_stats()
        else:
            self._ask()

    def _complain(self, error: ValidationError) -> None:
        complaint = validation_messages(error)[0]
        self.notify(f"{str(complaint.path[-1]).capitalize()} {complaint.text}.")

    def _show_stats(self) -> None:
        self.side.stats.flush()
        question, fight = self._at_its_start(self._question()), self.encounter.fight
        self.tried.drop_stale(question)
        changes = self.tried.values | derived_changes(question, self.tried.values)
        self.side.fill(question, changes)
        self.tried_bar.show_changes(changes, fight.has_begun, fight.turn.ended)

    def _question(self) -> ForecastRequest:
        encounter, side = self.encounter, self.side
        return ForecastRequest(
            encounter.fight, encounter.rules, side.party.read(), side.enemies.read(), chosen_attacks=dict(side.attacks)
        )

    def _is_restarted(self) -> bool:
        fight = self.encounter.fight
        return fight.turn.ended or (fight.has_begun and self._from_the_start)

    def _at_its_start(self, question: ForecastRequest) -> ForecastRequest:
        """Return the question at the moment that the forecast starts from. Other items may be equipped then."""
        if not self._is_restarted():
            return question
        encounter = self.encounter
        return replace(
            question, fight=restarted_fight(encounter.fight_before_start(), question.fight, encounter.rulesets)
        )

    def _look(self) -> None:
        def look() -> None:
            self._id = self._id if self._id in self.campaign.encounter_summaries() else self.campaign.encounter.id
            self.encounter = self.campaign.get_encounter(self._id)
            self._unsubscribe()
            if self.encounter is not self.campaign.encounter:
                self._unsubscribe = subscribe(self, self.encounter.changed, self._follow)

        if self.attempt(look):
            self._ask()

    def _follow(self, update: Update) -> None:
        if self._is_in_view and update.how != "revised":
            self._has_guessed = False
            self._ask()

    def _follow_the_campaign(self, amended: CampaignChanged) -> None:
        if self._is_in_view:
            self._has_guessed = True
            self._look()

    def _ask(self) -> None:
        self._show_stats()
        fight = self.encounter.fight
        is_from_now = fight.has_begun and not self._is_restarted()
        self.encounters.setText(literal(fight.info.name, 220))
        self.moment.setText(f"From now, round {fight.turn.round}" if is_from_now else "From the start")
        self.moment.setEnabled(fight.has_begun and not fight.turn.ended)
        self.side.editor.setEnabled(bool(self.side.those) and not fight.turn.ended)
        question = tuned_request(self._question(), self.tried.values)
        assert question is not None
        if self._is_in_view:
            self.page.put(self._at_its_start(question))
        self.changed.emit()

    def _list_encounters(self, menu: QMenu) -> None:
        for id_, (name, turn) in self.campaign.encounter_summaries().items():
            if id_ == self._id or not turn.ended:
                item = menu.addAction(literal(name), partial(self.show_encounter, id_))
                item.setCheckable(True)
                item.setChecked(id_ == self._id)

    def _list_moments(self, menu: QMenu) -> None:
        for text, from_the_start in (("From the current turn", False), ("From the start", True)):
            item = menu.addAction(text, partial(self._start_from, from_the_start))
            item.setCheckable(True)
            item.setChecked(from_the_start == self._from_the_start)

    def _start_from(self, the_start: bool) -> None:
        self._from_the_start = the_start
        self._ask()

    def export(self) -> None:
        def write(path: Path) -> None:
            if self.attempt(lambda: list(write_csv_rows(rows, path))):
                self.notify(f"Exported to {path}")

        assert self.page.figures is not None
        rows, name = (
            [self.page.figures.headings, *self.page.figures.rows],
            f"{self.encounter.fight.info.name}, {self.page.name.lower()}",
        )
        choose_file(self, "Export the figures", free_path(Path.home(), name, ".csv"), "CSV (*.csv)", write)

"""Shows any encounter as it was at one line of its log. It changes nothing, and the Fight screen stays as it is."""

from collections.abc import Callable, Iterator
from datetime import date

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QTableView

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.journal.dates import how_long_ago, long_date
from gritkeeper.campaign.long_work import LONG, Cancelled
from gritkeeper.campaign.search.places import EncounterPlace, FightPlace, LogPlace, Place
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.board.log_panel import LogModel, set_up_log_view
from gritkeeper.ui.corrections.snapshot_pane import SnapshotPane
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.tasks.progress import let_window_paint, paint_now_and_then, run_with_progress
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.item_models import ROOT_INDEX
from gritkeeper.ui.widgets.labels import ElidedLabel, label
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

_SIDE_PANEL_WIDTH = 320


def _fight_after(encounter: Encounter, entry: int) -> Fight:
    return encounter.fight_after(entry, paint_now_and_then() if encounter.done - entry > LONG else lambda: None)


def open_log_viewer(screen: Screen, place: LogPlace) -> None:
    """Raise Cancelled if the line is so far back that the GM stops the reading."""
    encounter = screen.campaign.get_encounter(place.encounter)
    if encounter.log.adjacent_number(place.entry - 1, 1) != place.entry:
        raise Refusal("That log line is no longer in the campaign.")
    model = LogModel(encounter)

    def read_pages() -> Iterator[int]:
        while model.canFetchMore(ROOT_INDEX) and (not model.lines or model.lines[-1][0] >= place.entry):
            model.fetchMore(ROOT_INDEX)
            yield encounter.done - model.lines[-1][0] if model.lines else 0

    if not run_with_progress(screen, "Reading the log…", read_pages(), encounter.done - place.entry):
        raise Cancelled
    snapshot = Snapshot(encounter, place.entry, _fight_after(encounter, place.entry))
    let_window_paint()
    viewer = LogViewer(screen, snapshot, model)
    let_window_paint()
    viewer.open()
    viewer.show_line(place.entry, place.line)


class LogViewer(Dialog):
    def __init__(self, screen: Screen, snapshot: Snapshot, model: LogModel) -> None:
        encounter = snapshot.encounter
        super().__init__(screen.window(), f"The log of {encounter.fight.info.name}")
        self._screen, self._snapshot, self._model = screen, snapshot, model
        model.setParent(self)
        self._actions = {
            "earlier": self._action("Earlier", lambda: self._step(-1)),
            "later": self._action("Later", lambda: self._step(1)),
        }
        self.pane = SnapshotPane(snapshot, self._actions, is_on_fight_screen=False)
        self.pane.side_panel.setFixedWidth(_SIDE_PANEL_WIDTH)
        self.log = QTableView()
        set_up_log_view(self.log, model)
        self.log.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        title, day = ElidedLabel("text", 19), screen.campaign.journal.date_of(encounter.id)
        title.setFont(font(19, BOLD))
        title.setText(encounter.fight.info.name)
        when = label(f"{long_date(day)} · {how_long_ago(day, date.today())}" if day else "Not played yet", "muted")
        links = [button("Show in Encounters", lambda: self._go_to(EncounterPlace(encounter.id)))]
        if day:
            links.insert(0, button("Show in the Journal", lambda: self._go_to(FightPlace(encounter.id))))
        top = hbox(Stretch(vbox(title, when, gap=1)), *links, button("Close (Esc)", self.reject), margins=(14, 10))
        log = vbox(self.log)
        log.setContentsMargins(14, 4, 0, 4)
        board = container(vbox(Stretch(self.pane, 3), Stretch(log, 2), gap=0), "workspace")
        self.setLayout(vbox(top, Stretch(hbox(Stretch(board), self.pane.side_panel, gap=0)), gap=0))
        window = screen.window()
        self.resize(min(1240, window.width() - 30), min(800, window.height() - 40))
        self.log.selectionModel().currentRowChanged.connect(self._on_current_row_changed)
        self.pane.entry_chosen.connect(self._show_entry_of_chart)
        self.log.setFocus()

    def _action(self, text: str, run: Callable[[], object]) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(lambda: run())
        return action

    def _go_to(self, place: Place) -> None:
        self.accept()
        self._screen.context.open_place(place)

    def show_line(self, entry: int, line: int = 0) -> None:
        row = max(0, self._model.row_of(entry) - line)  # the log has the newest line first
        with QSignalBlocker(self.log.selectionModel()):
            self.log.setCurrentIndex(self._model.index(row))
        self._show(entry, self._model.lines[row][1].who if self._model.lines else None)
        self.log.scrollTo(self._model.index(row), QAbstractItemView.ScrollHint.PositionAtCenter)

    def _show_entry_of_chart(self, entry: int) -> None:
        who = self.pane.table.current()
        self.show_line(entry)
        self.pane.show_entry(who)

    def _step(self, step: int) -> None:
        if entry := self._snapshot.encounter.log.adjacent_number(self._snapshot.done, step):
            self.show_line(entry)

    def _on_current_row_changed(self, index: QModelIndex) -> None:
        if index.isValid():
            entry, line = self._model.lines[index.row()]
            self._show(entry, line.who)

    def _show(self, entry: int, who: int | None) -> None:
        snapshot, log = self._snapshot, self._snapshot.encounter.log
        if entry != snapshot.done:
            self._screen.attempt(lambda: snapshot.switch_to(entry, _fight_after(snapshot.encounter, entry)))
        self.pane.show_entry(who)
        self._model.viewed_entry = snapshot.done
        self.log.viewport().update()
        for name, step in (("earlier", -1), ("later", 1)):
            self._actions[name].setEnabled(log.adjacent_number(snapshot.done, step) is not None)

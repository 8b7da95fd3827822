"""A search field with its results. While it shows them, it also brings the index up to date, between other events."""

from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from gritkeeper.campaign.search.shared import has_been_searched, search_of
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.search.rows import Heading, PaletteEntry, ResultList, Row, ShowMore
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.widgets.labels import label, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.text_table import ListSearchField
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import single_shot

if TYPE_CHECKING:
    from gritkeeper.campaign.search.documents import Kind
    from gritkeeper.campaign.search.results import Group
    from gritkeeper.campaign.search.search import Search

_STEP_SECONDS, _REFRESH_SECONDS = 0.008, 0.2
_COMMAND_PAUSE_MS = 350  # a GM who is only typing a command has pressed Enter by then, and no index is made
_FIRST_COMMANDS, _MORE_RESULTS = 5, 50


class SearchPanel(QWidget):
    """While it has nothing to show, the panel is only as high as the field. Then it takes the room that it gets."""

    active_changed = Signal(bool)  # whether it shows results, so that its owner can make room for them
    chosen = Signal()  # a command is about to run, or a place to open

    def __init__(
        self, parent: QWidget, context: ScreenContext, find_commands: Callable[[str], list[PaletteEntry]] | None = None
    ) -> None:
        """`find_commands` is given the text, and returns the rows to list before the results."""
        super().__init__(parent)
        self._context, self._find_commands, self.is_active = context, find_commands, False
        self._commands: Sequence[PaletteEntry] = ()
        self._limits: dict[Kind, int] = {}  # of the groups that the GM has asked for more of
        self._shows_all_commands = self._is_enter_waiting = False
        self._next_refresh = 0.0
        self._timer = single_shot(self, 0, self._catch_up)
        self.results = ResultList("Commands" if find_commands else "Search results")
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the field passes the arrow keys on
        placeholder = "Type a command, or search the campaign" if find_commands else "Search the campaign"
        self.field = ListSearchField(self.results, placeholder)
        self.field.setClearButtonEnabled(not find_commands)
        for clear_button in self.field.findChildren(QWidget):
            clear_button.setAccessibleName("Clear the search")
        self.message = shrinkable(label("", "muted", font(13)))
        self.message.setIndent(10)
        self._progress_text, self.progress = label("", "muted", font(12)), QProgressBar()
        self.progress.setAccessibleName("How much of the campaign has been searched")
        self._progress_row = container(hbox(self._progress_text, Stretch(self.progress), margins=(10, 0)))
        self.setLayout(vbox(self.field, self.message, Stretch(self.results), self._progress_row, gap=6))
        self.setFocusProxy(self.field)
        self.field.textChanged.connect(self._on_text_changed)
        self.field.returnPressed.connect(self._on_enter)
        self.results.clicked.connect(self._choose_selected)
        campaign = context.campaign
        subscribe(self, campaign.history.changed, lambda _change: self._on_campaign_changed())
        subscribe(self, campaign.encounter_changed, lambda _encounter, _update: self._on_campaign_changed())
        subscribe(self, campaign.closed, self._timer.stop)
        self._on_text_changed()

    @property
    def _search(self) -> "Search":
        return search_of(self._context.campaign)

    @property
    def _text(self) -> str:
        return self.field.text().strip()

    @property
    def is_busy(self) -> bool:
        """Return whether more results may still come."""
        return self._timer.isActive()

    def _on_text_changed(self) -> None:
        self._timer.stop()
        self._commands = self._find_commands(self._text) if self._find_commands else ()
        self._limits, self._shows_all_commands, self._is_enter_waiting = {}, False, False
        if not self._text:
            self._show([], "", selected=None)
        elif not has_been_searched(self._context.campaign):
            self._show([], "", selected=None)
            self._next_refresh = 0
            self._timer.start(_COMMAND_PAUSE_MS if self._commands else 0)
        else:
            self._refresh(selected=None)
        if self.is_active != bool(self._text):
            self.is_active = bool(self._text)
            self.active_changed.emit(self.is_active)

    def _on_campaign_changed(self) -> None:
        if self._text and self.isVisible():
            self._next_refresh = 0
            self._timer.start(0)

    def _catch_up(self) -> None:
        if not has_been_searched(self._context.campaign):
            with slow_imports():
                search_of(self._context.campaign)
        had_all_names = self._search.has_all_names
        try:
            self._search.catch_up(_STEP_SECONDS)
        except StorageError as error:
            self._show_error(error)
            return
        is_milestone = self._search.is_complete or self._search.has_all_names != had_all_names
        if is_milestone or monotonic() >= self._next_refresh:
            self._refresh(self._selection_to_keep())
        else:
            self._timer.start(0)
        if self._is_enter_waiting and self._is_first_row_final():
            self._is_enter_waiting = False
            self._choose_selected()

    def _selection_to_keep(self) -> int | None:
        """Return the selected row's number if the GM has moved it or scrolled. Otherwise the best match is selected."""
        number = self.results.currentIndex().row()
        is_first = all(isinstance(row, Heading) for row in self.results.rows.items[: max(0, number)])
        return None if is_first and not self.results.verticalScrollBar().value() else number

    def _refresh(self, selected: int | None) -> None:
        try:
            groups = self._search.find(self._text, self._limits)
        except StorageError as error:
            self._show_error(error)
            return
        if not self._search.is_complete:
            self._timer.start(0)
        # An empty list is filled as soon as there is anything to put in it.
        self._next_refresh = monotonic() + (_REFRESH_SECONDS if groups else _REFRESH_SECONDS / 8)
        self._show(groups, self._message(has_rows=bool(groups or self._commands)), selected)
        self._progress_row.setVisible(self.is_busy)
        self._progress_text.setText(f"Still searching the {'logs' if self._search.has_all_names else 'campaign'}…")
        self.progress.setValue(round(100 * self._search.progress))

    def _message(self, has_rows: bool) -> str:
        if self._search.has_skipped_damage:
            return "Part of the campaign is damaged, and was not searched."
        if has_rows or self.is_busy:
            return ""
        return "No match. Some commands need a selection, or another screen." if self._find_commands else "No match."

    def _show_error(self, error: StorageError) -> None:
        self._is_enter_waiting = False
        self._timer.stop()
        self._show([], str(error), selected=None)

    def _show(self, groups: Sequence["Group"], message: str, selected: int | None) -> None:
        rows: list[Row] = list(self._commands)
        if groups and not self._shows_all_commands and len(rows) > _FIRST_COMMANDS + 1:
            rows[_FIRST_COMMANDS:] = [
                ShowMore(f"Show {len(rows) - _FIRST_COMMANDS} more commands", self._more_commands)
            ]
        for group in groups:
            rows += [Heading(group.title, f"{group.total:,}{'' if group.is_total_exact else '+'}"), *group.results]
            if group.total > len(group.results):
                rows.append(ShowMore(f"Show more {group.title.lower()}", partial(self._more_results, group)))
        # The rows above the selected one may have changed, and Enter must still do what the GM chose.
        chosen = _identity(self.results.rows.items[selected]) if selected is not None and selected >= 0 else None
        if chosen:
            found = next((number for number, row in enumerate(rows) if _identity(row) == chosen), None)
            is_first = all(isinstance(row, Heading) for row in rows[:found])
            if self.is_busy and (found is None or is_first):  # it, or those above it, are being indexed again
                return
            selected = selected if found is None else found
        self.results.setVisible(bool(rows or self._text))
        self.results.show_rows(rows, selected)
        set_text_or_hide(self.message, message)
        if not self.is_busy:
            self._progress_row.hide()

    def _more_commands(self) -> None:
        self._shows_all_commands = True
        self._refresh(self.results.currentIndex().row())

    def _more_results(self, group: "Group") -> None:
        self._limits[group.kind] = len(group.results) + _MORE_RESULTS
        self._refresh(self.results.currentIndex().row())

    def _is_first_row_final(self) -> bool:
        return bool(self._commands or not self.is_busy or (self._search.has_all_names and self.results.rows.items))

    def _on_enter(self) -> None:
        """Enter may come before the best match has been found. It then waits for that."""
        if self._selection_to_keep() is not None or self._is_first_row_final():
            self._choose_selected()
        else:
            self._is_enter_waiting = True

    def _choose_selected(self) -> None:
        for row in self.results.selected_items():
            if isinstance(row, ShowMore):
                row.run()
            elif isinstance(row, PaletteEntry):
                self.chosen.emit()
                row.run()
            elif not isinstance(row, Heading):
                self.chosen.emit()
                self._context.open_place(row.place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.field.text() and not self._find_commands:
            self.field.clear()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        if self._text and not event.spontaneous():
            self._refresh(self._selection_to_keep())

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._is_enter_waiting = False
            self._timer.stop()


def _identity(row: Row) -> object:
    if isinstance(row, PaletteEntry):
        return row.name, row.kind
    return None if isinstance(row, Heading | ShowMore) else row.place

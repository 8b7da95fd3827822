"""The list of the import's preview. Each row says what needs the GM's attention in it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from gritkeeper.domain.names import join_nonempty
from gritkeeper.ui.exchange.joining import count_of
from gritkeeper.ui.exchange.preview_rows import ListedRow, PreviewRows
from gritkeeper.ui.widgets.controls import DELETE_KEYS
from gritkeeper.ui.widgets.two_line_list import TwoLineList, TwoLineText

_MAX_UNREAD_NAMED = 5


class RowList(TwoLineList[ListedRow]):
    left_out_toggled = Signal()
    edit_wanted = Signal()
    digit_typed = Signal(str)

    def __init__(self, rows: PreviewRows, chosen_game: Callable[[], str], shows_counts: bool) -> None:
        super().__init__("What was read", self._lines)
        self._preview, self._chosen_game, self._shows_counts = rows, chosen_game, shows_counts
        self.doubleClicked.connect(self.edit_wanted)

    @property
    def current(self) -> ListedRow | None:
        """Return the selected row. While a group's rows are being replaced, it may be none."""
        selected = next(iter(self.selected_items()), None)
        return selected if selected and selected.number < len(selected.group.rows) else None

    def _lines(self, listed: ListedRow) -> TwoLineText:
        row, commit = listed.row, self._preview.commit
        if row.record is None:
            return TwoLineText(join_nonempty(" · ", row.name, row.location), row.error, "left out", "harm")
        summary, count = row.record.summary, count_of(listed, self._preview) if self._shows_counts else 0
        name = f"{count} × {summary.name}" if count else summary.name
        if listed.is_left_out:
            return TwoLineText(name, "You have left it out.", "left out")
        is_duplicate = commit.is_duplicate(row.record)
        if row.unread:
            details = f"Not read: {', '.join(each.what for each in row.unread[:_MAX_UNREAD_NAMED])}"
            details = join_nonempty(" · ", details, "already here" if is_duplicate else "")
            return TwoLineText(name, details, f"{len(row.unread)} not read", "harm")
        other_game = "" if summary.ruleset == self._chosen_game() else commit.rulesets[summary.ruleset].name
        details = join_nonempty(" · ", "Party" if row.record.in_party else "", other_game, summary.summary)
        if is_duplicate:
            return TwoLineText(name, details, "already here", "armor")
        if listed.group.is_rewritten:
            return TwoLineText(name, details, "mended", "health")
        guesses = {0: "", 1: "1 guess"}.get(len(row.guesses), f"{len(row.guesses)} guesses")
        return TwoLineText(name, details, guesses, "guard")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DELETE_KEYS:
            self.left_out_toggled.emit()
        elif event.key() == Qt.Key.Key_F2:
            self.edit_wanted.emit()
        elif self._shows_counts and event.text().isdecimal():
            self.digit_typed.emit(event.text())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would ask for the text of every row, which takes seconds in a large import."""

"""The fight's receipts, newest first, read from the file a page at a time."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QGuiApplication, QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QFrame, QStyle, QStyledItemDelegate, QTableView, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.damage.receipt import LogLine, Phrase, ReceiptStep, Span
from gritkeeper.domain.values import copy_with
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.board.hit.receipt_card import in_brief
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.widgets.basic import button, hbox, passing_menu, tooltip, vbox
from gritkeeper.ui.widgets.item_models import TEXT_ROLES, TOOLTIP_ROLE, TOP, Index
from gritkeeper.ui.widgets.painting import CellOption, write, write_phrase
from gritkeeper.ui.widgets.theme import COLOUR, caption_font, faded

_PAGE, _LINE, _LINES_SHOWN = 40, 24, 6
_FOCUSED = QStyle.StateFlag.State_HasFocus


def _with_dc(step: ReceiptStep) -> ReceiptStep:
    """A save's brief leaves out the DC, which its prompt shows beside it. The log has to name it."""
    return replace(step, brief=step.text) if " against DC " in step.text else step


def in_a_line(line: LogLine) -> Phrase:
    brief = in_brief(copy_with(line, receipt=tuple(map(_with_dc, line.receipt))))
    quiet = line.event in ("turn", "skip") and not brief
    what = " · " * bool(line.name) + line.summary + ": " * bool(brief)
    lead = (Span(f"{line.by} → "),) if line.by else ()
    mark = (Span("  (corrected)", "guard"),) if line.corrected else ()
    named = Span(line.name, "muted" if quiet else "strong"), Span(what, "muted" if quiet else "plain")
    return (*lead, *named, *brief, *mark)


class LogModel(QAbstractListModel):
    def __init__(self, encounter: Encounter, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._encounter = encounter
        self.lines: list[tuple[int, LogLine]] = []  # each with its entry's number
        self._unread = encounter.done  # the entries up to this number
        self.shown = 0  # the entry after which the table is shown, while that is not now
        self.fetchMore(TOP)

    def follow(self, update: Update) -> None:
        if update.how == "opened" or update.is_correction:
            self.beginResetModel()
            self.lines, self._unread = [], self._encounter.done
            self.endResetModel()
        elif update.how != "undone":
            self._insert(0, [(update.entry, line) for line in reversed(update.lines)])
        elif update.entry <= self._unread:
            self._unread = update.entry - 1
        elif update.lines:
            self.beginRemoveRows(TOP, 0, len(update.lines) - 1)
            del self.lines[: len(update.lines)]
            self.endRemoveRows()
        while len(self.lines) < _LINES_SHOWN and self.canFetchMore(TOP):
            self.fetchMore(TOP)

    def _insert(self, at: int, lines: list[tuple[int, LogLine]]) -> None:
        if lines:
            self.beginInsertRows(TOP, at, at + len(lines) - 1)
            self.lines[at:at] = lines
            self.endInsertRows()

    def canFetchMore(self, parent: Index) -> bool:
        return self._unread > 0 and not parent.isValid()

    def fetchMore(self, parent: Index) -> None:
        if self.canFetchMore(parent):
            page = self._encounter.log.page(self._unread, _PAGE)
            self._unread = page[-1][0] - 1 if len(page) == _PAGE else 0
            self._insert(len(self.lines), [(number, line) for number, lines in page for line in reversed(lines)])

    def row_of(self, entry: int) -> int:
        """Its first line's, or that of the one before it, if it has none."""
        while self._unread >= entry:
            self.fetchMore(TOP)
        return max(0, sum(number >= entry for number, _ in self.lines) - 1)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = TEXT_ROLES[0]) -> Any:
        if index.isValid() and role in TEXT_ROLES:
            return "".join(span.text for span in in_a_line(self.lines[index.row()][1]))
        if index.isValid() and role == TOOLTIP_ROLE:
            return tooltip("\n".join(self.lines[index.row()][1].text_lines())).replace("pre-wrap", "pre")
        return None


class _LogDelegate(QStyledItemDelegate):
    def __init__(self, model: LogModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: CellOption, index: Index) -> None:
        (number, line), rect, shown = self._model.lines[index.row()], option.rect, self._model.shown
        ground = "chip" if number == shown else "selected" if option.state & _FOCUSED else "ground"
        painter.fillRect(rect, COLOUR[ground])
        middle = rect.center().y()
        write(painter, rect.left(), middle, rect.left() + 36, f"R{line.round}" if line.round else "–", "muted", 13)
        write_phrase(painter, rect.left() + 36, middle, rect.right() - 8, in_a_line(line), 13)
        if number > shown > 0:  # it has not happened yet
            painter.fillRect(rect, faded("ground", 0.45))


class _Lines(QTableView):
    twice_clicked = Signal()
    _is_pressed = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """It is meant for the line of the first click, which may have unfolded the log and moved it."""
        self.twice_clicked.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_pressed:
            super().mouseReleaseEvent(event)
        self._is_pressed = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_pressed = True
        super().mousePressEvent(event)


class LogPanel(QWidget):
    """Folded, it shows the last line only. It folds itself on a small screen, until the GM says otherwise."""

    entry_chosen = Signal(int, object)  # and whom the line is about

    def __init__(self, encounter: Encounter, actions: Mapping[str, QAction], preferences: Preferences) -> None:
        super().__init__()
        self._actions, self._preferences = actions, preferences
        self.model = LogModel(encounter, self)
        self.folded = self._was_folded = False
        # A table, because a list view lays out every row again for each new one.
        self.view = view = _Lines()
        view.twice_clicked.connect(actions["correct"].trigger)
        view.setModel(self.model)
        view.setItemDelegate(_LogDelegate(self.model, view))
        view.setAccessibleName("Log")
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setShowGrid(False)
        view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        view.setTabKeyNavigation(False)
        view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        view.horizontalHeader().setStretchLastSection(True)
        view.horizontalHeader().hide()
        view.verticalHeader().setMinimumSectionSize(_LINE)
        view.verticalHeader().setDefaultSectionSize(_LINE)
        view.verticalHeader().hide()
        view.clicked.connect(self._choose)
        view.activated.connect(self._activate)
        view.selectionModel().currentRowChanged.connect(self._follow_the_keys)
        self._fold = with_key_hints(
            button("", self.toggle, "link"),
            "Show or hide the log{log}. Click a line to see the fight at that moment, or to correct it.",
        )
        self._fold.setFont(caption_font())
        self._fold.setFixedSize(62, _LINE)
        layout = hbox(vbox(self._fold, None), view, gap=4)
        layout.setContentsMargins(4, 4, 0, 4)
        self.setLayout(layout)
        self._set_folded(preferences.log == "folded")

    def follow(self, update: Update) -> None:
        self.model.follow(update)
        self.view.scrollToTop()
        self.view.doItemsLayout()  # now, so that it is painted in the same frame as the row
        if self.folded and update.how == "done" and update.lines and update.lines[0].event == "hit":
            hit = next(at for at, line in enumerate(reversed(update.lines)) if line.event == "hit")
            if any(step.points for step in update.lines[-1 - hit].receipt):
                self.view.scrollTo(self.model.index(hit))  # and not the condition that came with it
        more = sum(line.event != "turn" for line in update.lines) - 1 if update.how == "done" else 0
        if self.folded:
            self._fold.setText(f"+{min(99, more)} ↑" if more > 0 else "Log ↑")

    def toggle(self) -> None:
        self._preferences.log = "unfolded" if self.folded else "folded"
        self._set_folded(not self.folded)

    def read(self) -> None:
        self.view.setCurrentIndex(self.model.index(0))
        self.view.setFocus()
        self._choose(self.model.index(0))

    @property
    def shown(self) -> int:
        return self.model.shown

    def mark(self, entry: int) -> None:
        """The one after which the table is shown, or 0 for now. The log is unfolded meanwhile."""
        if bool(entry) != bool(self.shown):
            self._was_folded, folded = self.folded, not entry and self._was_folded
            self._set_folded(folded)
        self.model.shown, current = entry, self.view.currentIndex()
        if not entry:
            self.view.scrollToTop()
        elif not (current.isValid() and self.model.lines[current.row()][0] == entry):
            with QSignalBlocker(self):
                self.view.setCurrentIndex(self.model.index(self.model.row_of(entry)))
        else:
            self.view.scrollTo(current)
        self.view.viewport().update()

    def suit(self, cramped: bool) -> None:
        if self._preferences.log == "suited" and cramped != self.folded and not self.shown:
            self._set_folded(cramped)

    def _set_folded(self, folded: bool) -> None:
        self.folded = folded
        self.view.scrollToTop()
        self._fold.setText("Log ↑" if folded else "Log ↓")
        self.setFixedHeight(_LINE * (1 if folded else _LINES_SHOWN) + 8)
        policy = Qt.ScrollBarPolicy
        self.view.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOff if folded else policy.ScrollBarAsNeeded)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = passing_menu(self)
        if (row := self.view.indexAt(self.view.viewport().mapFromGlobal(event.globalPos())).row()) >= 0:
            self._choose(self.model.index(row))
            menu.addActions([self._actions[id_] for id_ in ("correct", "delete_entry", "insert_entry")])
            receipt = "\n".join(self.model.lines[row][1].text_lines())
            menu.addAction("Copy this receipt", lambda: QGuiApplication.clipboard().setText(receipt))
            menu.addSeparator()
        menu.addActions(
            [self._actions[id_] for id_ in ("undo", "player_log_markdown", "log_markdown", "log_csv", "log")]
        )
        menu.popup(event.globalPos())

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            number, line = self.model.lines[index.row()]
            self.entry_chosen.emit(number, line.who)

    def _follow_the_keys(self, index: QModelIndex) -> None:
        if self.shown:
            self._choose(index)

    def _activate(self, index: QModelIndex) -> None:
        """Enter: first the table as it stood, then the correction."""
        self._actions["correct"].trigger() if self.shown else self._choose(index)

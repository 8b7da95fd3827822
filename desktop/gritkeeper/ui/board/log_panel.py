"""The fight's log, newest line first. It is read from the campaign file a page at a time."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QGuiApplication, QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QFrame, QStyle, QStyledItemDelegate, QTableView, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.dice.rolling import shows_explosion
from gritkeeper.domain.damage.receipt import LogLine, Phrase, ReceiptStep, Span
from gritkeeper.domain.names import join_nonempty
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.board.hit.receipt_card import brief_result, with_effects
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.widgets.condition_chip import chip_width, draw_condition_chip
from gritkeeper.ui.widgets.controls import button, temporary_menu
from gritkeeper.ui.widgets.item_models import DISPLAY_ROLE, ROOT_INDEX, TEXT_ROLES, TOOLTIP_ROLE, Index
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_phrase, draw_text, pen
from gritkeeper.ui.widgets.theme import COLOUR, caption_font, faded

_PAGE_SIZE, _LINE_HEIGHT, _VISIBLE_LINES = 40, 24, 6
_TEXT_COLOURS = {"reminder": "guard", "clock": "chip_text", "note": "muted"}  # by event, where it is not "text"


def _with_dc(step: ReceiptStep) -> ReceiptStep:
    """Give a save its full text as its brief, to show the DC."""
    return replace(step, brief=step.text) if " against DC " in step.text else step


def _roll_phrase(line: LogLine) -> Phrase:
    rolled, colon, result = line.summary.rpartition(": ")
    name = (Span(line.name, "strong"), Span(" · ")) if line.name else ()
    faces = (Span(f" (rolled {line.rolled})", "muted"),) if line.rolled else ()
    return (*name, Span(rolled + colon), Span(result, "strong"), *faces)


def audience_word(line: LogLine) -> str:
    """Return whether the players see a roll or a note, as "shown" or "secret". Other lines have no such word."""
    if line.event not in ("roll", "note"):
        return ""
    return "shown" if line.is_public else "secret"


def line_phrase(line: LogLine) -> Phrase:
    """Return the line as the log shows it: "attacker → target · summary: result"."""
    corrected = (Span("  (corrected)", "guard"),) if line.corrected else ()
    if line.event == "phase":  # its summary is its call-out
        brings = ", ".join(step.brief for step in line.receipt if step.brief)
        return (Span(f"{line.name} {line.summary}", "guard"), Span(f": {brings}" if brings else ""), *corrected)
    if line.event == "roll":
        return (*_roll_phrase(line), *corrected)
    result = brief_result(line.event, map(_with_dc, line.receipt))
    is_muted = line.event in ("turn", "skip") and not result
    summary = f" · {line.summary}" if line.name else line.summary
    attacker = (Span(f"{line.by} → "),) if line.by else ()
    name = Span(line.name, "muted" if is_muted else "strong")
    text = Span(f"{summary}: " if result else summary, "muted" if is_muted else "plain")
    shows_faces = line.rolled and (line.ability or shows_explosion(line.rolled))  # a line with an ability is a check
    faces = (Span(f" (rolled {line.rolled})", "muted"),) if shows_faces else ()
    return (*attacker, name, text, *result, *faces, *corrected)


class LogModel(QAbstractListModel):
    def __init__(self, encounter: Encounter, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._encounter = encounter
        self.lines: list[tuple[int, LogLine]] = []  # each line with its entry's number
        self._last_unread = encounter.done  # the entries up to this number have not been read from the file
        self.viewed_entry = 0  # the table shows the fight as it was after this entry; 0 is the present
        self.is_folded = False
        self.fetchMore(ROOT_INDEX)

    def phrase(self, row: int) -> Phrase:
        """While only one line is in view, that of a hit also says what the hit gave its target."""
        entry, line = self.lines[row]
        if not (self.is_folded and line.event == "hit"):
            return line_phrase(line)
        later = (self.lines[index] for index in reversed(range(row)))
        following = takewhile(lambda each: each[0] == entry and each[1].event == "other", later)
        return with_effects(line_phrase(line), line, (other for _, other in following if other.who == line.who))

    def on_scene_changed(self, update: Update) -> None:
        if update.how == "opened" or update.is_correction:
            self.beginResetModel()
            self.lines, self._last_unread = [], self._encounter.done
            self.endResetModel()
        elif update.how != "undone":
            self._insert(0, [(update.entry, line) for line in reversed(update.lines)])
        elif update.entry <= self._last_unread:
            self._last_unread = update.entry - 1
        elif update.lines:
            self.beginRemoveRows(ROOT_INDEX, 0, len(update.lines) - 1)
            del self.lines[: len(update.lines)]
            self.endRemoveRows()
        while len(self.lines) < _VISIBLE_LINES and self.canFetchMore(ROOT_INDEX):
            self.fetchMore(ROOT_INDEX)

    def _insert(self, row: int, lines: list[tuple[int, LogLine]]) -> None:
        if lines:
            self.beginInsertRows(ROOT_INDEX, row, row + len(lines) - 1)
            self.lines[row:row] = lines
            self.endInsertRows()

    def canFetchMore(self, parent: Index) -> bool:
        return self._last_unread > 0 and not parent.isValid()

    def fetchMore(self, parent: Index) -> None:
        if self.canFetchMore(parent):
            page = self._encounter.log.page(self._last_unread, _PAGE_SIZE)
            self._last_unread = min(entry for entry, _ in page) - 1 if len(page) == _PAGE_SIZE else 0
            self._insert(len(self.lines), [(entry, line) for entry, lines in page for line in reversed(lines)])

    def row_of(self, entry: int) -> int:
        """Return the row of the entry's first line. If it has no lines, return the row above where they would be."""
        while self._last_unread >= entry:
            self.fetchMore(ROOT_INDEX)
        return max(0, sum(number >= entry for number, _ in self.lines) - 1)

    def rowCount(self, parent: Index = ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid() or role not in (*TEXT_ROLES, TOOLTIP_ROLE):
            return None
        _, line = self.lines[index.row()]
        if role == TOOLTIP_ROLE:
            text = tooltip("\n".join(line.text_lines()))
            return text if line.event in ("note", "reminder") else text.replace("pre-wrap", "pre")
        text = "".join(span.text for span in self.phrase(index.row()))
        return text if role == DISPLAY_ROLE else join_nonempty(", ", text, audience_word(line))


class _LogDelegate(QStyledItemDelegate):
    def __init__(self, model: LogModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        entry, line = self._model.lines[index.row()]
        rect, middle, viewed_entry = option.rect, option.rect.center().y(), self._model.viewed_entry
        background = "selected" if option.state & QStyle.StateFlag.State_HasFocus else "ground"
        painter.fillRect(rect, COLOUR["chip" if entry == viewed_entry else background])
        if entry == viewed_entry and background == "selected":  # one entry may have many lines
            draw_box(painter, rect, None, radius=0, outline=pen("armor"))
        draw_text(painter, rect.left(), middle, rect.left() + 36, f"R{line.round}" if line.round else "–", "muted", 13)
        word, right = audience_word(line), rect.right() - 8
        text_right, colour = right - (chip_width(word) + 8 if word else 0), _TEXT_COLOURS.get(line.event, "text")
        end = draw_phrase(painter, rect.left() + 36, middle, text_right, self._model.phrase(index.row()), 13, colour)
        if word:
            painter.save()
            painter.setRenderHint(ANTIALIASING)
            draw_condition_chip(painter, end + 8, middle, right, word, "reminder", secret=not line.is_public, height=18)
            painter.restore()
        if entry > viewed_entry > 0:  # at the moment that is being viewed, this has not happened yet
            painter.fillRect(rect, faded("ground", 0.45))


def set_up_log_view(view: QTableView, model: LogModel) -> None:
    view.setModel(model)
    view.setItemDelegate(_LogDelegate(model, view))
    view.setAccessibleName("Log")
    view.setFrameShape(QFrame.Shape.NoFrame)
    view.setShowGrid(False)
    view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    view.setTabKeyNavigation(False)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    view.horizontalHeader().setStretchLastSection(True)
    view.horizontalHeader().hide()
    view.verticalHeader().setMinimumSectionSize(_LINE_HEIGHT)
    view.verticalHeader().setDefaultSectionSize(_LINE_HEIGHT)
    view.verticalHeader().hide()


class _LogView(QTableView):
    """A double click acts on the line of its first click, which may have unfolded the log and moved that line."""

    double_clicked = Signal()
    _is_pressed = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_pressed = True
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_pressed:
            super().mouseReleaseEvent(event)
        self._is_pressed = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()


class LogPanel(QWidget):
    """When folded, the log shows one line. It folds itself in a low window, until the GM folds or unfolds it."""

    entry_chosen = Signal(int, object)  # the entry's number, and the combatant that the line is about

    def __init__(self, encounter: Encounter, actions: Mapping[str, QAction], preferences: Preferences) -> None:
        super().__init__()
        self._actions, self._preferences = actions, preferences
        self.model = LogModel(encounter, self)
        self.folded = self._was_folded = False
        self.view = view = _LogView()  # a table, because a list view lays out every row again for each new one
        view.double_clicked.connect(actions["correct"].trigger)
        set_up_log_view(view, self.model)
        view.clicked.connect(self._choose)
        view.activated.connect(self._on_enter)
        view.selectionModel().currentRowChanged.connect(self._on_current_row_changed)
        tip = "Show or hide the log{log}. Click a line to see the fight at that moment, or to correct it."
        self._fold_button = with_key_hints(button("", self.toggle, "link"), tip)
        self._fold_button.setFont(caption_font())
        self._fold_button.setFixedSize(62, _LINE_HEIGHT)
        layout = hbox(vbox(self._fold_button, None), view, gap=4)
        layout.setContentsMargins(4, 4, 0, 4)
        self.setLayout(layout)
        self._set_folded(preferences.log == "folded")

    def on_scene_changed(self, update: Update) -> None:
        self.model.on_scene_changed(update)
        self.view.scrollToTop()
        self.view.doItemsLayout()  # now, so that the log is painted in the same frame as the table
        if not self.folded:
            return
        new_lines = list(reversed(update.lines)) if update.how == "done" else []  # in the order of the rows
        if new_lines and update.lines[0].event == "hit":
            row, last_hit = next((row, line) for row, line in enumerate(new_lines) if line.event == "hit")
            if any(step.points for step in last_hit.receipt):
                self.view.scrollTo(self.model.index(row))  # show the hit, and not a condition that came with it
        unseen = sum(line.event != "turn" for line in new_lines) - 1
        self._fold_button.setText(f"+{min(99, unseen)} ↑" if unseen > 0 else "Log ↑")

    def toggle(self) -> None:
        self._preferences.log = "unfolded" if self.folded else "folded"
        self._set_folded(not self.folded)

    def view_latest_entry(self) -> None:
        self.view.setCurrentIndex(self.model.index(0))
        self.view.setFocus()
        self._choose(self.model.index(0))

    @property
    def viewed_entry(self) -> int:
        return self.model.viewed_entry

    def set_viewed_entry(self, entry: int) -> None:
        """Highlight the past entry that is being viewed, and unfold the log meanwhile. 0 returns to the present."""
        if entry and not self.viewed_entry:
            self._was_folded = self.folded
            self._set_folded(False)
        elif self.viewed_entry and not entry:
            self._set_folded(self._was_folded)
        self.model.viewed_entry, current = entry, self.view.currentIndex()
        current_entry, _ = self.model.lines[current.row()] if current.isValid() else (0, None)
        if not entry:
            self.view.scrollToTop()
        elif current_entry == entry:
            self.view.scrollTo(current)
        else:
            with QSignalBlocker(self):
                self.view.setCurrentIndex(self.model.index(self.model.row_of(entry)))
        self.view.viewport().update()

    def fold_automatically(self, cramped: bool) -> None:
        is_automatic = self._preferences.log == "suited"  # the GM has not folded or unfolded it yet
        if is_automatic and cramped != self.folded and not self.viewed_entry:
            self._set_folded(cramped)

    def _set_folded(self, folded: bool) -> None:
        self.model.is_folded = folded
        self.folded = folded
        self.view.scrollToTop()
        self._fold_button.setText("Log ↑" if folded else "Log ↓")
        self.setFixedHeight(_LINE_HEIGHT * (1 if folded else _VISIBLE_LINES) + 8)
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if folded else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self.view.setVerticalScrollBarPolicy(policy)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, index = temporary_menu(self), self.view.indexAt(self.view.viewport().mapFromGlobal(event.globalPos()))
        if index.isValid():
            _, line = self.model.lines[index.row()]
            self._choose(index)
            menu.addActions([self._actions[id_] for id_ in ("correct", "delete_entry", "insert_entry")])
            receipt = "\n".join(line.text_lines())
            menu.addAction("Copy this receipt", lambda: QGuiApplication.clipboard().setText(receipt))
            menu.addSeparator()
        for id_ in ("undo", "player_log_markdown", "log_markdown", "log_csv", "log"):
            menu.addAction(self._actions[id_])
        menu.popup(event.globalPos())

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            entry, line = self.model.lines[index.row()]
            self.entry_chosen.emit(entry, line.who)

    def _on_current_row_changed(self, index: QModelIndex) -> None:
        if self.viewed_entry:
            self._choose(index)

    def _on_enter(self, index: QModelIndex) -> None:
        if self.viewed_entry:
            self._actions["correct"].trigger()
        else:
            self._choose(index)

"""The inspector's list of a combatant's conditions: what each does, and when it ends."""

from textwrap import wrap
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.ui.board.table.rows import chip_style
from gritkeeper.ui.widgets.condition_chip import ChipStyle, draw_condition_chip
from gritkeeper.ui.widgets.controls import DELETE_KEYS, button_text, temporary_menu
from gritkeeper.ui.widgets.item_models import DISPLAY_ROLE, FOCUSED, ROOT_INDEX, TEXT_ROLES, TOOLTIP_ROLE, Index
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR

_BASE_HEIGHT, _REMINDER_LINE_HEIGHT, _CHARACTERS_PER_LINE = 48, 17, 44
_REMOVE_WIDTH, _REMEDY_HEIGHT, _REMEDY_PADDING = 26, 20, 10  # of the × and of the remedy's button
_HOVERED_OR_FOCUSED = QStyle.StateFlag.State_MouseOver | FOCUSED


class ConditionRow(NamedTuple):
    name: str
    style: ChipStyle
    effect: str  # what it does to this combatant, or where it came from
    reminder: str  # the catalogue's text on what it does in general
    ending: str  # when it ends
    remedy: str  # the text of a button that ends it, if it has one
    is_secret: bool

    @property
    def footer(self) -> str:
        return f"Secret · {self.ending}" if self.is_secret else self.ending

    @property
    def reminder_lines(self) -> list[str]:
        return wrap(self.reminder, _CHARACTERS_PER_LINE)

    @property
    def height(self) -> int:
        return _BASE_HEIGHT + _REMINDER_LINE_HEIGHT * len(self.reminder_lines)

    def remedy_rect(self, row_rect: QRect) -> QRect:
        if not self.remedy:
            return QRect()
        width = min(text_width(self.remedy, size=12) + 2 * _REMEDY_PADDING, row_rect.width() // 2)
        return QRect(row_rect.right() - width - 2, row_rect.bottom() - _REMEDY_HEIGHT - 1, width, _REMEDY_HEIGHT)


def _ending_text(scene: Scene, who: int, condition: Condition) -> str:
    last_round, turns = condition.last_round, condition.turns_left
    if last_round is not None:
        return "Ends with this round" if last_round <= scene.fight.turn.round else f"Ends after round {last_round}"
    if turns is None:
        ends = "" if not condition.is_ordinary else scene.ruleset_of(who).catalogue.kind_named(condition.name).ends
        return f"Ends with {ends}" if ends else "Until cleared"
    whose = "their"
    if condition.anchor != who:
        anchor = scene.fight.profiles.get(condition.anchor or who)
        whose = f"{anchor.name}'s" if anchor else "a departed combatant's"
    if turns == 0:
        return f"Ends after {whose} present turn"
    next_turns = f"{whose} next turn" if turns == 1 else f"{whose} next {turns} turns"
    if condition.at_start:
        return f"Ends as {next_turns} starts" if turns == 1 else f"Ends as the last of {next_turns} starts"
    return f"Ends after {next_turns}"


def _condition_row(scene: Scene, who: int, condition: Condition) -> ConditionRow:
    ruleset, ending = scene.ruleset_of(who), _ending_text(scene, who, condition)
    note = ruleset.display.condition_note(scene.fight.target(who), condition)
    kind, is_secret = ruleset.catalogue.kind_named(condition.name), not ruleset.catalogue.is_shown(condition)
    reminder, remedy = ("", "") if not condition.is_ordinary else (kind.effect, kind.remedy)
    if condition.tick:
        when = "at their turn's start" if ruleset.ticks_at == "turn" else "as each round starts"
        effect = f"{condition.tick}: {note}" if note else f"{condition.tick} {when}"
        return ConditionRow(condition.name, "tick", effect, reminder, ending, remedy, is_secret)
    effect = note or (f"from {condition.source}" if condition.source else "")
    return ConditionRow(condition.caption, chip_style(condition), effect, reminder, ending, remedy, is_secret)


class ConditionModel(QAbstractListModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.conditions: list[ConditionRow] = []

    def fill(self, scene: Scene, who: int) -> None:
        conditions = [_condition_row(scene, who, condition) for condition in scene.fight.conditions[who].conditions]
        if conditions != self.conditions:
            self.beginResetModel()
            self.conditions = conditions
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.conditions)

    def data(self, index: Index, role: int = DISPLAY_ROLE) -> Any:
        if not index.isValid() or (role not in TEXT_ROLES and role != TOOLTIP_ROLE):
            return None
        row = self.conditions[index.row()]
        text = ". ".join(filter(None, (row.name, row.effect, row.reminder, row.footer)))
        return tooltip(f"{text}.\nClick to change it; × removes it.") if role == TOOLTIP_ROLE else text


class _ConditionDelegate(QStyledItemDelegate):
    def __init__(self, model: ConditionModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def sizeHint(self, option: ViewItemOption, index: Index) -> QSize:
        return QSize(100, self._model.conditions[index.row()].height)

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        row, rect = self._model.conditions[index.row()], option.rect
        painter.save()
        painter.setRenderHint(ANTIALIASING)
        if option.state & _HOVERED_OR_FOCUSED:
            outline = pen("armor") if option.state & FOCUSED else None
            draw_box(painter, rect, COLOUR["active"], radius=6, outline=outline)
        title_y, title_right = rect.top() + 14, rect.right() - _REMOVE_WIDTH
        chip_end = draw_condition_chip(painter, rect.left(), title_y, title_right, row.name, row.style)
        draw_text(painter, chip_end + 9, title_y, title_right, row.effect)
        left, reminder_y, footer_y = rect.left() + 1, title_y + 22, rect.bottom() - 11
        for number, line in enumerate(row.reminder_lines):
            draw_text(painter, left, reminder_y + _REMINDER_LINE_HEIGHT * number, rect.right(), line, size=12)
        button = row.remedy_rect(rect)
        draw_text(painter, left, footer_y, rect.right() - button.width() - 6, row.footer, "muted", size=12)
        if row.remedy:
            draw_box(painter, button, COLOUR["panel"], radius=6, outline=pen("faint"))
            draw_text(painter, button.left() + _REMEDY_PADDING, footer_y, button.right() - 6, row.remedy, size=12)
        draw_text(painter, title_right + 8, title_y, rect.right(), "×", "muted", size=17)
        painter.restore()


class ConditionList(QListView):
    """Each signal carries the index of the condition among the combatant's conditions."""

    change_requested = Signal(int)
    removal_requested = Signal(int)
    remedy_requested = Signal(int)
    visibility_requested = Signal(int, bool)  # also whether the players are to see it

    def __init__(self) -> None:
        super().__init__()
        self.rows = ConditionModel(self)
        self.setModel(self.rows)
        self.setItemDelegate(_ConditionDelegate(self.rows, self))
        self.setObjectName("bare")
        self.setAccessibleName("Conditions")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.rows.modelReset.connect(self._fit_to_rows)
        self._fit_to_rows()

    def _fit_to_rows(self) -> None:
        self.setFixedHeight(sum(row.height for row in self.rows.conditions))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if self.rows.conditions else Qt.FocusPolicy.NoFocus)
        if self.hasFocus():
            self.setCurrentIndex(self.rows.index(0))

    def event(self, event: QEvent) -> bool:
        # Take Delete from the window's shortcut, which would remove the combatant.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        number = self.currentIndex().row()
        if number >= 0 and event.key() in DELETE_KEYS:
            self.removal_requested.emit(number)
        elif number >= 0 and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.change_requested.emit(number)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if (number := index.row()) < 0 or event.button() != Qt.MouseButton.LeftButton:
            return
        if self.rows.conditions[number].remedy_rect(self.visualRect(index)).contains(point):
            self.remedy_requested.emit(number)
        elif point.x() >= self.width() - _REMOVE_WIDTH:
            self.removal_requested.emit(number)
        else:
            self.change_requested.emit(number)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Do nothing, so that a hasty second click on × does not remove the next condition too."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (number := self.indexAt(event.pos()).row()) >= 0:
            menu, row = temporary_menu(self), self.rows.conditions[number]
            if row.remedy:
                menu.addAction(button_text(row.remedy), lambda: self.remedy_requested.emit(number))
            text = "Show to the players" if row.is_secret else "Hide from the players"
            menu.addAction(text, lambda: self.visibility_requested.emit(number, row.is_secret))
            menu.addAction("Change…", lambda: self.change_requested.emit(number))
            menu.addAction("Remove", lambda: self.removal_requested.emit(number))
            menu.popup(event.globalPos())

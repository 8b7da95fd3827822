"""The inspector's list of a combatant's conditions: what each does, and when it ends."""

from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.damage.receipt import Span
from gritkeeper.domain.effects.modifiers import describe_modifiers
from gritkeeper.domain.fight.state import combatant_of
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.ui.board.inspector.wrapping import separated, wrap_phrase
from gritkeeper.ui.board.table.rows import chip_style
from gritkeeper.ui.widgets.condition_chip import ChipStyle, chip_width, draw_condition_chip
from gritkeeper.ui.widgets.controls import DELETE_KEYS, button_text, temporary_menu
from gritkeeper.ui.widgets.item_models import DISPLAY_ROLE, FOCUSED, ROOT_INDEX, TEXT_ROLES, TOOLTIP_ROLE, Index
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.layouts import fix_height
from gritkeeper.ui.widgets.painting import (
    ANTIALIASING,
    ViewItemOption,
    draw_box,
    draw_phrase,
    draw_text,
    pen,
    text_width,
)
from gritkeeper.ui.widgets.theme import COLOUR

_TITLE_HEIGHT, _LINE_HEIGHT, _TEXT_SIZE, _CHIP_GAP = 27, 16, 12, 7
_REMOVE_WIDTH, _REMEDY_HEIGHT, _REMEDY_PADDING = 22, 21, 8  # of the × and of the remedy's button
_HOVERED_OR_FOCUSED = QStyle.StateFlag.State_MouseOver | FOCUSED


class ConditionRow(NamedTuple):
    name: str
    style: ChipStyle
    effect: str  # what it does to this combatant, and where it came from
    reminder: str  # the catalogue's text on what it does in general
    ending: str  # when it ends
    remedy: str  # the text of a button that ends it, if it has one
    is_secret: bool

    @property
    def footer(self) -> str:
        return f"Secret · {self.ending}" if self.is_secret else self.ending

    def remedy_rect(self, row_rect: QRect) -> QRect:
        """Return the place of the remedy's button. Without a remedy it has no width."""
        width = min(text_width(self.remedy, _TEXT_SIZE) + 2 * _REMEDY_PADDING, row_rect.width() // 2)
        width = width if self.remedy else 0
        return QRect(row_rect.right() - _REMOVE_WIDTH - width, row_rect.top() + 3, width, _REMEDY_HEIGHT)


@lru_cache(256)
def _lines(row: ConditionRow, width: int) -> list[list[Span]]:
    """Return the row's text. The first line, which may be empty, is between the chip and the buttons."""
    beside_chip = row.remedy_rect(QRect(0, 0, width, 0)).left() - chip_width(row.name, row.style) - _CHIP_GAP - 3
    phrase = separated(Span(row.effect), Span(row.reminder), Span(row.footer, "muted"))
    return wrap_phrase(phrase, _TEXT_SIZE, width - 2, beside_chip)


def _height(row: ConditionRow, width: int) -> int:
    extra_lines = len(_lines(row, width)) - 1
    return _TITLE_HEIGHT + (_LINE_HEIGHT * extra_lines + 2 if extra_lines else 0)


def _ending_text(scene: Scene, who: int, condition: Condition) -> str:
    """Return all the ways in which the condition can end, as one sentence."""
    effect, sustainer = condition.effect, scene.fight.profiles.get(condition.sustainer or 0)
    ways = [_timed_ending(scene, who, condition)]
    if effect.save is not None:
        ways.append(f"on a successful {join_nonempty(' ', effect.save, 'save')}")
    if effect.sustained:
        name = sustainer.name if sustainer else "its source"
        ways.append(f"when {name} {'falls' if effect.sustained == 'standing' else 'stops concentrating'}")
    if not any(ways) and condition.is_ordinary:
        ends = scene.ruleset_of(who).catalogue.kind_named(condition.name).ends
        ways.append(f"with {ends}" if ends else "")
    return f"Ends {join_nonempty(', or ', *ways)}" if any(ways) else "Until cleared"


def _timed_ending(scene: Scene, who: int, condition: Condition) -> str:
    last_round, turns = condition.last_round, condition.turns_left
    if last_round is not None:
        return "with this round" if last_round <= scene.fight.turn.round else f"after round {last_round}"
    if turns is None:
        return ""
    whose = "their"
    if condition.anchor != who:
        anchor = scene.fight.profiles.get(combatant_of(condition.anchor or who))
        whose = f"{anchor.name}'s" if anchor else "a departed combatant's"
    if turns == 0:
        return f"after {whose} present turn"
    next_turns = f"{whose} next turn" if turns == 1 else f"{whose} next {turns} turns"
    if condition.at_start:
        return f"as {next_turns} starts" if turns == 1 else f"as the last of {next_turns} starts"
    return f"after {next_turns}"


def _condition_row(scene: Scene, who: int, condition: Condition) -> ConditionRow:
    ruleset, ending = scene.ruleset_of(who), _ending_text(scene, who, condition)
    note = ruleset.display.condition_note(scene.fight.target(who), condition)
    kind, is_secret = ruleset.catalogue.kind_named(condition.name), not ruleset.catalogue.is_shown(condition)
    reminder, remedy = ("", "") if not condition.is_ordinary else (kind.effect, kind.remedy)
    effect, when = condition.effect, "at their turn's start" if ruleset.ticks_at == "turn" else "as each round starts"
    if condition.tick:
        tick = join_nonempty(" ", effect.damage, condition.tick.type or "") if effect.damage else str(condition.tick)
        note = f"{tick}: {note}" if note else f"{tick} {when}"
    text = join_nonempty(
        ", ",
        describe_modifiers(effect.modifiers, ruleset.stats_model.modifier_labels()),
        note,
        f"heals {effect.healing} {when}" if effect.healing else "",
        f"{scene.fight.pools[who].temp} left" if condition.times_temp else "",
        f"from {condition.source}" if condition.source else "",
    )
    name = condition.name if condition.tick else condition.caption
    return ConditionRow(name, chip_style(condition), text, reminder, ending, remedy, is_secret)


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
    def __init__(self, model: ConditionModel, view: QListView) -> None:
        super().__init__(view)
        self._model, self._view = model, view

    def sizeHint(self, option: ViewItemOption, index: Index) -> QSize:
        return QSize(100, _height(self._model.conditions[index.row()], self._view.width()))

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        row, rect = self._model.conditions[index.row()], option.rect
        painter.save()
        painter.setRenderHint(ANTIALIASING)
        if option.state & _HOVERED_OR_FOCUSED:
            outline = pen("armor") if option.state & FOCUSED else None
            draw_box(painter, rect, COLOUR["active"], radius=6, outline=outline)
        title_y, button = rect.top() + _TITLE_HEIGHT // 2, row.remedy_rect(rect)
        chip_end = draw_condition_chip(painter, rect.left(), title_y, button.left() - 3, row.name, row.style)
        first, *others = _lines(row, self._view.width())
        draw_phrase(painter, chip_end + _CHIP_GAP, title_y, button.left(), first, _TEXT_SIZE)
        for number, line in enumerate(others):
            middle = rect.top() + _TITLE_HEIGHT + _LINE_HEIGHT * number + _LINE_HEIGHT // 2 - 1
            draw_phrase(painter, rect.left() + 1, middle, rect.right() + 1, line, _TEXT_SIZE)
        if row.remedy:
            draw_box(painter, button, COLOUR["panel"], radius=6, outline=pen("edge"))
            draw_text(painter, button.left() + _REMEDY_PADDING, title_y, button.right(), row.remedy, size=_TEXT_SIZE)
        draw_text(painter, rect.right() - _REMOVE_WIDTH + 7, title_y, rect.right(), "×", "muted", size=17)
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
        self._fit_height()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if self.rows.conditions else Qt.FocusPolicy.NoFocus)
        if self.hasFocus():
            self.setCurrentIndex(self.rows.index(0))

    def _fit_height(self) -> None:
        fix_height(self, sum(_height(row, self.width()) for row in self.rows.conditions))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.doItemsLayout()
            self._fit_height()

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
        elif point.x() >= self.width() - _REMOVE_WIDTH and point.y() < self.visualRect(index).top() + _TITLE_HEIGHT:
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

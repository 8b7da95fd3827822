"""The inspected combatant's conditions: what each does, and when it ends."""

from textwrap import wrap
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QEvent, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.ui.board.table.rows import look_of
from gritkeeper.ui.widgets.basic import DELETE_KEYS, literal, passing_menu, tooltip
from gritkeeper.ui.widgets.item_models import TEXT_ROLES, TOOLTIP_ROLE, TOP, Index
from gritkeeper.ui.widgets.painting import SMOOTH, CellOption, Look, box, condition_chip, pen, text_width, write
from gritkeeper.ui.widgets.theme import COLOUR

_HEIGHT, _DOES, _CROSS, _LETTERS_A_LINE = 48, 17, 26, 44
_LIT = QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus


class Shown(NamedTuple):
    name: str
    look: Look
    effect: str
    does: str  # the catalogue's reminder
    ending: str
    remedy: str  # the text of a button that ends it
    is_secret: bool

    @property
    def footer(self) -> str:
        return f"Secret · {self.ending}" if self.is_secret else self.ending

    def remedy_rect(self, row: QRect) -> QRect:
        if not self.remedy:
            return QRect()
        width = min(text_width(self.remedy, 12) + 20, row.width() // 2)
        return QRect(row.right() - width - 2, row.bottom() - 21, width, 20)

    @property
    def lines(self) -> list[str]:
        return wrap(self.does, _LETTERS_A_LINE)

    @property
    def height(self) -> int:
        return _HEIGHT + _DOES * len(self.lines)


def _ending(scene: Scene, who: int, condition: Condition) -> str:
    fight = scene.fight
    if condition.last_round is not None:
        return (
            "Ends with this round"
            if condition.last_round <= fight.turn.round
            else f"Ends after round {condition.last_round}"
        )
    if condition.turns_left is None:
        ends = "" if condition.modifier else scene.ruleset_of(who).catalogue.kind_named(condition.name).ends
        return f"Ends with {ends}" if ends else "Until cleared"
    anchor = fight.profiles.get(condition.anchor or who)
    whose = "their" if condition.anchor == who else f"{anchor.name}'s" if anchor else "a departed combatant's"
    if condition.turns_left == 0:
        return f"Ends after {whose} present turn"
    if condition.at_start:
        return (
            f"Ends as {whose} next turn starts"
            if condition.turns_left == 1
            else f"Ends as the last of {whose} next {condition.turns_left} turns starts"
        )
    return (
        f"Ends after {whose} next turn"
        if condition.turns_left == 1
        else f"Ends after {whose} next {condition.turns_left} turns"
    )


def _shown(scene: Scene, who: int, condition: Condition) -> Shown:
    game, ending = scene.ruleset_of(who), _ending(scene, who, condition)
    note = game.display.condition_note(scene.fight.target(who), condition)
    kind, is_secret = game.catalogue.kind_named(condition.name), not game.catalogue.is_shown(condition)
    does, remedy = ("", "") if condition.modifier else (kind.effect, kind.remedy)
    if condition.tick:
        when = "at their turn's start" if game.ticks_at == "turn" else "as each round starts"
        effect = f"{condition.tick}: {note}" if note else f"{condition.tick} {when}"
        return Shown(condition.name, "tick", effect, does, ending, remedy, is_secret)
    effect = note or (f"from {condition.source}" if condition.source else "")
    return Shown(condition.caption, look_of(condition), effect, does, ending, remedy, is_secret)


class ConditionModel(QAbstractListModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.conditions: list[Shown] = []

    def fill(self, scene: Scene, who: int) -> None:
        conditions = [_shown(scene, who, condition) for condition in scene.fight.conditions[who].conditions]
        if conditions != self.conditions:
            self.beginResetModel()
            self.conditions = conditions
            self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.conditions)

    def data(self, index: Index, role: int = TEXT_ROLES[0]) -> Any:
        if not index.isValid() or (role not in TEXT_ROLES and role != TOOLTIP_ROLE):
            return None
        shown = self.conditions[index.row()]
        text = ". ".join(filter(None, (shown.name, shown.effect, shown.does, shown.footer)))
        return tooltip(f"{text}.\nClick to change it; × removes it.") if role == TOOLTIP_ROLE else text


class _ConditionDelegate(QStyledItemDelegate):
    def __init__(self, model: ConditionModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def sizeHint(self, option: CellOption, index: Index) -> QSize:
        return QSize(100, self._model.conditions[index.row()].height)

    def paint(self, painter: QPainter, option: CellOption, index: Index) -> None:
        shown, rect = self._model.conditions[index.row()], option.rect
        painter.save()
        painter.setRenderHint(SMOOTH)
        if option.state & _LIT:
            box(
                painter,
                rect,
                COLOUR["active"],
                6,
                pen("armor") if option.state & QStyle.StateFlag.State_HasFocus else None,
            )
        top, right = rect.top() + 14, rect.right() - _CROSS
        end = condition_chip(painter, rect.left(), top, right, shown.name, shown.look)
        write(painter, end + 9, top, right, shown.effect)
        for at, line in enumerate(shown.lines):
            write(painter, rect.left() + 1, top + 22 + _DOES * at, rect.right(), line, size=12)
        remedy = shown.remedy_rect(rect)
        write(
            painter, rect.left() + 1, rect.bottom() - 11, rect.right() - remedy.width() - 6, shown.footer, "muted", 12
        )
        if shown.remedy:
            box(painter, remedy, COLOUR["panel"], 6, pen("faint"))
            write(painter, remedy.left() + 10, remedy.center().y() + 1, remedy.right() - 6, shown.remedy, size=12)
        write(painter, right + 8, top, rect.right(), "×", "muted", 17)
        painter.restore()


class ConditionList(QListView):
    change_asked = Signal(int)
    removal_asked = Signal(int)
    remedy_asked = Signal(int)
    showing_asked = Signal(int, bool)  # whether the players are to see it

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
        self.rows.modelReset.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(sum(shown.height for shown in self.rows.conditions))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if self.rows.conditions else Qt.FocusPolicy.NoFocus)
        if self.hasFocus():
            self.setCurrentIndex(self.rows.index(0))

    def event(self, event: QEvent) -> bool:
        # Here Delete means the condition, and not the combatant.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        place = self.currentIndex().row()
        if place >= 0 and event.key() in DELETE_KEYS:
            self.removal_asked.emit(place)
        elif place >= 0 and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.change_asked.emit(place)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        index = self.indexAt(at)
        if (place := index.row()) < 0 or event.button() != Qt.MouseButton.LeftButton:
            return
        row = self.visualRect(index)
        if self.rows.conditions[place].remedy_rect(row).contains(at):
            self.remedy_asked.emit(place)
        elif at.x() >= self.width() - _CROSS:
            self.removal_asked.emit(place)
        else:
            self.change_asked.emit(place)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A hasty second click on × must not remove the next condition too."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (place := self.indexAt(event.pos()).row()) >= 0:
            menu, shown = passing_menu(self), self.rows.conditions[place]
            if shown.remedy:
                menu.addAction(literal(shown.remedy), lambda: self.remedy_asked.emit(place))
            showing = "Show to the players" if shown.is_secret else "Hide from the players"
            menu.addAction(showing, lambda: self.showing_asked.emit(place, shown.is_secret))
            menu.addAction("Change…", lambda: self.change_asked.emit(place))
            menu.addAction("Remove", lambda: self.removal_asked.emit(place))
            menu.popup(event.globalPos())

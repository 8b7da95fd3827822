"""The window that the players see. It is drawn on a stage 1080 high, and scaled to fit."""

from math import ceil

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QCloseEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.views.player_view import Moment, PlayerView, VisibleCombatant
from gritkeeper.ui.player_display.banner import paint_call_out
from gritkeeper.ui.player_display.card import CARD, paint_card, write_fitted
from gritkeeper.ui.widgets.flash import Flash
from gritkeeper.ui.widgets.painting import SMOOTH, text_width, write
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG

MAX_CARDS = 20
_HIGH, _NARROWEST, _HEAD, _EDGE, _GAP, _LARGEST = 1080, 1200, 124, 18, 12, 2.1
_CALL_OUT_MS = 4200


def shortlist(seen: tuple[VisibleCombatant, ...]) -> list[VisibleCombatant]:
    """Of a crowd, fallen enemies go first, and then those whose turns are furthest off."""
    kept = [each for each in seen if len(seen) <= MAX_CARDS or not (each.down and each.side.is_enemy)]
    first = next((at for at, each in enumerate(kept) if each.acting), 0) * (len(kept) > MAX_CARDS)
    return (kept[first:] + kept[:first])[:MAX_CARDS]


def grid(count: int, room: QRect) -> tuple[float, list[QRect]]:
    """The scale at which cards are largest, and their places at that scale."""

    def scale(across: int) -> float:
        down = ceil(count / across)
        return min(
            _LARGEST, (room.width() / across - _GAP) / CARD.width(), (room.height() / down - _GAP) / CARD.height()
        )

    best = max(map(scale, range(1, count + 1)))
    # Large print can spare a little, for wider cards with room for portraits and conditions.
    across = next(across for across in range(1, count + 1) if scale(across) >= min(best, max(1.2, 0.8 * best)))
    size, down = scale(across), ceil(count / across)
    width = min(room.width() // across, round(2.6 * CARD.width() * size))
    height = min(room.height() // down, round((CARD.height() + 2 * _GAP) * size))
    left = room.left() + (room.width() - across * width + _GAP) // 2
    top = room.top() + (room.height() - down * height + _GAP) // 2
    return size, [
        QRect(left + at % across * width, top + at // across * height, width - _GAP, height - _GAP)
        for at in range(count)
    ]


class PlayerDisplay(QWidget):
    dismissed = Signal()
    place_asked = Signal()  # full screen, or no longer

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Player display")
        self.setAccessibleName("Player display")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMinimumSize(320, 180)
        self.view, self.portraits = PlayerView(), dict[str, QImage]()
        self.moment: Moment | None = None
        self._painted: object = None
        self.flash = Flash(self, _CALL_OUT_MS)
        self.flash.moved.connect(self.update)
        self.flash.over.connect(lambda: self.call_out(None))

    def show_view(self, view: PlayerView, portraits: dict[str, QImage]) -> None:
        if view != self.view:
            self.view, self.portraits = view, portraits
            self.setAccessibleDescription("\n".join(map(str, view.combatants)))
            self.update()

    def call_out(self, moment: Moment | None, animated: bool = False) -> None:
        self.moment = moment
        self.flash.start(animated) if moment else self.flash.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = min(self.height() / _HIGH, self.width() / _NARROWEST)
        stage = QRect(0, 0, round(self.width() / scale), round(self.height() / scale))
        # Kept, so that the frames of a call-out leave time for the GM's next hit.
        if (painted := (self.view, self.size(), self.devicePixelRatioF(), COLOUR["deep"])) != self._painted:
            self._painted, self._picture = painted, QPixmap(self.size() * self.devicePixelRatioF())
            self._picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.fill(COLOUR["deep"])
            with QPainter(self._picture) as painter:
                painter.setRenderHints(SMOOTH | QPainter.RenderHint.SmoothPixmapTransform)
                painter.scale(scale, scale)
                self._paint_stage(painter, stage)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if self.moment:
                painter.setRenderHint(SMOOTH)
                painter.scale(scale, scale)
                paint_call_out(painter, stage, _HEAD, self.moment, self.flash.left)

    def _paint_stage(self, painter: QPainter, stage: QRect) -> None:
        shown = shortlist(self.view.combatants)
        self._paint_head(painter, stage, len(self.view.combatants) - len(shown))
        size, places = grid(len(shown), stage.adjusted(_EDGE, _HEAD, _GAP - _EDGE, _GAP - _EDGE)) if shown else (1, [])
        for seen, place in zip(shown, places, strict=True):
            painter.save()
            painter.translate(place.topLeft())
            painter.scale(size, size)
            paint_card(painter, place.size() * (1 / size), seen, self.portraits.get(seen.portrait))
            painter.restore()

    def _paint_head(self, painter: QPainter, stage: QRect, left_out: int) -> None:
        view, middle, right = self.view, _HEAD // 2, stage.right() - 2 * _EDGE
        if view.has_ended or not view.round:
            text = "The fight is over" if view.has_ended else "Get ready"
            middle = middle if view.combatants else stage.center().y()
            write(painter, (stage.width() - text_width(text, 68, BOLD)) // 2, middle, right, text, size=68, weight=BOLD)
            return
        x = write(painter, 2 * _EDGE, middle + 6, right, f"Round {view.round}", "muted", 48, STRONG) + 44
        if left_out:
            right -= text_width(more := f"+{left_out} more", 34)
            write(painter, right, middle + 10, stage.right(), more, "muted", 34)
            right -= 44
        if following := next((seen.name for seen in view.combatants if seen.is_next), ""):
            start = right - min(text_width(following, 48, STRONG), (right - x) // 3)
            write_fitted(painter, start, middle + 6, right, following, "text", 48, STRONG)
            right = start - text_width("Next ", 48)
            write(painter, right, middle + 6, start, "Next ", "muted", 48)
        if acting := next((seen.name for seen in view.combatants if seen.acting), ""):
            write_fitted(painter, x, middle, right - 44, f"▶ {acting}", "guard", 72, BOLD)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.place_asked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.place_asked.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():  # by the GM, and not because the app is quitting
            self.dismissed.emit()

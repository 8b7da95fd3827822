"""The window that the players see. It is painted on a canvas of at least 1200 by 1080, which is scaled to fit."""

from math import ceil

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QCloseEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.views.player_view import Moment, PlayerView, VisibleCombatant
from gritkeeper.ui.player_display.banner import paint_banner
from gritkeeper.ui.player_display.card import MIN_CARD_SIZE, draw_fitted_text, paint_card
from gritkeeper.ui.widgets.flash import Flash
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_text, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG

_MIN_CANVAS_WIDTH, _MIN_CANVAS_HEIGHT, _HEADER_HEIGHT, _MARGIN, _GAP = 1200, 1080, 124, 18, 12
_MAX_CARDS, _MAX_CARD_SCALE = 20, 2.1
_BANNER_MS = 4200


def _combatants_to_show(combatants: tuple[VisibleCombatant, ...]) -> list[VisibleCombatant]:
    """Return as many as fit. Enemies who are down are left out first, then whoever has longest to wait for a turn."""
    shown = list(combatants)
    if len(shown) > _MAX_CARDS:
        shown = [combatant for combatant in shown if not (combatant.down and combatant.side.is_enemy)]
    if len(shown) <= _MAX_CARDS:
        return shown
    acting = next((index for index, combatant in enumerate(shown) if combatant.acting), 0)
    return (shown[acting:] + shown[:acting])[:_MAX_CARDS]


def card_grid(count: int, area: QRect) -> tuple[float, list[QRect]]:
    """Lay out `count` cards as large as will fit in the area. Return their scale, and the rectangle of each."""
    card_width, card_height = MIN_CARD_SIZE.width(), MIN_CARD_SIZE.height()

    def scale_with(columns: int) -> float:
        max_width, max_height = area.width() / columns - _GAP, area.height() / ceil(count / columns) - _GAP
        return min(_MAX_CARD_SCALE, max_width / card_width, max_height / card_height)

    best_scale = max(map(scale_with, range(1, count + 1)))
    # Large text can shrink a little in return for fewer, wider cards, which have room for portraits and conditions.
    min_scale = min(best_scale, max(1.2, 0.8 * best_scale))
    columns = next(columns for columns in range(1, count + 1) if scale_with(columns) >= min_scale)
    scale, rows = scale_with(columns), ceil(count / columns)
    width = min(area.width() // columns, round(2.6 * card_width * scale))
    height = min(area.height() // rows, round((card_height + 2 * _GAP) * scale))
    left = area.left() + (area.width() - columns * width + _GAP) // 2
    top = area.top() + (area.height() - rows * height + _GAP) // 2
    cells = (divmod(index, columns) for index in range(count))
    return scale, [QRect(left + col * width, top + row * height, width - _GAP, height - _GAP) for row, col in cells]


class PlayerDisplay(QWidget):
    dismissed = Signal()
    full_screen_toggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Player display")
        self.setAccessibleName("Player display")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMinimumSize(320, 180)
        self.view, self.portraits = PlayerView(), dict[str, QImage]()
        self.moment: Moment | None = None
        self._cache_key: object = None  # everything that `_cards_picture` depends on
        self.flash = Flash(self, _BANNER_MS)
        self.flash.advanced.connect(self.update)
        self.flash.finished.connect(lambda: self.set_banner(None))

    def show_view(self, view: PlayerView, portraits: dict[str, QImage]) -> None:
        if view != self.view:
            self.view, self.portraits = view, portraits
            self.setAccessibleDescription("\n".join(map(str, view.combatants)))
            self.update()

    def set_banner(self, moment: Moment | None, animated: bool = False) -> None:
        self.moment = moment
        if moment:
            self.flash.start(animated)
        else:
            self.flash.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = min(self.height() / _MIN_CANVAS_HEIGHT, self.width() / _MIN_CANVAS_WIDTH)
        canvas = QRect(0, 0, round(self.width() / scale), round(self.height() / scale))
        # The cards are cached, so that animating a banner over them does not slow the GM's next hit.
        cache_key = (self.view, self.size(), self.devicePixelRatioF(), COLOUR["deep"])
        if cache_key != self._cache_key:
            self._cache_key, self._cards_picture = cache_key, QPixmap(self.size() * self.devicePixelRatioF())
            self._cards_picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._cards_picture.fill(COLOUR["deep"])
            with QPainter(self._cards_picture) as painter:
                painter.setRenderHints(ANTIALIASING | QPainter.RenderHint.SmoothPixmapTransform)
                painter.scale(scale, scale)
                self._paint_cards(painter, canvas)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._cards_picture)
            if self.moment:
                painter.setRenderHint(ANTIALIASING)
                painter.scale(scale, scale)
                paint_banner(painter, canvas, _HEADER_HEIGHT, self.moment, self.flash.remaining)

    def _paint_cards(self, painter: QPainter, canvas: QRect) -> None:
        shown = _combatants_to_show(self.view.combatants)
        self._paint_header(painter, canvas, len(self.view.combatants) - len(shown))
        if not shown:
            return
        scale, rects = card_grid(len(shown), canvas.adjusted(_MARGIN, _HEADER_HEIGHT, _GAP - _MARGIN, _GAP - _MARGIN))
        for combatant, rect in zip(shown, rects, strict=True):
            painter.save()
            painter.translate(rect.topLeft())
            painter.scale(scale, scale)
            paint_card(painter, rect.size() * (1 / scale), combatant, self.portraits.get(combatant.portrait))
            painter.restore()

    def _paint_header(self, painter: QPainter, canvas: QRect, left_out: int) -> None:
        view, middle, right = self.view, _HEADER_HEIGHT // 2, canvas.right() - 2 * _MARGIN
        if view.has_ended or not view.round:
            text = "The fight is over" if view.has_ended else "Get ready"
            middle = middle if view.combatants else canvas.center().y()
            left = (canvas.width() - text_width(text, 68, BOLD)) // 2
            draw_text(painter, left, middle, right, text, "text", 68, BOLD)
            return
        x = draw_text(painter, 2 * _MARGIN, middle + 6, right, f"Round {view.round}", "muted", 48, STRONG) + 44
        if left_out:
            text = f"+{left_out} more"
            draw_text(painter, right - text_width(text, 34), middle + 10, canvas.right(), text, "muted", 34)
            right -= text_width(text, 34) + 44
        if next_name := next((combatant.name for combatant in view.combatants if combatant.is_next), ""):
            start = right - min(text_width(next_name, 48, STRONG), (right - x) // 3)
            draw_fitted_text(painter, start, middle + 6, right, next_name, "text", 48, STRONG)
            right = start - text_width("Next ", 48)
            draw_text(painter, right, middle + 6, start, "Next ", "muted", 48)
        if acting_name := next((combatant.name for combatant in view.combatants if combatant.acting), ""):
            draw_fitted_text(painter, x, middle, right - 44, f"▶ {acting_name}", "guard", 72, BOLD)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.full_screen_toggled.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.full_screen_toggled.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():  # by the GM, and not because the app is quitting
            self.dismissed.emit()

"""The window that the players see. It is painted on a canvas of at least 1200 by 1080, which is scaled to fit."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QCloseEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.views.player_moments import Moment, MomentKind
from gritkeeper.domain.views.player_view import PlayerView
from gritkeeper.ui.player_display.banner import paint_banner
from gritkeeper.ui.player_display.grid import card_grid, cells_to_show
from gritkeeper.ui.player_display.recap import DisplayPage, paint_recap
from gritkeeper.ui.player_display.strips import HEADER_HEIGHT, MARGIN, paint_clocks, paint_header, paint_messages
from gritkeeper.ui.player_display.title import paint_title
from gritkeeper.ui.widgets.flash import Flash
from gritkeeper.ui.widgets.painting import ANTIALIASING
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG
from gritkeeper.ui.widgets.timers import single_shot

_MIN_CANVAS_WIDTH, _MIN_CANVAS_HEIGHT, _MIN_CARDS_HEIGHT = 1200, 1080, 100
_REPAINT_DELAY_MS = 80  # so that the GM's own window is painted first, and has answered any key
_BANNER_MS = 4200


class PlayerDisplay(QWidget):
    dismissed = Signal()
    full_screen_toggled = Signal()
    page_turned = Signal()
    page_turned_back = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Player display")
        self.setAccessibleName("Player display")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMinimumSize(320, 180)
        self.view, self.portraits = PlayerView(), dict[str, QImage]()
        self.moment: Moment | None = None
        self.campaign_name = ""  # for the title screen, if the GM has chosen to show it
        self.recap_page: DisplayPage | None = None  # it covers the view
        self._cache_key: object = None  # everything that `_cards_picture` depends on
        self._repaint_soon = single_shot(self, _REPAINT_DELAY_MS, self.update)
        self.flash = Flash(self, _BANNER_MS)
        self.flash.advanced.connect(self._on_banner_advanced)
        self.flash.finished.connect(lambda: self.set_banner(None))

    def show_view(self, view: PlayerView, portraits: dict[str, QImage]) -> None:
        if view != self.view:
            self.view, self.portraits = view, portraits
            self._on_content_changed()

    def show_campaign_name(self, name: str) -> None:
        if name != self.campaign_name:
            self.campaign_name = name
            self._on_content_changed()

    def show_recap_page(self, page: DisplayPage | None) -> None:
        if page != self.recap_page:
            self.recap_page = page
            self._on_content_changed()

    def _on_content_changed(self) -> None:
        self.setAccessibleDescription(str(self.recap_page or self.view))
        self._repaint_soon.start()

    def _on_banner_advanced(self) -> None:
        if not self._repaint_soon.isActive():
            self.update()

    def set_banner(self, moment: Moment | None, animated: bool = False) -> None:
        """Show the banner, or none. A breakthrough by a later attack does not cut short a new phase's banner."""
        if moment and self.moment and (self.moment.kind, moment.kind) == (MomentKind.PHASE, MomentKind.BREAKTHROUGH):
            return
        self.moment = moment
        if moment:
            self.flash.start(animated)
        else:
            self.flash.stop()
        self._repaint_soon.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = min(self.height() / _MIN_CANVAS_HEIGHT, self.width() / _MIN_CANVAS_WIDTH)
        canvas = QRect(0, 0, round(self.width() / scale), round(self.height() / scale))
        # The cards are cached, so that animating a banner over them does not slow the GM's next hit.
        content = self.recap_page or (self.view, self.campaign_name)
        cache_key = (content, self.size(), self.devicePixelRatioF(), COLOUR["deep"])
        if cache_key != self._cache_key:
            self._cache_key, self._cards_picture = cache_key, QPixmap(self.size() * self.devicePixelRatioF())
            self._cards_picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._cards_picture.fill(COLOUR["deep"])
            with QPainter(self._cards_picture) as painter:
                painter.setRenderHints(ANTIALIASING | QPainter.RenderHint.SmoothPixmapTransform)
                painter.scale(scale, scale)
                if self.recap_page:
                    paint_recap(painter, canvas, self.recap_page)
                else:
                    self._paint_view(painter, canvas)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._cards_picture)
            if self.moment:
                painter.setRenderHint(ANTIALIASING)
                painter.scale(scale, scale)
                paint_banner(painter, canvas, self.moment, self.flash.remaining)

    def _paint_view(self, painter: QPainter, canvas: QRect) -> None:
        view, cells = self.view, cells_to_show(self.view.combatants)
        if view.round and not view.has_ended:
            paint_header(painter, canvas, view, left_out=len(view.combatants) - sum(map(len, cells)))
            top = HEADER_HEIGHT
        else:
            top = paint_title(painter, canvas, view, self.campaign_name)
        area = canvas.adjusted(MARGIN, top, -MARGIN, -MARGIN)
        area.adjust(0, paint_clocks(painter, area, view.clocks), 0, 0)
        area.adjust(0, 0, 0, -paint_messages(painter, area, view.requests, 56, BOLD, "guard_fill", "ink"))
        area.adjust(0, 0, 0, -paint_messages(painter, area, view.notices, 44, STRONG, "raised", "text"))
        if not cells:
            return
        readable = {key for key, image in self.portraits.items() if not image.isNull()}
        scale, cards = card_grid(cells, area.width(), max(_MIN_CARDS_HEIGHT, area.height()), readable)
        painter.translate(area.topLeft())
        painter.scale(scale, scale)
        for card, rect in cards:
            painter.save()
            painter.translate(rect.topLeft())
            card.paint(painter, rect.size(), self.portraits.get(card.combatant.portrait))
            painter.restore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.full_screen_toggled.emit()
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Right, Qt.Key.Key_PageDown):
            self.page_turned.emit()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_PageUp):
            self.page_turned_back.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.full_screen_toggled.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():  # by the GM, and not because the app is quitting
            self.dismissed.emit()

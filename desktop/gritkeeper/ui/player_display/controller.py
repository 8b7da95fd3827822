"""Opens the player display on its monitor, and hands it what the players may know."""

from functools import partial

from PySide6.QtCore import QByteArray, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage, QScreen
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.players.feed import PlayerFeed
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.ui.player_display.display import PlayerDisplay
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.widgets.basic import literal, passing_menu

WINDOW = "window"


def _monitors() -> dict[str, QScreen]:
    return {screen.name() or f"monitor {at}": screen for at, screen in enumerate(QGuiApplication.screens(), 1)}


class PlayerDisplayController(QObject):
    def __init__(self, window: QWidget, preferences: Preferences, campaign: Campaign, actions: list[QAction]) -> None:
        """The keys of `actions` work in the display too."""
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self.display = display = PlayerDisplay()
        display.addActions(actions)
        display.dismissed.connect(self._close)
        display.place_asked.connect(self._fill_or_leave)
        display.customContextMenuRequested.connect(self._offer_menu)
        self.destroyed.connect(display.deleteLater)
        self._preferences.changed.connect(self._follow_preference)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        # Left alone, a display whose TV is unplugged would cover the GM's screen.
        app.screenRemoved.connect(self._follow_monitors, Qt.ConnectionType.QueuedConnection)
        app.screenAdded.connect(self._follow_monitors, Qt.ConnectionType.QueuedConnection)
        self.follow(campaign)

    def follow(self, campaign: Campaign) -> None:
        self._campaign, self._feed = campaign, PlayerFeed(campaign, self._project)
        self._project(Update("opened"))

    def _project(self, update: Update) -> None:
        if not self.display.isVisible():
            return
        preferences = self._preferences
        view, moment, stops_moment = self._feed.frame(
            Disclosure(preferences.enemy_health, preferences.enemy_defences), update
        )
        held, read = self.display.portraits, self._campaign.statblocks.portrait
        wanted = {seen.portrait for seen in view.combatants if seen.portrait}
        self.display.show_view(view, {key: held.get(key) or QImage.fromData(read(key) or b"") for key in wanted})
        if moment or stops_moment:
            self.display.call_out(moment, preferences.animation)

    def _follow_preference(self, name: str) -> None:
        if name.startswith("enemy"):
            self._project(Update("revised"))

    def toggle(self) -> None:
        if self.display.isVisible():
            self._close()
        else:
            self._preferences.display_is_open = True
            self._put_in_place()
            self._project(Update("opened"))

    def resume(self) -> None:
        """At the start, when it must not cover the GM's own window."""
        if _monitors().get(self.place) is self._window.screen():
            self._preferences.monitor = WINDOW
        self.toggle()

    def _close(self) -> None:
        self._preferences.display_is_open = False
        self.put_away()

    def put_away(self) -> None:
        if self.display.isVisible() and not self.display.isFullScreen():
            self._preferences.display_geometry = bytes(self.display.saveGeometry().toHex().data()).decode()
        self.display.hide()

    def open_settings(self) -> None:
        from gritkeeper.ui.settings.dialogs import PlayersDialog

        PlayersDialog(self._window, self._preferences, self.places(), self.place, self.move_to).open()

    def places(self) -> dict[str, str]:
        mine = self._window.screen()
        return {WINDOW: "In a window"} | {
            name: f"Full screen on {name}{' (this one)' * (screen is mine)}" for name, screen in _monitors().items()
        }

    @property
    def place(self) -> str:
        """Until the GM has chosen, any monitor but theirs."""
        chosen, monitors = self._preferences.monitor, _monitors()
        if chosen:
            return chosen if chosen in monitors else WINDOW
        return next((name for name, screen in monitors.items() if screen is not self._window.screen()), WINDOW)

    def move_to(self, place: str) -> None:
        self._preferences.monitor = place
        if self.display.isVisible():
            self._put_in_place()

    def move_on(self) -> None:
        """The GM's own monitor is among the stops only if there is no other."""
        others = [name for name, screen in _monitors().items() if screen is not self._window.screen()]
        stops = [WINDOW, *(others or _monitors())]
        if self.display.isVisible():
            self.move_to(stops[(stops.index(self.place) + 1) % len(stops)] if self.place in stops else WINDOW)
        else:
            self.toggle()

    def _fill_or_leave(self) -> None:
        under = next(name for name, screen in _monitors().items() if screen is self.display.screen())
        self.move_to(WINDOW if self.display.isFullScreen() else under)

    def _follow_monitors(self) -> None:
        if self.display.isVisible():
            self._put_in_place()

    def _put_in_place(self) -> None:
        display, screen = self.display, _monitors().get(self.place)
        # Made anew: not every system will move a window that has filled a screen.
        self.put_away()
        display.destroy()
        # It takes the keys only where it covers the GM's own window, so that Esc brings theirs back.
        covers = screen is self._window.screen()
        display.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus, not covers)
        display.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not covers)
        display.setWindowState(Qt.WindowState.WindowNoState)
        if screen:
            display.setScreen(screen)
            display.setGeometry(screen.geometry())
            display.setWindowState(Qt.WindowState.WindowFullScreen)
        else:
            if not display.restoreGeometry(QByteArray.fromHex(self._preferences.display_geometry.encode())):
                room = self._window.screen().availableGeometry()
                display.setGeometry(QRect(room.center() - QPoint(20, 20), room.size() * 0.5))
        display.show()
        if covers:
            display.activateWindow()

    def _offer_menu(self, at: QPoint) -> None:
        menu = passing_menu(self.display)
        for place, text in self.places().items():
            item = menu.addAction(literal(text), partial(self.move_to, place))
            item.setCheckable(True)
            item.setChecked(place == self.place)
        menu.addAction("Close", self._close)
        menu.popup(self.display.mapToGlobal(at))

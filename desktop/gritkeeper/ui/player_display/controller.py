"""Opens the player display on its monitor, and gives it only what the players may know."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage, QScreen
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.players.feed import PlayerFeed
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.recap.model import Recap
from gritkeeper.domain.views.player_view import Disclosure, PlayerView
from gritkeeper.ui.displayed_recap import DisplayedRecap
from gritkeeper.ui.player_display.display import PlayerDisplay
from gritkeeper.ui.player_display.recap import DisplayPage, pages_of
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.widgets.controls import add_checkable, button_text, temporary_menu

if TYPE_CHECKING:
    from gritkeeper.ui.recap.job import RecapJob

_WINDOWED = "window"  # the display's "place" is either this, or the name of the monitor that it fills


def _monitors() -> dict[str, QScreen]:
    return {screen.name() or f"monitor {n}": screen for n, screen in enumerate(QGuiApplication.screens(), 1)}


def _interrupts_recap(before: PlayerView, after: PlayerView) -> bool:
    """Return whether the players see a fight begin or go on, or are shown something. No secret step does that."""
    return before != after and (after.round > 0 or bool(after.requests or set(after.notices) - set(before.notices)))


class PlayerDisplayController(QObject):
    def __init__(
        self,
        window: QWidget,
        preferences: Preferences,
        campaign: Campaign,
        displayed_recap: DisplayedRecap,
        actions: list[QAction],
    ) -> None:
        """Create the display, hidden. The shortcuts of `actions` also work while it has the focus."""
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self._displayed_recap = displayed_recap
        self._recap_job: RecapJob | None = None  # there is one while a recap is displayed
        self._recap_pages: list[DisplayPage] = []
        self.display = display = PlayerDisplay()
        display.page_turned.connect(displayed_recap.turn_page)
        display.page_turned_back.connect(displayed_recap.turn_back)
        displayed_recap.changed.connect(self._on_recap_changed)
        display.addActions(actions)
        display.dismissed.connect(self._close)
        display.full_screen_toggled.connect(self._toggle_full_screen)
        display.customContextMenuRequested.connect(self._show_context_menu)
        self.destroyed.connect(display.deleteLater)
        self._preferences.changed.connect(self._on_preference_changed)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        # Left alone, a display whose TV is unplugged would cover the GM's screen.
        app.screenRemoved.connect(self._reposition_if_open, Qt.ConnectionType.QueuedConnection)
        app.screenAdded.connect(self._reposition_if_open, Qt.ConnectionType.QueuedConnection)
        self.set_campaign(campaign)

    def set_campaign(self, campaign: Campaign) -> None:
        self._campaign, self._feed = campaign, PlayerFeed(campaign, self._update_display)
        self._update_display(Update("opened"))

    def show_recap(self) -> None:
        """Open the display, and put the players' version of the displayed recap on it once that is written."""
        from gritkeeper.ui.recap.job import RecapJob

        subject = self._displayed_recap.subject
        assert subject is not None
        self._drop_recap()
        if not self.display.isVisible():
            self.toggle()
        self._recap_job = RecapJob(self, self._campaign, self._preferences)
        self._recap_job.finished.connect(self._on_recap_written)
        self._recap_job.start(subject, for_players=True)

    def _on_recap_written(self, recap: Recap) -> None:
        self._recap_pages = pages_of(recap)
        self._displayed_recap.set_page_count(len(self._recap_pages))

    def _on_recap_changed(self) -> None:
        if not self._displayed_recap.subject:
            self._drop_recap()
        self.display.show_recap_page(self._recap_pages[self._displayed_recap.page] if self._recap_pages else None)

    def _drop_recap(self) -> None:
        if self._recap_job:
            self._recap_job.stop()
            self._recap_job.deleteLater()
        self._recap_job, self._recap_pages = None, []

    def _update_display(self, update: Update, keeps_recap: bool = False) -> None:
        if not self.display.isVisible():
            return
        disclosure = Disclosure(self._preferences.enemy_health, self._preferences.enemy_defences)
        view, moment, stops_moment = self._feed.frame(disclosure, update)
        if self._recap_job and not keeps_recap and _interrupts_recap(self.display.view, view):
            self._displayed_recap.take_down()
        self.show_campaign_name()
        loaded, read = self.display.portraits, self._campaign.statblocks.portrait
        hashes = {combatant.portrait for combatant in view.combatants if combatant.portrait}
        self.display.show_view(view, {key: loaded.get(key) or QImage.fromData(read(key) or b"") for key in hashes})
        if moment or stops_moment:
            self.display.set_banner(moment, self._preferences.animation)

    def _on_preference_changed(self, name: str) -> None:
        if name.startswith("enemy"):
            self._update_display(Update("revised"), keeps_recap=True)
        elif name == "titled_campaigns":
            self.show_campaign_name()

    def show_campaign_name(self) -> None:
        """Put it on the title screen, if the GM has chosen that."""
        self.display.show_campaign_name(self._campaign.name if self._shows_campaign_name else "")

    @property
    def _shows_campaign_name(self) -> bool:
        return self._campaign.id in self._preferences.titled_campaigns

    def _toggle_campaign_name(self) -> None:
        self._preferences.titled_campaigns = sorted(set(self._preferences.titled_campaigns) ^ {self._campaign.id})

    def toggle(self) -> None:
        if self.display.isVisible():
            self._close()
        else:
            self._preferences.display_is_open = True
            self._show_in_place()
            self._update_display(Update("opened"))

    def resume(self) -> None:
        """Open the display as the app starts. It opens in a window if it would otherwise cover the GM's own."""
        if _monitors().get(self.place) is self._window.screen():
            self._preferences.monitor = _WINDOWED
        self.toggle()

    def _close(self) -> None:
        self._preferences.display_is_open = False
        self._displayed_recap.take_down()
        self.hide_display()

    def hide_display(self) -> None:
        if self.display.isVisible() and not self.display.isFullScreen():
            self._preferences.display_geometry = bytes(self.display.saveGeometry().toHex().data()).decode()
        self.display.hide()

    def open_settings(self) -> None:
        from gritkeeper.ui.settings.dialogs import PlayersDialog

        dialog = PlayersDialog(self._window, self._preferences, self.places(), self.place, self.move_to)
        dialog.shows_name.setChecked(self._shows_campaign_name)
        dialog.shows_name.toggled.connect(self._toggle_campaign_name)
        dialog.open()

    def places(self) -> dict[str, str]:
        """Return the label of each place that the display can be in."""
        labels, others = {_WINDOWED: "In a window"}, self._other_monitors()
        for name in _monitors():
            labels[name] = f"Full screen on {name}" if name in others else f"Full screen on {name} (this one)"
        return labels

    def _other_monitors(self) -> list[str]:
        return [name for name, screen in _monitors().items() if screen is not self._window.screen()]

    @property
    def place(self) -> str:
        """Return where the display goes. Until the GM has chosen, that is any monitor but their own."""
        if chosen := self._preferences.monitor:
            return chosen if chosen in _monitors() else _WINDOWED
        return next(iter(self._other_monitors()), _WINDOWED)

    def move_to(self, place: str) -> None:
        self._preferences.monitor = place
        self._reposition_if_open()

    def cycle_monitor(self) -> None:
        """Open the display, or move it to its next place. The GM's own monitor is used only if there is no other."""
        places = [_WINDOWED, *(self._other_monitors() or _monitors())]
        if self.display.isVisible():
            self.move_to(places[(places.index(self.place) + 1) % len(places)] if self.place in places else _WINDOWED)
        else:
            self.toggle()

    def _toggle_full_screen(self) -> None:
        current_monitor = next(name for name, screen in _monitors().items() if screen is self.display.screen())
        self.move_to(_WINDOWED if self.display.isFullScreen() else current_monitor)

    def _reposition_if_open(self) -> None:
        if self.display.isVisible():
            self._show_in_place()

    def _show_in_place(self) -> None:
        display, screen = self.display, _monitors().get(self.place)
        # The native window is made again, since not every system will move one that has been full screen.
        self.hide_display()
        display.destroy()
        # It takes the focus only if it covers the GM's window, so that Esc can bring that window back.
        covers_gm = screen is self._window.screen()
        display.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus, not covers_gm)
        display.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not covers_gm)
        display.setWindowState(Qt.WindowState.WindowNoState)
        if screen:
            display.setScreen(screen)
            display.setGeometry(screen.geometry())
            display.setWindowState(Qt.WindowState.WindowFullScreen)
        elif not display.restoreGeometry(QByteArray.fromHex(self._preferences.display_geometry.encode())):
            available = self._window.screen().availableGeometry()
            display.setGeometry(QRect(available.center() - QPoint(20, 20), available.size() * 0.5))
        display.show()
        if covers_gm:
            display.activateWindow()

    def _show_context_menu(self, position: QPoint) -> None:
        menu = temporary_menu(self.display)
        for place, text in self.places().items():
            add_checkable(menu, button_text(text), partial(self.move_to, place), place == self.place)
        menu.addSeparator()
        add_checkable(menu, "Show the campaign's name", self._toggle_campaign_name, self._shows_campaign_name)
        if self._displayed_recap.page_count > 1:
            menu.addAction("Turn the recap's page", self._displayed_recap.turn_page)
            menu.addAction("Turn the recap's page back", self._displayed_recap.turn_back)
        if self._displayed_recap.subject:
            menu.addAction("Take the recap down", self._displayed_recap.take_down)
        menu.addAction("Close", self._close)
        menu.popup(self.display.mapToGlobal(position))

"""Wires the window, the open campaign, its screens and the actions together."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.open import SUFFIX
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import resolved
from gritkeeper.ui.actions.registry import Actions
from gritkeeper.ui.app.main_window import MainWindow
from gritkeeper.ui.app.status_corner import StatusCorner
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.campaigns.files import CampaignFiles
from gritkeeper.ui.fight.screen import FightScreen
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.widgets.basic import soon, tell
from gritkeeper.ui.widgets.tabs import SCREENS

if TYPE_CHECKING:
    from gritkeeper.ui.bestiary.screen import BestiaryScreen
    from gritkeeper.ui.encounters.screen import EncountersScreen
    from gritkeeper.ui.exchange.controller import ImportExportController
    from gritkeeper.ui.forecast.screen import ForecastScreen
    from gritkeeper.ui.party.screen import PartyScreen
    from gritkeeper.ui.player_display.controller import PlayerDisplayController
    from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
    from gritkeeper.ui.tasks.forecast_worker import ForecastWorker

_SETTLED_MS = 1000


class AppController:
    """With no home, it keeps no list of campaigns, and its demo is a throwaway."""

    window: MainWindow
    files: CampaignFiles
    campaign: Campaign
    screen: FightScreen
    in_view: Screen

    def __init__(self, window: MainWindow, home: UserDirs | None) -> None:
        self.window = window
        self.autosave = Autosave(window)
        self.files = CampaignFiles(window, home, self.autosave, self.show, self.may_leave, self.list_campaigns)
        self.actions = Actions(self)
        self.corner = StatusCorner(self.actions.by_id, self._recall_trouble)
        self.corner.hide()  # until there is a campaign to describe
        window.add_beside_menus(self.corner)
        self._is_open = self.is_restarting = self._has_file_trouble = False
        self._keeper: BackupScheduler | None = None
        self.is_attended = True  # else it is a screenshot or the self-test, which makes no backups
        # Queued, so that the program that they were dragged from is not kept waiting.
        window.files_dropped.connect(self._take_files, Qt.ConnectionType.QueuedConnection)
        window.may_close = partial(self.may_leave, window.close)
        self.autosave.changed.connect(self._describe)
        self.autosave.failed.connect(self._report_typing)
        self.autosave.left_unsaved.connect(self._notify_soon)

    def show(self, campaign: Campaign) -> None:
        self.close()
        self.campaign = self.autosave.campaign = campaign
        self._is_open, self._has_file_trouble = True, False
        # In place from the first: a widget that is moved is styled again, with all its children.
        self._stack = QStackedWidget()
        self.window.setCentralWidget(self._stack)
        self.screens: dict[str, Screen] = {}
        self.in_view = self.screen = cast(FightScreen, self._made("fight"))
        self.corner.flaws.hide()
        self.actions.refresh()
        self.screen.enter()
        self._stack.show()  # now, or the keys would go to the first button that is showing
        self.screen.table.setFocus()
        if "showing" in vars(self):
            self.showing.follow(campaign)
        campaign.flaws.flagged.subscribe(lambda: soon(self._stack, self._flag))
        campaign.notified.subscribe(self._notify_soon)
        campaign.encounter_changed.subscribe(lambda _encounter, _update: self._clear_past_trouble())
        campaign.history.changed.subscribe(lambda _amended: self._clear_past_trouble())
        if campaign.path and self.is_attended:
            campaign.redo_guard.back_up = self._back_up_undone_steps
        self._flag()
        QTimer.singleShot(_SETTLED_MS, self._stack, lambda: self.keeper)
        if campaign.connection.is_read_only and self.is_attended:
            self.report(
                StorageError(f"{campaign.path} is read-only: it can be read and printed, but not changed.", "copy")
            )

    def may_leave(self, try_again: Callable[[], object]) -> bool:
        """Save all that has been typed. If some of it cannot be saved, ask whether to discard it, and return False."""

        def discard() -> None:
            self.autosave.may_discard = True
            try_again()

        if not self._is_open:
            return True
        self.in_view.leave()
        self.autosave.flush()
        if self.autosave.may_discard or not self.autosave.unsaved:
            return True
        ways: dict[str, Callable[[], object]] = {"Discard it, and go on": discard}
        if self.campaign.path and isinstance(self.autosave.failure, StorageError):
            ways["Carry on in a copy…"] = partial(self.files.rescue.ask_carry_on, self.campaign)
        tell(self.window, "\n\n".join(self.autosave.unsaved), ways)
        return False

    def _notify_soon(self, text: str) -> None:
        """Show a notice once the screen that is coming into view has been laid out."""
        soon(self._stack, lambda: self.in_view.notify(text))

    def _report_typing(self, error: StorageError | Refusal) -> None:
        kept = "\n\nWhat you typed is kept, and is saved as soon as it can be."
        if isinstance(error, StorageError):
            self.report(error, kept)
        else:
            tell(self.window, f"{error}{kept}")

    def list_campaigns(self, selected: Path | None = None) -> QWidget:
        from gritkeeper.ui.campaigns.list_dialog import CampaignsDialog

        dialog = CampaignsDialog(self, selected)
        dialog.open()
        return dialog

    @property
    def keeper(self) -> "BackupScheduler | None":
        """It starts its rounds when first asked for, which is not before the fight is on the screen."""
        from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler

        if self._is_open and self.campaign.path and self.is_attended and not self._keeper:
            self._keeper = BackupScheduler(
                self.window, self.campaign, self.campaign.path, self.files.folder, self.report
            )
        return self._keeper

    def _back_up_undone_steps(self) -> bool:
        keeper = self.keeper
        return keeper is not None and keeper.before_dropping_redo(QApplication.activeModalWidget() or self.window)

    def report(self, error: StorageError, then: str = "") -> None:
        """A fault of the open campaign's file."""
        campaign = self.campaign if self._is_open else None
        if campaign and self._trouble():
            self._has_file_trouble = True
            self.retitle()
        self.files.rescue.offer(f"{error}{then}", error, campaign.path if campaign else None, campaign)

    def _trouble(self) -> StorageError | None:
        """With the file itself, so that nothing can be saved."""
        try:
            self.campaign.connection.must_be_undisturbed()
        except StorageError as error:
            return error
        return None

    def _recall_trouble(self) -> None:
        self.autosave.flush()
        if failure := self.autosave.failure:
            self._report_typing(failure)
        elif error := self._trouble():
            self.report(error)
        else:
            self._clear_past_trouble()

    def _clear_past_trouble(self) -> None:
        """Take the warning down if the file is back, as when a sync tool had only moved it for a while."""
        if self._has_file_trouble and not self._trouble():
            self._has_file_trouble = False
            self.retitle()

    def _flag(self) -> None:
        """The first damaged record is told of. After that, the button in the corner lists them."""
        if self.campaign.flaws.found and self.corner.flaws.isHidden():
            self.actions.refresh()
            self.list_flaws()
        self.corner.flaws.setVisible(bool(self.campaign.flaws.found))
        self.retitle()

    def list_flaws(self) -> None:
        self.files.rescue.list_flaws(self.campaign.flaws.found, self.campaign)

    def first_things(self) -> None:
        """In a new campaign."""
        self.screen.pick() if self.campaign.statblocks.party else self.turn_to("party")

    def restore_layout(self) -> None:
        preferences = self.window.preferences
        if preferences.screen in SCREENS and preferences.screen != self.in_view.name:
            self.turn_to(preferences.screen)
        if preferences.display_is_open:
            self.showing.resume()
        self.window.closed.connect(lambda: setattr(preferences, "screen", self.in_view.name))

    def come_forward(self, file: Path | None) -> None:
        window = self.window
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        window.activateWindow()
        if file and not (self.campaign.path and resolved(self.campaign.path) == resolved(file)):
            self._open_when_free(file)

    def _open_when_free(self, file: Path) -> None:
        """Not from under a dialog, which may hold what the GM has typed."""
        if QApplication.activeModalWidget():
            QTimer.singleShot(200, self.window, partial(self._open_when_free, file))
        else:
            self.files.open(file)

    def restart(self) -> None:
        if self.may_leave(self.restart):
            self.is_restarting = True
            self.window.close()

    def retitle(self) -> None:
        campaign = self.campaign
        self.window.setWindowTitle(f"{campaign.name}{' (demo)' * campaign.is_demo} – Gritkeeper")
        self._describe()

    def _describe(self) -> None:
        is_read_only = self.campaign.connection.is_read_only and self.is_attended
        self.corner.trouble.setVisible(self._has_file_trouble or self.autosave.failure is not None)
        self.corner.describe(self.campaign, is_read_only, self.autosave.unsaved)
        self.corner.show()

    def _made(self, name: str) -> Screen:
        """Each is imported and built when it is first wanted."""
        if name not in self.screens:
            screen = self.screens[name] = _kind_of(name)(self._stack, self.campaign, self.actions)
            screen.changed.connect(self.actions.refresh)
            self._stack.addWidget(screen)
        return self.screens[name]

    def turn_to(self, name: str) -> None:
        self.in_view.leave()
        if name == "forecast" and self.in_view.name != name:
            self.forecast.show_encounter(self.host.encounter.id)
        self.in_view = self._made(name)
        self._stack.setCurrentWidget(self.in_view)
        self.in_view.enter()
        self.actions.refresh()

    @property
    def board(self) -> Board:
        return self.in_view if isinstance(self.in_view, Board) else self.screen

    @property
    def bestiary(self) -> "BestiaryScreen":
        return cast("BestiaryScreen", self._made("bestiary"))

    @property
    def encounters(self) -> "EncountersScreen":
        return cast("EncountersScreen", self._made("encounters"))

    @property
    def party(self) -> "PartyScreen":
        return cast("PartyScreen", self._made("party"))

    @property
    def forecast(self) -> "ForecastScreen":
        return cast("ForecastScreen", self._made("forecast"))

    @cached_property
    def oracle(self) -> "ForecastWorker":
        from gritkeeper.ui.tasks.forecast_worker import ForecastWorker

        return ForecastWorker(self.window)

    @property
    def host(self) -> "FightScreen | EncountersScreen":
        """The screen whose encounter the Encounter menu acts on."""
        return self.encounters if self.in_view.name == "encounters" else self.screen

    @cached_property
    def errands(self) -> "ImportExportController":
        from gritkeeper.ui.exchange.controller import ImportExportController

        return ImportExportController(self)

    @cached_property
    def showing(self) -> "PlayerDisplayController":
        from gritkeeper.ui.player_display.controller import PlayerDisplayController

        return PlayerDisplayController(
            self.window, self.campaign, [self.actions.by_id[id_] for id_ in ("display", "monitor")]
        )

    def _take_files(self, paths: list[Path]) -> None:
        if paths[0].suffix.lower() == SUFFIX:
            self.files.open(paths[0])
        elif self._is_open:
            self.errands.import_files(paths)

    def close(self) -> None:
        if self._is_open:
            self.in_view.leave()
            self.autosave.flush()
            self.autosave.abandon()
            self.in_view.hide()
            for screen in self.screens.values():
                screen.blockSignals(True)
            if "oracle" in vars(self):
                self.oracle.close()
            if keeper := self.keeper:
                keeper.close()
            self._is_open, self._keeper = False, None
            self.campaign.close()


def _kind_of(name: str) -> type[Screen]:
    match name:
        case "encounters":
            from gritkeeper.ui.encounters.screen import EncountersScreen

            return EncountersScreen
        case "bestiary":
            from gritkeeper.ui.bestiary.screen import BestiaryScreen

            return BestiaryScreen
        case "party":
            from gritkeeper.ui.party.screen import PartyScreen

            return PartyScreen
        case "forecast":
            from gritkeeper.ui.forecast.screen import ForecastScreen

            return ForecastScreen
        case "rules":
            from gritkeeper.ui.rules.screen import RulesScreen

            return RulesScreen
    return FightScreen

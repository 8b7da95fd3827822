"""Connects the window, the open campaign, its screens and the menus."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.open import SUFFIX
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import resolved
from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.actions.registry import ActionRegistry
from gritkeeper.ui.app.main_window import MainWindow
from gritkeeper.ui.app.menus import build_menus
from gritkeeper.ui.app.paste_filter import PasteFilter
from gritkeeper.ui.app.screens import Screens
from gritkeeper.ui.app.status_corner import StatusCorner
from gritkeeper.ui.campaigns.actions import open_campaign_list
from gritkeeper.ui.campaigns.files import CampaignFiles
from gritkeeper.ui.displayed_recap import DisplayedRecap
from gritkeeper.ui.exchange.actions import import_export
from gritkeeper.ui.exchange.mime_data import Pasted
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.tasks.progress import let_window_paint, progress_on_top
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.timers import call_later, call_soon, is_job_paused

if TYPE_CHECKING:
    from gritkeeper.campaign.search.places import Place
    from gritkeeper.domain.recap.model import Recap
    from gritkeeper.ui.bestiary.screen import BestiaryScreen
    from gritkeeper.ui.player_display.controller import PlayerDisplayController
    from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
    from gritkeeper.ui.rules.screen import RulesScreen

_BACKUP_DELAY_MS, _RETRY_OPEN_MS = 1000, 200


class AppController:
    """Features never import this class. They get a `ScreenContext`, or use it as an `AppContext` or `CampaignHost`."""

    campaign: Campaign
    screens: Screens

    def __init__(self, window: MainWindow, user_dirs: UserDirs | None) -> None:
        """With no `user_dirs`, no campaign is remembered and the demo is not saved, until `files.use_user_dirs`."""
        self.window = window
        self.is_interactive = True  # False for a screenshot or the self-test, which make no backups
        self.is_restarting = self._has_campaign = self._has_file_error = False
        self._backup_scheduler: BackupScheduler | None = None
        self._player_display: PlayerDisplayController | None = None
        self.autosave = Autosave(window)
        self.forecast_task = ProcessTask(window, preload="gritkeeper.forecast.simulation")
        self.files = CampaignFiles(window, user_dirs, self)
        self.actions = ActionRegistry(window, window.preferences)
        self.displayed_recap = DisplayedRecap(window)
        build_menus(window.menuBar(), self, lambda: self.player_display, self.displayed_recap)
        PasteFilter(self)
        self.status_corner = StatusCorner(self.actions.by_id, self._explain_save_warning)
        self.status_corner.hide()  # until there is a campaign to describe
        window.add_beside_menus(self.status_corner)
        window.ctrl_digit_pressed.connect(self.actions.trigger_ctrl_digit)
        # This comes later, so that the program that they were dragged from is not kept waiting.
        window.dropped.connect(lambda dropped: call_soon(window, partial(self._on_dropped, dropped)))
        window.may_close = partial(self.may_leave, window.close)
        self.displayed_recap.requested.connect(lambda: self.player_display.show_recap())
        self.displayed_recap.changed.connect(self._refresh_actions)
        self.autosave.changed.connect(self._update_status_corner)
        self.autosave.failed.connect(self._report_autosave_failure)
        self.autosave.left_unsaved.connect(self._notify_soon)

    # Opening and closing a campaign

    def open_at_start(self, file: Path | None) -> None:
        if unreadable := self.files.open_first_usable(file):
            dialog = open_campaign_list(self.files, selected=next(iter(unreadable)))
            show_message_box(dialog, "\n\n".join(unreadable.values()))

    def show_campaign(self, campaign: Campaign) -> None:
        self.close()
        self.campaign = self.autosave.campaign = campaign
        self._has_campaign, self._has_file_error = True, False
        campaign.long_work.show = partial(progress_on_top, self.window)
        self._show_fight_screen()
        if self._player_display:
            self._player_display.set_campaign(campaign)
        stack = self.screens.stack  # it is destroyed when the next campaign is shown
        subscribe(stack, campaign.damaged_records.flagged, lambda: call_soon(stack, self._warn_of_damaged_records))
        subscribe(stack, campaign.notified, self._notify_soon)
        subscribe(stack, campaign.encounter_changed, lambda _encounter, _update: self._recheck_file())
        subscribe(stack, campaign.history.changed, lambda _change: self._recheck_file())
        if campaign.path and self.is_interactive:
            campaign.redo_guard.back_up = self._back_up_undone_steps
        self._warn_of_damaged_records()
        call_later(stack, _BACKUP_DELAY_MS, lambda: self.backup_scheduler)  # reading the property starts it
        if campaign.connection.is_read_only and self.is_interactive:
            message = f"{campaign.path} is read-only: it can be read and printed, but not changed."
            self.report_storage_error(StorageError(message, "copy"))

    def _show_fight_screen(self) -> None:
        context = ScreenContext(
            campaign=self.campaign,
            actions=self.actions.by_id,
            menus=self.actions.menus,
            preferences=self.window.preferences,
            autosave=self.autosave,
            forecast_task=self.forecast_task,
            report_storage_error=self.report_storage_error,
            open_place=self.open_place,
            displayed_recap=self.displayed_recap,
            print_recap=self.print_recap,
        )
        self.screens = Screens(self.window, context, self._refresh_actions)
        self.status_corner.damage_warning.hide()
        self._refresh_actions()
        self.screens.fight.enter()
        self.screens.stack.show()  # now, or the keyboard's focus would go to the first button that is showing
        self.screens.fight.table.setFocus()

    def may_leave(self, try_again: Callable[[], object]) -> bool:
        """Save all typing. If some cannot be saved, return False, and offer to discard it and call `try_again`."""

        def discard() -> None:
            self.autosave.may_discard = True
            try_again()

        if is_job_paused():  # as when the system ends the session; the job needs its campaign
            call_soon(self.window, try_again)
            return False
        if not self._has_campaign:
            return True
        self.current_screen.leave()
        self.autosave.flush()
        if self.autosave.may_discard or not self.autosave.unsaved:
            return True
        buttons: dict[str, Callable[[], object]] = {"Discard it and continue": discard}
        if self.campaign.path and isinstance(self.autosave.failure, StorageError):
            buttons["Continue in a copy…"] = partial(self.files.recovery.ask_continue_in_copy, self.campaign)
        show_message_box(self.window, "\n\n".join(self.autosave.unsaved), buttons)
        return False

    def close(self) -> None:
        """Close the campaign, if one is open, and drop any typing that cannot be saved. Ask `may_leave` first."""
        if not self._has_campaign:
            return
        self.current_screen.leave()
        self.autosave.flush()
        self.autosave.abandon()
        self.displayed_recap.take_down()
        self.screens.close()
        self.forecast_task.close()
        if scheduler := self.backup_scheduler:
            scheduler.close()
        self._has_campaign, self._backup_scheduler = False, None
        self.campaign.close()

    def restart(self) -> None:
        if self.may_leave(self.restart):
            self.is_restarting = True
            self.window.close()

    def bring_to_front(self, file: Path | None) -> None:
        """Answer a second start of the app, and open its file if it has one."""
        window = self.window
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        window.activateWindow()
        if file and not (self.campaign.path and resolved(self.campaign.path) == resolved(file)):
            self._open_after_dialogs(file)

    def _open_after_dialogs(self, file: Path) -> None:
        if QApplication.activeModalWidget() or is_job_paused():  # a dialog may hold what the GM has typed
            call_later(self.window, _RETRY_OPEN_MS, partial(self._open_after_dialogs, file))
        else:
            self.files.open(file)

    def _on_dropped(self, dropped: Pasted) -> None:
        if dropped.files:
            self.open_or_import(dropped.files)
        elif self._has_campaign and dropped.text:
            import_export(self).paste(dropped)

    def open_or_import(self, paths: Sequence[Path]) -> None:
        campaigns = [path for path in paths if path.suffix.lower() == SUFFIX]
        if campaigns and len(paths) > 1:
            message = f"{campaigns[0].name} is a campaign, so drop it by itself. Nothing was opened or imported."
            show_message_box(self.window, message)
        elif campaigns:
            self.files.open(paths[0])
        elif self._has_campaign:
            import_export(self).import_files(paths)

    # Screens and other windows

    @property
    def current_screen(self) -> Screen:
        return self.screens.current

    def show_screen(self, name: str) -> None:
        self.screens.show(name)

    def show_encounter(self, id_: int) -> None:
        self.show_screen("fight")
        self.screens.fight.show_encounter(id_)

    def show_statblocks(self, keys: list[int]) -> None:
        screen = cast("BestiaryScreen", self.screens["bestiary"])
        let_window_paint()
        screen.select(keys)
        let_window_paint()
        self.show_screen("bestiary")
        screen.results.scrollTo(screen.results.currentIndex())

    def open_place(self, place: "Place") -> None:
        from gritkeeper.ui.app.places import open_place

        open_place(self, place)

    def show_first_step(self) -> None:
        """Take the GM of a new campaign to the party if it is empty, and otherwise to the choice of enemies."""
        if self.campaign.statblocks.party:
            self.screens.fight.open_picker()
        else:
            self.show_screen("party")

    def ask_new_game(self) -> None:
        self.show_screen("rules")
        screen = cast("RulesScreen", self.current_screen)
        call_soon(screen, screen.ask_new_game)  # once any dialog that led here has closed

    def restore_layout(self) -> None:
        """Go back to the screen and the player display as the GM left them, and remember the screen on closing."""
        preferences = self.window.preferences
        if preferences.screen in SCREENS and preferences.screen != self.current_screen.name:
            self.show_screen(preferences.screen)
        if preferences.display_is_open:
            self.player_display.resume()
        self.window.closed.connect(lambda: setattr(preferences, "screen", self.current_screen.name))

    @property
    def player_display(self) -> "PlayerDisplayController":
        if not self._player_display:
            from gritkeeper.ui.player_display.controller import PlayerDisplayController

            actions = [
                self.actions.by_id[id_] for id_ in ("display", "monitor", "recap_page", "recap_back", "recap_down")
            ]
            self._player_display = PlayerDisplayController(
                self.window, self.window.preferences, self.campaign, self.displayed_recap, actions
            )
            self.window.closed.connect(self._player_display.hide_display)
        return self._player_display

    def print_recap(self, parent: QWidget, recap: "Recap") -> None:
        with slow_imports():
            from gritkeeper.ui.printing.recap_dialog import RecapPrintDialog

        RecapPrintDialog(parent, self.current_screen, recap).open()

    def open_appearance_dialog(self) -> None:
        from gritkeeper.ui.settings.dialogs import AppearanceDialog

        window, has_file = self.window, self.campaign.path is not None
        AppearanceDialog(window, window.preferences, window.text_size, has_file, self.restart).open()

    def _refresh_actions(self) -> None:
        self.actions.refresh(self.current_screen.mode)

    def _notify_soon(self, text: str) -> None:
        """Show a notice once the screen that is coming into view has been laid out."""
        call_soon(self.screens.stack, lambda: self.current_screen.notify(text))

    # The state of the campaign's file

    @property
    def backup_scheduler(self) -> "BackupScheduler | None":
        """Return the campaign's scheduler, or None if it gets no backups. The first use of this starts it."""
        from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler

        if self._has_campaign and self.campaign.path and self.is_interactive and not self._backup_scheduler:
            path, folder = self.campaign.path, self.files.data_folder
            self._backup_scheduler = BackupScheduler(
                self.window, self.campaign, path, folder, self.report_storage_error
            )
        return self._backup_scheduler

    def _back_up_undone_steps(self) -> bool:
        scheduler, parent = self.backup_scheduler, QApplication.activeModalWidget() or self.window
        return scheduler is not None and scheduler.before_dropping_redo(parent)

    def report_storage_error(self, error: StorageError, postscript: str = "") -> None:
        campaign = self.campaign if self._has_campaign else None
        if campaign and self._file_error():
            self._has_file_error = True
            self.update_title()
        self.files.recovery.offer_remedies(f"{error}{postscript}", error, campaign.path if campaign else None, campaign)

    def _report_autosave_failure(self, error: StorageError | Refusal) -> None:
        postscript = "\n\nWhat you typed is kept, and is saved as soon as it can be."
        if isinstance(error, StorageError):
            self.report_storage_error(error, postscript)
        else:
            show_message_box(self.window, f"{error}{postscript}")

    def _file_error(self) -> StorageError | None:
        """Return the error that stops all saving, if the file has been moved or replaced."""
        try:
            self.campaign.connection.check_file_unchanged()
        except StorageError as error:
            return error
        return None

    def _explain_save_warning(self) -> None:
        self.autosave.flush()
        if failure := self.autosave.failure:
            self._report_autosave_failure(failure)
        elif error := self._file_error():
            self.report_storage_error(error)
        else:
            self._recheck_file()

    def _recheck_file(self) -> None:
        """Take the warning down if the file is back, as when a sync tool had only moved it for a while."""
        if self._has_file_error and not self._file_error():
            self._has_file_error = False
            self.update_title()

    def _warn_of_damaged_records(self) -> None:
        """List them when the first is found. After that, the button in the corner lists them."""
        damaged, button = self.campaign.damaged_records.messages, self.status_corner.damage_warning
        if damaged and button.isHidden():
            self._refresh_actions()
            self.files.recovery.list_damage(damaged, self.campaign)
        button.setVisible(bool(damaged))
        self.update_title()

    def update_title(self) -> None:
        suffix = " (demo)" if self.campaign.is_demo else ""
        self.window.setWindowTitle(f"{self.campaign.name}{suffix} – Gritkeeper")
        self._update_status_corner()
        if self._player_display:
            self._player_display.show_campaign_name()

    def _update_status_corner(self) -> None:
        is_read_only = self.campaign.connection.is_read_only and self.is_interactive
        cannot_save = self._has_file_error or self.autosave.failure is not None
        self.status_corner.show_status(self.campaign, is_read_only, cannot_save, self.autosave.unsaved)

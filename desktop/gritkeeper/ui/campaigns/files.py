"""Creates, opens and copies campaign files, and gives each opened campaign to the application to show."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.open import MAX_STEM_LENGTH, SUFFIX, open_campaign, save_as, save_new_in
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import exists, is_folder, is_missing, resolved
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.widgets.controls import button_text
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.file_dialogs import choose_file
from gritkeeper.ui.widgets.labels import tooltip

if TYPE_CHECKING:
    from gritkeeper.campaign.files.catalog import CampaignSummary
    from gritkeeper.ui.recovery.controller import RecoveryController


class CampaignHost(Protocol):
    """The object that shows the open campaign. See `AppController` for what these methods do."""

    campaign: Campaign
    autosave: Autosave

    def show_campaign(self, campaign: Campaign) -> None: ...

    def may_leave(self, try_again: Callable[[], object]) -> bool: ...

    def show_first_step(self) -> None: ...

    def ask_new_game(self) -> None: ...

    def update_title(self) -> None: ...


class CampaignFiles:
    file_filter = f"Gritkeeper campaigns (*{SUFFIX})"

    def __init__(self, window: QWidget, user_dirs: UserDirs | None, host: CampaignHost) -> None:
        self.window, self._user_dirs, self.host = window, user_dirs, host

    @property
    def campaign(self) -> Campaign:
        return self.host.campaign

    @property
    def data_folder(self) -> Path:
        return (self._user_dirs or UserDirs.of_user()).data_folder

    def use_user_dirs(self) -> UserDirs:
        """Return the user's folders. A run with `--demo` remembers nothing in them until this is first called."""
        self._user_dirs = self._user_dirs or UserDirs.of_user()
        return self._user_dirs

    @cached_property
    def recovery(self) -> "RecoveryController":
        from gritkeeper.ui.recovery.controller import RecoveryController

        return RecoveryController(self.window, self)

    def load(self, path: Path, parent: QWidget | None = None) -> Campaign:
        """Open a campaign without showing it. An upgrade of its format shows its progress, and can be cancelled."""

        def run_upgrade(upgrade: Callable[[Callable[[float], None]], None]) -> None:
            from gritkeeper.ui.tasks.thread_task import ThreadTask

            task = ThreadTask(upgrade)
            was_cancelled = not task.wait_with_progress(parent or self.window, "Upgrading the campaign…")
            if was_cancelled and task.future.exception():  # it may have finished before it saw the cancellation
                raise StorageError(f"{path} was not opened, since its upgrade was cancelled. It is as it was.")

        return open_campaign(path, self.data_folder, run_upgrade)

    def open_first_usable(self, requested: Path | None) -> dict[Path, str]:
        """Open the requested file, or else the last one, or else the demo.

        Return the error for each file that the user has no permission to read. Other errors are shown at once.
        """
        last_opened = self._user_dirs.recent()[:1] if self._user_dirs else []
        candidates = [resolved(requested), *last_opened] if requested else last_opened
        unreadable: dict[Path, str] = {}
        for path in dict.fromkeys(candidates):
            try:
                self._remember_and_show(self.load(path))
                return unreadable
            except StorageError as error:
                if is_missing(path) or os.access(path, os.R_OK):
                    self.recovery.offer_remedies(str(error), error, path, None)
                else:
                    unreadable[path] = str(error)
        self.open_demo()
        if self._user_dirs and last_opened:
            self._user_dirs.remember(last_opened[0])  # so that the next start tries it again
        return unreadable

    def open_demo(self) -> None:
        from gritkeeper.scenario.demo import demo_campaign

        if not self.host.may_leave(self.open_demo):
            return
        if self._user_dirs:
            path = self._user_dirs.data_folder / f"Demo{SUFFIX}"
            try:
                if not exists(path):
                    with closing(demo_campaign()) as demo:
                        save_as(path, demo)
                self._remember_and_show(self.load(path))
                return
            except StorageError as error:
                show_message_box(self.window, f"{error}\n\nThe demo opens without a file, and will not be saved.")
        self.host.show_campaign(demo_campaign())

    def open(self, path: Path) -> bool:
        if not self.host.may_leave(partial(self.open, path)):  # before loading, since it may be the open file
            return False
        try:
            self._remember_and_show(self.load(path))
        except StorageError as error:
            self.recovery.offer_remedies(str(error), error, path, None)
            return False
        return True

    def continue_in(self, path: Path) -> None:
        """Open a copy that has just been made of the open campaign. Typing that could not be saved goes into it."""
        try:
            copy = self.load(path)
        except StorageError as error:
            self.recovery.offer_remedies(str(error), error, path, None)
            return
        self.host.autosave.save_into(copy)
        unsaved = self.host.autosave.unsaved
        self._remember_and_show(copy)
        if unsaved:
            show_message_box(self.window, "\n\n".join(unsaved))

    def ask_new(self) -> None:
        from gritkeeper.ui.campaigns.new_dialog import ask_new_campaign

        def save_and_show(campaign: Campaign, wants_own_game: bool) -> None:
            self._remember_and_show(save_new_in(self.use_user_dirs().data_folder, campaign, campaign.name))
            if wants_own_game:
                self.host.ask_new_game()
            else:
                self.host.show_first_step()

        if self.host.may_leave(self.ask_new):
            ask_new_campaign(self.window, self.campaign.rules.ruleset, save_and_show)

    def ask_open(self) -> None:
        folder = self.use_user_dirs().data_folder
        start = folder if is_folder(folder) else Path.home()
        choose_file(self.window, "Open a campaign", start, self.file_filter, self.open)

    def ask_copy(self) -> None:
        from gritkeeper.ui.tasks.thread_task import ThreadTask

        campaign = self.campaign

        def copy_to(path: Path) -> None:
            try:
                ThreadTask(partial(campaign.connection.copy_to, path)).wait_with_progress(self.window, "Copying…")
            except StorageError as error:
                show_message_box(self.window, str(error))

        stem = campaign.path.stem if campaign.path else "Demo"
        start = Path.home() / f"{stem[:MAX_STEM_LENGTH]} copy{SUFFIX}"
        choose_file(self.window, "Save a copy", start, self.file_filter, copy_to)

    def summaries(self, with_archived: bool = False) -> list["CampaignSummary"]:
        """Return a summary of each known campaign, with the last played first."""
        from gritkeeper.campaign.files.catalog import read_summary

        user_dirs = self.use_user_dirs()
        paths = [path for path in user_dirs.known(SUFFIX) if with_archived or path not in user_dirs.archived()]
        return sorted(map(read_summary, paths), key=lambda summary: -summary.last_played)

    def fill_recent_menu(self, menu: QMenu) -> None:
        menu.clear()
        if self._user_dirs:
            archived = self._user_dirs.archived()
            for path in self._user_dirs.recent():
                if path not in archived:
                    item = menu.addAction(button_text(path.stem), lambda path=path: self.open(path))
                    item.setToolTip(tooltip(str(path)))
        menu.setToolTipsVisible(True)
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _remember_and_show(self, campaign: Campaign) -> None:
        if self._user_dirs and campaign.path:
            self._user_dirs.remember(campaign.path)
        self.host.show_campaign(campaign)

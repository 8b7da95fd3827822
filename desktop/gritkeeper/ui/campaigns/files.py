"""Starting, opening and copying campaigns."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.open import LONGEST_STEM, SUFFIX, open_campaign, save_as, save_new_in
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import exists, is_folder, is_missing, resolved
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.widgets.basic import literal, tell, tooltip
from gritkeeper.ui.widgets.file_dialogs import choose_file

if TYPE_CHECKING:
    from gritkeeper.campaign.files.catalog import CampaignSummary
    from gritkeeper.ui.recovery.controller import RecoveryController


class CampaignFiles:
    kind = f"Gritkeeper campaigns (*{SUFFIX})"

    def __init__(
        self,
        window: QWidget,
        home: UserDirs | None,
        autosave: Autosave,
        show: Callable[[Campaign], None],
        may_leave: Callable[[Callable[[], object]], bool],
        list_campaigns: Callable[[Path], QWidget],
    ) -> None:
        """`may_leave` saves what is being typed. If that fails it asks the GM, and later calls what it was given."""
        self._window, self._home, self._autosave = window, home, autosave
        self._show, self._may_leave, self._list_campaigns = show, may_leave, list_campaigns

    @cached_property
    def rescue(self) -> "RecoveryController":
        from gritkeeper.ui.recovery.controller import RecoveryController

        return RecoveryController(self._window, self)

    def load(self, path: Path, parent: QWidget | None = None) -> Campaign:
        """Open a campaign without showing it. An upgrade of its format shows its progress, and can be cancelled."""

        def run(upgrade: Callable[[Callable[[float], None]], None]) -> None:
            from gritkeeper.ui.tasks.thread_task import ThreadTask

            chore = ThreadTask(upgrade)
            if not chore.watch(parent or self._window, "Upgrading the campaign…") and chore.future.exception():
                raise StorageError(f"{path} was not opened, since its upgrade was cancelled. It is as it was.")

        return open_campaign(path, self.folder, run)

    def open_at_start(self, asked_for: Path | None) -> None:
        """The file asked for, else the last one, else the demo. One that fails says why, and the next is tried."""
        last = self._home.recent()[:1] if self._home else []
        wanted = [resolved(asked_for)] if asked_for else []
        unreadable: dict[Path, str] = {}
        for path in dict.fromkeys(wanted + last):
            try:
                self._adopt(self.load(path))
                break
            except StorageError as error:
                if is_missing(path) or os.access(path, os.R_OK):
                    self.rescue.offer(str(error), error, path, None)
                else:
                    unreadable[path] = str(error)
        else:
            self.open_demo()
            if self._home and last:
                self._home.remember(last[0])  # the demo only stands in for it
        if unreadable:
            tell(self._list_campaigns(next(iter(unreadable))), "\n\n".join(unreadable.values()))

    def open_demo(self) -> None:
        from gritkeeper.scenario.demo import demo_campaign

        if not self._may_leave(self.open_demo):
            return
        if self._home:
            kept = self._home.campaigns / f"Demo{SUFFIX}"
            try:
                if not exists(kept):
                    with closing(demo_campaign()) as demo:
                        save_as(kept, demo)
                self._adopt(self.load(kept))
                return
            except StorageError as error:
                tell(self._window, f"{error}\n\nThe demo opens without a file, and will not be saved.")
        self._show(demo_campaign())

    def open(self, path: Path) -> bool:
        if not self._may_leave(partial(self.open, path)):  # first, since it may be the same file
            return False
        try:
            self._adopt(self.load(path))
        except StorageError as error:
            self.rescue.offer(str(error), error, path, None)
            return False
        return True

    def carry_on_in(self, path: Path) -> None:
        """Open a copy that has just been made of the open campaign. Typing that could not be saved goes into it."""
        try:
            copy = self.load(path)
        except StorageError as error:
            self.rescue.offer(str(error), error, path, None)
            return
        self._autosave.save_into(copy)
        unsaved = self._autosave.unsaved
        self._adopt(copy)
        if unsaved:
            tell(self._window, "\n\n".join(unsaved))

    def ask_new(self, then: Callable[[], None]) -> None:
        from gritkeeper.ui.campaigns.new_dialog import ask_new_campaign

        def keep(unsaved: Campaign) -> None:
            self._adopt(save_new_in(self.own_home().campaigns, unsaved, unsaved.name))
            then()

        if self._may_leave(partial(self.ask_new, then)):
            ask_new_campaign(self._window, keep)

    def spines(self, with_archived: bool = False) -> list["CampaignSummary"]:
        """The last played comes first."""
        from gritkeeper.campaign.files.catalog import spine

        home = self.own_home()
        paths = [path for path in home.known(SUFFIX) if with_archived or path not in home.archived()]
        return sorted(map(spine, paths), key=lambda each: -each.played)

    def ask_open(self) -> None:
        def chosen(path: Path) -> None:
            self.open(path)

        folder = self.own_home().campaigns
        choose_file(self._window, "Open a campaign", folder if is_folder(folder) else Path.home(), self.kind, chosen)

    def ask_copy(self, campaign: Campaign) -> None:
        from gritkeeper.ui.tasks.thread_task import ThreadTask

        def chosen(path: Path) -> None:
            try:
                ThreadTask(partial(campaign.connection.copy_to, path)).watch(self._window, "Copying…")
            except StorageError as error:
                tell(self._window, str(error))

        stem = campaign.path.stem if campaign.path else "Demo"
        choose_file(self._window, "Save a copy", Path.home() / f"{stem[:LONGEST_STEM]} copy{SUFFIX}", self.kind, chosen)

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in [each for each in self._home.recent() if each not in self._home.archived()] if self._home else []:
            item = menu.addAction(literal(path.stem), lambda path=path: self.open(path))
            item.setToolTip(tooltip(str(path)))
        menu.setToolTipsVisible(True)
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    @property
    def folder(self) -> Path:
        return (self._home or UserDirs.of_user()).campaigns

    def own_home(self) -> UserDirs:
        """A throwaway demo has none, until the GM turns to a campaign of their own."""
        self._home = self._home or UserDirs.of_user()
        return self._home

    def _adopt(self, campaign: Campaign) -> None:
        if self._home and campaign.path:
            self._home.remember(campaign.path)
        self._show(campaign)

"""What a feature that is not a screen may use of the application. `AppController` provides it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.ui.actions.registry import ActionRegistry
from gritkeeper.ui.campaigns.files import CampaignFiles
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.screen import Screen


class AppContext(Protocol):
    campaign: Campaign
    actions: ActionRegistry
    files: CampaignFiles

    @property
    def window(self) -> QWidget: ...

    @property
    def current_screen(self) -> Screen: ...

    @property
    def backup_scheduler(self) -> BackupScheduler | None: ...

    def show_screen(self, name: str) -> None: ...

    def show_encounter(self, id_: int) -> None: ...

    def show_statblocks(self, keys: list[int]) -> None: ...

    def open_or_import(self, paths: Sequence[Path]) -> None: ...

    def ask_new_game(self) -> None: ...

    def open_appearance_dialog(self) -> None: ...

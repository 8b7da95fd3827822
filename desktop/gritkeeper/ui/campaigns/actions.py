"""The menu actions that open, copy, check and restore campaign files."""

from pathlib import Path

from PySide6.QtWidgets import QDialog

from gritkeeper.ui.actions.menu_action import EVERYWHERE, MenuAction
from gritkeeper.ui.campaigns.files import CampaignFiles


def open_campaign_list(files: CampaignFiles, selected: Path | None = None) -> QDialog:
    from gritkeeper.ui.campaigns.list_dialog import CampaignsDialog

    dialog = CampaignsDialog(files, selected)
    dialog.open()
    return dialog


def _has_file(files: CampaignFiles) -> bool:
    return files.campaign.path is not None


# fmt: off
CAMPAIGN_ACTIONS: list[MenuAction[CampaignFiles]] = [
    MenuAction("campaigns", "Campaigns…", "Ctrl+L", EVERYWHERE, open_campaign_list),
    MenuAction("new_campaign", "New campaign…", "Ctrl+Shift+N", EVERYWHERE, lambda files: files.ask_new()),
    MenuAction("open", "Open…", "Ctrl+O", EVERYWHERE, lambda files: files.ask_open()),
    MenuAction("demo", "Open the demo", "", EVERYWHERE, lambda files: files.open_demo(),
               enabled=lambda files: not files.campaign.is_demo),
    MenuAction("save_copy", "Save a copy…", "Ctrl+Shift+S", EVERYWHERE, lambda files: files.ask_copy()),
    MenuAction("carry_on", "Continue in a copy…", "", EVERYWHERE,
               lambda files: files.recovery.ask_continue_in_copy(files.campaign), enabled=_has_file,
               keywords="save as"),
    MenuAction("restore", "Restore a backup…", "", EVERYWHERE,
               lambda files: files.recovery.ask_restore(files.campaign.path), keywords="recover"),
    MenuAction("check", "Check the campaign's file", "", EVERYWHERE, lambda files: files.recovery.check(files.campaign),
               enabled=_has_file),
    MenuAction("flaws", "Damaged records…", "", EVERYWHERE,
               lambda files: files.recovery.list_damage(files.campaign.damaged_records.messages, files.campaign),
               enabled=lambda files: files.campaign.damaged_records.messages),
]

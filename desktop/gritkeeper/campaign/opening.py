"""Makes and opens campaigns. Importing this loads SQLModel, so the window is shown first."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.defaults import completed
from gritkeeper.domain.commands.command import Command, set_up
from gritkeeper.domain.records import records_of
from gritkeeper.domain.rules import Games, Rules
from gritkeeper.rulesets import RULESETS
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.connection import explained
from gritkeeper.storage.errors import StorageError

SUFFIX = ".gritkeeper"


def open_campaign(path: Path) -> Campaign:
    file = CampaignFile.open(path)
    try:
        return Campaign(file)
    except StorageError:
        file.connection.close()
        raise


def unsaved_campaign(
    name: str,
    encounter: str = "First encounter",
    setup: Sequence[Command] = (),
    rules: Rules | None = None,
    demo: bool = False,
) -> Campaign:
    """One that lives in memory."""
    rules = rules or completed({})
    fight = set_up(encounter, setup, Games(rules, RULESETS))
    return Campaign(CampaignFile.in_memory(name, demo, rules.model_dump(mode="json"), records_of(fight)))


def kept_in(folder: Path, unsaved: Campaign, name: str) -> Campaign:
    """Moves it to a new file of that name, or as near as it can be. No file is overwritten."""
    # Leaves out what Windows forbids in a name, and stays under 255 bytes.
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", name)[:55].strip(" .") or "Campaign"
    try:
        with explained("write in", folder):
            folder.mkdir(parents=True, exist_ok=True)
            candidates = (folder / f"{stem}{f' {number}' * (number > 1)}{SUFFIX}" for number in count(1))
            path = next(path for path in candidates if not path.exists())
        unsaved.save_copy(path)
    finally:
        unsaved.close()
    return open_campaign(path)

"""Makes and opens campaigns. Importing this loads SQLModel, so the window is shown first."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from gritkeeper.campaign.bestiary.statblocks import filed
from gritkeeper.campaign.campaign import FIRST_ENCOUNTER, Campaign
from gritkeeper.campaign.default_rules import completed
from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.user_folders import data_folder
from gritkeeper.domain.commands.base import Command, set_up
from gritkeeper.domain.fight.records import records_of
from gritkeeper.domain.fight.state import EncounterInfo
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.statblock import Statblock
from gritkeeper.rulesets import rulesets_under
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.error_messages import explained
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import exists
from gritkeeper.storage.sqlite_backup import Progress, Runner, run_at_once

SUFFIX = ".gritkeeper"
LONGEST_STEM = 55  # of a name that we choose, in characters of up to four bytes


def open_campaign(path: Path, backups_in: Path | None = None, run: Runner = run_at_once) -> Campaign:
    """One of an earlier format is backed up in that folder, or the user's own, and then upgraded through `run`.

    Its mirror is kept with its backups if that folder is given, and else in a temporary file.
    """

    def back_up(old: Connection, progress: Progress) -> None:
        Backups.of(path, backups_in or data_folder()).take(old, "upgrade", progress)

    campaign = _in(CampaignFile.open(path, back_up, run))
    if not campaign.connection.is_read_only:
        mirror = None
        if backups_in:
            with suppress(StorageError):  # the GM is told when the first backup fails
                mirror = Backups.of(path, backups_in, campaign.id).new_mirror_path()
        campaign.connection.start_mirror(mirror)
    return campaign


def read_campaign(path: Path) -> Campaign:
    """For looking at. One of an earlier format stays so."""
    return _in(CampaignFile.open(path))


def _in(file: CampaignFile) -> Campaign:
    try:
        return Campaign(file)
    except StorageError:
        file.connection.close()
        raise


def unsaved_campaign(
    name: str,
    encounter: str = FIRST_ENCOUNTER,
    setup: Sequence[Command] = (),
    rules: Rules | None = None,
    statblocks: Sequence[Statblock] = (),
    demo: bool = False,
) -> Campaign:
    """One that lives in memory. Its statblocks have the keys 1, 2 and so on."""
    rules = rules or completed({})
    rulesets = rulesets_under(rules)
    fight = set_up(EncounterInfo(name=encounter, with_party=True), setup, rulesets)
    put = [filed(key, statblock, rulesets) for key, statblock in enumerate(statblocks, 1)]
    return Campaign(CampaignFile.in_memory(name, demo, rules.model_dump(mode="json"), records_of(fight), put))


def free_path(folder: Path, name: str, suffix: str = SUFFIX) -> Path:
    """Of that name, or as near as it can be. A deleted campaign keeps its name while it has backups."""
    # Leaves out what Windows forbids in a name, and stays under 255 bytes.
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", name)[:LONGEST_STEM].strip(" .") or "Unnamed"
    candidates = (folder / f"{stem}{f' {number}' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in candidates if not (exists(path) or Backups.of(path, folder).listed()))


def save_as(path: Path, unsaved: Campaign) -> None:
    """Writes it whole or not at all."""
    with explained("write in", path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    unsaved.save_copy(path)


def save_new_in(folder: Path, unsaved: Campaign, name: str) -> Campaign:
    """Moves it to a new file of that name, or as near as it can be. No file is overwritten."""
    try:
        with explained("write in", folder):
            path = free_path(folder, name)
        save_as(path, unsaved)
    finally:
        unsaved.close()
    return open_campaign(path, folder)

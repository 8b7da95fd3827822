"""Creates and opens campaigns. Importing this loads SQLModel, so the window is shown first."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from gritkeeper.campaign.campaign import FIRST_ENCOUNTER, Campaign
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.user_folders import data_folder
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.domain.commands.base import Command, build_fight
from gritkeeper.domain.fight.records import records_of
from gritkeeper.domain.fight.state import EncounterInfo
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.statblock import Statblock
from gritkeeper.rulesets import rulesets_under
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.error_messages import translate_errors
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import exists
from gritkeeper.storage.sqlite_backup import Progress, Runner, run_directly

SUFFIX = ".gritkeeper"
_FORBIDDEN_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
MAX_STEM_LENGTH = 55  # in characters of up to four bytes, so that a file's name stays under 255 bytes


def open_campaign(path: Path, backups_in: Path | None = None, run: Runner = run_directly) -> Campaign:
    """Open a campaign for play. One of an earlier format is backed up and upgraded, as one job for `run`.

    `backups_in` is the data folder for its backups and its mirror. Without it, the mirror is a temporary file, and a
    backup goes to the user's own data folder.
    """

    def back_up(old: Connection, progress: Progress) -> None:
        Backups.of(path, backups_in or data_folder()).take(old, "upgrade", progress)

    campaign = _load_or_close(CampaignFile.open(path, back_up, run))
    if not campaign.connection.is_read_only:
        mirror_path = None
        if backups_in:
            with suppress(StorageError):  # the GM is told when the first backup fails
                mirror_path = Backups.of(path, backups_in, campaign.id).new_mirror_path()
        campaign.connection.start_mirror(mirror_path)
    return campaign


def read_campaign(path: Path) -> Campaign:
    """Open a campaign read-only. A file of an earlier format is upgraded only in memory."""
    return _load_or_close(CampaignFile.open(path))


def _load_or_close(file: CampaignFile) -> Campaign:
    try:
        return Campaign(file)
    except StorageError:
        file.connection.close()
        raise


def unsaved_campaign(
    name: str,
    encounter: str = FIRST_ENCOUNTER,
    setup: Sequence[Command] = (),
    rules: CampaignRules | None = None,
    statblocks: Sequence[Statblock] = (),
    demo: bool = False,
) -> Campaign:
    """Create a campaign in memory. Its statblocks have the keys 1, 2 and so on."""
    rules = rules or rules_with_defaults({})
    rulesets = rulesets_under(rules)
    fight = build_fight(EncounterInfo(name=encounter, with_party=True), setup, rulesets)
    put = [to_record(key, statblock, rulesets) for key, statblock in enumerate(statblocks, 1)]
    return Campaign(CampaignFile.in_memory(name, demo, rules.model_dump(mode="json"), records_of(fight), put))


def free_path(folder: Path, name: str, suffix: str = SUFFIX) -> Path:
    """Return an unused path, such as "Name 2". In the data folder, a path that still has backups counts as used."""
    stem = _FORBIDDEN_ON_WINDOWS.sub(" ", name)[:MAX_STEM_LENGTH].strip(" .") or "Unnamed"
    stems = chain([stem], (f"{stem} {number}" for number in count(2)))
    candidates = (folder / f"{candidate}{suffix}" for candidate in stems)
    return next(path for path in candidates if not (exists(path) or Backups.of(path, folder).latest_first()))


def save_as(path: Path, unsaved: Campaign) -> None:
    with translate_errors("write in", path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    unsaved.save_copy(path)


def save_new_in(folder: Path, unsaved: Campaign, name: str) -> Campaign:
    """Save the campaign under a free name, close it, and open the new file. No file is overwritten."""
    try:
        with translate_errors("write in", folder):
            path = free_path(folder, name)
        save_as(path, unsaved)
    finally:
        unsaved.close()
    return open_campaign(path, folder)

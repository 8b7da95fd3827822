"""Describes what a backup holds, and restores it as a new campaign."""

import re
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from gritkeeper.campaign.files.backups import Backup
from gritkeeper.campaign.files.open import free_path, open_campaign
from gritkeeper.domain.fight.state import EncounterInfo, TurnState
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.values import MAX_NAME_LENGTH
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.error_messages import translate_errors
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS, StorageError
from gritkeeper.storage.sqlite_backup import Progress, ignore_progress

_MAX_NAME_IN_PATH = 28  # leaves room for the date in the file's name
_DATE_SUFFIX = re.compile(r" \(from \d+ [^()]+ \d{4}, \d\d\.\d\d\)$")  # as `restore` writes it


class BackupContents(NamedTuple):
    counts: str  # such as "12 statblocks, 3 encounters"
    open_fight: str  # the open fight and its last step, such as "Ambush: round 2, after 4 to Warden"
    error: str = ""  # why it cannot be read


def read_contents(backup: Backup) -> BackupContents:
    try:
        with CampaignFile.open_without_upgrade(backup.path) as file:
            summary = file.summary()
            statblock_count, encounters = file.history.count_statblocks(summary.done), file.fight_records(summary.done)
    except StorageError as error:
        return BackupContents("Cannot be read", "", str(error))
    counts = f"{pluralize(statblock_count, 'statblock')}, {pluralize(len(encounters), 'encounter')}"
    try:
        records = encounters[summary.open_encounter]
        name, turn = EncounterInfo.model_validate(records["heading"]).name, TurnState.model_validate(records["turn"])
    except MALFORMED_DATA_ERRORS:
        return BackupContents(counts, "")
    round_ = f"round {turn.round}" if turn.round else "not begun"
    last_step = f", after {summary.last_step}" if summary.last_step else ""
    return BackupContents(counts, f"{name}: {'over' if turn.ended else round_}{last_step}")


def restore(backup: Backup, data_folder: Path, progress: Progress = ignore_progress) -> Path:
    """Copy the backup to a new campaign in that folder, and return its path. No file is overwritten."""
    file = CampaignFile.open(backup.path)
    with closing(file.connection), translate_errors("write in", data_folder):
        time = backup.taken_at.astimezone()
        date_suffix = f" (from {time.day} {time:%b %Y, %H.%M})"
        name = _DATE_SUFFIX.sub("", file.meta().name)
        path = free_path(data_folder, name[:_MAX_NAME_IN_PATH] + date_suffix)
        file.connection.copy_to(path, progress, verify=True)
    with closing(open_campaign(path, data_folder)) as restored:
        restored.rename(name[: MAX_NAME_LENGTH - len(date_suffix)] + date_suffix)
    return path

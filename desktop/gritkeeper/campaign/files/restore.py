"""What a backup holds, and making a campaign of it again."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gritkeeper.campaign.corruption import MISSHAPEN
from gritkeeper.campaign.files.backups import Backup
from gritkeeper.campaign.files.open import free_path, open_campaign
from gritkeeper.domain.fight.state import EncounterInfo, Turn
from gritkeeper.domain.names import counted
from gritkeeper.domain.values import MAX_NAME_LENGTH
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.error_messages import explained
from gritkeeper.storage.errors import StorageError

if TYPE_CHECKING:
    from gritkeeper.storage.sqlite_backup import Progress


class Contents(NamedTuple):
    counts: str
    table: str  # the open fight, and its last step
    fault: str = ""


def contents(backup: Backup) -> Contents:
    """A backup of an earlier format is read as it is, with no upgrade."""
    try:
        with CampaignFile.glance(backup.path) as file:
            summary = file.summary()
            statblocks, outlines = file.amendments.count(summary.done), file.outlines(summary.done)
    except StorageError as error:
        return Contents("Cannot be read", "", str(error))
    counts = f"{counted(statblocks, 'statblock')}, {counted(len(outlines), 'encounter')}"
    try:
        outline = outlines[summary.open_encounter]
        name, turn = EncounterInfo.model_validate(outline["heading"]).name, Turn.model_validate(outline["turn"])
    except MISSHAPEN:
        return Contents(counts, "")
    stage = "over" if turn.ended else f"round {turn.round}" if turn.round else "not begun"
    last = f", after {summary.last_step}" if summary.last_step else ""
    return Contents(counts, f"{name}: {stage}{last}")


def restore(backup: Backup, data_folder: Path, progress: "Progress" = lambda share: None) -> Path:
    """As a new campaign beside the others. No file is overwritten, and the backup stays."""
    with closing((file := CampaignFile.open(backup.path)).connection), explained("write in", data_folder):
        taken = backup.taken.astimezone()
        mark = f" (from {taken.day} {taken:%b %Y, %H.%M})"
        name = file.cover().name.partition(" (from ")[0]
        path = free_path(data_folder, name[:28] + mark)
        file.connection.copy_to(path, progress, verified=True)
    with closing(open_campaign(path, data_folder)) as restored:
        restored.rename(name[: MAX_NAME_LENGTH - len(mark)] + mark)
    return path

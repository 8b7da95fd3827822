"""What a backup holds, and making a campaign of it again."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gritkeeper.campaign.backups import Backup
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.opening import free_path, open_campaign
from gritkeeper.domain.naming import counted
from gritkeeper.domain.values import LONGEST_NAME
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.causes import explained
from gritkeeper.storage.errors import StorageError

if TYPE_CHECKING:
    from gritkeeper.storage.copying import Progress


class Contents(NamedTuple):
    counts: str
    table: str  # the open fight, and its last step
    fault: str = ""


def contents(backup: Backup) -> Contents:
    try:
        with closing((file := CampaignFile.open(backup.path)).connection):
            campaign = Campaign(file)
            statblocks, encounter = file.amendments.count(campaign.history.done), campaign.encounter
            counts = f"{counted(statblocks, 'statblock')}, {counted(len(campaign.outlines()), 'encounter')}"
    except StorageError as error:
        return Contents("Cannot be read", "", str(error))
    turn = encounter.fight.turn
    stage = "over" if turn.ended else f"round {turn.round}" if turn.round else "not begun"
    last = f", after {encounter.undo_label}" * bool(encounter.undo_label)
    return Contents(counts, f"{encounter.fight.heading.name}: {stage}{last}")


def restore(backup: Backup, data_folder: Path, progress: "Progress" = lambda share: None) -> Path:
    """As a new campaign beside the others. No file is overwritten, and the backup stays."""
    with closing((file := CampaignFile.open(backup.path)).connection), explained("write in", data_folder):
        taken = backup.taken.astimezone()
        mark = f" (from {taken.day} {taken:%b %Y, %H.%M})"
        name = file.cover().name.partition(" (from ")[0]
        path = free_path(data_folder, name[:28] + mark)
        file.connection.copy_to(path, progress, verified=True)
    with closing(open_campaign(path, data_folder)) as restored:
        restored.rename(name[: LONGEST_NAME - len(mark)] + mark)
    return path

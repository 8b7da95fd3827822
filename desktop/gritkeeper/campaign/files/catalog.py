"""Summarises and duplicates campaign files, for the list of campaigns."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.corruption import DamagedRecords
from gritkeeper.campaign.files.open import free_path, open_campaign
from gritkeeper.campaign.tolerant_load import load_rules_tolerantly
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import StorageError


class CampaignSummary(NamedTuple):
    path: Path
    name: str
    ruleset_name: str = ""  # of its main ruleset
    last_played: int = 0  # in seconds since 1970
    error: str = ""  # why it cannot be read


def read_summary(path: Path) -> CampaignSummary:
    try:
        with CampaignFile.open_without_upgrade(path) as file:
            summary = file.summary()
            revision = file.history.edit(summary.done).rules_revision
            rules, rulesets = load_rules_tolerantly(
                file.history.rules(revision), DamagedRecords(), file.history.rules_with_game
            )
            return CampaignSummary(path, summary.name, rulesets[rules.ruleset].name, file.last_played())
    except StorageError as error:
        return CampaignSummary(path, path.stem, error=str(error))


def duplicate(campaign: Campaign, folder: Path, name: str) -> Path:
    path = free_path(folder, name)
    campaign.save_copy(path)
    with closing(open_campaign(path)) as copy:
        copy.rename(name)
    return path

"""Campaign files, as a list of them shows them."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.corruption import DamagedRecords
from gritkeeper.campaign.files.open import free_path, open_campaign
from gritkeeper.campaign.tolerant_load import load_rules_tolerantly
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import StorageError


class CampaignSummary(NamedTuple):
    path: Path
    name: str
    game: str = ""
    played: int = 0  # in seconds since 1970
    fault: str = ""


def spine(path: Path) -> CampaignSummary:
    try:
        with CampaignFile.glance(path) as file:
            cover = file.summary()
            rules = load_rules_tolerantly(
                file.amendments.rules(file.amendments.around(cover.done)[0].rules_revision), DamagedRecords()
            )[0]
            return CampaignSummary(path, cover.name, built_in_rulesets()[rules.ruleset].name, file.last_played())
    except StorageError as error:
        return CampaignSummary(path, path.stem, fault=str(error))


def duplicate(campaign: Campaign, folder: Path, name: str) -> Path:
    path = free_path(folder, name)
    campaign.save_copy(path)
    with closing(open_campaign(path)) as copy:
        copy.rename(name)
    return path

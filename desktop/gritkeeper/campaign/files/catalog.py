"""Campaign files, as a list of them shows them."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.corruption import Flaws
from gritkeeper.campaign.files.open import free_path, open_campaign
from gritkeeper.campaign.tolerant_load import sound_games
from gritkeeper.rulesets import RULESETS
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import StorageError


class Spine(NamedTuple):
    path: Path
    name: str
    game: str = ""
    played: int = 0  # in seconds since 1970
    fault: str = ""


def spine(path: Path) -> Spine:
    try:
        with CampaignFile.glance(path) as file:
            cover = file.summary()
            rules = sound_games(file.amendments.rules(file.amendments.around(cover.done)[0].rules_revision), Flaws())[0]
            return Spine(path, cover.name, RULESETS[rules.ruleset].name, file.last_played())
    except StorageError as error:
        return Spine(path, path.stem, fault=str(error))


def duplicate(campaign: Campaign, folder: Path, name: str) -> Path:
    path = free_path(folder, name)
    campaign.save_copy(path)
    with closing(open_campaign(path)) as copy:
        copy.rename(name)
    return path

"""Which folders hold a campaign's backups.

A campaign has a folder for each path at which it has been opened. A JSON file beside the folder gives the path, the
campaign's id and its series. A campaign that has moved carries on the series that it left. A copy has the same id, but
starts its own series, because the original is still in its place. The first release wrote folders with no such file.
"""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from gritkeeper.storage.identity import campaign_id_in
from gritkeeper.storage.paths import is_missing, matching, resolved
from gritkeeper.storage.sqlite_backup import beside

_LONGEST_STEM = 55


class Owner(NamedTuple):
    path: str
    campaign_id: str
    series: str  # the name of the first folder of the series

    @property
    def has_left(self) -> bool:
        path = Path(self.path)
        return is_missing(path) or campaign_id_in(path) not in ("", self.campaign_id)


def owner_of(folder: Path) -> Owner | None:
    with suppress(OSError, ValueError, TypeError):
        owner = Owner(**json.loads(beside(folder, ".json").read_bytes()))
        if all(isinstance(field, str) for field in owner):
            return owner
    return None


def owners(root: Path) -> dict[Path, Owner]:
    folders = (path.with_suffix("") for path in matching(root, "*.json"))
    return {folder: owner for folder in folders if (owner := owner_of(folder))}


def write_owner(folder: Path, owner: Owner) -> None:
    beside(folder, ".json").write_text(json.dumps(owner._asdict()), "ascii")


def folders_for(root: Path, campaign: Path, campaign_id: str) -> list[Path]:
    """Return the folder of that campaign at that path. With no id, return those of all that were ever at the path."""
    place = os.path.normcase(resolved(campaign))
    usual = root / _folder_name(campaign, place)
    if not campaign_id:
        return [usual, *(folder for folder, owner in owners(root).items() if os.path.normcase(owner.path) == place)]
    if (owner := owner_of(usual)) and owner.campaign_id != campaign_id:
        return [root / _folder_name(campaign, place + campaign_id)]
    return [usual]


def series_left_by(root: Path, campaign_id: str) -> list[Path]:
    """Return a folder of each series with that id whose campaign is at none of its paths."""
    its = {folder: owner for folder, owner in owners(root).items() if owner.campaign_id == campaign_id}
    in_place = {owner.series for owner in its.values() if not owner.has_left}
    return [folder for folder, owner in its.items() if owner.series not in in_place]


def _folder_name(campaign: Path, key: str) -> str:
    return f"{campaign.stem[:_LONGEST_STEM]} {sha256(os.fsencode(key)).hexdigest()[:8]}"

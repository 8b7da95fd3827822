"""Finds the folders that hold a campaign's backups.

A campaign has a folder for each path at which it has been opened, and those folders form a *series*. A JSON file beside
each folder names its `Owner`. A campaign that has moved continues the series that it left. A copy has the same id, but
starts its own series, because the original is still in its place. The first release wrote folders with no such file.
"""

import json
from contextlib import suppress
from hashlib import sha256
from os import fsencode
from os.path import normcase
from pathlib import Path
from typing import NamedTuple

from gritkeeper.storage.identity import read_campaign_id
from gritkeeper.storage.paths import append_suffix, is_missing, resolved, safe_glob

_MAX_STEM_LENGTH = 55  # keeps a name under 255 bytes. Folders are found by name, so it must not change.


class Owner(NamedTuple):
    path: str  # of the campaign
    campaign_id: str
    series: str  # the name of the first folder of the series

    @property
    def has_moved_away(self) -> bool:
        path = Path(self.path)
        return is_missing(path) or read_campaign_id(path) not in ("", self.campaign_id)  # "" may be just damage


def owner_of(folder: Path) -> Owner | None:
    with suppress(OSError, ValueError, TypeError):
        owner = Owner(**json.loads(append_suffix(folder, ".json").read_bytes()))
        if all(isinstance(field, str) for field in owner):
            return owner
    return None


def owners(root: Path) -> dict[Path, Owner]:
    folders = (path.with_suffix("") for path in safe_glob(root, "*.json"))
    return {folder: owner for folder in folders if (owner := owner_of(folder))}


def write_owner(folder: Path, owner: Owner) -> None:
    append_suffix(folder, ".json").write_text(json.dumps(owner._asdict()), "ascii")


def folders_for(root: Path, campaign_path: Path, campaign_id: str) -> list[Path]:
    """Return the folder for that campaign at that path. With no id, return those of all that were ever there."""
    location = normcase(resolved(campaign_path))
    default = root / _folder_name(campaign_path, location)
    if not campaign_id:
        return [default, *(folder for folder, owner in owners(root).items() if normcase(owner.path) == location)]
    owner = owner_of(default)
    if owner and owner.campaign_id != campaign_id:  # another campaign had this path before
        return [root / _folder_name(campaign_path, location + campaign_id)]
    return [default]


def orphaned_folders(root: Path, campaign_id: str) -> list[Path]:
    """Return the folders of each series with that id whose campaign is no longer at any of its paths."""
    same_id = {folder: owner for folder, owner in owners(root).items() if owner.campaign_id == campaign_id}
    series_in_use = {owner.series for owner in same_id.values() if not owner.has_moved_away}
    return [folder for folder, owner in same_id.items() if owner.series not in series_in_use]


def _folder_name(campaign_path: Path, key: str) -> str:
    return f"{campaign_path.stem[:_MAX_STEM_LENGTH]} {sha256(fsencode(key)).hexdigest()[:8]}"

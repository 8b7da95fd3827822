"""`gritkeeper check` looks for damage in a campaign file."""

import sys
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.files.integrity import find_damage
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import DamagedFileError, StorageError


def check(path: Path) -> int:
    try:
        file = CampaignFile.open(path)
        with closing(file.connection):
            problems = find_damage(file)
    except DamagedFileError as error:
        problems = [str(error)]
    except StorageError as error:
        print(error, file=sys.stderr)
        return 2
    if problems:
        print(*problems, f"{path} is not sound.", sep="\n", file=sys.stderr)
        return 1
    print(f"{path} is sound.")
    return 0

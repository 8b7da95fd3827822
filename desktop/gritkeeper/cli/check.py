"""`gritkeeper check`."""

import sys
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.files.integrity import faults
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import Damaged, StorageError


def check(path: Path) -> int:
    try:
        with closing((file := CampaignFile.open(path)).connection):
            found = faults(file)
    except Damaged as error:
        found = [str(error)]
    except StorageError as error:
        print(error, file=sys.stderr)
        return 2
    print(*found, f"{path} is {'not ' * bool(found)}sound.", sep="\n", file=sys.stderr if found else sys.stdout)
    return int(bool(found))

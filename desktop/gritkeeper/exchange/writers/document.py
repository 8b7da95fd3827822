"""Our own JSON, which loses nothing."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.exchange.readers.documents import FORMAT, VERSION
from gritkeeper.exchange.writers.atomic import replacing


def pieces(campaign: Campaign, keys: Sequence[int]) -> Iterator[str]:
    """A statblock to a line."""
    yield f'{{"format": "{FORMAT}", "version": {VERSION}, "statblocks": ['
    for at, statblock in enumerate(campaign.statblocks.each(keys)):
        portrait = b64encode(campaign.statblocks.portrait(statblock.profile.portrait) or b"").decode()
        data = {"name": statblock.profile.name, **statblock.as_json(), "portrait": portrait}
        yield "," * bool(at) + "\n " + json.dumps(data, ensure_ascii=False)
    yield "\n]}\n"


def write_json(campaign: Campaign, keys: Sequence[int], path: Path) -> Iterator[int]:
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        for done, piece in enumerate(pieces(campaign, keys)):
            file.write(piece)
            yield done

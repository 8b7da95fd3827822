"""Writes statblocks in Gritkeeper's own JSON format, which loses nothing."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.exchange.readers.json_file import FORMAT, VERSION
from gritkeeper.exchange.writers.atomic import atomic_write


def json_pieces(campaign: Campaign, keys: Sequence[int]) -> Iterator[str]:
    """Yield the document in pieces: its opening with the games, a line for each statblock, and its end."""
    games = ",\n ".join(json.dumps(game.to_json(), ensure_ascii=False) for game in campaign.games.used_by(keys))
    games = games and f'"games": [\n {games}\n], '
    yield f'{{"format": "{FORMAT}", "version": {VERSION}, {games}"statblocks": ['
    for index, statblock in enumerate(campaign.statblocks.iterate(keys)):
        portrait = b64encode(campaign.statblocks.portrait(statblock.profile.portrait) or b"").decode()
        data = {"name": statblock.profile.name, **statblock.to_json(), "portrait": portrait}
        yield (",\n " if index else "\n ") + json.dumps(data, ensure_ascii=False)
    yield "\n]}\n"


def write_json(campaign: Campaign, keys: Sequence[int], path: Path) -> Iterator[int]:
    with atomic_write(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        for done, piece in enumerate(json_pieces(campaign, keys)):
            file.write(piece)
            yield done

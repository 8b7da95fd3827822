"""Packs a game's definition into cells of a spreadsheet, in a form that no spreadsheet program will tidy or split."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.json_text import load_json
from gritkeeper.exchange.parsing.read_result import Unreadable

GAME_HEADING = "Game file"
CELL_PREFIX = "gritkeeper-game:"
_CELL_LENGTH = 30_000  # Excel allows 32,767
_MAX_BYTES = 1_000_000  # which is far more than a game may have


def pack_game(json_text: str) -> list[str]:
    packed = b64encode(zlib.compress(json_text.encode(), 9)).decode()
    return [CELL_PREFIX + packed[start : start + _CELL_LENGTH] for start in range(0, len(packed), _CELL_LENGTH)]


def unpack_game(cells: Sequence[str]) -> JsonObject:
    try:
        packed = b64decode("".join(cell.removeprefix(CELL_PREFIX) for cell in cells), validate=True)
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(packed, _MAX_BYTES).decode()
        if unpacker.eof:
            definition: JsonObject = load_json(text)
            return definition
    except (ValueError, zlib.error):
        pass
    raise Unreadable(f"Its {GAME_HEADING} cell has been changed or cut short.")

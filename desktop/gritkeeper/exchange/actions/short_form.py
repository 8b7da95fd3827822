"""Splits a list of attacks in the short form of many games: `2 claws +3 (1d6) and bite +5 (1d8+2), or spit (d4)`."""

import re
from typing import NamedTuple

from gritkeeper.exchange.actions.tokens import plain
from gritkeeper.exchange.parsing.game_terms import KNOWN_TYPES
from gritkeeper.exchange.parsing.text import split_outside_brackets

_SEPARATOR = re.compile(r",? (?:and|or|et|ou|und|oder|y|o) |[,;] ?| [/|] ", re.IGNORECASE)
_TYPE = "|".join(sorted(KNOWN_TYPES))
_COUNT = r"(?:(?P<count>\d{1,2})(?: ?[×x])? (?=\D))?"
_ATTACK = re.compile(
    rf"""{_COUNT.replace(" ", "[ ]")}
    (?P<name>(?:\+\d[ ](?!to[ ]hit))?[^\W\d][^\d(+:]{{0,60}}?
        (?:[ ]\((?![-+\d]|[dw]\d)[^()]{{1,80}}\))??(?:[ ]\+\d(?=[ ][-+]\d))?)
    (?:[\s:,]+|(?=\())(?P<text>\(?[-+]\d.*|\(?\d*[dw]\d.*
        |(?(count)\(\d.*|(?!))|\d+[ ](?:\(\d|damage|dmg|(?:{_TYPE}|magical)\b).*)""",
    re.VERBOSE | re.IGNORECASE,
)
_COUNT_AND_NAME = re.compile(rf"{_COUNT}(?P<name>[^\W\d].*)")
_GOES_ON = re.compile(
    r"(?i)(?:damage|dmg|effect|plus|dc|on|if|hit|reach|range|the|takes?|deals?|target|crit\w*|touché|weapon attack"
    r"|spell attack|attack roll|or ranged|treffer|impacto|failure|success|miss"
    rf"|(?:{_TYPE}) damage|\d+ (?:{_TYPE})$)\b"
)
_ACTION_MARKS = re.compile(r"[⬻⬺⬽⬲⭓◆◇]|\bpf2:\w\b|\b(?:one|two|three|single|free)[- ]actions?\b", re.IGNORECASE)
_WHOSE = re.compile(r"^[^\W\d]+: (?=\d ?[×x] )")  # `goat: 1 × horn (2d4)`
_NAMES_NOTHING = re.compile(r"(?i)^(?:melee|ranged)(?: strike)?\b:? ?")


class ListedAttack(NamedTuple):
    name: str
    text: str  # its roll and damage, which the grammar reads. It is empty if the list gives only a name
    times: int = 1
    follows: bool = False  # it is made in the same action as the one before


def without_action_marks(text: str) -> str:
    return " ".join(_ACTION_MARKS.sub("", text).split())


def has_action_mark(text: str) -> bool:
    return bool(_ACTION_MARKS.search(text[:40]))


def split_attack_list(text: str) -> list[ListedAttack]:
    """Return an empty list if the text does not start with an attack."""
    attacks: list[ListedAttack] = []
    waiting = ""  # `sword or` in `sword or axe +4 (1d8)`
    for separator, piece in split_outside_brackets(
        _NAMES_NOTHING.sub("", without_action_marks(plain(text))), _SEPARATOR
    ):
        piece = _WHOSE.sub("", piece) if attacks else piece
        piece = f"{waiting}{separator}{piece}" if waiting else piece
        match, waiting = None if _GOES_ON.match(piece) else _ATTACK.fullmatch(piece), ""
        only_a_name = None if match or _GOES_ON.match(piece) else _COUNT_AND_NAME.fullmatch(piece)
        if match or (only_a_name and only_a_name["count"] and not re.search(r"\d|damage", only_a_name["name"])):
            found = match or only_a_name
            assert found is not None
            follows = separator.strip(", ").lower() in ("and", "et", "und", "y")
            times = max(1, int(found["count"] or 1))
            attacks.append(ListedAttack(found["name"].strip(" ,-"), match["text"] if match else "", times, follows))
        elif attacks:
            attacks[-1] = attacks[-1]._replace(text=f"{attacks[-1].text}{separator}{piece}")
        elif len(piece) < 60:
            waiting = piece
        else:
            return []
    return attacks

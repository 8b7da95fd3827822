"""Reads an armor class as statblocks write it: `15 (hide)`, `15, 12 while prone`, or the old-school `5 [14]`."""

import re

from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import read_bonus
from gritkeeper.exchange.parsing.text import quoted

_BOTH_WAYS = re.compile(r"(?P<first>-?\d{1,2}) ?[\[(/] ?(?P<second>-?\d{1,2})(?!\d)")  # one falls as the other rises
_FIRST_OF_SEVERAL = re.compile(r"(\d{1,2}) ?(?:[/*†]|[-–] ?\d)")
_AMONG_WORDS = re.compile(r"[^\d+-]{1,40}?(\d{1,2})\D*")  # `natural armor 15`
_SUMS_OF_BOTH = (19, 20)
_WORST_DESCENDING = 9


def read_armor_class(creature: ImportedCreature, label: str, text: str) -> None:
    plain = text[:200].replace("−", "-").replace("–", "-")
    both = _BOTH_WAYS.match(plain)
    if both and ("[" in both[0] or int(both["first"]) + int(both["second"]) in _SUMS_OF_BOTH):
        value, reason = max(int(both["first"]), int(both["second"])), "the ascending one of"
    elif match := _FIRST_OF_SEVERAL.match(plain) or _AMONG_WORDS.fullmatch(plain):
        value, reason = int(match[1]), "from"
    else:
        creature.armor_class = read_bonus(creature, label, text)
        if creature.armor_class is None:
            creature.report_unread("AC", text)
        return
    creature.armor_class = value
    creature.add_unmapped_field(label, text)
    creature.guesses.append(f"AC {value}, {reason} {quoted(text)}")


def make_ascending(creature: ImportedCreature) -> None:
    """A low AC counts downwards, beside a THAC0, or beside a count of hit dice and no abilities."""
    has_only_a_count = bool(re.fullmatch(r"[^dw]*(?:\(.*)?", creature.hit_dice or "d")) and not creature.scores
    if (
        (creature.to_hit is not None or has_only_a_count)
        and (value := creature.armor_class) is not None
        and value <= _WORST_DESCENDING
    ):
        creature.armor_class = 19 - value
        creature.guesses.append(f"AC {19 - value}: 19 less its descending AC of {value}")

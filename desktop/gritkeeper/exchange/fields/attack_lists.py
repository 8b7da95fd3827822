"""Splits fields that list several attacks, such as `Bite; Claw` beside `1d6; 1d4`, into the fields of each."""

import re
from itertools import accumulate
from typing import Any

from gritkeeper.domain.profile import MAX_LIST_LENGTH
from gritkeeper.exchange.actions.entries import listed_entries
from gritkeeper.exchange.fields.damage_cell import MAX_LENGTH
from gritkeeper.exchange.parsing.game_terms import KNOWN_TYPES
from gritkeeper.exchange.parsing.imported_creature import Entry
from gritkeeper.exchange.parsing.text import split_outside_brackets

AttackCells = dict[str, Any]  # text by the field's meaning, and a dict of the ruleset's own fields under "own"

COUNTED = re.compile(r"(?P<count>[1-9]\d?) ?[×x]? (?P<name>[^\W\d]\D*)")  # `2 claws`
_MAY_BE_A_LIST = re.compile(r"[;\n/,|]| or | and |^\d\d? ?[×x]? [^\W\d].*[(\d]")
_SEPARATORS = (re.compile(r" ?(?:[;\n|]|/(?! ?[-+]\d|round)) ?"), re.compile(r", ?(?:or |and )?| or | and "))
_DIVISION = re.compile(r"[^;\n/]*(?:d\d[^;\n/]*|\)) ?/ ?[2-9](?![\dd-])[^;\n/]*")  # `(2d6+3)/2 fire`
_DAMAGE_THEN_NAME = re.compile(r"(?P<damage>\d*d\d+(?:[-+]\d+)?) (?P<name>[a-z]+(?: [a-z]+)?)(?P<rest>\W.*)?")


def split_lists(cells: AttackCells) -> list[AttackCells]:
    attack, damage = cells.get("attack", ""), cells.get("damage", "")
    is_one_division = not (attack and damage) and _DIVISION.fullmatch((attack or damage)[:MAX_LENGTH])
    if is_one_division or not (_MAY_BE_A_LIST.search(attack) or _MAY_BE_A_LIST.search(damage)):
        return [cells]
    if not damage and not re.search(r"\n|[;|] ?(?!Damage|Effect)", attack):
        return _split_short_form(cells)
    return _split_by_damage(cells) or _split_side_by_side(cells) or [cells]


def _split_short_form(cells: AttackCells) -> list[AttackCells]:
    """Split `2 claws (1d4) and bite (1d6) or 1 howl`."""
    listed = listed_entries(Entry("action", "", cells["attack"]))
    own = cells.get("own", {})
    split = ({"attack": f"{each.name} {each.text}".strip(), "own": {**each.fields, **own}} for each in listed)
    return [cells | each for each in split] or [cells]


def _split_side_by_side(cells: AttackCells) -> list[AttackCells]:
    """Pair the items of the fields. A field that is no list of the same length is shared by all."""
    splits = {meaning: _ways_to_split(text) for meaning, text in cells.items() if meaning != "own"}
    has_both = "attack" in splits and "damage" in splits
    for items in splits["attack"] if has_both else (splits.get("attack") or splits["damage"])[:1]:
        if has_both:
            splits["damage"] += [_one_for_each_name(items, each) for each in splits["damage"][:2]]
        lists = {key: next((way for way in ways if len(way) == len(items)), []) for key, ways in splits.items()}
        if 1 < len(items) <= MAX_LIST_LENGTH and lists.get("damage", items):
            split = [cells | {key: each[index] for key, each in lists.items() if each} for index in range(len(items))]
            return split if "damage" in cells else [each for attack in split for each in split_lists(attack)]
    return []


def _split_by_damage(cells: AttackCells) -> list[AttackCells]:
    """Split `1d4 claw, 1d6 bite`, if the attack's field has those names."""
    items = _ways_to_split(cells.get("damage", "")[:MAX_LENGTH])[1]
    named = [match for item in items if (match := _DAMAGE_THEN_NAME.fullmatch(item))]
    has_more_dice = any(re.search(r"\dd\d", item) and not _DAMAGE_THEN_NAME.fullmatch(item) for item in items)
    attack = cells.get("attack", "").lower()
    names = [each["name"].split()[-1] for each in named]
    if len(named) < 2 or has_more_dice or (attack and names[0] not in attack) or not KNOWN_TYPES.isdisjoint(names):
        return []
    counts = (re.search(rf"(\d+ )?{re.escape(each['name'])}", attack) for each in named)
    return [
        cells | {"attack": count[0] if count else each["name"], "damage": each["damage"] + (each["rest"] or "")}
        for each, count in zip(named, counts, strict=True)
    ]


def _ways_to_split(text: str) -> list[list[str]]:
    return [[item.strip() for _, item in split_outside_brackets(text, each)] for each in _SEPARATORS]


def _one_for_each_name(names: list[str], damages: list[str]) -> list[str]:
    """Return `1d4, 1d8` for `1d4/1d4/1d8`, if the names are `2 claws/1 bite`."""
    counts = [int(match["count"]) if (match := COUNTED.fullmatch(name)) else 1 for name in names]
    return [damages[start] for start in accumulate(counts[:-1], initial=0)] if sum(counts) == len(damages) else []

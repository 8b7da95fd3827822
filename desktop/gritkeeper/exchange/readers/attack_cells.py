"""Reads the cells of a spreadsheet's row that describe an attack, or a list of attacks."""

import re
from contextlib import suppress
from typing import Any

from gritkeeper.domain.damage.hit import MAGICAL, fold_case
from gritkeeper.domain.damage.notation import NotationError, as_addend, parse_formula
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.damage.tokens import plain_text
from gritkeeper.domain.profile import MAX_LIST_LENGTH
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import Creature, NeutralAttack
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import attack_model
from gritkeeper.exchange.parsing.loose_record import as_text, read_bonus
from gritkeeper.exchange.parsing.prose import find_attack, find_damage
from gritkeeper.exchange.parsing.text import quoted

AttackCells = dict[str, Any]  # text by the column's meaning, and a dict of the ruleset's own fields under "own"

_MAX_LENGTH = 300
_PROSE = re.compile(  # a number after a word (`DC 12`), or a word that only a sentence has (`on`)
    r"[^\W\d] \d|\b(a|an|against|at|by|each|every|for|from|hit|if|in|of|on|per|save|the|then|to|vs|when|with)\b",
    re.IGNORECASE,
)
# `Bite 1d6 fire`, `Bite (1d6)`, `Bite: 2` or `Bite 2 fire`, but not `Bite 2`, which may be only a name.
_NAME_AND_DAMAGE = re.compile(r"(\D{1,100}?)(?:[\s:(,-]+(?=\+?\d*d\d)|:\s*(?=\d)|\s+(?=\d+ [^\W\d]))([^()]*)\)?")
_WITH_BONUS = re.compile(  # `Bite +6 2d6`, `Bite (+6): 2d6`, `Bite, +6 to hit, 2d6`; find_attack reads sentences
    r"(?P<name>\D+?),? (?P<bracket>\()?(?P<bonus>[-+]\d{1,2})(?: to hit(?!.*damage))?(?(bracket)\))[,:]?"
    r" (?P<damage>\(?\d*d\d.*)"
)
_AVERAGE_AND_DICE = re.compile(r"(?<![\w+-])\d+ ?\( ?(?P<dice>\d*d\d[^()]*)\)")  # `5 (1d6+2)`
_PIERCE = re.compile(r"(?P<before>.*\d.*?)[ ,]+(?:ap|pierce) ?(?P<amount>\d{1,6})\b(?P<after>.*)", re.IGNORECASE)
_NO_SUM = re.compile(r"^\d+( ?- ?\d+)+\b|, ?\d*d\d\S*( |$)")  # a range or a date, or a choice such as `1d8, 1d10`
_DIVISION = re.compile(r"[^;\n/]*[\d)] ?/ ?\d+(?![\dd])[^;\n/]*")  # `(2d6+3)/2 fire`
_ALTERNATIVE = re.compile(r" ?\(|,? or |, (?=\d*d\d\S*$)")  # what is between the dice in `1d8 (1d10)` or `1d8, 1d10`


def add_attacks(creature: Creature, cells: AttackCells, ruleset: AnyRuleset) -> None:
    for attack_cells in _split_lists(cells):
        for meaning in attack_cells.keys() & {"attack", "damage"}:
            text, pierce = _split_pierce(attack_cells[meaning])
            text, own_fields = ruleset.conversion.split_attack(text)
            text += pierce
            attack_cells = attack_cells | {meaning: text, "own": own_fields | attack_cells.get("own", {})}
        _add_attack(creature, attack_cells, ruleset)


def _split_pierce(text: str) -> tuple[str, str]:
    """Return the text without its pierce, and the pierce as it ends a formula: " ap 2"."""
    match = _PIERCE.fullmatch(text) if len(text) < _MAX_LENGTH else None
    return (match["before"] + match["after"], f" ap {match['amount']}") if match else (text, "")


def _split_lists(cells: AttackCells) -> list[AttackCells]:
    """Split `Bite; Claw` beside `1d6; 1d4` into two attacks. Commas count only if both cells have as many."""
    if "attack" not in cells and _DIVISION.fullmatch(cells.get("damage", "")[:_MAX_LENGTH]):
        return [cells]
    for separator in (r"[;\n/]", ","):
        lists = {meaning: re.split(separator, text) for meaning, text in cells.items() if meaning != "own"}
        count = len(lists.get("attack") or lists.get("damage") or [])
        is_prose = "to hit" in cells.get("attack", "") or (separator == "," and not {"attack", "damage"} <= set(lists))
        if 1 < count <= MAX_LIST_LENGTH and not is_prose and ("damage" not in lists or len(lists["damage"]) == count):
            lists = {meaning: items for meaning, items in lists.items() if len(items) == count}  # others are shared
            return [cells | {meaning: lists[meaning][index].strip() for meaning in lists} for index in range(count)]
    return [cells]


def _add_attack(creature: Creature, cells: AttackCells, ruleset: AnyRuleset) -> None:
    name, damage, to_hit = cells.get("attack", ""), cells.get("damage", ""), cells.get("to_hit")
    all_text = " ".join(filter(None, (name, to_hit, damage, cells.get("damage_type"))))
    if not to_hit and re.fullmatch(r"[-+]?\d{1,3}", name):  # the Attack column holds a bonus, such as `+4`
        if damage and name[0].isdigit():
            creature.guesses.append(f"+{name} to hit, from the number in its Attack column")
        name, to_hit = "", name
    elif not to_hit and len(name) < _MAX_LENGTH and (match := _WITH_BONUS.fullmatch(name)):
        name, to_hit = f"{match['name']} {match['damage']}", match["bonus"]
    attack = NeutralAttack(name or "Attack", damage)
    if not damage and (described := find_attack(re.split("[.:]", name)[0], name)):  # `Bite. +4 to hit, 1d6 damage`
        attack = described
        creature.traits.append((attack.name, name))
    elif not damage and len(name) < _MAX_LENGTH and (match := _NAME_AND_DAMAGE.fullmatch(name)):
        attack.name, attack.damage = match.groups()
    attack.damage, is_complete = _damage_notation(attack.damage, cells.get("damage_type", ""))
    if attack.heals:  # this is a guess, since some sheets write extra damage with a +
        creature.guesses.append(f"{quoted(attack.damage)} heals, since it begins with +")
    if attack.damage:
        own_roll = _own_field_to_hit(to_hit or "", ruleset)
        attack.ruleset_fields = own_roll | cells.get("own", {})
        attack.to_hit = read_bonus(creature, "To hit", to_hit) if to_hit and not own_roll else attack.to_hit
        creature.attacks.append(attack)
    else:
        fields = attack_model(ruleset).model_fields
        own = {field_label(field, fields[field]): value for field, value in cells.get("own", {}).items()}
        all_text = f"{all_text} {as_text(own)}".strip()
        if re.search(r"\d", all_text):
            creature.guesses.append(f"an attack is only in the notes, since {quoted(all_text)} is not understood")
    if all_text and not is_complete:
        creature.add_unmapped_field("Attack", all_text, "; ")


def _own_field_to_hit(text: str, ruleset: AnyRuleset) -> dict[str, Any]:
    """In a game of the GM's own, a To hit column may hold the attack's dice, or the number to roll under."""
    fields = attack_model(ruleset).model_fields
    if "hits_on" in fields and (match := re.fullmatch(r"([0-9]{1,6}) ?%?", text)):
        return {"hits_on": int(match[1])}
    with suppress(ValueError):
        return {"to_hit_dice": parse_roll(text).notation} if "to_hit_dice" in fields else {}
    return {}


def _whole_formula(text: str, type_: str) -> str:
    """Return the damage if all the text is one formula and takes the type, if there is one. Otherwise return ""."""
    text = plain_text(text)
    try:
        *_, last = parse_formula(text)
        if type_ and fold_case(type_) not in last.type_and_tags:
            text = "" if last.type not in (None, MAGICAL) else f"{text} {type_}"
        parts = parse_formula(text)
    except NotationError:
        return ""
    if _NO_SUM.search(text) or (any(part.tags for part in parts) and _PROSE.search(text)):
        return ""
    is_wordy = _AVERAGE_AND_DICE.search(text) or re.search(r"\b(plus|and|damage)\b", text, re.IGNORECASE)
    return as_addend(text) if is_wordy else text


def _damage_notation(text: str, type_: str) -> tuple[str, bool]:
    """Return the damage in Gritkeeper's notation (empty if it cannot be read), and whether that is all the text."""
    text, pierce = _split_pierce(text)
    if formula := _whole_formula(text, type_):
        return formula + pierce, True
    plain = _AVERAGE_AND_DICE.sub(r"\g<dice>", " ".join(text[:_MAX_LENGTH].split()))
    plain = re.sub(r"\b(plus|and)\b", "+", re.sub(r" damage\b\.?", "", plain, flags=re.IGNORECASE))
    first = _ALTERNATIVE.split(plain)[0].strip()
    has_own_type = re.search(r"[^\W\d]{2}$", first.lower().removesuffix(" magical"))  # it ends in a word: `1d6 fire`
    for candidate in (first if has_own_type else f"{first} {type_}".strip(), first, find_damage(text)):
        try:
            parts = parse_formula(candidate)
        except NotationError:
            continue
        # In "1d6 fire on a hit" and "1d6 fire DC 12", the words after the type are prose and not tags.
        if any(part.tags for part in parts) and _PROSE.search(candidate):
            continue
        if not re.fullmatch(r"\d+( ?[-–] ?\d+)+", first):  # `2-8` and `2025-01-06` are not subtractions
            return candidate + pierce, candidate == f"{plain} {type_}".strip()
    return "", False

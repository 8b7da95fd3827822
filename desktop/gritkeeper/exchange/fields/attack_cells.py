"""Reads the fields that describe an attack, or a list of attacks.

Damage that is written as in the tray is taken as it is. Anything else becomes an entry, for the grammar to read.
"""

import re
from contextlib import suppress
from typing import Any

from gritkeeper.domain.abilities import MAX_TIMES
from gritkeeper.domain.damage.hit import MAGICAL, fold_case
from gritkeeper.domain.damage.notation import NotationError, as_addend, parse_formula
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.damage.tokens import plain_text
from gritkeeper.domain.profile import MAX_LIST_LENGTH
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.actions.entries import listed_entries
from gritkeeper.exchange.actions.grammar import read_action
from gritkeeper.exchange.fields.entry_text import entry_start, split_entries
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import attack_model
from gritkeeper.exchange.parsing.game_terms import ABILITY_WORDS, KNOWN_TYPES, could_be_a_type
from gritkeeper.exchange.parsing.html_text import has_html
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature
from gritkeeper.exchange.parsing.loose_record import as_text, read_bonus
from gritkeeper.exchange.parsing.text import quoted, split_outside_brackets

AttackCells = dict[str, Any]  # text by the column's meaning, and a dict of the ruleset's own fields under "own"

_MAX_LENGTH = 300
_PROSE = re.compile(  # a number after a word (`DC 12`), or a word that only a sentence has (`on`)
    r"[^\W\d] \d|\b(a|an|against|at|by|each|every|for|from|hit|if|in|of|on|per|save|the|then|to|vs|when|with)\b",
    re.IGNORECASE,
)
# `Bite 1d6 fire`, `Bite (1d6)`, `Bite: 2` or `Bite 2 fire`, but not `Bite 2`, which may be only a name.
_NAME_AND_DAMAGE = re.compile(r"(\D{1,100}?)(?:[\s:(,-]+(?=\+?\d*d\d)|:\s*(?=\d)|\s+(?=\d+ [^\W\d]))([^()]*)\)?")
_WITH_BONUS = re.compile(  # `Bite +6 2d6`, `Bite (+6): 2d6`, `Bite, +6 to hit, 2d6`
    r"(?P<name>\D+?),? (?P<bracket>\()?(?P<bonus>[-+]\d{1,2})(?: to hit(?!.*damage))?(?(bracket)\))[,:]?"
    r" (?P<damage>\(?\d*[dw]\d.*)"
)
_AVERAGE_AND_DICE = re.compile(r"(?<![\w+-])\d+ ?\( ?(?P<dice>\d*d\d[^()]*)\)")  # `5 (1d6+2)`
_PIERCE = re.compile(r"(?P<before>.*\d.*?)[ ,]+(?:ap|pierce) ?(?P<amount>\d{1,6})\b(?P<after>.*)", re.IGNORECASE)
_RANGE = re.compile(r"\d+( ?- ?\d+)+\b(?!d)")  # `2-8` and `2025-01-06` are not subtractions
_CHOICE = re.compile(r", ?\d*d\d\S*( |$)")  # `1d8, 1d10`
_DIVISION = re.compile(r"[^;\n/]*(?:d\d[^;\n/]*|\)) ?/ ?[2-9](?![\dd-])[^;\n/]*")  # `(2d6+3)/2 fire`
_NAME_AND_FORMULA = re.compile(r"(\D{1,100}?)[\s:,-]+([+(]*\d*[dw][\d%f].*)", re.IGNORECASE)  # `Slam (2d6+3)*2`
_LIST_SEPARATORS = (re.compile(r" ?(?:[;\n]|/(?! ?[-+]\d)) ?"), re.compile(r", ?(?:or |and )?| or | and "))
_SAME_DIE_TWICE = re.compile(r"1?(d\d+)\+\1")  # the grammar knows what Cairn means by this
_COUNTED = re.compile(r"(?P<count>[1-9]\d?) ?[×x]? (?P<name>[^\W\d]\D*)")  # `2 claws`
_NAME_AND_BONUS = re.compile(r"(?P<name>\D+?),? \(?(?P<bonus>[-+]\d{1,2})(?P<is_sure> to hit)?\)?")


def add_attacks(creature: ImportedCreature, cells: AttackCells, ruleset: AnyRuleset, is_ranged: bool = False) -> None:
    text = cells.get("attack", "")
    if "damage" not in cells and _is_prose(text):
        creature.entries += [_with_cells(entry, cells, is_ranged) for entry in split_entries("action", text)]
        return
    for attack_cells in _split_lists(cells):
        for meaning in attack_cells.keys() & {"attack", "damage"}:
            text, pierce = _split_pierce(attack_cells[meaning])
            text, own_fields = ruleset.conversion.split_attack(text)
            text += pierce
            attack_cells = attack_cells | {meaning: text, "own": own_fields | attack_cells.get("own", {})}
        _add_attack(creature, attack_cells, ruleset, is_ranged)


def _is_prose(text: str) -> bool:
    """Return whether the text has actions as a book prints them: each a name, and then sentences."""
    if len(text) > _MAX_LENGTH or has_html(text):
        return True
    start = (
        entry_start(text.replace("*", "").partition("\n")[0], is_paragraph=True) if "." in text or ":" in text else None
    )
    return start is not None and not re.match(r"[-+(\d]|d\d|$", start[1])


def _with_cells(entry: Entry, cells: AttackCells, is_ranged: bool) -> Entry:
    bonus = int(cells["to_hit"]) if re.fullmatch(r"[-+]?[0-9]{1,3}", cells.get("to_hit", "")) else None
    return entry._replace(fields={**entry.fields, **cells.get("own", {})}, to_hit=bonus, is_ranged=is_ranged)


def _split_pierce(text: str) -> tuple[str, str]:
    """Return the text without its pierce, and the pierce as it ends a formula: " ap 2"."""
    match = _PIERCE.fullmatch(text) if len(text) < _MAX_LENGTH else None
    return (match["before"] + match["after"], f" ap {match['amount']}") if match else (text, "")


def _split_lists(cells: AttackCells) -> list[AttackCells]:
    """Split `Bite; Claw` beside `1d6; 1d4`, or else `2 claws (1d4) and bite (1d6)`, into an attack each."""
    texts = {meaning: text for meaning, text in cells.items() if meaning != "own"}
    if len(texts.keys() & {"attack", "damage"}) == 1 and _DIVISION.fullmatch(
        texts.get("attack", texts.get("damage", ""))[:_MAX_LENGTH]
    ):
        return [cells]
    if not re.search(r"[;\n/,]| or | and |^\d\d? ?[×x]? ", f"{texts.get('attack', '')} {texts.get('damage', '')}"):
        return [cells]
    is_one_line = not re.search(r"\n|; ?(?!Damage|Effect)", texts.get("attack", ""))
    if (
        "damage" not in texts
        and is_one_line
        and (listed := listed_entries(Entry("action", "", texts.get("attack", ""))))
    ):
        return [
            cells
            | {"attack": f"{each.name} {each.text}", "listed": each, "own": {**each.fields, **cells.get("own", {})}}
            for each in listed
        ]
    splits = {meaning: _ways_to_split(text) for meaning, text in texts.items()}
    leading = splits.get("attack") or splits.get("damage", [])[:1]
    for items in leading if "damage" in texts else leading[:1]:
        if "attack" in texts and "damage" in texts:
            splits["damage"] += [_one_for_each_name(items, each) for each in splits["damage"][:2]]
        lists = {key: next((way for way in ways if len(way) == len(items)), []) for key, ways in splits.items()}
        if 1 < len(items) <= MAX_LIST_LENGTH and lists.get("damage", items):  # a cell that is no such list is shared
            split = [cells | {key: each[index] for key, each in lists.items() if each} for index in range(len(items))]
            return split if "damage" in texts else [each for attack in split for each in _split_lists(attack)]
    return [cells]


def _ways_to_split(text: str) -> list[list[str]]:
    return [[item.strip() for _, item in split_outside_brackets(text, each)] for each in _LIST_SEPARATORS]


def _one_for_each_name(names: list[str], damages: list[str]) -> list[str]:
    """Return `1d4, 1d8` for `1d4/1d4/1d8`, if the names are `2 claws/1 bite`."""
    counts = [int(match["count"]) if (match := _COUNTED.fullmatch(name)) else 1 for name in names]
    return [damages[sum(counts[:index])] for index in range(len(names))] if sum(counts) == len(damages) else []


def _add_attack(creature: ImportedCreature, cells: AttackCells, ruleset: AnyRuleset, is_ranged: bool) -> None:
    written, damage, to_hit = cells.get("attack", ""), cells.get("damage", ""), cells.get("to_hit")
    all_text = " ".join(filter(None, (written, to_hit, damage, cells.get("damage_type"))))
    name, to_hit, own = _split_name(creature, written, to_hit, bool(damage))
    if not damage and len(name) < _MAX_LENGTH and (match := _NAME_AND_DAMAGE.fullmatch(name)):
        name, damage = match[1], re.sub(r"^d", "1d", match[2]) if name.endswith(")") else match[2]
    elif not damage and len(name) < _MAX_LENGTH and (match := _NAME_AND_FORMULA.fullmatch(name)):
        name, damage = match.groups()
    damage, is_complete = _damage_notation(damage, cells.get("damage_type", ""), name)
    if "damage" not in cells and not is_complete and (entries := _as_entries(written, cells)):
        creature.entries += [_with_cells(entry, cells, is_ranged) for entry in entries]
        return
    if damage:
        attack = NeutralAttack(name or "Attack", damage, ranged=is_ranged)
        own_roll = _own_field_to_hit(to_hit or "", ruleset)
        attack.ruleset_fields = own | own_roll | cells.get("own", {})
        attack.to_hit = read_bonus(creature, "To hit", to_hit) if to_hit and not own_roll else None
        if attack.heals:  # this is a guess, since some sheets write extra damage with a +
            creature.guesses.append(f"{quoted(damage)} heals, since it begins with +")
        if to_hit and not own_roll and attack.to_hit is None:
            creature.report_unread(f"The roll to hit of {attack.name}", to_hit)
        if not is_complete and "damage" in cells and _has_more(cells["damage"], damage):
            creature.guesses.append(f"{attack.name}: {quoted(cells['damage'])} is read as {quoted(damage)}")
        creature.attacks.append(attack)
        creature.understood += [written, cells.get("damage", "") if is_complete else damage, cells.get("to_hit", "")]
    else:
        fields = attack_model(ruleset).model_fields
        labelled = {field_label(field, fields[field]): value for field, value in cells.get("own", {}).items()}
        all_text = f"{all_text} {as_text(labelled)}".strip()
        if re.search(r"\d", all_text) or "damage" in cells:
            creature.report_unread("An attack", all_text)
    if all_text and not is_complete:
        creature.add_unmapped_field("Attack", all_text, "; ")


def _has_more(cell: str, damage: str) -> bool:
    return len(re.findall(r"\d+", _AVERAGE_AND_DICE.sub(r"\g<dice>", cell))) != len(re.findall(r"\d+", damage))


def _split_name(
    creature: ImportedCreature, name: str, to_hit: str | None, has_damage: bool
) -> tuple[str, str | None, dict[str, Any]]:
    """Return the name, the bonus to hit and the attack's other fields, from a cell such as `2 claws +3`."""
    if not to_hit and re.fullmatch(r"[-+]?\d{1,3}", name):  # the Attack column holds a bonus, such as `+4`
        if has_damage and name[0].isdigit():
            creature.guesses.append(f"+{name} to hit, from the number in its Attack column")
        return "", name, {}
    if to_hit or len(name) >= _MAX_LENGTH:
        match = None
    elif match := _WITH_BONUS.fullmatch(name):
        return f"{match['name']} {match['damage']}", match["bonus"], {}
    elif has_damage and (match := _NAME_AND_BONUS.fullmatch(re.sub(r"^\d+ ?[×x]? ", "", name))):
        if not match["is_sure"]:  # it may be a magic weapon's name
            creature.guesses.append(f"{match['bonus']} to hit, from {quoted(name)}")
        name, to_hit = name[: name.index(match["name"]) + len(match["name"])], match["bonus"]
    if has_damage and (counted := _COUNTED.fullmatch(name)) and int(counted["count"]) <= MAX_TIMES:
        return counted["name"], to_hit, {"times": int(counted["count"])}
    return name, to_hit, {}


def _as_entries(text: str, cells: AttackCells) -> list[Entry]:
    """Return the text as entries, if it has a name and then something for the grammar to read."""
    if (entry := cells.get("listed")) and not entry.text:
        return [entry._replace(section="trait")]
    if listed := listed_entries(Entry("action", "", text)):
        return listed
    name, rest = entry_start(text, is_paragraph=True) or ("Attack", text)
    return [Entry("action", name, rest)] if read_action(rest).attacks else []


def _own_field_to_hit(text: str, ruleset: AnyRuleset) -> dict[str, Any]:
    """In a game of the GM's own, a To hit column may hold the attack's dice, or the number to roll under."""
    fields = attack_model(ruleset).model_fields
    if "hits_on" in fields and (match := re.fullmatch(r"([0-9]{1,6}) ?%?", text)):
        return {"hits_on": int(match[1])}
    with suppress(ValueError):
        return {"to_hit_dice": parse_roll(text).notation} if "to_hit_dice" in fields else {}
    return {}


def _damage_notation(text: str, type_: str, attack_name: str) -> tuple[str, bool]:
    """Return the damage in Gritkeeper's notation (empty if it cannot be read), and whether that is all the text."""
    text, pierce = _split_pierce(plain_text(text[:_MAX_LENGTH]))
    if not text or _RANGE.match(text):
        return "", False
    before, _, last_word = text.rpartition(" ")
    if (
        before
        and last_word.isalpha()
        and last_word.lower() not in KNOWN_TYPES
        and last_word.lower() in attack_name.lower()
    ):
        text = before  # `2d6 bite`
    if formula := _whole_formula(text, type_):
        return formula + pierce, True
    own_type = [word for word in re.findall(r"[\d)] ([^\W\d]+)", text.lower())[:1] if could_be_a_type(word)]
    damage = _whole_formula(text, "") or read_action(f"+0 to hit. Damage: {text}", own_type).attacks[0].damage
    return ("", False) if damage == "0" else ((_whole_formula(damage, type_) or damage) + pierce, False)


def _whole_formula(text: str, type_: str) -> str:
    """Return the damage if all the text is one formula and takes the type, if there is one. Otherwise return ""."""
    try:
        *_, last = parse_formula(text)
        if type_ and fold_case(type_) not in last.type_and_tags:
            text = "" if last.type not in (None, MAGICAL) else f"{text} {type_}"
        parts = parse_formula(text)
    except NotationError:
        return ""
    words = {word for part in parts for word in part.type_and_tags}
    is_prose = (any(part.tags for part in parts) and _PROSE.search(text)) or not words.isdisjoint(
        ABILITY_WORDS.keys() - KNOWN_TYPES
    )
    if is_prose or _CHOICE.search(text) or _SAME_DIE_TWICE.fullmatch(text):
        return ""
    is_wordy = _AVERAGE_AND_DICE.search(text) or re.search(r"\b(plus|and|damage)\b", text, re.IGNORECASE)
    return as_addend(text) if is_wordy else text

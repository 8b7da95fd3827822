"""Reads the fields that describe an attack.

Damage that is written as in the tray is taken as it is. Anything else becomes an entry, for the grammar to read.
"""

import re
from contextlib import suppress
from typing import Any

from gritkeeper.domain.abilities import MAX_TIMES
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.actions.entries import listed_entries
from gritkeeper.exchange.actions.grammar import read_action
from gritkeeper.exchange.actions.inflicted import condition_in_brief
from gritkeeper.exchange.fields.attack_lists import COUNTED, AttackCells, split_lists
from gritkeeper.exchange.fields.damage_cell import MAX_LENGTH, read_damage, split_pierce
from gritkeeper.exchange.fields.entry_text import EntryStart, entry_start, split_entries
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import attack_model, split_own_fields
from gritkeeper.exchange.parsing.html_text import has_html
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature
from gritkeeper.exchange.parsing.loose_record import as_text, read_bonus
from gritkeeper.exchange.parsing.text import quoted

_NAME_AND_DAMAGE = (
    # `Bite 1d6 fire`, `Bite (1d6)`, `Bite: 2` or `Bite 2 fire`, but not `Bite 2`, which may be only a name.
    re.compile(r"(\D{1,100}?)(?:[\s:(,-]+(?=\+?\d*[dwW]\d)|:\s*(?=\d)|\s+(?=\d+ [^\W\d]))([^()]*)\)?"),
    re.compile(r"(\D{1,100}?)[\s:,-]+([+(]*\d*[dw][\d%f].*)", re.IGNORECASE),  # `Slam (2d6+3)*2`
)
_WITH_BONUS = re.compile(  # `Bite +6 2d6`, `Bite (+6): 2d6`, `Bite, +6 to hit, 2d6`
    r"(?P<name>\D+?),? (?P<bracket>\()?(?P<bonus>[-+]\d{1,2})(?: to hit(?!.*damage))?(?(bracket)\))[,:]?"
    r" (?P<damage>\(?\d*[dwW]\d.*)"
)
_ENDS_IN_BONUS = re.compile(r"(?P<name>(?:\d+ )?\D+?),? \(?(?P<bonus>[-+]\d{1,2})(?P<is_sure> to hit)?\)?")
_BONUS = re.compile(r"[-+]?[0-9]{1,3}")
_ENDS_IN_COUNT = re.compile(r"(?P<attack>.*d\d.*(?:[-+]\d+|[a-z]{3}|\)(?= [x×]\d))) [x×] ?(?P<count>[2-9])")
_BONUS_AFTER_DAMAGE = re.compile(
    r"(?P<rest>\D+\d*d\d[^(),]*?),? (?:\((?P<bonus>[-+]\d{1,2})\)|(?P<plain>[-+]\d{1,2}) to hit)"
)


def add_attacks(creature: ImportedCreature, cells: AttackCells, ruleset: AnyRuleset, is_ranged: bool = False) -> None:
    if "damage" not in cells and _is_prose(cells.get("attack", "")):
        creature.entries += [_with_cells(entry, cells, is_ranged) for entry in split_entries("action", cells["attack"])]
        return
    for attack_cells in (_without_count(creature, each) for each in split_lists(cells)):
        for meaning in attack_cells.keys() & {"attack", "damage"}:
            text, pierce = split_pierce(attack_cells[meaning])
            text, own_fields = split_own_fields(text, ruleset)
            creature.understood += [attack_cells[meaning]] if own_fields else []
            attack_cells = attack_cells | {meaning: text + pierce, "own": own_fields | attack_cells.get("own", {})}
        _add_attack(creature, attack_cells, ruleset, is_ranged)


def _without_count(creature: ImportedCreature, cells: AttackCells) -> AttackCells:
    """Take the `x2` off `mace +4 (1d6+2) x2`. Straight after dice, as in `2d6 x 2`, it doubles them instead."""
    if "damage" in cells or not (match := _ENDS_IN_COUNT.fullmatch(cells.get("attack", "")[:MAX_LENGTH])):
        return cells
    creature.guesses.append(f"{quoted(match[0])} is {match['count']} attacks")
    return cells | {"attack": match["attack"], "own": {"times": int(match["count"]), **cells.get("own", {})}}


def _is_prose(text: str) -> bool:
    """Return whether the text has actions as a book prints them: each a name, and then sentences."""
    if len(text) > MAX_LENGTH or has_html(text):
        return True
    if "." not in text and ":" not in text:
        return False
    start = entry_start(text.replace("*", "").partition("\n")[0], is_paragraph=True)
    return start is not None and not re.match(r"[-+(\d]|d\d|$", start.text)


def _with_cells(entry: Entry, cells: AttackCells, is_ranged: bool) -> Entry:
    bonus = int(cells["to_hit"]) if _BONUS.fullmatch(cells.get("to_hit", "")) else None
    return entry._replace(fields={**entry.fields, **cells.get("own", {})}, to_hit=bonus, is_ranged=is_ranged)


def _add_attack(creature: ImportedCreature, cells: AttackCells, ruleset: AnyRuleset, is_ranged: bool) -> None:
    written, type_ = cells.get("attack", ""), cells.get("damage_type", "")
    name, to_hit = _split_bonus(creature, cells)
    name, damage_text = (name, cells["damage"]) if "damage" in cells else _split_damage(name)
    damage = read_damage(damage_text, type_, name)
    if "damage" not in cells and not damage.is_complete and (entries := _as_entries(written)):
        creature.entries += [_with_cells(entry, cells, is_ranged) for entry in entries]
        return
    all_text = " ".join(filter(None, (written, cells.get("to_hit"), cells.get("damage"), type_)))
    if damage.formula:
        attack = _new_attack(creature, name, damage.formula, to_hit, ruleset)
        attack.ranged, attack.ruleset_fields = is_ranged, attack.ruleset_fields | cells.get("own", {})
        if not damage.is_complete and (condition := condition_in_brief(damage_text)):
            attack.ruleset_fields.setdefault("condition", condition)
        if damage.is_a_guess:
            creature.guesses.append(f"{attack.name}: {quoted(damage_text)} is read as {quoted(damage.formula)}")
        creature.attacks.append(attack)
        creature.understood += [name, to_hit, damage_text if damage.is_complete else damage.formula]
    else:
        fields = attack_model(ruleset).model_fields
        labelled = {field_label(field, fields[field]): value for field, value in cells.get("own", {}).items()}
        all_text = f"{all_text} {as_text(labelled)}".strip()
        if re.search(r"\d", all_text) or "damage" in cells:
            creature.report_unread("An attack", all_text)
    if all_text and not damage.is_complete:
        creature.add_unmapped_field("Attack", all_text, "; ")


def _split_bonus(creature: ImportedCreature, cells: AttackCells) -> tuple[str, str]:
    """Return the attack's field without its bonus to hit, and that bonus."""
    name, to_hit = cells.get("attack", ""), cells.get("to_hit", "")
    if to_hit or len(name) >= MAX_LENGTH or not re.search(r"\d", name):
        return name, to_hit
    if _BONUS.fullmatch(name):
        if "damage" in cells and name[0].isdigit():
            creature.guesses.append(f"+{name} to hit, from the number in its Attack column")
        return "", name
    if match := _WITH_BONUS.fullmatch(name):
        return f"{match['name']} {match['damage']}", match["bonus"]
    if match := _BONUS_AFTER_DAMAGE.fullmatch(name):
        return match["rest"], match["bonus"] or match["plain"]
    if "damage" in cells and (match := _ENDS_IN_BONUS.fullmatch(name)):
        if not match["is_sure"]:  # it may be a magic weapon's name
            creature.guesses.append(f"{match['bonus']} to hit, from {quoted(name)}")
        return match["name"], match["bonus"]
    return name, ""


def _split_damage(text: str) -> tuple[str, str]:
    matches = (pattern.fullmatch(text) for pattern in _NAME_AND_DAMAGE if len(text) < MAX_LENGTH)
    if not (match := next(filter(None, matches), None)):
        return text, ""
    return match[1], re.sub(r"^d", "1d", match[2]) if text.endswith(f"({match[2]})") else match[2]


def _new_attack(creature: ImportedCreature, name: str, damage: str, to_hit: str, ruleset: AnyRuleset) -> NeutralAttack:
    attack = NeutralAttack(name or "Attack", damage, ruleset_fields=_own_field_to_hit(to_hit, ruleset))
    if to_hit and not attack.ruleset_fields:
        attack.to_hit = read_bonus(creature, "To hit", to_hit)
        if attack.to_hit is None:
            creature.report_unread(f"The roll to hit of {attack.name}", to_hit)
    if (counted := COUNTED.fullmatch(name)) and int(counted["count"]) <= MAX_TIMES:
        attack.name, attack.ruleset_fields["times"] = counted["name"], int(counted["count"])
    if attack.heals:  # this is a guess, since some sheets write extra damage with a +
        creature.guesses.append(f"{quoted(damage)} heals, since it begins with +")
    return attack


def _as_entries(text: str) -> list[Entry]:
    """Return the text as entries, if it has something for the grammar to read."""
    if listed := listed_entries(Entry("action", "", text)):
        return listed
    name, rest, _ = entry_start(text, is_paragraph=True) or EntryStart("Attack", text)
    return [Entry("action", name, rest)] if read_action(rest).attacks else []


def _own_field_to_hit(text: str, ruleset: AnyRuleset) -> dict[str, Any]:
    """In a game of the GM's own, a To hit column may hold the attack's dice, or the number to roll under."""
    fields = attack_model(ruleset).model_fields if text else {}
    if "hits_on" in fields and (match := re.fullmatch(r"([0-9]{1,6}) ?%?", text)):
        return {"hits_on": int(match[1])}
    with suppress(ValueError):
        return {"to_hit_dice": parse_roll(text).notation} if "to_hit_dice" in fields else {}
    return {}

"""Reads a record's lists of traits and actions. An item may be a mapping, a pair of name and text, or only text."""

import re
from typing import Any

from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.actions.grammar import read_action
from gritkeeper.exchange.actions.short_form import split_attack_list
from gritkeeper.exchange.fields.entry_text import entry_start, split_entries
from gritkeeper.exchange.parsing.game_terms import ABILITY_WORDS, SAVE_WORDS
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature, Section
from gritkeeper.exchange.parsing.labels import label_key
from gritkeeper.exchange.parsing.limits import split_limits
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_list, as_text, read_bonus, read_number
from gritkeeper.exchange.parsing.markup import readable_text, without_emphasis

_NAME_KEYS, _TEXT_KEYS = (
    ("name", "title", "nom", "nombre", "weapon", "attack"),
    ("desc", "description", "text", "effect", "content"),
)
_PARSED_TEXT_FIELDS = "spellcasting multiattack_type actions action_options options attacks"  # 5e-bits' copy of a text
_BONUS_KEYS = ("attack_bonus", "to_hit", "bonus", "hit", "atk", "modifier", "attack_modifier", "mod")
_ATTACK_LABELS = ("Attack bonus", "To hit", "Damage", "Damage dice", "Damage bonus", "DC")
_STRIKE = re.compile(r"\W*(?P<range>Melee|Ranged)\W+(?:\w+-actions?\W+)?(?P<name>\w.*)")  # `Melee ⬻ tail`


def is_entry_list(value: object) -> bool:
    items = value if isinstance(value, list) else []
    return any(
        isinstance(item, dict)
        and "value" not in item
        and not {label_key(str(key)) for key in item}.isdisjoint(_TEXT_KEYS)
        for item in items
    )


def read_entries(creature: ImportedCreature, section: Section, key: str, value: Any) -> None:
    is_ranged = label_key(key) == "ranged"
    if isinstance(value, dict) and LooseRecord(value).take(*_NAME_KEYS, *_TEXT_KEYS) is None:  # texts by name
        value = [{name: each} for name, each in value.items()]
    for item in as_list(value):
        if isinstance(item, dict):
            entries = [_read_mapping(creature, section, item)]
        elif isinstance(item, list):
            entries = [Entry(section, _name(item[0]), readable_text(as_text(item[1:])))] if item else []
        else:
            entries = _read_text(section, readable_text(as_text(item)))
        creature.entries += [
            each._replace(is_ranged=is_ranged or each.is_ranged)
            for each in entries
            if each.name or each.text or each.stated
        ]


def _name(value: object) -> str:
    return without_emphasis(readable_text(as_text(value)))


def _read_text(section: Section, text: str) -> list[Entry]:
    if section == "action" and not entry_start(without_emphasis(text), is_paragraph=False) and split_attack_list(text):
        return [Entry(section, "", text)]
    is_only_a_name = len(text) < 40 and not re.search(r"[.:\d]", text)
    return [Entry(section, text, "")] if is_only_a_name else split_entries(section, text)


def _read_mapping(creature: ImportedCreature, section: Section, item: dict[Any, Any]) -> Entry:
    if len(item) == 1 and LooseRecord(item).take(*_NAME_KEYS, *_TEXT_KEYS) is None:  # `{Bite: "+4 to hit"}`
        [(title, inner)] = item.items()
        item = {**inner, "name": title} if isinstance(inner, dict) else {"name": title, "desc": inner}
        item = {} if label_key(str(title)) in (*_NAME_KEYS, *_TEXT_KEYS) else item
    record = LooseRecord(item)
    usage = record.take("usage")
    brackets, name = usage_in_brackets(usage), _name(record.take(*_NAME_KEYS))
    name += "" if split_limits(name)[1] else brackets
    stored = record.take(*_TEXT_KEYS)
    texts = (*map(as_text, as_list(stored)), "" if brackets else as_text(usage).removeprefix("type "))
    entry = Entry(section, name, readable_text("\n".join(filter(None, texts))))
    has_damage = any(label_key(str(key)) in ("damage", "damagedice", "dmg") and value for key, value in item.items())
    if section != "trait" and has_damage and not any(each.damage != "0" for each in read_action(entry.text).attacks):
        entry = _with_stated_attack(creature, entry, record)
    _note_other_fields(creature, entry, record)
    return entry


def _note_other_fields(creature: ImportedCreature, entry: Entry, record: LooseRecord) -> None:
    """Keep the unread fields of a trait or action for the notes, except ids and those that repeat its text."""
    name, text = split_limits(entry.name)[0], entry.text
    record.drop(f"id index key slug url {_PARSED_TEXT_FIELDS if text else ''}")
    numbers_in_text = {"0", *re.findall(r"\d+", text)}  # Open5e gives a bonus of 0 to what is no attack
    for label, value in record.remaining_fields().items():
        if label in _ATTACK_LABELS and (numbers := re.findall(r"\d+", value)):
            is_repeat = numbers_in_text.issuperset(numbers)
        else:
            is_repeat = not value.isdecimal() and value in text  # a bare number may be there by chance
        if not is_repeat:
            creature.add_unmapped_field(label, f"{name}: {value}" if name else value, "; ")
            if label not in _ATTACK_LABELS and not text:
                creature.unknown_fields.append((label, value))


def usage_in_brackets(usage: object) -> str:
    """Return a limit that has a field of its own as most sources write it, after the name: ` (3/Day)`."""
    if not usage:
        return ""
    record = LooseRecord(usage)
    written = {
        "per day": f"{record.take_text('times')}/Day",
        "recharge on roll": f"Recharge {record.take_text('min_value')}",
        "recharge after rest": "1/Rest" if "short" in record.take_text("rest_types") else "1/Day",
    }
    brackets = f" ({written.get(record.take_text('type'), as_text(usage))})"
    return brackets if split_limits(f"Name{brackets}")[0] == "Name" else ""


def _stated_damage(record: LooseRecord) -> str:
    parts, type_ = [], record.take_text("damage_type").lower()
    if dice := record.take_text("damage_dice"):
        parts.append(
            f"{dice}+{record.take_text('damage_bonus') or 0}".replace("+-", "-").removesuffix("+0") + f" {type_}"
        )
    for item in record.take_list("damage", "dmg"):
        options = LooseRecord(LooseRecord(item).take("from")).take_list("options")  # of a choice, take the first
        part = LooseRecord(options[0] if options else item)
        if not isinstance(item, dict):
            parts.append(f"{readable_text(as_text(item))} {type_}")
        elif dice := part.take_text("damage_dice", "dice", "formula", "roll"):
            kind = part.take("damage_type", "type")
            parts.append(f"{dice} {(LooseRecord(kind).take_text('name') or as_text(kind)).lower()}")
    return " + ".join(filter(None, map(str.strip, parts))).lstrip("+ ")  # a leading + would heal


def _with_stated_attack(creature: ImportedCreature, entry: Entry, record: LooseRecord) -> Entry:
    """Give the entry the attack that its fields describe. Those may hold prose too, so the grammar reads them."""
    written = _stated_damage(record)
    action = read_action(f"+0 to hit. Damage: {written}")
    if (attack := action.attacks[0]).damage == "0":
        creature.report_unread(f"The attack {entry.name}", written)
        return entry._replace(text=f"{entry.text}\nDamage: {written}".strip())
    if match := _STRIKE.fullmatch(entry.name):
        entry = entry._replace(name=match["name"], is_ranged=match["range"] == "Ranged")
    if len(re.findall(r"[^\W\d]{2,}", written)) > len(re.findall(r"[^\W\d]{2,}", attack.damage)):
        entry = entry._replace(text=f"{entry.text}\nDamage: {written}".strip())
    attack = NeutralAttack("", attack.damage, ruleset_fields=attack.ruleset_fields)
    attack.to_hit = read_bonus(creature, "To hit", record.take(*_BONUS_KEYS))
    save = LooseRecord(dc := record.take("dc", "save_dc"))  # 5e-bits has the whole save under this key
    ability = LooseRecord(save.take("dc_type")).take_text("name") or record.take_text("save_ability", "save")
    if known := (ABILITY_WORDS | SAVE_WORDS).get(ability.lower()):
        attack.save, attack.dc = (
            known,
            read_number(creature, "DC", save.take("dc_value") if isinstance(dc, dict) else dc),
        )
        success = save.take_text("success_type") or record.take_text("half_on_save", "on_save", "success")
        attack.half_on_save = success.lower() in ("half", "yes", "true", "other")
    elif dc or ability:
        creature.add_unmapped_field("DC", f"{entry.name}: {as_text([ability, dc])}", "; ")
    return entry._replace(stated=(attack,))

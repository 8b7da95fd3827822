"""Reads records that follow the d20 System Reference Document (SRD): 5e-bits, Open5e and Fantasy Statblocks."""

import json
import re
from contextlib import suppress
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import ABILITIES, Creature, NeutralAttack
from gritkeeper.exchange.parsing.described_abilities import LAIR, LEGENDARY, REACTION
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.json_text import replace_lone_surrogates
from gritkeeper.exchange.parsing.limits import split_limits
from gritkeeper.exchange.parsing.loose_record import (
    LooseRecord,
    as_list,
    as_text,
    merge_fields,
    read_bonus,
    read_number,
)
from gritkeeper.exchange.parsing.prose import (
    ABILITY_NAMES,
    add_action,
    add_condition_immunities,
    add_damage_traits,
    find_attack,
)
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import quoted

HEALTH_FIELDS = ("hit_points", "hp", "hits", "health", "max_hp")
DAMAGE_TRAIT_FIELDS = {
    "resist": "damage_resistances",
    "vulnerable": "damage_vulnerabilities",
    "immune": "damage_immunities",
}
ACTION_SUFFIXES = {  # what is added to the name of an action, by the field that lists it
    "actions": "",
    "attacks": "",
    "bonus_actions": " (bonus action)",
    "reactions": REACTION,
    "legendary_actions": LEGENDARY,
    "mythic_actions": " (mythic)",
    "lair_actions": LAIR,
}
_IGNORED_FIELDS = (
    "index url slug id pk model route image img_main layout statblock updated_at created_at document document__slug "
    "document__url document__license_url v2_converted_path columns dice render bestiary"
)
_PARSED_TEXT_FIELDS = "spellcasting multiattack_type actions action_options options attacks"  # 5e-bits' copy of a text
_ATTACK_LABELS = ("Attack bonus", "To hit", "Damage", "Damage dice", "Damage bonus", "DC")
_SAVE = re.compile(r"(?P<name>[a-z]{3,12}):? ?(?P<bonus>[-+]?\d{1,3})", re.IGNORECASE)  # `Dex +4`


def read(data: JsonObject) -> Creature:
    record = LooseRecord(_apply_list_edits(dict(_unpack_json_field(name, value) for name, value in data.items())))
    record.drop(_IGNORED_FIELDS)
    creature = ImportedCreature(record.take_text("name"), size=record.take_text("size"), is_described=True)
    creature.role = record.take_text("role", "type").capitalize()
    _read_health(creature, record)
    _read_armor_class(creature, record.take_list("armor_class", "ac"))
    _read_abilities(creature, record)
    creature.tags = [as_text(tag) for tag in record.take_list("tags")]
    if rating := record.take_text("challenge_rating", "cr"):
        record.drop("cr")  # Open5e gives both
        creature.tags.append(challenge_tag(rating))
    for trait, field in DAMAGE_TRAIT_FIELDS.items():
        add_damage_traits(creature, trait, [as_text(entry) for entry in record.take_list(field)])
    add_condition_immunities(creature, record.take_text("condition_immunities"))
    creature.damage_threshold = read_number(creature, "Damage threshold", record.take("damage_threshold"))
    for entries in (record.take_list("special_abilities"), record.take_list("traits")):
        for name, text, trait_fields in map(_split_entry, entries):
            if name or text:
                creature.traits.append((name, text))
            note_other_fields(creature, name, text, trait_fields)
    for field, suffix in ACTION_SUFFIXES.items():
        for name, text, action in map(_split_entry, record.take_list(field)):
            if name or text:
                fallback = None if find_attack(name, text) else _attack_from_fields(creature, name + suffix, action)
                add_action(creature, name + suffix, text, fallback)
            note_other_fields(creature, name, text, action)
    if spells := "\n".join(filter(None, map(as_text, record.take_list("spells", "spell_list")))):
        creature.traits.append(("Spells", spells))
    creature.notes = [record.take_text(field) for field in ("desc", "description", "notes")]
    merge_fields(creature.unmapped_fields, record.remaining_fields())
    return creature


def challenge_tag(rating: str) -> str:
    return "CR " + {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}.get(rating, rating.removesuffix(".0"))


def note_other_fields(creature: Creature, name: str, text: str, entry: LooseRecord) -> None:
    """Keep the unread fields of a trait or action for the notes, except ids and those that repeat its text."""
    name, _ = split_limits(name)
    entry.drop(f"id index key slug url {_PARSED_TEXT_FIELDS if text else ''}")
    numbers_in_text = {"0", *re.findall(r"\d+", text)}  # Open5e gives a bonus of 0 to what is no attack
    for label, value in entry.remaining_fields().items():
        if label in _ATTACK_LABELS and (numbers := re.findall(r"\d+", value)):
            is_repeat = numbers_in_text.issuperset(numbers)
        else:
            is_repeat = not value.isdecimal() and value in text  # a bare number may be there by chance
        if not is_repeat:
            creature.add_unmapped_field(label, f"{name}: {value}" if name else value, "; ")


def _unpack_json_field(name: Any, value: Any) -> tuple[Any, Any]:
    """Turn `actions_json`, a string of JSON as Open5e's repository stores it, into `actions`, a list."""
    if str(name).endswith("_json") and isinstance(value, str):
        with suppress(ValueError):
            return name.removesuffix("_json"), json.loads(replace_lone_surrogates(value))
    return name, value


def _apply_list_edits(data: JsonObject) -> JsonObject:
    """Merge Fantasy Statblocks' `actions+` into `actions`, and rename its `actions-` so that it becomes a note."""
    for name in [name for name in data if str(name).endswith(("+", "-"))]:
        if name.endswith("+"):
            data[name[:-1]] = as_list(data.get(name[:-1])) + as_list(data.pop(name))
        else:
            data[f"without {name[:-1]}"] = data.pop(name)
    return data


def _read_health(creature: Creature, record: LooseRecord) -> None:
    if (health := record.take(*HEALTH_FIELDS)) is None:
        health = record.take("hit_points_roll", "hit_dice")
    creature.health = read_number(creature, "HP", health, required=True)
    if base_creature := record.take_text("extends", "monster", "creature"):
        if creature.health is None:
            raise Unreadable(f"It takes its stats from {quoted(base_creature)}, which is outside this file.")
        creature.unmapped_fields["Extends"] = base_creature


def _read_armor_class(creature: Creature, entries: list[Any]) -> None:
    if entries:
        first = entries[0].get("value") if isinstance(entries[0], dict) else entries[0]
        creature.armor_class = read_number(creature, "AC", first)
    if len(entries) > 1:
        creature.guesses.append(f"AC {creature.armor_class}: the first of {len(entries)}")
        creature.unmapped_fields["AC"] = "; ".join(map(as_text, entries))


def _read_abilities(creature: Creature, record: LooseRecord) -> None:
    stats = record.take_list("stats")  # Fantasy Statblocks lists the six scores in order
    scores = dict(zip(ABILITIES, stats, strict=True)) if len(stats) == len(ABILITIES) else {}
    if stats and not scores:
        creature.unmapped_fields["Stats"] = as_text(stats)
    saves, other_saves = split_saves(record.take_list("saves"))
    skills = []
    for proficiency in map(LooseRecord, record.take_list("proficiencies")):  # 5e-bits: `Skill: Stealth`
        kind, _, name = LooseRecord(proficiency.take("proficiency")).take_text("name").partition(": ")
        if kind == "Saving Throw":
            saves[name] = proficiency.take("value")
        else:
            skills.append(f"{name} {proficiency.take_text('value')}")
    if skills := skills or record.take_list("skillsaves"):
        creature.unmapped_fields["Skills"] = as_text(skills)
    for ability, name in ABILITY_NAMES.items():
        if (score := read_number(creature, ability, record.take(name, ability) or scores.get(ability))) is not None:
            creature.scores[ability] = score
        save = saves.pop(ability, record.take(f"{name}_save"))
        if (bonus := read_number(creature, f"{ability} save", save)) is not None:
            creature.saves[ability] = bonus
    if text := as_text([*other_saves, saves]):
        creature.unmapped_fields["Saves"] = text
    creature.initiative = read_bonus(creature, "Initiative", record.take("modifier", "initiative"))


def split_saves(entries: list[Any]) -> tuple[dict[str, Any], list[Any]]:
    """Return the bonuses by ability, and the saves that name none. An entry is `{"dex": 4}` or `Dex +4, Con +2`."""
    saves: dict[str, Any] = {}
    others: list[Any] = []
    for entry in entries:
        if isinstance(entry, dict):
            saves |= {str(name)[:3].upper(): bonus for name, bonus in entry.items() if _is_ability(name)}
            others.append({name: bonus for name, bonus in entry.items() if not _is_ability(name)})
            continue
        for text in re.split("[,;]", as_text(entry)):
            if (match := _SAVE.fullmatch(text.strip())) and _is_ability(match["name"]):
                saves[match["name"][:3].upper()] = match["bonus"]
            else:
                others.append(text)
    return saves, others


def _is_ability(name: object) -> bool:
    return str(name)[:3].upper() in ABILITIES


def usage_in_brackets(usage: object) -> str:
    """Return a limit that has a field of its own as most sources write it, after the name: ` (3/Day)`."""
    record = LooseRecord(usage)
    written = {
        "per day": f"{record.take_text('times')}/Day",
        "recharge on roll": f"Recharge {record.take_text('min_value')}",
        "recharge after rest": "1/Rest" if "short" in record.take_text("rest_types") else "1/Day",
    }
    brackets = f" ({written.get(record.take_text('type'), as_text(usage))})"
    return brackets if usage and split_limits(f"Name{brackets}")[0] == "Name" else ""


def _split_entry(entry: object) -> tuple[str, str, LooseRecord]:
    """Return the name, text and other fields of a trait or action, which may be a dict, a pair or only text."""
    if isinstance(entry, dict):
        record = LooseRecord(entry)
        stored = record.take("usage")
        brackets = usage_in_brackets(stored)
        name, usage = record.take_text("name") + brackets, "" if brackets else as_text(stored).removeprefix("type ")
        return name, "\n".join(filter(None, (record.take_text("desc", "description", "text"), usage))), record
    name, *text = entry if isinstance(entry, list) and entry else ("", entry)
    return as_text(name), as_text(text), LooseRecord(None)


def _attack_from_fields(creature: Creature, name: str, action: LooseRecord) -> NeutralAttack | None:
    parts = []
    if dice := action.take_text("damage_dice"):
        parts.append(f"{dice}+{action.take_text('damage_bonus') or 0}".replace("+-", "-").removesuffix("+0"))
    for entry in action.take_list("damage"):
        options = LooseRecord(LooseRecord(entry).take("from")).take_list("options")  # of a choice, take the first
        part = LooseRecord(options[0] if options else entry)
        if dice := part.take_text("damage_dice") if isinstance(entry, dict) else as_text(entry):
            parts.append(f"{dice} {LooseRecord(part.take('damage_type')).take_text('name').lower()}".strip())
    if not (damage := " + ".join(filter(None, parts)).lstrip("+ ")):  # a leading + would heal
        return None
    attack = NeutralAttack(name, damage, read_bonus(creature, "To hit", action.take("attack_bonus", "to_hit")))
    save = LooseRecord(dc := action.take("dc"))
    if (ability := LooseRecord(save.take("dc_type")).take_text("name").upper()) in ABILITIES:
        attack.save, attack.dc = ability, read_number(creature, "DC", save.take("dc_value"))
        attack.half_on_save = save.take_text("success_type") != "none"
    elif dc:
        creature.add_unmapped_field("DC", f"{name}: {as_text(dc)}", "; ")
    return attack

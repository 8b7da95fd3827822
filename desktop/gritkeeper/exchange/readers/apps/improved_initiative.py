"""Reads creatures from the Improved Initiative app: from its library, or from a user's export."""

from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.exchange.fields.neutral import challenge_tag
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_text, merge_fields, read_number
from gritkeeper.exchange.readers.apps.fifth_edition import as_dict, mark_fields, read_common

_SIZES = ("Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan")
_LISTS = ("damage_resistances", "damage_vulnerabilities", "damage_immunities", "condition_immunities")
_SECTIONS = ("traits", "actions", "bonus_actions", "reactions", "legendary_actions", "mythic_actions")


def is_creature_key(key: str) -> bool:
    """Return whether this key of a user's export holds a creature. Most hold settings, spells and the like."""
    return key.removeprefix("ImprovedInitiative.").startswith(("Creatures.", "PersistentCharacters."))


def is_creature(data: JsonObject) -> bool:
    return "StatBlock" in data or any("Value" in as_dict(data.get(key)) for key in ("HP", "Hp", "hp"))


def read(data: JsonObject) -> ImportedCreature:
    character = LooseRecord(data if "StatBlock" in data else None)  # a persistent character wraps its statblock
    record = LooseRecord(character.take("StatBlock") or data)
    record.drop("Id Version ImageURL LastUpdateMs")
    name, type_line, notes = record.take_text("Name"), record.take_text("Type"), dict[str, str]()
    scores = LooseRecord(record.take("Abilities"))
    saves = map(LooseRecord, record.take_list("Saves"))
    mapped = {
        "name": character.take_text("Name") or name,
        "hit_points": _value_with_notes("HP", record.take("HP"), notes),
        "armor_class": _value_with_notes("AC", record.take("AC"), notes),
        "saves": [{save.take_text("Name"): save.take("Modifier")} for save in saves],
        "description": record.take_text("Description"),
        "notes": character.take_text("Notes"),
        **{field: record.take_list(field) for field in _LISTS},
        **{field: [_entry(entry) for entry in record.take_list(field)] for field in _SECTIONS},
    }
    creature = read_common(mapped, {ability: scores.take(ability) for ability in ABILITIES})
    creature.role = type_line
    first_word, _, rest = type_line.partition(" ")
    if first_word in _SIZES:  # `Small humanoid (goblinoid), neutral evil`
        creature.size, creature.role = first_word, rest.partition(",")[0].partition("(")[0].capitalize().strip()
        creature.unmapped_fields["Type"] = type_line
    if record.take_text("Player") == "player":
        creature.side = Side.PARTY
    # Improved Initiative adds this to the Dexterity modifier.
    if bonus := read_number(creature, "Initiative", record.take("InitiativeModifier")):
        creature.initiative = bonus + (creature.ability_modifier("DEX") or 0)
    if rating := record.take_text("Challenge"):
        creature.tags.append(f"level {rating}" if creature.side.is_party else challenge_tag(rating))
    creature.tags.append(record.take_text("Path"))
    merge_fields(creature.unmapped_fields, notes | record.remaining_fields())
    marked = ("Type", "HP", "AC", "Abilities", "Saves", "InitiativeModifier", "Challenge")
    mark_fields(creature, data.get("StatBlock", data), marked)
    return creature


def _value_with_notes(label: str, data: object, notes: dict[str, str]) -> Any:
    """Return the number of `{"Value": 45, "Notes": "(7d10+7)"}`, and put the rest in `notes`."""
    if not isinstance(data, dict):
        return data
    record = LooseRecord(data)
    value = record.take("Value")
    if text := record.take_text("Notes"):
        notes[label] = f"{as_text(value)} {text}"
    return value


def _entry(entry: object) -> JsonObject:
    fields = entry if isinstance(entry, dict) else {"Content": entry}
    return {"desc" if str(key).lower() == "content" else key: value for key, value in fields.items()}

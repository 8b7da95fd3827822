"""Reads creatures from the Improved Initiative app: from its library, or from a user's export."""

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.creature import ABILITIES, Creature
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_text, merge_fields, read_number
from gritkeeper.exchange.parsing.prose import add_action, add_condition_immunities, add_damage_traits
from gritkeeper.exchange.readers.records import (
    ACTION_SUFFIXES,
    DAMAGE_TRAIT_FIELDS,
    challenge_tag,
    note_other_fields,
    usage_in_brackets,
)

_SIZES = ("Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan")


def is_creature_key(key: str) -> bool:
    """Return whether this key of a user's export holds a creature. Most hold settings, spells and the like."""
    return key.removeprefix("ImprovedInitiative.").startswith(("Creatures.", "PersistentCharacters."))


def is_creature(data: JsonObject) -> bool:
    return "StatBlock" in data or (isinstance(hp := LooseRecord(data).take("HP"), dict) and "Value" in hp)


def read(data: JsonObject) -> Creature:
    character = LooseRecord(data if "StatBlock" in data else None)  # a persistent character wraps its statblock
    record = LooseRecord(character.take("StatBlock") or data)
    record.drop("Id Version ImageURL LastUpdateMs")
    name, type_line = record.take_text("Name"), record.take_text("Type")
    creature = ImportedCreature(character.take_text("Name") or name, role=type_line, is_described=True)
    creature.notes = [record.take_text("Description"), character.take_text("Notes")]
    first_word, _, rest = type_line.partition(" ")
    if first_word in _SIZES:  # `Small humanoid (goblinoid), neutral evil`
        creature.size, creature.role = first_word, rest.partition(",")[0].partition("(")[0].capitalize().strip()
        creature.unmapped_fields["Type"] = type_line
    if record.take_text("Player") == "player":
        creature.side = Side.PARTY
    creature.health = _read_value_with_notes(creature, "HP", record.take("HP"), required=True)
    creature.armor_class = _read_value_with_notes(creature, "AC", record.take("AC"), required=False)
    _read_abilities(creature, record)
    if rating := record.take_text("Challenge"):
        creature.tags.append(f"level {rating}" if creature.side.is_party else challenge_tag(rating))
    creature.tags.append(record.take_text("Path"))
    for trait, field in DAMAGE_TRAIT_FIELDS.items():
        add_damage_traits(creature, trait, [as_text(entry) for entry in record.take_list(field)])
    add_condition_immunities(creature, record.take_text("ConditionImmunities"))
    creature.traits = [_read_entry(creature, entry) for entry in record.take_list("Traits")]
    for field in ("actions", "bonus_actions", "reactions", "legendary_actions", "mythic_actions"):
        for entry in record.take_list(field):
            title, text = _read_entry(creature, entry)
            add_action(creature, title + ACTION_SUFFIXES[field], text)
    merge_fields(creature.unmapped_fields, record.remaining_fields())
    return creature


def _read_value_with_notes(creature: Creature, label: str, data: object, required: bool) -> int | None:
    """Read `{"Value": 45, "Notes": "(7d10+7)"}`, or a bare number."""
    record = LooseRecord(data)
    value = read_number(creature, label, record.take("Value") if isinstance(data, dict) else data, required)
    if notes := record.take_text("Notes"):
        creature.unmapped_fields[label] = f"{value} {notes}"
    return value


def _read_abilities(creature: Creature, record: LooseRecord) -> None:
    scores = LooseRecord(record.take("Abilities"))
    for ability in ABILITIES:
        if (score := read_number(creature, ability, scores.take(ability))) is not None:
            creature.scores[ability] = score
    for save in map(LooseRecord, record.take_list("Saves")):
        name = save.take_text("Name")
        if (bonus := read_number(creature, f"{name} save", save.take("Modifier"))) is not None:
            creature.saves[name[:3].upper()] = bonus
    # Improved Initiative adds this to the Dexterity modifier.
    if bonus := read_number(creature, "Initiative", record.take("InitiativeModifier")):
        creature.initiative = bonus + (creature.ability_modifier("DEX") or 0)


def _read_entry(creature: Creature, entry: object) -> tuple[str, str]:
    """Return the name and text of a trait or action, and keep its other fields for the notes."""
    record = LooseRecord(entry if isinstance(entry, dict) else {"Content": entry})
    name, usage = record.take_text("Name"), record.take_text("Usage")
    text = "\n".join(filter(None, (record.take_text("Content"), usage)))
    note_other_fields(creature, name, text, record)
    return name + usage_in_brackets(usage), text

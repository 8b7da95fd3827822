"""Improved Initiative: its library of creatures, and a user's export."""

from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.creature import ABILITIES, Creature
from gritkeeper.exchange.parsing.loose_record import LooseRecord, figure, in_words
from gritkeeper.exchange.parsing.prose import add_action, add_leanings
from gritkeeper.exchange.readers.srd import challenge

_SIZES = ("Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan")
_LEANINGS = {"resist": "DamageResistances", "vulnerable": "DamageVulnerabilities", "immune": "DamageImmunities"}
_ACTIONS = {
    "Actions": "",
    "BonusActions": " (bonus action)",
    "Reactions": " (reaction)",
    "LegendaryActions": " (legendary)",
    "MythicActions": " (mythic)",
}


def is_exported(key: str) -> bool:
    """Of the keys of a user's export, most of which hold settings and the like."""
    return key.removeprefix("ImprovedInitiative.").startswith(("Creatures.", "PersistentCharacters."))


def is_one(data: Json) -> bool:
    return "StatBlock" in data or (isinstance(hp := LooseRecord(data).take("HP"), dict) and "Value" in hp)


def read(data: Json) -> Creature:
    outer = LooseRecord(data if "StatBlock" in data else None)
    record = LooseRecord(outer.take("StatBlock") or data)
    record.drop("Id Version ImageURL LastUpdateMs")
    name, kind = record.text("Name"), record.text("Type")
    creature = Creature(outer.text("Name") or name, notes=[record.text("Description"), outer.text("Notes")])
    first, _, after = kind.partition(" ")
    creature.size = first if first in _SIZES else ""
    creature.role = (after.partition(",")[0].partition("(")[0].capitalize() if creature.size else kind).strip()
    if creature.size:
        creature.unmapped_fields["Type"] = kind
    if record.text("Player") == "player":
        creature.side = Side.PARTY
    creature.health = _valued(creature, "HP", record.take("HP"))
    creature.armor_class = _valued(creature, "AC", record.take("AC"))
    _abilities(creature, record)
    rating = record.text("Challenge")
    creature.tags = [rating and (f"level {rating}" if creature.side.is_party else challenge(rating))]
    creature.tags.append(record.text("Path"))
    for leaning, field in _LEANINGS.items():
        add_leanings(creature, leaning, [in_words(each) for each in record.items(field)])
    creature.traits = [_power(each) for each in record.items("Traits")]
    for field, suffix in _ACTIONS.items():
        for title, text in map(_power, record.items(field)):
            add_action(creature, title + suffix, text)
    creature.unmapped_fields |= record.rest()
    return creature


def _valued(creature: Creature, label: str, data: object) -> int | None:
    record = LooseRecord(data)
    value = figure(creature, label, record.take("Value") if isinstance(data, dict) else data, needed=label == "HP")
    if remark := record.text("Notes"):
        creature.unmapped_fields[label] = f"{value} {remark}"
    return value


def _abilities(creature: Creature, record: LooseRecord) -> None:
    scores = LooseRecord(record.take("Abilities"))
    for ability in ABILITIES:
        if (score := figure(creature, ability, scores.take(ability))) is not None:
            creature.scores[ability] = score
    for save in map(LooseRecord, record.items("Saves")):
        name = save.text("Name")
        if (bonus := figure(creature, f"{name} save", save.take("Modifier"))) is not None:
            creature.saves[name[:3].upper()] = bonus
    # The app adds this to the Dexterity modifier.
    if extra := figure(creature, "Initiative", record.take("InitiativeModifier")):
        creature.initiative = extra + (creature.modifier("DEX") or 0)


def _power(data: object) -> tuple[str, str]:
    record = LooseRecord(data if isinstance(data, dict) else {"Content": data})
    return record.text("Name"), "\n".join(filter(None, (record.text("Content"), record.text("Usage"))))

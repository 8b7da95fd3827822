"""Reads an actor of the pf2e system. Its Fortitude, Reflex and Will are the saves of CON, DEX and WIS."""

from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature
from gritkeeper.exchange.parsing.loose_record import as_text, read_number
from gritkeeper.exchange.readers.foundry.fields import Document, get, members, spaced, table, text, whole, words
from gritkeeper.exchange.readers.foundry.notes import SIZES, add_guess, note_other_fields, report
from gritkeeper.exchange.readers.foundry.pf2e.characters import Character
from gritkeeper.exchange.readers.foundry.pf2e.defenses import read_defenses
from gritkeeper.exchange.readers.foundry.pf2e.items import ItemReader
from gritkeeper.exchange.readers.foundry.pf2e.macros import SAVES
from gritkeeper.exchange.readers.foundry.pf2e.rules import Rules

ACTOR_KINDS = ("npc", "hazard", "character", "vehicle")
_OTHER_KINDS = ("familiar", "army", "party", "loot")
# The change to the health, by the lowest level that has it.
_ELITE_HEALTH = {20: 30, 5: 20, 2: 15, -1: 10}
_WEAK_HEALTH = {21: -30, 6: -20, 3: -15, 1: -10}
_TEXTS = {"Stealth": "attributes.stealth.details", "Disable": "details.disable", "Reset": "details.reset"}
_TEXTS |= {"AC": "attributes.ac.details", "HP": "attributes.hp.details", "Saves, at times": "attributes.allSaves.value"}
_NOTES = ("details.blurb", "details.description", "details.publicNotes", "details.privateNotes")
# These are read, or are the state of play.
_KNOWN_PATHS = {
    *_TEXTS.values(),
    *_NOTES,
    *(f"attributes.{key}" for key in ("ac", "hp", "allSaves", "immunities", "weaknesses", "resistances", "speed")),
    *(f"attributes.{key}" for key in ("perception", "initiative", "adjustment", "hardness", "stealth", "hasHealth")),
    *(f"details.{key}" for key in ("level", "languages", "routine", "xp", "alliance", "keyability")),
    *(f"details.publication.{key}" for key in ("license", "remaster")),
    *(f"traits.{key}" for key in ("value", "traits", "size", "rarity", "di", "dr", "dv", "ci", "senses", "languages")),
    *("abilities", "saves", "perception", "initiative", "skills", "build", "crafting", "pfs", "slug"),
    *("_migration", "schema", "attributes.emitsSound", "resources.focus.value"),
}


def has_its_shape(actor: Document) -> bool:
    system = actor.system
    if actor.kind not in (*ACTOR_KINDS, *_OTHER_KINDS) or "calc" in table(system, "attributes.ac"):
        return False
    if actor.kind in ("familiar", "army") or any("damageRolls" in item.system for item in actor.items_of("melee")):
        return True
    has_level = get(system, "details.level.value") is not None
    has_modifiers = any(ability.keys() == {"mod"} for ability in members(system, "abilities"))
    is_marked = table(system, "saves.fortitude") or table(system, "details.keyability") or actor.kind == "hazard"
    return has_level and bool(is_marked or has_modifiers)


def read(actor: Document) -> ImportedCreature:
    creature, system = ImportedCreature(actor.name), actor.system
    rules = Rules(actor, creature)
    adjustment = {"elite": 2, "weak": -2}.get(text(system, "attributes.adjustment"), 0)
    character = Character(actor, creature, rules) if actor.kind == "character" else None
    if character:
        creature.side = Side.PARTY
        character.read_stats()
    else:
        creature.size = text(system, "traits.size.value")
        _read_stats(actor, creature, rules, adjustment)
    creature.size = SIZES.get(creature.size, creature.size)
    _read_level_and_traits(actor, creature, adjustment)
    read_defenses(actor, creature, rules)
    _note_senses_and_skills(actor, creature, adjustment)
    items = ItemReader(actor, creature, rules, adjustment)
    if character:
        character.read_weapons(items)
    items.read_all()
    creature.notes = [items.describe(text(system, path)) for path in _NOTES]
    for label, path in _TEXTS.items():
        creature.add_unmapped_field(label, items.describe(text(system, path)), "; ")
    if routine := items.describe(text(system, "details.routine")):
        creature.entries.append(Entry("action", "Routine", routine))
    note_other_fields(creature, system, _KNOWN_PATHS)
    return creature


def _number(actor: Document, creature: ImportedCreature, label: str, *paths: str) -> int | None:
    """Return the number at the first of these paths that has anything, or report what is there."""
    for path in paths:
        if written := as_text(get(actor.system, path)):
            if (value := whole(actor.system, path)) is None:
                report(creature, label, written)
            else:
                creature.understood.append(f"{' '.join(path.split('.')[-2:])} {written}")
            return value
    return None


def _read_stats(actor: Document, creature: ImportedCreature, rules: Rules, adjustment: int) -> None:
    system = actor.system
    creature.understood.append(f"name {actor.name}")
    _read_health(actor, creature, rules, adjustment)
    if armor_class := _number(actor, creature, "AC", "attributes.ac.value"):
        creature.armor_class = armor_class + adjustment + rules.modifier("ac", "all")
    for ability in ABILITIES:
        if (modifier := _number(actor, creature, ability, f"abilities.{ability.lower()}.mod")) is not None:
            creature.scores[ability] = max(1, 10 + 2 * modifier)
    for save, ability in SAVES.items():
        bonus = _number(actor, creature, save.capitalize(), f"saves.{save}.value")
        if bonus or (bonus == 0 and actor.kind == "npc"):  # a hazard has 0 for a save that it lacks
            creature.saves[ability] = bonus + adjustment + rules.modifier(save, "saving-throw", "all")
        creature.add_unmapped_field("Saves, at times", text(system, f"saves.{save}.saveDetail"), "; ")
    _read_initiative(actor, creature, rules, adjustment)
    if hardness := whole(system, "attributes.hardness") or whole(system, "attributes.hardness.value"):
        creature.labelled_stats["hardness"] = hardness
        creature.add_unmapped_field("Hardness", str(hardness))
    if creature.side.is_hazard and creature.armor_class:
        creature.add_unmapped_field("AC", str(creature.armor_class))
        creature.armor_class = None


def _read_health(actor: Document, creature: ImportedCreature, rules: Rules, adjustment: int) -> None:
    health = read_number(creature, "HP", get(actor.system, "attributes.hp.max"), required=True)
    if not health and actor.kind == "hazard":  # one that has health is a combatant, so that it can be destroyed
        creature.side = Side.HAZARD
    elif health:
        creature.understood.append(f"max {health}")
        level = whole(actor.system, "details.level.value") or 0
        changes = {2: _ELITE_HEALTH, -2: _WEAK_HEALTH}.get(adjustment, {})
        change = next((change for lowest, change in changes.items() if level >= lowest), 0)
        creature.health = max(1, health + change + rules.modifier("hp") + level * rules.modifier("hp-per-level"))
    elif current := whole(actor.system, "attributes.hp.value"):
        creature.health = current
        add_guess(creature, f"health {current}: the file has no maximum")


def _read_initiative(actor: Document, creature: ImportedCreature, rules: Rules, adjustment: int) -> None:
    """A creature rolls Perception, unless its sheet names a skill. A hazard rolls Stealth."""
    system, paths = actor.system, ["perception.mod", "perception.value", "attributes.perception.value"]
    statistic = text(system, "initiative.statistic") or "perception"
    perception = _number(actor, creature, "Perception", *paths)
    bonus = _number(actor, creature, "Initiative", "attributes.stealth.value", f"skills.{statistic}.base")
    if perception is not None:
        creature.add_unmapped_field("Senses", f"Perception {perception + adjustment + rules.modifier('perception'):+}")
    if actor.kind == "hazard" and bonus is not None:
        creature.add_unmapped_field("Stealth", f"{bonus:+}")
    if bonus is None:
        bonus, statistic = perception, "perception"
    if bonus is not None:
        creature.initiative = bonus + adjustment + rules.modifier(statistic, "initiative", "all")
    elif actor.kind == "npc":
        add_guess(creature, "initiative from Dexterity, with no Perception given")


def _read_level_and_traits(actor: Document, creature: ImportedCreature, adjustment: int) -> None:
    system, level = actor.system, whole(actor.system, "details.level.value")
    if level is not None:
        # The lowest levels change by two: elite at -1 or 0, and weak at 1.
        is_lowest = level < 1 if adjustment > 0 else level == 1
        creature.tags.append(f"Level {level + adjustment // (1 if is_lowest else 2)}")
    if adjustment:
        creature.tags.append(name := "elite" if adjustment > 0 else "weak")
        creature.add_unmapped_field("Adjustment", f"{name}, which its numbers include")
    rarity = text(system, "traits.rarity") or text(system, "traits.rarity.value")
    creature.tags += [rarity] if rarity not in ("", "common") else []
    creature.tags += map(spaced, words(system, "traits.value") or words(system, "traits.traits.value"))
    creature.role = actor.kind.capitalize() if actor.kind in ("hazard", "vehicle") else ""


def _note_senses_and_skills(actor: Document, creature: ImportedCreature, adjustment: int) -> None:
    system, add = actor.system, creature.add_unmapped_field
    for sense in members(system, "perception.senses"):
        acuity, distance = text(sense, "acuity"), text(sense, "range")
        listed = (spaced(text(sense, "type")), f"({acuity})" if acuity else "", f"{distance} feet" if distance else "")
        add("Senses", " ".join(filter(None, listed)))
    add("Senses", text(system, "perception.details") or text(system, "traits.senses.value"))
    for name, skill in table(system, "skills").items():
        if (bonus := whole(skill, "base")) is not None:
            special = [f"{text(each, 'base')} {text(each, 'label')}" for each in members(skill, "special")]
            remarks = as_text([text(skill, "note"), special])
            add("Skills", f"{name.capitalize()} {bonus + adjustment:+}" + (f" ({remarks})" if remarks else ""))
        elif whole(skill, "rank"):
            add("Skills", name.capitalize())
    speeds = [f"{text(each, 'type')} {text(each, 'value')}" for each in members(system, "attributes.speed.otherSpeeds")]
    add("Speed", as_text([text(system, "attributes.speed.value"), speeds, text(system, "attributes.speed.details")]))
    for path in ("details.languages", "traits.languages"):
        add("Languages", as_text([get(system, f"{path}.{key}") for key in ("value", "details", "custom")]))

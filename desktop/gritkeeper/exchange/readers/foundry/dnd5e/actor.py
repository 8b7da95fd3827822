"""Reads an actor of the dnd5e system. Foundry seldom stores AC, a bonus to hit or a DC, so they are worked out."""

from gritkeeper.domain.damage.hit import NONMAGICAL_PREFIX
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS
from gritkeeper.exchange.fields.neutral import challenge_tag
from gritkeeper.exchange.parsing.defences import add_condition_immunities, add_damage_traits
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import as_text, read_number
from gritkeeper.exchange.readers.foundry.dnd5e.activities import DAMAGE_TYPES, PHYSICAL_TYPES
from gritkeeper.exchange.readers.foundry.dnd5e.effects import apply_effects
from gritkeeper.exchange.readers.foundry.dnd5e.items import ItemReader
from gritkeeper.exchange.readers.foundry.dnd5e.legacy import modernize
from gritkeeper.exchange.readers.foundry.dnd5e.sheet import ABILITY_IDS, SKILLS, Sheet
from gritkeeper.exchange.readers.foundry.fields import (
    Document,
    get,
    is_set,
    other_fields,
    spaced,
    table,
    text,
    whole,
    words,
)
from gritkeeper.exchange.readers.foundry.notes import SIZES, add_guess, note_other_fields, report, set_flat_amounts

ACTOR_KINDS = ("npc", "character", "vehicle", "")
_DAMAGE_TRAIT_KEYS = {"resist": "dr", "vulnerable": "dv", "immune": "di"}
_BYPASSES = {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}  # weapons that ignore a resistance
_GROUPS = {"abilities", "attributes", "details", "traits", "skills", "resources", "bonuses", "spells", "currency"}
_ATTRIBUTES = {"ac", "hp", "init", "movement", "senses", "spellcasting", "prof", "spelldc"}
# These are read, or are the state of play, or are values that an old version worked out and stored.
_KNOWN_PATHS = {
    *(f"abilities.{ability}" for ability in ABILITY_IDS),
    *(f"skills.{skill}" for skill in SKILLS),
    *(f"attributes.{key}" for key in (*_ATTRIBUTES, "attunement", "encumbrance", "concentration", "hd", "death")),
    *(f"details.{key}" for key in ("cr", "type.value", "biography", "xp", "level", "originalClass", "background")),
    *(f"traits.{key}" for key in ("size", "di", "dr", "dv", "dm", "ci", "languages.value", "languages.custom")),
    *("bonuses", "favorites", "tools", "details.race", "resources.legact", "resources.legres"),
    *("source.revision", "source.rules", "source.license", "details.source.license", "identifier"),
}


def has_its_shape(actor: Document) -> bool:
    """Return whether the actor has a field that only dnd5e has, or else nothing that dnd5e does not have."""
    system, armor = actor.system, table(actor.system, "attributes.ac")
    if not table(system, "attributes.hp") or not table(system, "abilities").keys() <= {*ABILITY_IDS, "hon", "san"}:
        return False
    if "calc" in armor or "proficient" in table(system, "abilities.str"):
        return True
    has_only_its_fields = system.keys() <= _GROUPS and table(system, "attributes").keys() <= _ATTRIBUTES
    has_its_armor = armor.keys() <= {"flat", "formula"} or (armor.keys() == {"value"} and text(system, "details.cr"))
    return has_only_its_fields and bool(has_its_armor) and not table(system, "details.cr")


def read(actor: Document) -> ImportedCreature:
    creature = ImportedCreature(actor.name, side=Side.PARTY if actor.kind == "character" else Side.ENEMY)
    for item in actor.items:
        modernize(item)
    # Old versions stored a proficiency bonus that may be out of date. Only one that an effect sets is used.
    actor.system["attributes"] = table(actor.system, "attributes") | {"prof": None}
    _add_race(actor)
    apply_effects(actor, creature, Sheet(actor, creature).look_up)
    sheet = Sheet(actor, creature)
    sheet.work_out_abilities()
    system = actor.system
    creature.size = SIZES.get(text(system, "traits.size"), text(system, "traits.size"))
    creature.role = text(system, "details.type.value").capitalize()
    creature.tags = [challenge_tag(rating)] if (rating := text(system, "details.cr")) else []
    creature.legendary_actions = max(0, whole(system, "resources.legact.max") or 0)
    creature.damage_threshold = whole(system, "attributes.hp.dt") or None
    _read_health(sheet)
    _read_abilities(sheet)
    creature.armor_class, creature.initiative = sheet.armor_class(), sheet.initiative()
    _read_defenses(sheet)
    _note_senses_and_skills(sheet)
    items = ItemReader(sheet)
    items.read_all()
    if actor.kind == "npc" and not rating and not sheet.level and any(entry.stated for entry in creature.entries):
        add_guess(creature, "a proficiency bonus of +2, with no CR given. A summons takes its numbers from its caster")
    creature.notes = [
        items.describe(text(system, "details.biography.value") or text(system, "details.biography.public"))
    ]
    slots = ((name, whole(system, f"spells.{name}.value")) for name in table(system, "spells"))
    creature.add_unmapped_field("Spell slots", ", ".join(f"{n.replace('spell', 'level ')}: {c}" for n, c in slots if c))
    note_other_fields(creature, system, {*_KNOWN_PATHS, "spells"})
    _mark_understood(sheet)
    return creature


def _add_race(actor: Document) -> None:
    """Give the actor the speeds and senses of its race, where it has none of its own. Senses may be under `ranges`."""
    owners = [*(item.system for item in actor.items_of("race")[:1]), actor.system["attributes"]]
    for key in ("movement", "senses"):
        fields = (field for owner in owners for field in other_fields(table(owner, key), ()))
        merged = {path.rpartition(".")[2]: value for path, value in fields}
        actor.system["attributes"][key] = merged | {"units": text(owners[-1], f"{key}.units")}


def _read_health(sheet: Sheet) -> None:
    creature, stored = sheet.creature, get(sheet.system, "attributes.hp")
    health = read_number(creature, "HP", get(stored, "max"), required=True) or 0
    if sheet.actor.kind != "character" or not health:  # a character's own maximum overrides that of its classes
        health += sheet.health_from_classes()
    if not health:  # Foundry works out that of a summons in play
        health = max(1, whole(stored, "value") or 0)
        add_guess(creature, f"health {health}: the file has no maximum")
    creature.health = health + (whole(stored, "tempmax") or 0)
    creature.add_unmapped_field("Hit dice", text(stored, "formula"))


def _read_abilities(sheet: Sheet) -> None:
    creature = sheet.creature
    for ability in ABILITY_IDS:
        path = f"abilities.{ability}"
        if score := whole(sheet.system, f"{path}.value"):
            creature.scores[ability.upper()] = score
        elif score is None and (unread := as_text(get(sheet.system, f"{path}.value"))):
            report(creature, ability.upper(), unread)
        if (save := sheet.value(f"{path}.save")) != sheet.modifier(ability):
            creature.saves[ability.upper()] = save


def _read_defenses(sheet: Sheet) -> None:
    creature, traits = sheet.creature, get(sheet.system, "traits")
    for trait, key in _DAMAGE_TRAIT_KEYS.items():
        types = [type_ for type_ in words(traits, f"{key}.value") if type_ != "custom"]
        bypasses = [_BYPASSES.get(code, code) for code in words(traits, f"{key}.bypasses")]
        if "physical" in types:  # version 1 had this type for "from nonmagical attacks"
            types, bypasses = [*(each for each in types if each != "physical"), *PHYSICAL_TYPES], ["magical"]
        bypassed = [type_ for type_ in PHYSICAL_TYPES if bypasses and type_ in types]
        custom, label = text(traits, f"{key}.custom"), f"{DAMAGE_TRAITS[trait]}, at times"
        always = ", ".join(type_.lower() for type_ in types if type_ not in bypassed)
        add_damage_traits(creature, trait, [f"{always}; {custom}"])
        if bypassed:
            if bypasses != ["magical"] and label in creature.qualified_notes:
                creature.qualified_notes.remove(label)
            elif bypasses == ["magical"] and not creature.unmapped_fields.get(label):
                creature.qualified_notes.append(label)
            creature.add_unmapped_field(label, f"{', '.join(bypassed)}, unless {' or '.join(bypasses)}", "; ")
        if bypassed and "magical" in bypasses:
            qualified = (*creature.qualified_traits.get(trait, ()), *(NONMAGICAL_PREFIX + each for each in bypassed))
            creature.qualified_traits[trait] = list(dict.fromkeys(qualified))
    conditions = [name for name in words(traits, "ci.value") if name != "custom"]
    add_condition_immunities(creature, as_text([conditions, text(traits, "ci.custom")]))
    _read_damage_changes(sheet)


def _read_damage_changes(sheet: Sheet) -> None:
    """Read the numbers that are added to the damage that it takes, by type. They are negative for a resistance."""
    creature, stored = sheet.creature, table(sheet.system, "traits.dm.amount")
    amounts = {type_: sheet.bonus(f"A change to {type_} damage", f"traits.dm.amount.{type_}") for type_ in stored}
    bypasses = " or ".join(_BYPASSES.get(code, code) for code in words(sheet.system, "traits.dm.bypasses")[:10])
    for label, sign in (("Resistances", -1), ("Weaknesses", 1)):
        always = {}
        for type_, amount in ((type_.lower(), amount * sign) for type_, amount in amounts.items() if amount * sign > 0):
            unless = f" unless {bypasses}" if bypasses and type_ in PHYSICAL_TYPES else ""
            creature.add_unmapped_field(label, f"{type_} {amount}{unless}")
            if type_ in (*DAMAGE_TYPES, "all") and not unless:
                always[type_] = amount
        set_flat_amounts(creature, label, always)


def _note_senses_and_skills(sheet: Sheet) -> None:
    creature, system = sheet.creature, sheet.system
    for label, key in (("Speed", "movement"), ("Senses", "senses")):
        units = text(system, f"attributes.{key}.units").removesuffix("ft")
        for name, value in other_fields(table(system, f"attributes.{key}"), ()):
            if "@" in value or "+" in value:
                value = str(sheet.total(label, value) or "?")
            unit = units if value.isdecimal() else ""
            creature.add_unmapped_field(label, f"{spaced(name)} {value} {unit}".strip().removeprefix("special "))
    creature.add_unmapped_field("Senses", f"passive Perception {sheet.value('skills.prc.passive')}")
    for skill, (name, _) in SKILLS.items():
        if is_set(system, f"skills.{skill}.value") or is_set(system, f"skills.{skill}.bonuses.check"):
            creature.add_unmapped_field("Skills", f"{name} {sheet.value(f'skills.{skill}.total'):+}")
    languages = [name for name in words(system, "traits.languages.value") if name != "custom"]
    creature.add_unmapped_field("Languages", as_text([languages, text(system, "traits.languages.custom")]))
    creature.add_unmapped_field("Tools", ", ".join(table(system, "tools")))
    if mode := whole(system, "attributes.init.roll.mode"):
        creature.add_unmapped_field("Initiative", "with advantage" if mode > 0 else "with disadvantage")


def _mark_understood(sheet: Sheet) -> None:
    paths = ["attributes.hp.max", "attributes.ac.flat", "attributes.ac.calc", "attributes.init.bonus", "details.cr"]
    paths += ["traits.size", *(f"abilities.{ability}.value" for ability in ABILITY_IDS)]
    marks = [f"name {sheet.actor.name}"]
    for path in paths:
        *_, owner, key = path.split(".")
        if value := text(sheet.system, path):
            marks.append(f"{owner} {key} {value}" if key in ("value", "max") else f"{key} {value}")
    sheet.creature.understood += marks

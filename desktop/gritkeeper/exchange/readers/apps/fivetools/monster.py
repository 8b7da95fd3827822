"""Maps one whole 5etools monster on to a creature."""

import re
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS
from gritkeeper.exchange.parsing.game_terms import PHYSICAL_TYPES
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_list, as_text, merge_fields
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import quoted
from gritkeeper.exchange.readers import records
from gritkeeper.exchange.readers.apps.fifth_edition import (
    SECTION_KEYS,
    SIZES,
    add_lair_actions,
    add_legendary_header,
    as_dict,
    is_on,
    mark_fields,
    proficiency_bonus,
    read_common,
    whole_number,
)
from gritkeeper.exchange.readers.apps.fivetools.copies import NOT_APPLIED, reference_text
from gritkeeper.exchange.readers.apps.fivetools.entries import entry_text, map_strings, name_and_text, plain
from gritkeeper.exchange.readers.apps.fivetools.tags import without_tags

_OWN_FIELDS = {  # the common reader takes any others
    *("name", "size", "type", "hp", "ac", "cr", "initiative", "save", "conditionImmune", "spellcasting", "variant"),
    *("legendaryHeader", "legendaryActions", "legendaryActionsLair", "legendaryGroup", "group", "isNpc", "fluff"),
    *("source", "page", "alignment", "alignmentPrefix", "gear", "_versions", "_copy", NOT_APPLIED),
    *SECTION_KEYS,
    *DAMAGE_TRAITS,
    *map(str.lower, ABILITIES),
}
_UNUSED = (  # pictures, sounds, and what the site's filters use
    "hasToken token tokenUrl tokenHref tokenCustom tokenCredit altArt soundClip hasFluff hasFluffImages uniqueId "
    "srd srd52 basicRules basicRules2024 otherSources additionalSources referenceSources reprintedAs isReprinted "
    "traitTags senseTags actionTags languageTags damageTags damageTagsSpell damageTagsLegendary spellcastingTags "
    "miscTags conditionInflict conditionInflictSpell conditionInflictLegendary savingThrowForced attachedItems "
    "savingThrowForcedSpell savingThrowForcedLegendary isNamedCreature shortName dragonAge dragonCastingColor "
    "foundryTokenScale foundryImg foundryPrototypeToken prototypeToken migrationVersion"
)
_BOOKKEEPING = set(_UNUSED.split())
_ALIGNMENTS = {"L": "lawful", "N": "neutral", "NX": "neutral", "NY": "neutral", "C": "chaotic", "G": "good"}
_ALIGNMENTS |= {"E": "evil", "U": "unaligned", "A": "any alignment"}
_LEADING_NUMBER = re.compile(r"[0-9]{1,9}(?![0-9d]|[,.][0-9])")


def is_creature(data: JsonObject) -> bool:
    if "_copy" in data or not {"average", "special"}.isdisjoint(hp := as_dict(data.get("hp"))):
        return True
    if "formula" in hp and not {"value", "max"} & hp.keys():
        return True
    firsts = (as_dict(value[0]) for key in (*SECTION_KEYS, "ac") if isinstance(value := data.get(key), list) and value)
    has_own_lists = "name" in data and any("entries" in first or "ac" in first for first in firsts)
    return has_own_lists or (isinstance(size := data.get("size"), list) and as_text(size[:1]) in SIZES)


def read(data: JsonObject) -> ImportedCreature:
    record = LooseRecord({key: data[key] for key in data if key in _OWN_FIELDS})
    others = {key: map_strings(data[key], without_tags) for key in data if key not in _OWN_FIELDS | _BOOKKEEPING}
    if (base := record.take("_copy")) and not data.get("hp"):
        raise Unreadable(f"It is a copy of {reference_text(base)}, which is not in this file or in one beside it.")
    sizes = [SIZES.get(as_text(code), as_text(code)) for code in record.take_list("size")]
    size = "Medium" if "Medium" in sizes else next(iter(sizes), "")
    challenge, kind, hp, ac = record.take("cr"), record.take("type"), record.take("hp"), record.take_list("ac")
    rating = as_text(challenge.get("cr") if isinstance(challenge, dict) else challenge)
    clauses = {trait: _split_clauses(record.take_list(trait), trait) for trait in (*DAMAGE_TRAITS, "conditionImmune")}
    mapped = {
        "name": plain(record.take("name")),
        "size": size,
        "type": _type_name(kind),
        "hit_points": _health(hp),
        "armor_class": _leading_number(_armor_text(_usual_armor(ac))),
        "challenge_rating": rating,
        "saves": [record.take("save")],
        "condition_immunities": clauses["conditionImmune"][0],
        **{field: clauses[trait][0] for trait, field in records.DAMAGE_TRAIT_FIELDS.items()},
    }
    creature = read_common(mapped, {ability: plain(record.take(ability)) for ability in ABILITIES}, others)
    if base:
        creature.report_unread(f"What it copies from {reference_text(base)}, which is not in this file")
    for change in record.take_list(NOT_APPLIED):
        creature.report_unread("A change to the creature that it copies", as_text(change))
        creature.add_unmapped_field("Changes not made", as_text(change), "; ")
    _note_health_and_armor(creature, hp, ac)
    _read_initiative(creature, record.take("initiative"), rating)
    for trait, (_, conditional) in clauses.items():
        _note_conditional(creature, trait, conditional)
    _read_entries(creature, record)
    _read_legendary_group(creature, record.take("legendaryGroup"))
    if len(sizes) > 1:
        creature.guesses.append(f"{size}, of {' or '.join(sizes)}")
    if isinstance(kind, dict):
        creature.unmapped_fields["Type"] = _type_text(kind)
    if isinstance(challenge, dict):
        creature.unmapped_fields["Challenge"] = as_text(challenge)
    _note_other_fields(creature, record)
    mark_fields(creature, data, ("name", "size", "type", "hp", "ac", "cr", "initiative", "save", *clauses))
    mark_fields(creature, data, map(str.lower, ABILITIES))
    return creature


def _type_name(kind: object) -> str:
    name = kind.get("type") if isinstance(kind, dict) else kind
    return " or ".join(map(plain, as_list(name.get("choose")))) if isinstance(name, dict) else plain(name)


def _type_text(kind: JsonObject) -> str:
    tags = (plain(list(tag.values()) if isinstance(tag, dict) else tag) for tag in as_list(kind.get("tags")))
    swarm = f"swarm of {SIZES.get(size, size)}" if (size := as_text(kind.get("swarmSize"))) else ""
    others = plain({key: kind[key] for key in kind if key not in ("type", "tags", "swarmSize")})
    return join_nonempty(", ", join_nonempty(" ", swarm, _type_name(kind)), *tags, others)


def _leading_number(text: str) -> str:
    return match[0] if (match := _LEADING_NUMBER.match(text)) else ""


def _health(hp: object) -> str:
    if not isinstance(hp, dict):
        return plain(hp)
    special = plain(hp.get("special"))
    return _leading_number(special) or special or as_text(hp.get("average")) or as_text(hp.get("formula"))


def _usual_armor(entries: list[Any]) -> object:
    """Return the first AC that has no condition, or else the first."""
    return min(entries, key=lambda entry: "condition" in as_dict(entry), default="")


def _armor_text(entry: object) -> str:
    if not isinstance(entry, dict):
        return plain(entry)
    worn = f"({worn})" if (worn := plain(entry.get("from"))) else ""
    return join_nonempty(" ", plain(entry.get("ac")), plain(entry.get("special")), worn, plain(entry.get("condition")))


def _note_health_and_armor(creature: ImportedCreature, hp: object, ac: list[Any]) -> None:
    """Keep the whole text of each, and say so where the number is only a part of it."""
    if special := plain(as_dict(hp).get("special")):
        if special != str(creature.health):
            creature.unmapped_fields["HP"] = special
            creature.guesses.append(f"HP {creature.health}, from {quoted(special, 80)}")
    elif formula := as_text(as_dict(hp).get("formula")):
        creature.unmapped_fields["HP"] = f"{creature.health} ({formula})"
    text, usual = join_nonempty("; ", *map(_armor_text, ac)), _usual_armor(ac)
    if not text or text == str(creature.armor_class):
        return
    creature.unmapped_fields["AC"] = text
    is_plain = "ac" in as_dict(usual) or re.fullmatch(r"\d+ \(\D*\)", text)
    if creature.armor_class is None:
        creature.report_unread("AC", text)
    elif len(ac) > 1 or "condition" in as_dict(usual) or not is_plain:
        creature.guesses.append(f"AC {creature.armor_class}, from {quoted(text, 80)}")


def _read_initiative(creature: ImportedCreature, value: object, rating: str) -> None:
    fields = value if isinstance(value, dict) else {"initiative": value}
    stated, times = fields.get("initiative"), fields.get("proficiency")
    dexterity, proficiency = creature.ability_modifier("DEX"), proficiency_bonus(rating)
    if (bonus := whole_number(stated)) is not None:
        creature.initiative = bonus
    elif (count := whole_number(times)) is not None and dexterity is not None and proficiency:
        creature.initiative = dexterity + count * proficiency
    elif stated or times or fields.keys() - {"initiative", "proficiency", "advantageMode"}:
        creature.report_unread("Initiative", as_text(value))
        creature.add_unmapped_field("Initiative", as_text(value))
    if mode := as_text(fields.get("advantageMode")):
        creature.add_unmapped_field("Initiative", {"adv": "with advantage", "dis": "with disadvantage"}.get(mode, mode))


def _split_clauses(entries: list[Any], key: str) -> tuple[list[str], list[tuple[str, bool]]]:
    """Return the clauses for the common record, and the conditional ones, each with whether it names any types."""
    always, nonmagical, conditional = list[str](), list[str](), list[tuple[str, bool]]()
    for entry in entries:
        if not isinstance(entry, dict):
            always.append(plain(entry))
            continue
        listed, note, before = as_list(entry.get(key)), plain(entry.get("note")), plain(entry.get("preNote"))
        names = list(map(as_text, listed))
        if listed and not (note or before or entry.get("cond")) and all(isinstance(item, str) for item in listed):
            always += names
        elif names and set(names) <= PHYSICAL_TYPES and not before and re.search("non-?magical", note.lower()):
            nonmagical.append(f"{', '.join(names)} {note}")
        else:
            conditional.append((_clause_text(entry, key), bool(listed)))
    text = join_nonempty("; ", ", ".join(always), *nonmagical)
    return [text] if text else [], conditional


def _clause_text(entry: object, key: str) -> str:
    if not isinstance(entry, dict):
        return plain(entry)
    listed = ", ".join(_clause_text(item, key) for item in as_list(entry.get(key)))
    return join_nonempty(" ", plain(entry.get("preNote")), listed, plain(entry.get("note"))) or plain(
        list(entry.values())
    )


def _note_conditional(creature: ImportedCreature, trait: str, clauses: list[tuple[str, bool]]) -> None:
    words = DAMAGE_TRAITS.get(trait, "Immune to conditions")
    label = f"{words}, at times"
    for text, names_types in clauses:
        creature.add_unmapped_field(label, text, "; ")
        if label in creature.qualified_notes:  # it now says more than a game can play
            creature.qualified_notes.remove(label)
        if not names_types:
            creature.report_unread(words, text)


def _read_entries(creature: ImportedCreature, record: LooseRecord) -> None:
    spellcasting = record.take_list("spellcasting")
    shown_in = [as_text(as_dict(entry).get("displayAs")) for entry in spellcasting]
    shown_in = [key if key in SECTION_KEYS else "trait" for key in shown_in]
    for key, section in SECTION_KEYS.items():
        spells = [entry for entry, shown in zip(spellcasting, shown_in, strict=True) if shown == key]
        for name, text in map(name_and_text, (*record.take_list(key), *spells)):
            if name or text:
                creature.entries.append(Entry(section, name, text))
    add_legendary_header(creature, entry_text(record.take("legendaryHeader")))
    if count := whole_number(record.take("legendaryActions")):
        creature.legendary_actions = count
    if in_lair := record.take_text("legendaryActionsLair"):
        creature.add_unmapped_field("Legendary actions", f"{in_lair} in its lair", " ")
    for name, text in map(name_and_text, record.take_list("variant")):
        creature.add_unmapped_field("Variant", join_nonempty(". ", name, text), "\n")


def _read_legendary_group(creature: ImportedCreature, group: object) -> None:
    if not group:
        return
    fields = as_dict(group)
    if "_copy" in fields or fields.keys().isdisjoint(("lairActions", "regionalEffects", "mythicEncounter")):
        creature.report_unread(f"Its lair, {reference_text(group)}, which is in a file such as legendarygroups.json")
        creature.unmapped_fields["Lair"] = reference_text(group)
    for change in as_list(fields.get(NOT_APPLIED)):
        creature.report_unread("A change to the lair that it copies", as_text(change))
    actions: list[tuple[str, str]] = []
    _collect_lair_actions(creature, as_list(fields.get("lairActions")), actions)
    add_lair_actions(creature, actions)
    for label, key in (("Regional effects", "regionalEffects"), ("Mythic encounter", "mythicEncounter")):
        if text := entry_text(fields.get(key)):
            creature.unmapped_fields[label] = text


def _collect_lair_actions(creature: ImportedCreature, entries: list[Any], actions: list[tuple[str, str]]) -> None:
    """Each item of a list is an action, and so is a named paragraph. The words around them go to the notes."""
    for entry in entries:
        fields = as_dict(entry)
        inner = as_list(fields.get("entries"))
        if fields.get("type") == "list":
            actions += map(name_and_text, as_list(fields.get("items")))
        elif any(as_dict(each).get("type") == "list" for each in inner):
            _collect_lair_actions(creature, [fields.get("name"), *inner], actions)
        elif fields.get("name"):
            actions.append(name_and_text(entry))
        elif "{@dc " in as_text(entry):
            actions.append(("", entry_text(entry)))
        elif text := entry_text(entry):
            creature.add_unmapped_field("Lair actions", text, "\n")


def _note_other_fields(creature: ImportedCreature, record: LooseRecord) -> None:
    creature.tags += [plain(group) for group in record.take_list("group")]
    if is_on(record.take("isNpc")):
        creature.tags.append("NPC")
    creature.notes.append(entry_text(as_dict(record.take("fluff")).get("entries")))
    source, page = record.take_text("source"), record.take_text("page")
    versions = (as_dict(version) for version in record.take_list("_versions"))
    fields = {
        "Source": join_nonempty(", page ", source, page),
        "Alignment": join_nonempty(
            " ", plain(record.take("alignmentPrefix")), _alignment(record.take_list("alignment"))
        ),
        "Gear": ", ".join(map(_gear_text, record.take_list("gear"))),
        "Versions, not imported": as_text([each.get("name") or each.get("_implementations") for each in versions]),
    }
    merge_fields(creature.unmapped_fields, {label: text for label, text in fields.items() if text})


def _alignment(codes: list[Any]) -> str:
    if any(isinstance(code, dict) for code in codes):  # a choice, each perhaps with a chance or a note
        choices = (each | {"alignment": _alignment(as_list(each.get("alignment")))} for each in map(as_dict, codes))
        return " or ".join(plain(choice).removeprefix("alignment ") for choice in choices)
    words = dict.fromkeys(_ALIGNMENTS.get(as_text(code), plain(code)) for code in codes)
    return " ".join(words) if len(codes) < 3 else f"any of {', '.join(words)}"


def _gear_text(gear: object) -> str:
    fields = gear if isinstance(gear, dict) else {"item": gear}
    name = as_text(fields.get("displayName") or fields.get("item")).partition("|")[0]
    return join_nonempty(" ", as_text(fields.get("quantity")), name)

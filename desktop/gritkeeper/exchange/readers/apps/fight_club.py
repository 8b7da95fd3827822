"""Reads the XML of Fight Club 5 and Game Master 5: a compendium, a campaign, or single monsters."""

import re
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from gritkeeper.domain.names import join_names, join_nonempty
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.creature import ABILITIES, NeutralAttack
from gritkeeper.domain.values import MAX_NAME_LENGTH
from gritkeeper.exchange.parsing.html_text import has_html, html_to_text
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature, Section
from gritkeeper.exchange.parsing.loose_record import LooseRecord
from gritkeeper.exchange.parsing.read_result import NoStatblocks, ReadResult, Source
from gritkeeper.exchange.readers.apps.fifth_edition import (
    SECTION_KEYS,
    SIZES,
    add_lair_actions,
    add_legendary_header,
    is_on,
    mark_fields,
    read_common,
    whole_number,
)
from gritkeeper.exchange.readers.apps.xml_records import Element, XmlFile, XmlRecord, find_records, parse_record, tag_of

XML_STARTS = ("<?xml", "<compendium", "<campaign", "<monster")
_SECTIONS: dict[str, Section] = {**SECTION_KEYS, "lair": "lair"}
_FIELDS = {  # the keys of the common record, by tag
    "ac": "armor_class",
    "init": "initiative",
    "save": "saves",
    "resist": "damage_resistances",
    "vulnerable": "damage_vulnerabilities",
    "immune": "damage_immunities",
    "conditionImmune": "condition_immunities",
    "description": "description",
}
_SKILLS = (  # Game Master numbers them in this order
    *("Acrobatics", "Animal Handling", "Arcana", "Athletics", "Deception", "History", "Insight", "Intimidation"),
    *("Investigation", "Medicine", "Nature", "Perception", "Performance", "Persuasion", "Religion"),
    *("Sleight of Hand", "Stealth", "Survival"),
)
_CHALLENGE_CODES = {"0": "1/2", "-1": "1/4", "-2": "1/8", "-3": "0"}  # Game Master's
_NOTED_TRAITS = ("source", "proficiency bonus", "treasure")
# What tells one wolf of an encounter from the next.
_COMBATANT_FIELDS = re.compile(r"<(uid|label|hpCurrent)>[^<]*</\1>|\s+")
_SECTION_IN_NAME = re.compile(r" ?\((bonus|mythic|lair) action\)", re.IGNORECASE)
_HEADING = re.compile(r"(legendary|lair|mythic) actions(?: \(.{1,40}\))?|(regional) effects", re.IGNORECASE)


class _Paragraph(NamedTuple):
    section: Section
    name: str
    text: str
    attacks: list[list[str]]  # each has a name, a bonus to hit and damage, any of which may be empty


def read_xml(source: bytes | str) -> list[ReadResult]:
    """Bytes are read in the encoding that the file declares."""
    file = find_records(source, ("monster", "npc", "pc"))
    if file.root == "pc" and any("<character>" in record.text for record in file.records):
        raise NoStatblocks("It is a Fight Club character sheet. Export the character for Game Master, and import that.")
    results, combatants = [], set[str]()
    for record in file.records:
        if "<uid>" in record.text:
            outline = _COMBATANT_FIELDS.sub("", record.text)
            if record.text.startswith("<monster") and (not record.name or outline in combatants):
                continue  # an encounter refers to a creature of the campaign, or has several of one kind
            combatants.add(outline)
        results.append(ReadResult(f"line {record.line}", record.name, partial(_read, record), partial(_source, record)))
    if not results:
        raise NoStatblocks(_describe(file))
    return results


def _source(record: XmlRecord) -> Source:
    """Return the element without the indent that it had in its file."""
    last_line = record.text.rpartition("\n")[2]
    return Source(record.text.replace("\n" + last_line[: len(last_line) - len(last_line.lstrip())], "\n"), ".xml")


def _describe(file: XmlFile) -> str:
    if file.root == "compendium":
        kinds = [tag + ("es" if tag.endswith("s") else "s") for tag, _ in file.children.most_common(6)]
        return f"It is a Fight Club compendium with {join_names(kinds) + ', and ' if kinds else ''}no monsters."
    if file.root == "campaign" or (file.root == "data" and "campaign" in file.children):
        return "It is a Game Master campaign with no statblocks."
    return f"It is XML whose root element is <{file.root[:40]}>. Only the XML of Fight Club and Game Master is read."


def _text(element: Element) -> str:
    text = "".join(map(str, element.itertext()))
    lines = (html_to_text(line) if has_html(line) else line.strip() for line in text.splitlines())
    return "\n".join(filter(None, lines))


def _fields(element: Element) -> dict[str, str]:
    """Return the text of the children by tag, with the attributes. A tag that is repeated gives several lines."""
    texts = defaultdict[str, list[str]](list)
    for name, value in element.attrib.items():
        texts[str(name)].append(str(value))
    for child in element:
        if tag_of(child) not in _SECTIONS:
            texts[str(child.tag).rpartition("}")[2]].append(_field_text(child))
    separators = {"text": "\n", "description": "\n", "resist": "; ", "vulnerable": "; ", "immune": "; "}
    return {tag: join_nonempty(separators.get(tag, ", "), *parts) for tag, parts in texts.items()}


def _field_text(element: Element) -> str:
    if not len(element):
        return _text(element)
    parts = {tag_of(child): _text(child) for child in element}
    if tag_of(element) in ("savingthrow", "skill"):  # Game Master leaves out any number that is 0
        names = _SKILLS if tag_of(element) == "skill" else ABILITIES
        index = parts.get("ability") or parts.get("id") or "0"
        name = {str(number): name for number, name in enumerate(names)}.get(index, index)
        return f"{name} +{parts.get('modifier') or 0}".replace("+-", "-").replace("++", "+")
    if tag_of(element) == "spell":
        return parts.get("name", "")
    is_prose = any((text or "").strip() for text in (element.text, *(child.tail for child in element)))
    return _text(element) if is_prose else join_nonempty(" ", *map(_text, element))


def _read(record: XmlRecord) -> ImportedCreature:
    element = parse_record(record)
    texts, kind = _fields(element), tag_of(element)
    fields = LooseRecord(texts)
    fields.drop("uid imageData sortname version")
    is_game_master = not {"hpMax", "abilities"}.isdisjoint(texts)
    name, size, challenge = fields.take_text("name"), fields.take_text("size"), fields.take_text("cr")
    sizes = SIZES | {str(code): each for code, each in enumerate(SIZES.values())}
    label = fields.take_text("label")
    mapped: dict[str, object] = {key: fields.take(tag) for tag, key in _FIELDS.items()}
    mapped |= {
        "name": (name or label) if kind == "monster" else (label or name),
        "size": sizes.get(size.upper(), size or ("Medium" if is_game_master else "")),
        "type": fields.take_text("type"),
        "hit_points": fields.take("hp", "hpMax"),
        "challenge_rating": _CHALLENGE_CODES.get(challenge, challenge) if is_game_master else challenge,
        "saves": join_nonempty(", ", str(mapped["saves"] or ""), fields.take_text("savingThrow")),
        "spells": fields.take("spells", "spell"),
    }
    is_enemy, is_npc = is_on(fields.take("enemy")), is_on(fields.take("npc"))
    if is_game_master:
        fields.drop("environment")  # a set of bits
    listed = dict(zip(ABILITIES, fields.take_text("abilities").split(","), strict=False))
    scores = {ability: fields.take(ability) or listed.get(ability) for ability in ABILITIES}
    creature = read_common(mapped, scores, fields.remaining_values())
    if kind != "monster" and label and name and name != label:
        creature.unmapped_fields["Class" if kind == "pc" else "Statblock"] = name
    if kind == "pc":
        creature.side = Side.PARTY
    elif kind == "npc" and is_game_master and not is_enemy:
        creature.side = Side.ALLY
    if is_npc:
        creature.tags.append("NPC")
    _add_entries(creature, [_paragraph(creature, child) for child in element if tag_of(child) in _SECTIONS])
    marked = ("name", "label", "size", "type", "hp", "hpMax", "cr", "abilities", *_FIELDS.keys() - {"description"})
    mark_fields(creature, texts, (*sorted(marked), *map(str.lower, ABILITIES)))
    return creature


def _paragraph(creature: ImportedCreature, element: Element) -> _Paragraph:
    fields = LooseRecord(_fields(element))
    fields.drop("attack")
    name, section = fields.take_text("name"), _SECTIONS[tag_of(element)]
    if (category := fields.take_text("category").lower()) in _SECTIONS:
        section = _SECTIONS[category]
    if match := _SECTION_IN_NAME.search(name):
        name, section = name.replace(match[0], ""), _SECTIONS[match[1].lower()]
    name += _limit_in_brackets(name, fields.take_text("recharge"))
    text = join_nonempty("\n", (element.text or "").strip(), fields.take_text("text"))
    for label, value in fields.remaining_fields().items():
        creature.add_unmapped_field(label, join_nonempty(": ", name[:MAX_NAME_LENGTH], value), "; ")
    return _Paragraph(section, name, text, [_attack_parts(child) for child in element if tag_of(child) == "attack"])


def _limit_in_brackets(name: str, recharge: str) -> str:
    """Return `D5` as ` (Recharge 5-6)` and `3/DAY` as ` (3/Day)`, unless the name says it already."""
    if not recharge or re.search(r"(?i)recharge|\d ?/ ?[a-z]", name):
        return ""
    rolls = {f"D{face}": f"Recharge {face}-6" for face in range(2, 6)} | {"D6": "Recharge 6"}
    return f" ({(rolls | {'SHORT': '1/Rest', 'LONG': '1/Day'}).get(recharge.upper(), recharge.title())})"


def _attack_parts(element: Element) -> list[str]:
    if len(element):
        fields = LooseRecord(_fields(element))
        return [fields.take_text(tag) for tag in ("name", "atk", "dmg")]
    return [part.strip() for part in [*_text(element).split("|", 2), "", ""][:3]]


def _add_entries(creature: ImportedCreature, paragraphs: list[_Paragraph]) -> None:
    """Lair actions, mythic actions and regional effects are among the legendary actions, each under a heading."""
    heading, lair_actions = "", list[tuple[str, str]]()
    for section, name, text, attacks in _join_continuations(paragraphs):
        if section in ("legendary", "lair", "mythic") and (match := _HEADING.fullmatch(name)):
            heading = (match[1] or match[2]).lower()
            name, text = "", join_nonempty(" ", name if "(" in name else "", text)
        elif section == "legendary" and re.search(r"can take \d legendary action", name):
            name, text = "", join_nonempty(". ", name, text)
        under = heading if heading and section in ("legendary", "lair") else section
        if section == "lair" and under != "regional":
            under = "lair"
        if under == "regional" or (section == "trait" and name.lower() in (*_NOTED_TRAITS, "regional effects")):
            label = name.capitalize() if section == "trait" else "Regional effects"
            creature.add_unmapped_field(label, text if section == "trait" else join_nonempty(". ", name, text), "\n")
        elif under == "lair":
            lair_actions += _split_lair_text(creature, name, text)
        elif under == "legendary" and not name:
            add_legendary_header(creature, text)
        elif under == "mythic" and not name:
            creature.add_unmapped_field("Mythic actions", text, " ")
        elif name or text or attacks:
            name = name or next((attack[0] for attack in attacks), "")
            stated = _stated_attacks(creature, name[:MAX_NAME_LENGTH], text, attacks)
            creature.entries.append(Entry("mythic" if under == "mythic" else section, name, text, stated))
    add_lair_actions(creature, lair_actions)


def _join_continuations(paragraphs: list[_Paragraph]) -> list[_Paragraph]:
    """An element with only text carries on from the one before it."""
    groups: list[list[_Paragraph]] = []
    for paragraph in paragraphs:
        if groups and not paragraph.name and not paragraph.attacks and paragraph.section == groups[-1][0].section:
            groups[-1].append(paragraph)
        else:
            groups.append([paragraph])
    return [group[0]._replace(text=join_nonempty("\n", *(each.text for each in group))) for group in groups]


def _split_lair_text(creature: ImportedCreature, name: str, text: str) -> list[tuple[str, str]]:
    """Return the lair actions, which may be one list with bullets. What introduces them goes to the notes."""
    introduction, *bullets = re.split(r"(?m)^[•*-] ?", text)
    if not bullets and name and not re.search(r"(?i)\blairs?$", name):
        return [(name, text)]
    if not bullets and not name and "saving throw" in text:
        return [("", text)]
    creature.add_unmapped_field("Lair actions", join_nonempty(". ", name, introduction.strip()), "\n")
    return [("", bullet.strip()) for bullet in bullets]


def _stated_attacks(creature: ImportedCreature, name: str, text: str, attacks: list[list[str]]) -> list[NeutralAttack]:
    """Return the rolls that are attacks. One with no bonus to hit may be any roll in the text, such as a duration."""
    stated, numbers_in_text = [], set(re.findall(r"\d+", text))
    has_attack = bool(re.search(r"(?i)to hit|attack roll|saving throw", text))
    for label, to_hit, damage in attacks:
        if numbers_in_text.issuperset(re.findall(r"\d+", f"{to_hit} {damage}")):
            if has_attack:  # only the text says whether a hit deals this, or a save, or each later turn
                continue
        else:
            title = name if label in name else f"{name}, {label}"
            creature.add_unmapped_field("Rolls", join_nonempty(" ", title, to_hit, damage), "; ")
        bonus = whole_number(to_hit)
        if damage and (bonus is not None or not text) and not name.lower().startswith("multiattack"):
            dice = damage if "-(" in damage else re.sub(r"[()\s]", "", damage)  # `(1d8+2)+(1d6)`
            stated.append(NeutralAttack(label if len(attacks) > 1 and label else name, dice.lstrip("+"), bonus))
    return stated

"""Reads the `.monster` files of Tetra-cube's statblock generator, which hold a form's fields and not its results."""

import re
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_nonempty
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature, Section
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_text, merge_fields
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import quoted
from gritkeeper.exchange.readers.apps.fifth_edition import (
    ABILITY_NAMES,
    HIT_DICE,
    add_lair_actions,
    add_legendary_header,
    as_dict,
    average_and_dice,
    is_on,
    mark_fields,
    modifier,
    proficiency_bonus,
    read_common,
    whole_number,
)

_LIGHT_ARMOR = {"padded armor": 11, "leather armor": 11, "studded leather": 12}
_MEDIUM_ARMOR = {"hide armor": 12, "chain shirt": 13, "scale mail": 14, "breastplate": 14, "half plate": 15}
_HEAVY_ARMOR = {"ring mail": 14, "chain mail": 16, "splint": 17, "plate": 18}
_SECTIONS: dict[str, Section] = {
    "abilities": "trait",
    "actions": "action",
    "bonusActions": "bonus_action",
    "reactions": "reaction",
    "legendaries": "legendary",
    "mythics": "mythic",
}
_SWITCHES = {"legendaries": "isLegendary", "mythics": "isMythic", "lairs": "isLair", "regionals": "isRegional"}
_DAMAGE_CODES = {"r": "damage_resistances", "v": "damage_vulnerabilities", "i": "damage_immunities"}
_BRACKETS = re.compile(r"\[([^\[\]]{1,40})\]")
_PLACEHOLDER = re.compile(  # `[STR ATK]`, `[WIS SAVE + 1]`, `[DEX 2D6]`, `[3D6 - 2]`, `[STR 1]`, `[CHA]`
    r"(?P<ability>str|dex|con|int|wis|cha)? ?"
    r"(?:(?P<kind>atk|save)|(?P<count>[0-9]{0,4})d(?P<sides>[0-9]{1,4})|(?P<flat>[0-9]{1,4}))? ?"
    r"(?P<bonus>[-+] ?[0-9]{1,4})?"
)


def is_creature(data: JsonObject) -> bool:
    return sum(key in data for key in ("hitDice", "armorName", "hpText", "conPoints", "dexPoints", "strPoints")) > 1


class _Form:
    """The numbers that the generator's sums use."""

    def __init__(self, record: LooseRecord) -> None:
        self.name = record.take_text("name")
        self.scores = {ability: record.take(f"{ability}Points") for ability in ABILITY_NAMES}
        self.challenge, custom_challenge = record.take_text("cr"), record.take_text("customCr")
        self.proficiency, custom_proficiency = proficiency_bonus(self.challenge), record.take("customProf")
        if self.challenge == "*":
            self.challenge, self.proficiency = custom_challenge.partition(" (")[0], whole_number(custom_proficiency)
        names = {"mon": record.take_text("shortName"), "mons": record.take_text("pluralName")}
        self._names = {key: (name or self.name)[:100] for key, name in names.items()}

    def bonus(self, ability: str, proficiencies: int = 0) -> int | None:
        score = whole_number(self.scores.get(ability))
        if score is None or (proficiencies and self.proficiency is None):
            return None
        return modifier(score) + proficiencies * (self.proficiency or 0)

    def text(self, value: object) -> str:
        """Return the text as the generator shows it. A placeholder that cannot be worked out stays as it is."""
        text = _BRACKETS.sub(lambda match: self._fill(" ".join(match[1].lower().split())) or match[0], as_text(value))
        lines = (line.strip().removeprefix(">").strip() for line in re.sub(r"\*\*|_", "", text).splitlines())
        return join_nonempty("\n", *lines)

    def _fill(self, words: str) -> str:
        if words in self._names:
            return self._names[words]
        match = _PLACEHOLDER.fullmatch(words)
        if not match or not (match["ability"] or match["sides"]):
            return ""
        if (bonus := self.bonus(match["ability"], bool(match["kind"])) if match["ability"] else 0) is None:
            return ""
        bonus += int((match["bonus"] or "0").replace(" ", ""))
        if match["sides"]:
            return average_and_dice(int(match["count"] or 1), int(match["sides"]), bonus)
        if match["flat"]:
            return str(max(1, int(match["flat"]) + bonus))
        return str(8 + bonus) if match["kind"] == "save" else f"{bonus:+}"


def read(data: JsonObject) -> ImportedCreature:
    record = LooseRecord(data)
    record.drop("doubleColumns separationPoint")
    form, size, guesses = _Form(record), record.take_text("size").capitalize(), list[str]()
    proficient = [as_text(as_dict(save).get("name", save)).lower() for save in record.take_list("sthrows")]
    saves = {ability: form.bonus(ability, 1) for ability in proficient}
    armor_class, unknown_armor = _armor_class(record, form, guesses)
    mapped = {
        "name": form.name,
        "size": size,
        "type": record.take_text("type"),
        "hit_points": _health(record, form, size, guesses),
        "armor_class": armor_class,
        "challenge_rating": form.challenge,
        "saves": [saves],
        "condition_immunities": _names(record.take_list("conditions")).lower(),
        **_damage_traits(record),
    }
    creature = read_common(mapped, form.scores)
    creature.guesses += guesses
    if unknown_armor:
        creature.report_unread("AC", unknown_armor)
        creature.unmapped_fields["AC"] = unknown_armor
    if unknown := [ability for ability, bonus in saves.items() if bonus is None]:
        creature.report_unread("Saves, which need a score and a challenge rating", ", ".join(unknown))
        creature.add_unmapped_field("Saves", f"proficient in {', '.join(unknown)}")
    _read_entries(creature, record, form)
    notes = _notes(record, form) | record.remaining_fields()
    merge_fields(creature.unmapped_fields, {label: text for label, text in notes.items() if text})
    health = "hpText" if is_on(data.get("customHP")) else "hitDice"
    armor = {"other": "otherArmorDesc", "natural armor": "natArmorBonus"}.get(as_text(data.get("armorName")), "")
    used = ("size", "type", "cr", health, "armorName", armor, "shieldBonus", "sthrows", "damagetypes", "conditions")
    mark_fields(creature, data, (*used, *(f"{ability}Points" for ability in ABILITY_NAMES)))
    return creature


def _names(entries: list[Any]) -> str:
    return as_text([as_dict(entry).get("name", entry) for entry in entries])


def _health(record: LooseRecord, form: _Form, size: str, guesses: list[str]) -> str:
    custom, dice = form.text(record.take("hpText")), record.take_text("hitDice")
    if is_on(record.take("customHP")):
        return custom
    if not dice:
        guesses.append(f"HP from its custom text {quoted(custom)}, since it has no hit dice")
        return custom
    if (count := whole_number(dice)) is None or count < 1:
        raise Unreadable(f"Its number of hit dice is {quoted(dice)}, and must be a whole number of at least 1.")
    if size not in HIT_DICE:
        guesses.append("its hit dice are d8s, since its size is not known")
    if (constitution := form.bonus("con")) is None:
        guesses.append("its HP have no bonus, since its CON is not known")
    return average_and_dice(count, HIT_DICE.get(size, 8), count * (constitution or 0))


def _armor_class(record: LooseRecord, form: _Form, guesses: list[str]) -> tuple[str, str]:
    """Return the AC as the generator prints it, or else the fields from which it cannot be worked out."""
    armor, own_words = record.take_text("armorName").lower(), form.text(record.take("otherArmorDesc"))
    natural, shield = record.take_text("natArmorBonus") or "0", record.take_text("shieldBonus") or "0"
    if armor in ("other", ""):
        return own_words, ""
    dexterity = form.bonus("dex")
    if dexterity is None and armor not in _HEAVY_ARMOR:
        guesses.append("its AC has no bonus, since its DEX is not known")
    dexterity = dexterity or 0
    totals = {name: base + dexterity for name, base in _LIGHT_ARMOR.items()} | _HEAVY_ARMOR
    totals |= {name: base + min(dexterity, 2) for name, base in _MEDIUM_ARMOR.items()}
    totals |= dict.fromkeys(("none", "natural armor", "mage armor"), 10 + dexterity)
    natural_bonus, shield_bonus = whole_number(natural) if armor == "natural armor" else 0, whole_number(shield)
    if armor not in totals or natural_bonus is None or shield_bonus is None:
        return "", f"{armor}, natural bonus {natural}, shield {shield}"
    total = totals[armor] + natural_bonus + shield_bonus
    worn = {"none": "", "mage armor": f"{total + 3} with mage armor"}.get(armor, armor)
    worn = join_nonempty(", ", worn, "shield" if shield_bonus else "")
    return f"{total} ({worn})" if worn else str(total), ""


def _damage_traits(record: LooseRecord) -> dict[str, str]:
    types, clauses = record.take_list("damagetypes"), record.take_list("specialdamage")

    def names(entries: list[Any], code: str) -> list[str]:
        return [_names([each]).lower() for each in entries if _damage_code(each) == code]

    return {
        field: join_nonempty("; ", ", ".join(names(types, code)), *names(clauses, code))
        for code, field in _DAMAGE_CODES.items()
    }


def _damage_code(entry: object) -> str:
    code = as_text(as_dict(entry).get("type"))
    return code if code in _DAMAGE_CODES else "r"  # as in the generator


def _read_entries(creature: ImportedCreature, record: LooseRecord, form: _Form) -> None:
    """The generator keeps what a switch hides, with a stock text above it. Only what was typed is worth a note."""
    switches = {key: record.take(switch) for key, switch in _SWITCHES.items()}
    is_shown = {key: switch is None or is_on(switch) for key, switch in switches.items()}
    for key in (*_SECTIONS, "lairs", "regionals"):
        entries = [_entry(creature, entry, form) for entry in record.take_list(key)]
        text = "\n".join(join_nonempty(". ", *entry) for entry in entries)
        stem = key if key == "legendaries" else key.removesuffix("s")
        header, footer = (form.text(record.take(f"{stem}Description{end}")) for end in ("", "End"))
        if key in is_shown and not (is_shown[key] and is_shown["legendaries"]):
            if text:
                creature.add_unmapped_field("Switched off", text, "\n")
        elif key == "regionals":
            creature.add_unmapped_field("Regional effects", join_nonempty("\n", header, text, footer))
        elif key == "lairs":
            creature.add_unmapped_field("Lair actions", join_nonempty("\n", header, footer))
            add_lair_actions(creature, entries)
        else:
            creature.entries += (Entry(_SECTIONS[key], name, text) for name, text in entries if name or text)
            if key == "legendaries":
                add_legendary_header(creature, header)
            elif header:
                creature.add_unmapped_field("Mythic actions", header)


def _entry(creature: ImportedCreature, entry: object, form: _Form) -> tuple[str, str]:
    fields = entry if isinstance(entry, dict) else {"desc": entry}
    name, text = form.text(fields.get("name")).rstrip("."), form.text(fields.get("desc"))
    for left in _BRACKETS.finditer(text):
        if re.search(r"(?i)\?\?|\b(?:atk|save|[0-9]*d[0-9]+)\b", left[1]):
            creature.report_unread(f"A placeholder in {name[:100]}", left[0])
            break
    return name, text


def _notes(record: LooseRecord, form: _Form) -> dict[str, str]:
    def distance(label: str, field: str, switch: str = "", words: str = "") -> str:
        feet, is_more = record.take_text(field), bool(switch) and is_on(record.take(switch))
        return f"{label} {feet} ft.{words if is_more else ''}".strip() if feet not in ("", "0") else ""

    speeds = [distance("", "speed"), *(distance(way, f"{way}Speed") for way in ("burrow", "climb", "swim"))]
    speeds.append(distance("fly", "flySpeed", "hover", " (hover)"))
    own_speed = form.text(record.take("speedDesc"))
    senses = [distance("blindsight", "blindsight", "blind", " (blind beyond this radius)")]
    senses += [distance(sense, sense) for sense in ("darkvision", "tremorsense", "truesight")]
    languages = [_language(language) for language in record.take_list("languages")]
    if limit := record.take_text("understandsBut"):
        languages.append(f"but {limit}")
    return {
        "Subtype": record.take_text("tag"),
        "Speed": own_speed if is_on(record.take("customSpeed")) else as_text(speeds),
        "Skills": as_text([_skill(skill, form) for skill in record.take_list("skills")]),
        "Senses": as_text(senses),
        "Languages": as_text([*languages, distance("telepathy", "telepathy")]),
    }


def _language(language: object) -> str:
    return ("" if is_on(as_dict(language).get("speaks", True)) else "understands ") + _names([language])


def _skill(skill: object, form: _Form) -> str:
    bonus = form.bonus(as_text(as_dict(skill).get("stat")), 2 if "note" in as_dict(skill) else 1)  # a note is expertise
    return _names([skill]).capitalize() + ("" if bonus is None else f" {bonus:+}")

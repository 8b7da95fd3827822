"""Reads a record of keys and values, such as one of 5e-bits, Open5e or Fantasy Statblocks, whatever its layout.

A key is known by the same labels as a table's heading. One that means nothing in every game is left to `other_fields`.
"""

from typing import Any, NamedTuple, get_args

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS
from gritkeeper.exchange.fields.armor_class import read_armor_class
from gritkeeper.exchange.fields.line_labels import line_labels
from gritkeeper.exchange.fields.line_lists import join_lists
from gritkeeper.exchange.fields.neutral import are_modifiers, read_neutral_field, read_saves
from gritkeeper.exchange.fields.stat_line import split_fields
from gritkeeper.exchange.fields.type_line import read_type_line
from gritkeeper.exchange.parsing.columns import ATTACK_MEANINGS
from gritkeeper.exchange.parsing.defences import add_damage_traits
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature, Section
from gritkeeper.exchange.parsing.labels import HEALTH_KEYS, SECTIONS, UNMAPPED, label_key, neutral_meaning
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_list, as_text, field_title
from gritkeeper.exchange.parsing.markup import readable_text, without_emphasis
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import is_blank, quoted
from gritkeeper.exchange.readers.record_entries import is_entry_list, read_entries
from gritkeeper.exchange.readers.record_fields import flat_fields, main_value

DAMAGE_TRAIT_FIELDS = {
    "resist": "damage_resistances",
    "vulnerable": "damage_vulnerabilities",
    "immune": "damage_immunities",
}
HEALTH_FIELDS = tuple(HEALTH_KEYS.split())
_TRAIT_LISTS = {"abilities", "abilitiestop", "abilitiesmid", "abilitiesbot", "feats", "nastiertraits", "stunts"}
_SINGLE = {"health", "armor_class", "initiative", "role", "size", "challenge", "hit_dice", "name", *ABILITIES}


def read(data: JsonObject) -> ImportedCreature:
    return _RecordReader(data).creature


class _Field(NamedTuple):
    name: str
    value: Any
    meaning: str
    rank: int


def _meaning_of(name: str) -> tuple[str, int]:
    """Fantasy Statblocks calls initiative `modifier`. That has a poor rank, so that a plainer key wins."""
    return ("initiative", 50) if label_key(name) == "modifier" else neutral_meaning(name)


def _reading_order(field: _Field) -> tuple[int, int]:
    """Of two fields with one meaning, a plain value comes before a list, and then the likelier label."""
    return (is_entry_list(field.value), field.rank) if field.meaning in _SINGLE else (2, 0)


def _plain(value: Any) -> str:
    return readable_text(as_text(value))


class _RecordReader:
    def __init__(self, data: JsonObject) -> None:
        self.creature = creature = ImportedCreature("")
        self._base = ""  # the name of the creature that it extends
        self._seen: dict[str, str] = {}  # the text that was read, by meaning
        fields = [_Field(name, value, *_meaning_of(name)) for name, value in flat_fields(data)]
        self._has_modifiers = are_modifiers(
            as_text(main_value(each.value)) for each in fields if each.meaning in ABILITIES
        )
        for field in sorted(fields, key=_reading_order):
            self._read_field(field.meaning, field.name, field.value)
        creature.entries.sort(key=lambda entry: get_args(Section).index(entry.section))
        creature.other_fields.sort()
        if self._base and creature.health is None and not creature.hit_dice:
            raise Unreadable(f"It takes its stats from {quoted(self._base)}, which is outside this file.")
        if self._base:
            creature.unmapped_fields["Extends"] = self._base
            creature.report_unread("What it takes from a creature outside this file", self._base)

    def _read_field(self, meaning: str, name: str, value: Any) -> None:
        creature, key = self.creature, label_key(name)
        if key in ("extends", "monster", "creature") and creature.name and isinstance(value, str | list):
            self._base = _plain(value)
        elif meaning in _SINGLE:
            self._read_single(meaning, name, value)
        elif section := self._section_of(meaning, key, value):
            read_entries(creature, section, name, value)
        elif meaning == "saves":
            read_saves(creature, [_plain(each) if isinstance(each, str) else each for each in as_list(value)])
            creature.understood.append(f"{name} {as_text(value)[:200]}")
        elif meaning in DAMAGE_TRAITS and isinstance(value, list):
            add_damage_traits(creature, meaning, [as_text(each) for each in value])
            creature.understood.append(f"{name} {as_text(value)[:200]}")
        elif meaning == "tags":
            creature.tags += [_plain(tag) for tag in as_list(value)]
        elif not self._read_special(key, value):
            self._read_text(meaning, name, _plain(value))

    def _section_of(self, meaning: str, key: str, value: Any) -> Section | None:
        if meaning in SECTIONS and not as_text(value).isdecimal():
            return SECTIONS[meaning]
        if meaning == "attack" and (isinstance(value, list | dict) or key in ("actions", "aktionen", "acciones")):
            return "action"
        return "trait" if meaning == "trait" or (key in _TRAIT_LISTS and is_entry_list(value)) else None

    def _read_special(self, key: str, value: Any) -> bool:
        creature = self.creature
        if key == "proficiencies":  # 5e-bits: `Saving Throw: DEX`, `Skill: Stealth`
            for proficiency in map(LooseRecord, as_list(value)):
                kind, _, name = LooseRecord(proficiency.take("proficiency")).take_text("name").partition(": ")
                if kind == "Saving Throw":
                    read_saves(creature, [{name: proficiency.take("value")}])
                else:
                    creature.add_unmapped_field("Skills", f"{name} {proficiency.take_text('value')}".strip())
        elif key == "skillsaves":
            creature.add_unmapped_field("Skills", as_text(value))
        elif key in ("spells", "spelllist", "spellcasting", "knownspells", "spellsprepared"):
            if text := "\n".join(filter(None, map(_plain, as_list(value)))):
                creature.entries.append(Entry("trait", "Spells", text))
        elif key == "damagethreshold" and as_text(value).isdecimal():
            creature.damage_threshold = int(as_text(value)[:9])
        elif key in ("meta", "typeline", "sizetype") and (line := read_type_line(_plain(value))):
            creature.size, creature.role = creature.size or line.size, creature.role or line.role
            creature.add_unmapped_field("Type", _plain(value))
        else:
            return False
        return True

    def _read_single(self, meaning: str, name: str, value: Any) -> None:
        if is_entry_list(value) and meaning in ("health", "armor_class"):  # `[{name: AC, desc: "19; Fort +9"}]`
            for entry in map(LooseRecord, value):
                self._read_stat_line(f"{entry.take_text('name')} {without_emphasis(_plain(entry.take('desc')))}")
            return
        if meaning == "armor_class" and isinstance(value, list) and meaning not in self._seen:
            self._read_armor_classes(name, value)
            return
        if isinstance(value, dict) and len(value) > 1 and meaning in ("health", "armor_class", "initiative"):
            self.creature.add_unmapped_field(field_title(name), as_text(value))
        if isinstance(value, dict) and meaning in ("size", "role"):
            value = LooseRecord(value).take("name", "type", "value") or value
        self._read_text(meaning, name, as_text(value) if meaning == "name" else _plain(main_value(value)))

    def _read_armor_classes(self, name: str, entries: list[Any]) -> None:
        creature, first = self.creature, _plain(main_value(entries[0]))
        self._seen["armor_class"] = first
        read_armor_class(creature, "AC", first)
        creature.understood.append(f"{name} {as_text(entries[0])}")
        if len(entries) > 1:
            creature.guesses.append(f"AC {creature.armor_class}: the first of {len(entries)}")
            creature.unmapped_fields["AC"] = "; ".join(map(as_text, entries))

    def _read_stat_line(self, line: str) -> None:
        for field in join_lists(split_fields(line, line_labels(None))):
            self._read_text(field.meaning or UNMAPPED, field.label or "Other", field.cell or field.text)

    def _read_text(self, meaning: str, name: str, text: str) -> None:
        creature = self.creature
        label = {"health": "HP", "armor_class": "AC", "initiative": "Initiative"}.get(meaning, field_title(name))
        if not text or (is_blank(text) and meaning != "name"):
            return
        if meaning in _SINGLE and meaning in self._seen:
            is_repeat = self._seen[meaning] == text or meaning == "challenge"
            creature.add_unmapped_field(field_title(name), "" if is_repeat else text)
            return
        self._seen[meaning] = text
        if meaning == "name":
            creature.name = without_emphasis(readable_text(text)) or text
            creature.understood.append(f"{name} {text[:200]}")
        elif meaning == "role" and (line := read_type_line(text)):
            creature.size, creature.role = creature.size or line.size, line.role
            creature.add_unmapped_field("Type", text)
        elif meaning in ATTACK_MEANINGS or not self._read_neutral(meaning, name, label, text):
            creature.other_fields.append((field_title(name), text))

    def _read_neutral(self, meaning: str, name: str, label: str, text: str) -> bool:
        """Read the field under our label. The preview must find it under the source's own."""
        creature, marked = self.creature, len(self.creature.understood)
        shown = text.capitalize() if meaning == "role" else text
        is_read = read_neutral_field(creature, meaning, label, shown, self._has_modifiers)
        if len(creature.understood) > marked:
            creature.understood[marked:] = [f"{name} {text[:200]}"]
        return is_read

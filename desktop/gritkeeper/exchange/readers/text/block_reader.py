"""Makes a creature of the items of one statblock. Whatever is no field and no entry goes to its notes."""

import re
from collections.abc import Sequence

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.exchange.actions.grammar import read_action
from gritkeeper.exchange.fields.entry_text import is_finished
from gritkeeper.exchange.fields.field_reader import FieldReader
from gritkeeper.exchange.fields.line_labels import line_labels
from gritkeeper.exchange.fields.line_lists import STRIKE_KEYS
from gritkeeper.exchange.fields.neutral import SAVES, are_modifiers, keep_in_notes
from gritkeeper.exchange.fields.stat_line import Field, split_fields
from gritkeeper.exchange.fields.type_line import read_type_line, size_named
from gritkeeper.exchange.parsing.columns import Column, is_attack_field
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature, Section
from gritkeeper.exchange.parsing.labels import SECTIONS, UNMAPPED, label_key
from gritkeeper.exchange.parsing.loose_record import read_bonus
from gritkeeper.exchange.readers.text.blocks import RANK_AFTER_NAME, Block
from gritkeeper.exchange.readers.text.items import NOTES, Item

_SECTIONS: dict[str, Section] = {"trait": "trait", "action": "action", **SECTIONS}
_COUNTED_NAME = re.compile(
    r"\d{1,3}(?: ?[×x])? (?P<after>(?!\w+ed )[^\W\d].+)|(?P<before>.+?) (?:\([×x]?\d+\)|[×x] ?\d+)"
)
_REMARK_AFTER_NAME = re.compile(r"(?P<name>.+?) \((?P<remark>[^()]+)\)")
_ROLE_BEFORE_NAME = re.compile(r"(?P<role>(?i:boss|minion|elite|npc|villain|enemy|monster)): (?P<name>.+)")
_IS_ABOUT_RULES = re.compile(
    r"\dd\d|\bDC\b|:|\b(?:target|cible|saving throw|turns?|damage|[Hh]it [Pp]oints)\b|^(?:If|While)\b"
)
_SHORT_LABELS = {"armor_class": "AC", "health": "HP"}
_REPEATABLE = {UNMAPPED, "notes", "tags", "saves", "resist", "vulnerable", "immune", "condition_immunities", *SECTIONS}


def read_block(block: Block, ruleset: AnyRuleset, fallback_name: str, other_texts: Sequence[str]) -> ImportedCreature:
    """`other_texts` are from the rest of its file, for its notes."""
    reader = _BlockReader(block, ruleset)
    creature = reader.creature
    if not creature.name:
        creature.name = fallback_name or "Unnamed"
        creature.guesses += [] if fallback_name else ["it has no name"]
    creature.notes += other_texts
    return creature


def _with_repeats_joined(fields: Sequence[Field]) -> list[Field]:
    """`DR 3 kinetic, DR 2 energy` is one list."""
    joined: list[Field] = []
    for field in fields:
        if joined and field.meaning.startswith("stats.") and field.meaning == joined[-1].meaning and " " in field.cell:
            joined[-1] = joined[-1]._replace(cell=f"{joined[-1].cell}; {field.cell}")
        else:
            joined.append(field)
    return joined


class _BlockReader:
    def __init__(self, block: Block, ruleset: AnyRuleset) -> None:
        self.creature = creature = ImportedCreature("")
        fields = [each for item in block.items for each in item.fields]
        has_modifiers = are_modifiers(each.cell for each in fields if each.meaning in ABILITIES)
        self._labels, self._reader = line_labels(ruleset), FieldReader(ruleset, creature, has_modifiers)
        self._section, self._seen = "trait", set[str]()
        self._attack_number, self._attack_meanings = 1, set[str]()  # of the attack whose fields are being read
        self._open_entry: list[str] | None = None  # the paragraphs of the last entry, while more may follow
        self._entries: list[tuple[Entry, list[str]]] = []
        self._read_name(block.name, has_type_line=any(item.kind == "type" for item in block.items))
        items = block.items[block.items[0].kind == "title" :]
        for index, item in enumerate(items):
            self._read_item(item, items[index + 1] if index + 1 < len(items) else None)
        creature.entries += [entry._replace(text="\n".join(texts).strip()) for entry, texts in self._entries]
        creature.has_unsorted_entries = not any(item.kind == "section" and item.name == "action" for item in items)
        self._reader.finish()
        perception = next((each.cell for each in fields if label_key(each.label) == "perception"), "")
        if creature.initiative is None and perception and any(each.meaning in SAVES for each in fields):
            creature.initiative = read_bonus(creature, "Perception", perception)  # as in Pathfinder's second edition

    def _read_name(self, name: str, has_type_line: bool) -> None:
        """A name may come with a count, a role, a rank, or in brackets a size or a stat."""
        creature = self.creature
        if match := _COUNTED_NAME.fullmatch(name):
            creature.notes.append(name)
            creature.how_many = int(re.findall(r"\d+", name)[0 if match["after"] else -1][:4])
            name = match["before"] or match["after"]
        if match := _ROLE_BEFORE_NAME.fullmatch(name):
            creature.role, name = match["role"].capitalize(), match["name"]
        if match := RANK_AFTER_NAME.fullmatch(name):
            name = match["name"]
            creature.tags.append(re.sub("(?i)creature", "level", match["rank"]))
        match = None if has_type_line else _REMARK_AFTER_NAME.fullmatch(name)
        creature.name = match["name"] if match and self._read_remark(match["remark"]) else name
        creature.understood.append(name)

    def _read_remark(self, remark: str) -> bool:
        fields = split_fields(remark, self._labels)
        if len(remark) > 3 and size_named(remark):
            self.creature.size = size_named(remark)
        elif remark.isalpha() and remark.islower():
            self.creature.role = remark.capitalize()
        elif fields and all(each.is_numeric for each in fields):
            for field in fields:
                self._read_field(field)
        else:
            return False
        return True

    def _read_item(self, item: Item, following: Item | None) -> None:
        creature, was_open, self._open_entry = self.creature, self._open_entry, None
        if item.kind == "section":
            self._section = item.name
            creature.notes += [item.text] if item.name == NOTES or "(" in item.text else []
        elif item.kind == "type" and "size" not in self._seen and (line := read_type_line(item.text)):
            creature.size, creature.role = line
            creature.add_unmapped_field("Type", item.text)
            creature.understood.append(item.text.partition(",")[0])
            self._seen.add("size")
        elif item.kind == "fields" and not (
            self._section == NOTES and item.fields and item.fields[0].label == "Attack"
        ):
            self._read_fields(item)
        elif item.kind == "unread scores":
            creature.add_unmapped_field("Abilities", item.text)
            creature.report_unread("Its ability scores", item.text)
        elif item.kind == "entry" and self._section != NOTES:
            self._add_entry(item.name, item.text)
        elif item.kind == "title" and (item.line.level or item.line.lead or self._starts_with_roll(following)):
            self._read_heading(item, following)
        else:
            self._read_text(item, was_open)

    def _add_entry(self, name: str, text: str) -> None:
        self._open_entry = [text]
        self._entries.append((Entry(_SECTIONS.get(self._section, "trait"), name, ""), self._open_entry))

    def _read_heading(self, item: Item, following: Item | None) -> None:
        """A heading names an entry if an attack follows it. Any other starts a part that is only for the notes."""
        attacks = read_action(following.text).attacks if following and following.kind == "text" else []
        if (attacks and self._section != NOTES) or (item.line.lead and not item.line.level and self._section != NOTES):
            self._add_entry(item.text.rstrip(".:"), "")
        else:
            self._section = NOTES if self._entries else self._section
            self.creature.notes.append(item.text)

    def _read_text(self, item: Item, open_entry: list[str] | None) -> None:
        text = item.whole_text
        if self._section == "lair" and item.line.is_bullet:
            self._add_entry(f"Lair action {sum(entry.section == 'lair' for entry, _ in self._entries) + 1}", text)
        elif open_entry is not None and (
            not open_entry[-1]
            or open_entry[-1].endswith(":")
            or item.line.is_bullet
            or (item.kind == "text" and _IS_ABOUT_RULES.search(text))
        ):
            open_entry.append(text)
            self._open_entry = open_entry
        elif item.kind == "text" and self._is_an_attack(text):
            self._add_entry("", text)
        else:
            self.creature.notes.append(text)
            if self._section != NOTES and len(text) < 100 and not is_finished(text) and re.search(r"\b\d*d\d", text):
                self.creature.report_unread("A line with dice", text)
            self._open_entry = open_entry if item.kind == "title" else None  # it may be a page's footer

    def _starts_with_roll(self, item: Item | None) -> bool:
        return item is not None and item.kind == "text" and read_action(item.text).starts_with_roll

    def _is_an_attack(self, text: str) -> bool:
        action = read_action(text) if self._section != NOTES else None
        return action is not None and bool(action.attacks) and (self._section == "action" or action.starts_with_roll)

    def _read_fields(self, item: Item) -> None:
        if len(item.fields) > 1 and all(each.meaning in (*ABILITIES, *SAVES) for each in item.fields):
            self.creature.understood.append(item.text)  # a table's labels are far from their numbers
        is_listed_action = self._section in SECTIONS and [each.label for each in item.fields] == ["Attack"]
        if is_listed_action:
            self._add_entry("", item.fields[0].cell)
        for field in () if is_listed_action else _with_repeats_joined(item.fields):
            if not field.label:
                keep_in_notes(self.creature, "Other", field.text)
                if re.search(r"\d", field.text) and re.search(r"[^\W\d]{2}", field.text):
                    self.creature.report_unread("A stat", field.text)
            elif field.meaning != "name":
                self._read_field(field)

    def _read_field(self, field: Field) -> None:
        creature, marked = self.creature, len(self.creature.understood)
        if label_key(field.label) in STRIKE_KEYS and field.meaning == "attack":
            self._entries.append((Entry("action", field.label, ""), [field.cell]))
        elif is_attack_field(field.meaning) or field.meaning == "trait":
            self._reader.read_cell(Column(field.meaning, self._number_for(field)), field.label, field.cell)
        elif field.meaning in self._seen and field.meaning not in _REPEATABLE:
            creature.add_unmapped_field(field.label, field.cell)
            if field.is_core:
                creature.report_unread(f"A second {field.label}", field.text)
        elif field.cell:
            self._seen.add(field.meaning)
            label = _SHORT_LABELS.get(field.meaning, field.label) if " " in field.label else field.label
            self._reader.read_cell(Column(field.meaning), label, field.cell)
            if len(creature.understood) > marked:  # the line may have the number before the label
                creature.understood[marked:] = [field.text[:200]]

    def _number_for(self, field: Field) -> int:
        """A field belongs to the attack before it, unless that has such a field already."""
        has_damage = field.meaning == "attack" and re.search(r"\d[dw]\d", field.cell)
        meanings = {field.meaning, "damage"} if has_damage else {field.meaning}
        if meanings & self._attack_meanings:
            self._attack_number, self._attack_meanings = self._attack_number + 1, set()
        self._attack_meanings |= meanings
        return self._attack_number

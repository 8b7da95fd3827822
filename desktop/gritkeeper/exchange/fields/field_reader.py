"""Fills in a creature from labelled fields, once it is known which game they are for."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from gritkeeper.domain.abilities import Trait
from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import unwrap_type
from gritkeeper.exchange.fields.attack_cells import add_attacks
from gritkeeper.exchange.fields.attack_lists import AttackCells
from gritkeeper.exchange.fields.entry_text import split_entries
from gritkeeper.exchange.fields.neutral import keep_in_notes, read_neutral_field
from gritkeeper.exchange.parsing.cells import field_label, is_unset, parse_cell, parse_flag
from gritkeeper.exchange.parsing.columns import (
    ATTACK_MEANINGS,
    Column,
    attack_model,
    identify_columns,
    is_attack_field,
)
from gritkeeper.exchange.parsing.game_terms import PRESET_TYPES_PATTERN
from gritkeeper.exchange.parsing.html_text import has_html
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature
from gritkeeper.exchange.parsing.json_text import load_json
from gritkeeper.exchange.parsing.labels import SKIP, UNMAPPED, label_key
from gritkeeper.exchange.parsing.loose_record import read_number
from gritkeeper.exchange.parsing.markup import readable_text
from gritkeeper.exchange.parsing.numbers import parse_number
from gritkeeper.exchange.parsing.read_result import NativeStatblock, Unreadable
from gritkeeper.exchange.parsing.text import is_blank, lookup_key, quoted

_SIDES = dict.fromkeys(("party", "player", "pc"), Side.PARTY) | dict.fromkeys(("ally", "friend"), Side.ALLY)
_SIDES |= dict.fromkeys(("enemy", "foe", "hostile"), Side.ENEMY) | {"hazard": Side.HAZARD}
# Words in brackets that are no preset's damage type: the end of `3 (leather)`, but not of `3 (fire)` or `3 (vs. fire)`.
_REMARK = re.compile(rf" ?\((?!(?:vs\.? |against )?(?:{PRESET_TYPES_PATTERN})\))[^()\d]*\)", re.IGNORECASE)
_MAX_FIELDS = 300  # of a record, that may be more than notes
_ONLY_A_BONUS = re.compile(r"[-+]\d{1,3}")


@lru_cache(256)
def _columns_of(labels: tuple[str, ...], ruleset: AnyRuleset) -> list[Column]:
    return identify_columns(labels, ruleset)


def read_other_fields(creature: ImportedCreature, ruleset: AnyRuleset) -> None:
    """Read those fields of a record that are the game's own, or an attack's, as the cells of a table would be."""
    labels = tuple(label for label, _ in creature.other_fields)
    columns, reader = _columns_of(labels[:_MAX_FIELDS], ruleset), FieldReader(ruleset, creature)
    has_attack = any(column.meaning in ("attack", "damage") for column in columns)
    for index, (label, text) in enumerate(creature.other_fields):
        column = columns[index] if index < len(columns) else Column(UNMAPPED)
        is_own = column.meaning.startswith(("stats.", "profile.")) or (column.meaning, creature.health) == (
            "health",
            None,
        )
        is_read = is_own or column.meaning == "side" or (has_attack and is_attack_field(column.meaning))
        reader.read_cell(column if is_read else Column(UNMAPPED), label, text)
    reader.finish()


def _checked_phases(phases: Any, annotation: Any, heading: str) -> Any:
    try:
        TypeAdapter(annotation).validate_python(phases)
    except ValidationError:
        raise Unreadable(f"{heading} is not a list of phases.") from None
    return phases


class FieldReader:
    def __init__(
        self, ruleset: AnyRuleset, creature: ImportedCreature, has_modifiers: bool = False, is_native: bool = False
    ) -> None:
        """`has_modifiers` says that its abilities are not scores. `is_native` is explained in `parsing/columns.py`."""
        self._ruleset, self._is_native, self._has_modifiers = ruleset, is_native, has_modifiers
        self._creature = creature
        self._native_fields: dict[str, Any] = {}  # those for which a Creature has no place
        self._attacks: defaultdict[int, AttackCells] = defaultdict(dict)  # by the number of their columns
        self._traits: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self._numbered: dict[str, bool] = {}  # whether the first heading of each of an attack's fields has a number
        self._ranged: set[int] = set()  # the numbers of the attacks that are labelled so

    def read_cell(self, column: Column, heading: str, text: str) -> None:
        meaning, number = column
        if not self._is_native and meaning not in ("attack", "trait") and has_html(text):
            text = readable_text(text)
        if "." in meaning:
            self._read_model_field(column, heading, text)
        elif meaning == "name":
            self._creature.name = text
            self._creature.understood.append(text)
        elif meaning == SKIP or (is_blank(text) and not self._is_native):
            return
        elif meaning in ATTACK_MEANINGS:
            is_a_count = text.isdecimal() and label_key(heading).endswith("ofattacks")
            self._attacks[number][meaning] = f"{text} Attack" if is_a_count else text
            self._numbered.setdefault(meaning, any(map(str.isdigit, heading)))
            self._ranged |= {number} if label_key(heading) == "ranged" else set()
        elif meaning in ("trait", "trait_text"):
            self._traits[number][meaning] = text
        elif self._is_native and meaning in ("rolls_own", "absent", "state"):
            self._native_fields[meaning] = load_json(text) if meaning == "state" else parse_flag(text, heading)
        elif self._is_native and (field := CharacterDetails.model_fields.get(meaning)):
            if text:
                self._native_fields.setdefault("character", {})[meaning] = parse_cell(text, field.annotation, heading)
        else:
            self._read_detail(meaning, heading, text)

    def _read_model_field(self, column: Column, heading: str, text: str) -> None:
        group, _, name = column.meaning.partition(".")
        if group == "stats" and is_blank(text) and name in self._ruleset.conversion.empty_values:
            self._creature.ruleset_fields[name] = self._ruleset.conversion.empty_values[name]
        elif group == "stats":
            self._set_field(self._creature.ruleset_fields, self._ruleset.stats_model, name, heading, text)
        elif group == "attacks":
            fields = self._attacks[column.number].setdefault("own", {})
            self._set_field(fields, attack_model(self._ruleset), name, heading, text)
        elif group == "traits":
            self._set_field(self._traits[column.number].setdefault("own", {}), Trait, name, heading, text)
        else:
            self._set_field(self._creature.profile_fields, self._ruleset.profile_model, name, heading, text)

    def _read_detail(self, meaning: str, heading: str, text: str) -> None:
        creature = self._creature
        if meaning == "tags" and self._is_native:
            creature.tags += [tag.strip() for tag in text.split(",")]
        elif meaning == "side" and text.lower() in _SIDES:
            creature.side = _SIDES[text.lower()]
        elif meaning == "ruleset" and self._is_native:
            return
        elif not read_neutral_field(creature, meaning, heading, text, self._has_modifiers):
            keep_in_notes(creature, heading, text)

    def _set_field(self, fields: dict[str, Any], model: type[BaseModel], name: str, heading: str, text: str) -> None:
        """Set a ruleset's own field. A bad value goes to the notes, unless the row is native or needs the field."""
        field = model.model_fields[name]
        try:
            if not is_unset(text, field):
                value = self._parse_field(field, heading, text)
                fields[name] = _checked_phases(value, field.annotation, heading) if name == "phases" else value
                self._creature.understood.append(f"{heading} {text[:200]}")
        except Unreadable:  # in a foreign sheet, the heading may match the field only by chance
            if (self._is_native and name != "phases") or field.is_required():  # any sheet may have its own Phases
                raise
            self._creature.add_unmapped_field(heading, text)
            self._creature.guesses.append(f"{heading} is not set, since {quoted(text)} is not understood")

    def _parse_field(self, field: FieldInfo, heading: str, text: str) -> Any:
        type_, creature = unwrap_type(field.annotation), self._creature
        if field is self._ruleset.profile_model.model_fields["acts_at"]:
            return text.lower() if text.lower() in ("start", "end") else parse_number(text, heading).value
        if lookup_key(heading).endswith("recharge") and (match := re.fullmatch(r"([2-6])(?:\+| ?[-–] ?6)", text)):
            return int(match[1])
        if type_ is int:
            if not self._is_native and "%" in field_label("", field) and re.fullmatch(r"0\.\d\d?|1", text):  # `0.25`
                creature.guesses.append(f"{heading} {float(text):.0%}, since a workbook stores that as {text}")
                return round(100 * float(text))
            number = read_number(creature, heading, text, required=True)
            if re.search(r"\([^()\d]+\)", text):  # `3 (fire)`, but not `12 (3d8)`
                self._note_ignored_remark(heading, text, str(number))
            return number
        if get_origin(type_) is tuple and not self._is_native and _REMARK.search(text):
            value = parse_cell(plain := _REMARK.sub("", text), type_, heading)
            creature.add_unmapped_field(heading, text)
            self._note_ignored_remark(heading, text, plain)
            return value
        return parse_cell(text, type_, heading)

    def _note_ignored_remark(self, heading: str, text: str, plain: str) -> None:
        self._creature.guesses.append(f"{heading} {quoted(text)} is read as {quoted(plain)}")

    def finish(self) -> ImportedCreature:
        creature = self._creature
        for _, trait in sorted(self._traits.items()):
            name, text = trait.get("trait", ""), trait.get("trait_text", "")
            entries = [Entry("trait", name, text)]
            if not text and (len(name) > 40 or has_html(name) or re.search(r"\w[.:] \w", name)):
                entries = [each._replace(name=each.name or "Traits") for each in split_entries("trait", name)]
            creature.entries += [each._replace(trait_fields=trait.get("own", {})) for each in entries]
        attacks = sorted(self._attacks.items())
        bonuses = [
            cells for _, cells in attacks if len(cells) == 1 and _ONLY_A_BONUS.fullmatch(cells.get("attack", ""))
        ]
        if len(bonuses) == 1 < len(attacks) and not any("to_hit" in cells for _, cells in attacks):  # `ATK: +2`
            attacks = [
                (key, cells | {"to_hit": bonuses[0]["attack"]}) for key, cells in attacks if cells not in bonuses
            ]
        given = [cells["to_hit"] for _, cells in attacks if "to_hit" in cells]
        if len(given) == 1 < len(attacks) and self._numbered.get("attack") and not self._numbered.get("to_hit", True):
            attacks = [
                (key, cells | {"to_hit": given[0]}) for key, cells in attacks if len(cells) > ("to_hit" in cells)
            ]
        for number, cells in attacks:
            add_attacks(creature, cells, self._ruleset, is_ranged=number in self._ranged)
        return creature

    def finish_native(self) -> NativeStatblock:
        creature = self._creature
        attacks = [cells for _, cells in sorted(self._attacks.items())]
        data = {
            "ruleset": self._ruleset.id,
            "name": creature.name,
            "side": creature.side,
            "role": creature.role,
            "stats": creature.ruleset_fields,
            "initiative_bonus": creature.initiative or 0,
            "tags": list(filter(None, creature.tags)),
            "attacks": [
                {"name": cells.get("attack", ""), "damage": cells.get("damage", ""), **cells.get("own", {})}
                for cells in attacks
            ],
            "traits": [
                {"name": cells.get("trait", ""), "text": cells.get("trait_text", ""), **cells.get("own", {})}
                for _, cells in sorted(self._traits.items())
            ],
            "notes": "\n".join(creature.notes),
        }
        return NativeStatblock(data | creature.profile_fields | self._native_fields, creature.unmapped_fields)

"""Reads each row of a spreadsheet as one creature. `parsing/columns.py` says what a meaning and a native row are."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from gritkeeper.domain.abilities import Trait
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS, Creature
from gritkeeper.domain.values import unwrap_type
from gritkeeper.exchange.parsing.cells import field_label, is_unset, parse_cell, parse_flag
from gritkeeper.exchange.parsing.columns import (
    ATTACK_MEANINGS,
    SKIP,
    Column,
    attack_model,
    identify_columns,
    stat_heading,
)
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.json_text import load_json
from gritkeeper.exchange.parsing.loose_record import as_text, read_bonus, read_number
from gritkeeper.exchange.parsing.numbers import parse_number
from gritkeeper.exchange.parsing.prose import PRESET_TYPES_PATTERN, add_condition_immunities, add_damage_traits
from gritkeeper.exchange.parsing.read_result import NativeStatblock, ReadResult, Unreadable, failed_result
from gritkeeper.exchange.parsing.text import is_blank, lookup_key, quoted
from gritkeeper.exchange.readers.attack_cells import AttackCells, add_attacks
from gritkeeper.exchange.readers.grids import Grid, Row
from gritkeeper.exchange.readers.records import split_saves
from gritkeeper.exchange.readers.row_source import row_as_source

_SIDES = dict.fromkeys(("party", "player", "pc"), Side.PARTY) | dict.fromkeys(("ally", "friend"), Side.ALLY)
_SIDES |= dict.fromkeys(("enemy", "foe", "hostile"), Side.ENEMY) | {"hazard": Side.HAZARD}
_MODIFIERS_GUESS = "its abilities are modifiers, and not scores"
_TOTALS = ("total", "totals", "sum", "grandtotal")
# Words in brackets that are no preset's damage type: the end of `3 (leather)`, but not of `3 (fire)` or `3 (vs. fire)`.
_REMARK = re.compile(rf" ?\((?!(?:vs\.? |against )?(?:{PRESET_TYPES_PATTERN})\))[^()\d]*\)", re.IGNORECASE)


def read_grid(
    grid: Grid, ruleset: AnyRuleset, rulesets: Mapping[str, AnyRuleset], chosen: Mapping[str, str]
) -> Iterator[ReadResult]:
    """Read each row for `ruleset`, unless it names one of `rulesets`. `chosen` has the meanings that the GM picked."""
    columns_for = cache(partial(identify_columns, grid.headings, chosen=chosen))
    index_of = {column.meaning: index for index, column in enumerate(columns_for(ruleset))}
    found = f"It has: {', '.join(grid.headings[:12])}."
    if "name" not in index_of:
        yield failed_result(grid.sheet, "", f"No column is headed Name. {found}")
        return
    has_stats = any(meaning in ("health", "ruleset") or meaning.startswith("stats.") for meaning in index_of)
    if ruleset.conversion.needs_health and not has_stats:
        own = stat_heading(ruleset, ruleset.health_stat) if ruleset.conversion.named_stats else "HITS"
        expected = ", ".join(dict.fromkeys((own, "HP", "Health")))
        yield failed_result(grid.sheet, "", f"No column is headed {expected} or Hit Points. {found}")
        return
    nameable = rulesets.values() if "ruleset" in index_of else ()
    rulesets_by_key = {lookup_key(name): other for other in nameable for name in (other.id, other.name)}
    # A workbook stores +3 as 3. So abilities are taken for modifiers unless the table has an unsigned 8 or more.
    ability_cells = (row.cell(index_of[ability]) for ability in ABILITIES if ability in index_of for row in grid.rows)
    has_modifiers = not any(re.match(r"[89]|\d\d", cell) for cell in ability_cells)

    def read(row: Row) -> Creature | NativeStatblock:
        named = rulesets_by_key.get(lookup_key(row.cell(index_of["ruleset"]))) if rulesets_by_key else None
        row_ruleset, is_native = named or ruleset, named is not None
        reader = _RowReader(row_ruleset, is_native, has_modifiers)
        columns = columns_for(row_ruleset, is_native=is_native)
        for column, heading, text in zip(columns, grid.headings, row.cells, strict=False):
            if text:
                reader.read_cell(column, heading, text)
        return reader.finish()

    for row in grid.rows:
        name = row.cell(index_of["name"])
        location = row.location(grid.sheet)
        if row is grid.rows[-1] and lookup_key(name) in _TOTALS and "ruleset" not in index_of:
            yield failed_result(location, name, "It is a row of totals.")
        else:
            yield ReadResult(location, name, partial(read, row), partial(row_as_source, grid.headings, row))


def _checked_phases(phases: Any, annotation: Any, heading: str) -> Any:
    try:
        TypeAdapter(annotation).validate_python(phases)
    except ValidationError:
        raise Unreadable(f"{heading} is not a list of phases.") from None
    return phases


class _RowReader:
    def __init__(self, ruleset: AnyRuleset, is_native: bool, has_modifiers: bool) -> None:
        self._ruleset, self._is_native, self._has_modifiers = ruleset, is_native, has_modifiers
        self._creature = ImportedCreature("")
        self._native_fields: dict[str, Any] = {}  # those for which a Creature has no place
        self._attacks: defaultdict[int, AttackCells] = defaultdict(dict)  # by the number of their columns
        self._traits: defaultdict[int, dict[str, Any]] = defaultdict(dict)

    def read_cell(self, column: Column, heading: str, text: str) -> None:
        meaning, number = column
        if "." in meaning:
            self._read_model_field(column, heading, text)
        elif meaning == "name":
            self._creature.name = text
        elif meaning == SKIP or (is_blank(text) and not self._is_native):
            return
        elif meaning in ATTACK_MEANINGS:
            self._attacks[number][meaning] = text
        elif meaning in ("trait", "trait_text"):
            self._traits[number][meaning] = text
        elif self._is_native and meaning in ("rolls_own", "absent", "state"):
            self._native_fields[meaning] = load_json(text) if meaning == "state" else parse_flag(text, heading)
        elif meaning == "health":
            self._creature.health = read_number(self._creature, heading, text, required=True)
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
        if meaning in ("role", "size"):
            setattr(creature, meaning, text)
        elif meaning in ("armor_class", "initiative"):
            setattr(creature, meaning, read_bonus(creature, heading, text))
        elif meaning in ABILITIES:
            self._read_ability(meaning, heading, text)
        elif meaning in (*DAMAGE_TRAITS, "condition_immunities", "saves"):
            self._read_defences(meaning, heading, text)
        elif meaning == "tags":
            creature.tags += [tag.strip() for tag in re.split("," if self._is_native else "[,;]", text)]
        elif meaning == "notes":
            creature.notes.append(text)
        elif meaning == "side" and text.lower() in _SIDES:
            creature.side = _SIDES[text.lower()]
        elif not (meaning == "ruleset" and self._is_native):
            creature.add_unmapped_field(heading, text)

    def _read_defences(self, meaning: str, heading: str, text: str) -> None:
        creature = self._creature
        if meaning == "saves":
            saves, others = split_saves([text])
            creature.saves |= {ability: int(bonus) for ability, bonus in saves.items()}
            creature.add_unmapped_field(heading, as_text(others))
        elif meaning == "condition_immunities":
            add_condition_immunities(creature, text)
        else:
            add_damage_traits(creature, meaning, [text])

    def _read_ability(self, ability: str, heading: str, text: str) -> None:
        if (value := read_number(self._creature, heading, text)) is not None:
            self._creature.scores[ability] = 10 + 2 * value if self._has_modifiers else value
            if self._has_modifiers and _MODIFIERS_GUESS not in self._creature.guesses:
                self._creature.guesses.append(_MODIFIERS_GUESS)

    def _set_field(self, fields: dict[str, Any], model: type[BaseModel], name: str, heading: str, text: str) -> None:
        """Set a ruleset's own field. A bad value goes to the notes, unless the row is native or needs the field."""
        field = model.model_fields[name]
        try:
            if not is_unset(text, field):
                value = self._parse_field(field, heading, text)
                fields[name] = _checked_phases(value, field.annotation, heading) if name == "phases" else value
        except Unreadable:  # in a foreign sheet, the heading may match the field only by chance
            if (self._is_native and name != "phases") or field.is_required():  # any sheet may have its own Phases
                raise
            self._creature.add_unmapped_field(heading, text)
            self._creature.guesses.append(f"{heading} is not set, since {quoted(text)} is not understood")

    def _parse_field(self, field: FieldInfo, heading: str, text: str) -> Any:
        type_, creature = unwrap_type(field.annotation), self._creature
        if field is self._ruleset.profile_model.model_fields["acts_at"]:
            return text.lower() if text.lower() in ("start", "end") else parse_number(text, heading).value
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

    def finish(self) -> Creature | NativeStatblock:
        creature = self._creature
        for _, trait in sorted(self._traits.items()):
            name, text = trait.get("trait", ""), trait.get("trait_text", "")
            is_prose = not (text or self._is_native) and len(name) > 40
            creature.trait_fields[len(creature.traits)] = trait.get("own", {})
            creature.traits.append(("Traits", name) if is_prose else (name, text))
        attacks = [cells for _, cells in sorted(self._attacks.items())]
        if not self._is_native:
            for cells in attacks:
                add_attacks(creature, cells, self._ruleset)
            creature.is_described = bool(creature.traits) or any("(" in attack.name for attack in creature.attacks)
            return creature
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
                {"name": name, "text": text, **creature.trait_fields[index]}
                for index, (name, text) in enumerate(creature.traits)
            ],
            "notes": "\n".join(creature.notes),
        }
        return NativeStatblock(data | creature.profile_fields | self._native_fields, creature.unmapped_fields)

"""Reads a creature that is typed in one line: `Cultist, 9 HITS` or `Cultist, 9 HITS, DR 2, 1d6 fire`.

The line is read as a spreadsheet of one row. Unlike an import, it is refused if any part of it would go unused.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.damage.notation import flat_bonus_of, parse_formula
from gritkeeper.domain.profile import Profile, Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import Creature, Draft, NeutralAttack
from gritkeeper.domain.values import copy_with, form_field_of
from gritkeeper.exchange.fields.line_labels import line_labels
from gritkeeper.exchange.fields.named_line import split_after_name
from gritkeeper.exchange.fields.stat_line import Field, split_fields
from gritkeeper.exchange.importer.convert import Converted, convert_creature, fields_for_notes, health_label
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import PROFILE_FIELDS, identify_columns, is_attack_field
from gritkeeper.exchange.parsing.game_terms import PRESET_TYPES_PATTERN
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.labels import UNMAPPED
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import quoted
from gritkeeper.exchange.readers.grids import Grid, Row
from gritkeeper.exchange.readers.rows import read_grid

_DICE = r"\d*d\d+(?: ?[-+] ?\d+)?"
_PIERCE = re.compile(r"(ap|pierce) ?\d+", re.IGNORECASE)
# The headings for words that would be too vague in a spreadsheet.
_HEADINGS = {"turns": PROFILE_FIELDS["turns"], "at": PROFILE_FIELDS["acts_at"]}
_HEADINGS |= {name: f"Attack {name}" for name in ("uses", "recharge", "times")}
_WITH_HEADING = re.compile(rf"(?P<word>{'|'.join(_HEADINGS)})[\s:]+(?P<cell>\S+)", re.IGNORECASE)


class _Part(NamedTuple):
    """The text between two commas, as a cell of the row."""

    text: str
    heading: str
    meaning: str  # of its column
    cell: str
    is_full_attack: bool = False  # it has both the attack's name and its damage
    attack_number: int = 0  # counted from 1; 0 if it belongs to no attack

    @property
    def numbered_heading(self) -> str:
        return f"{self.heading} {self.attack_number}" if self.attack_number else self.heading


def parse_typed_line(text: str, ruleset: AnyRuleset, types: Collection[str] = ()) -> Converted | None:
    """Return the creature, or None if the text is only a name. `types` are the campaign's damage types.

    Its health is in the ruleset's own terms, and is not converted.
    """
    labels, (name, _, rest) = line_labels(ruleset), text.partition(",")
    named = split_after_name(text.strip(), labels)
    name, fields = named if named and "," not in named[0] else (name.strip(), split_fields(rest.strip(), labels))
    if not name or not any(re.search(r"\d", field.text) for field in fields):
        return None
    any_type = "|".join((PRESET_TYPES_PATTERN, *map(re.escape, (*types, *ruleset.own_damage_types, MAGICAL))))
    damage_pattern = re.compile(rf"d\d|\d ({any_type})\b|\d\D+\d", re.IGNORECASE)  # `d6`, `3 fire`, `3 TN 4`
    parts = _assign_to_attacks(_parse_parts(fields, ruleset, damage_pattern), ruleset)
    creature = _read_as_row(name, parts, ruleset)
    converted = convert_creature(creature, ruleset, types)
    if converted.unread or any(
        text for _, text in creature.traits if not any(part.meaning == "trait" for part in parts)
    ):
        attack = next((part for part in reversed(parts) if part.meaning == "attack"), parts[-1])
        raise Unreadable(f"{quoted(attack.text)} is not understood here.")
    # Abilities are always noted, even where they are used, so `_unused_d20_values` checks them instead.
    if unsupported := [label for label in converted.noted_fields if label != "Abilities"]:
        raise Unreadable(f"{ruleset.name} has no place for {quoted(unsupported[0])}.")
    profile = converted.statblock.profile
    if unused := [*_unused_d20_values(creature, parts, ruleset), *_unused_fields(creature, parts, profile)]:
        raise Unreadable(f"{quoted(unused[0])} would have no effect on {name} in {ruleset.name}.")
    profile = copy_with(profile, notes="\n".join(creature.notes))  # only what was typed, without the guesses
    converted = converted._replace(statblock=replace(converted.statblock, profile=profile))
    dice = next((part.cell for part in parts if _is_health(part.meaning, ruleset) and "d" in part.cell.lower()), "")
    is_rolled = re.fullmatch(_DICE, dice, re.IGNORECASE) and not ruleset.conversion.derives_health
    return _with_health_dice(converted, dice, ruleset) if is_rolled else converted


def _meaning_of(heading: str, ruleset: AnyRuleset) -> str:
    return identify_columns([heading], ruleset)[0].meaning


def _is_list(meaning: str, ruleset: AnyRuleset) -> bool:
    return meaning.startswith("stats.") and meaning.removeprefix("stats.") in ruleset.conversion.empty_values


def _is_health(meaning: str, ruleset: AnyRuleset) -> bool:
    return meaning in ("health", f"stats.{ruleset.health_stat}")


def _with_health_dice(converted: Converted, dice: str, ruleset: AnyRuleset) -> Converted:
    [part] = parse_formula(dice)
    highest = part.dice[0].count * part.dice[0].sides + flat_bonus_of(dice)
    try:
        ruleset.stats_model.model_validate(dict(converted.statblock.profile.stats) | {ruleset.health_stat: highest})
    except ValidationError:
        raise Unreadable(f"{dice} may roll {highest:,}, which is too much {health_label(ruleset)}.") from None
    guesses = [guess for guess in converted.guesses if not guess.endswith(f"the average of {dice}")]
    return converted._replace(guesses=guesses, health_dice=dice)


def _parse_parts(fields: Iterable[Field], ruleset: AnyRuleset, damage_pattern: re.Pattern[str]) -> list[_Part]:
    """A pierce after a comma joins the attack before it, unless the game has a stat of that name."""
    parts: list[_Part] = []
    for field in fields:
        attacks = [index for index, part in enumerate(parts) if part.is_full_attack or part.meaning == "damage"]
        if attacks and not field.label and _PIERCE.fullmatch(field.text):
            parts[attacks[-1]] = parts[attacks[-1]]._replace(cell=f"{parts[attacks[-1]].cell} {field.text}")
        else:
            parts.append(_parse_part(field, ruleset, damage_pattern))
    return parts


def _parse_part(field: Field, ruleset: AnyRuleset, damage_pattern: re.Pattern[str]) -> _Part:
    text = field.text
    if text.lower() == Side.HAZARD:
        return _Part(text, "Side", "side", text)
    if re.fullmatch(r"[-+]?\d+", text):
        return _Part(text, "Health", _meaning_of("Health", ruleset), text)
    if not field.label and (match := _WITH_HEADING.fullmatch(text)):
        heading = _HEADINGS[match["word"].lower()]
        return _Part(text, heading, _meaning_of(heading, ruleset), match["cell"])
    if field.meaning not in ("", UNMAPPED, "name") and not (field.meaning == "attack" and damage_pattern.search(text)):
        return _Part(text, field.label, field.meaning, field.cell)
    if damage_pattern.search(text):
        is_named = not re.match(r"\W|d\d|\d(?! ?[×x]? \w+ .*d\d)", text)  # `Bite d6` and `2 claws 1d4` are
        return _Part(text, "Attack", "attack", text if is_named else f"Attack {text}", is_full_attack=True)
    raise Unreadable(f"{quoted(text)} is no stat in {ruleset.name}, and no attack such as Bite 1d6 or Bite 3 fire.")


def _assign_to_attacks(parts: Sequence[_Part], ruleset: AnyRuleset) -> list[_Part]:
    """Give each field of an attack to the attack before it, or to the first if it comes before them all."""
    numbered = []
    attacks: list[set[str]] = [set()]  # the meanings that each attack has so far
    for part in parts:
        if not is_attack_field(part.meaning):
            numbered.append(part)
            continue
        meanings = {part.meaning, "damage"} if part.is_full_attack else {part.meaning}
        if part.meaning in ("attack", "damage"):
            if meanings & attacks[-1]:
                attacks.append(set())
            _, own_fields = ruleset.conversion.split_attack(part.cell)
            meanings |= {f"attacks.{field}" for field in own_fields}
        if meanings & attacks[-1]:
            raise Unreadable(f"{quoted(part.text)} gives the attack something that it has already.")
        attacks[-1] |= meanings
        numbered.append(part._replace(attack_number=len(attacks)))
    for part in numbered:
        if part.attack_number and attacks[part.attack_number - 1].isdisjoint(("attack", "damage")):
            raise Unreadable(f"{quoted(part.text)} belongs to an attack, and the line has none.")
    return numbered


def _read_as_row(name: str, parts: Sequence[_Part], ruleset: AnyRuleset) -> Creature:
    headings, cells = ["Name"], [name]
    for part in parts:
        is_list = _is_list(part.meaning, ruleset) or not re.search(r"\d", part.cell)
        if part.numbered_heading in headings and is_list:  # `resist fire, resist cold`
            cells[headings.index(part.numbered_heading)] += f"; {part.cell}"
        else:
            headings.append(part.numbered_heading)
            cells.append(part.cell)
    is_hazard = any(part.meaning == "side" and part.cell.lower() == Side.HAZARD for part in parts)
    if is_hazard:
        if stats := [part.text for part in parts if part.meaning == "health" or part.meaning.startswith("stats.")]:
            raise Unreadable(f"A hazard has no stats, so leave out {quoted(stats[0])}.")
        headings.append("Health")  # the reader needs the column, though it is empty
    result = next(read_grid(Grid("", headings, [Row(1, cells)]), ruleset, rulesets={}, chosen={}))
    if result.name != name:  # the reader refused the whole table, for want of a column of health
        raise Unreadable(f"Give its health, as in {name}, {ruleset.forms.example_health} {health_label(ruleset)}.")
    creature = result.read()
    assert isinstance(creature, ImportedCreature)
    if unmapped := [item for item in fields_for_notes(creature, ruleset).items() if item[1]]:
        heading, cell = unmapped[0]
        as_typed = (part.text for part in parts if (part.numbered_heading, part.cell) == (heading, cell))
        text = next(as_typed, cell if heading == "Attack" else f"{heading} {cell}")
        raise Unreadable(f"{quoted(text)} is not understood here.")
    if creature.health is None or ruleset.conversion.derives_health:
        return creature
    if ruleset.health_stat in creature.ruleset_fields:
        raise Unreadable(f"{quoted(_text_of(parts, 'health'))} gives {health_label(ruleset)} a second time.")
    fields = creature.ruleset_fields | {ruleset.health_stat: creature.health}
    return replace(creature, ruleset_fields=fields, health=None)


def _text_of(parts: Sequence[_Part], meaning: str) -> str:
    return next(part.text for part in parts if part.meaning == meaning)


def _unused_d20_values(creature: Creature, parts: Sequence[_Part], ruleset: AnyRuleset) -> Iterator[str]:
    """Yield the text of each ability, AC or bonus to hit without which the conversion would give the same result."""

    def stats_of(source: Creature) -> Draft:
        ruleset.conversion.from_creature(source, draft := Draft(deepcopy(source.ruleset_fields), []))
        return draft

    def fields_of(source: NeutralAttack) -> Draft:
        draft = Draft({"damage": source.damage, **source.ruleset_fields}, [])
        ruleset.conversion.from_neutral_attack(creature, source, draft)
        return draft

    for ability in creature.scores:
        other_scores = {other: score for other, score in creature.scores.items() if other != ability}
        sets_initiative = ability == "DEX" and creature.initiative is None
        if not sets_initiative and stats_of(replace(creature, scores=other_scores)) == stats_of(creature):
            yield _text_of(parts, ability)
    if creature.armor_class is not None and stats_of(replace(creature, armor_class=None)) == stats_of(creature):
        yield _text_of(parts, "armor_class")
    for attack in creature.attacks:
        if attack.to_hit is not None and (attack.heals or fields_of(replace(attack, to_hit=None)) == fields_of(attack)):
            yield f"{attack.to_hit:+} to hit"


def _unused_fields(creature: Creature, parts: Sequence[_Part], profile: Profile) -> Iterator[str]:
    """Yield each of the ruleset's own fields that does not apply: an ally's Threat, say, or a roll for healing."""
    for name in creature.ruleset_fields:
        if not _field_applies(profile.stats, name, profile):
            yield _text_of(parts, f"stats.{name}")
    for typed_attack, attack in zip(creature.attacks, profile.attacks, strict=True):
        for name, value in typed_attack.ruleset_fields.items():
            if not _field_applies(attack, name, profile) or (attack.heals and name not in Attack.model_fields):
                yield f"{field_label(name, type(attack).model_fields[name])} {value}"


def _field_applies(model: BaseModel, name: str, profile: Profile) -> bool:
    form_field = form_field_of(type(model).model_fields[name])
    if form_field is None or form_field.only_if is None:
        return True
    path, required_value = form_field.only_if
    return bool(attrgetter(path)(profile) == required_value)

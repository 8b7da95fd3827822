"""Reads a creature that is typed in one line: `Cultist, 9 HITS` or `Cultist, 9 HITS, DR 2, 1d6 fire`.

The line is read as a spreadsheet of one row. Unlike an import, it is refused if any part of it would go unused.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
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
from gritkeeper.exchange.importer.convert import Converted, convert_creature, fields_for_notes, health_label
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import PROFILE_FIELDS, UNMAPPED, identify_columns, is_attack_field
from gritkeeper.exchange.parsing.prose import PRESET_TYPES_PATTERN
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import quoted
from gritkeeper.exchange.readers.grids import Grid, Row
from gritkeeper.exchange.readers.rows import read_grid

_WITH_NUMBER = re.compile(r"(?P<before>[^\d+-]*?)[\s:]*(?P<number>[-+]?\d+)\s*(?P<after>\D*)")  # `DR 2 fire`, `9 HITS`
_WITH_WORDS = re.compile(r"(?P<heading>[^\s:]+)(?: to)?[\s:]+(?P<cell>\D+)")  # `immune to fire`
_WITH_DICE = re.compile(r"(?P<heading>\D+?)[\s:]+(?P<cell>\+?\d*d\d.*)", re.IGNORECASE)  # `Aspect Dice 3d4`
_DICE = r"\d*d\d+(?: ?[-+] ?\d+)?"
_BEFORE_HEALTH = re.compile(rf" (?=(\d+|{_DICE}) ?(hits|hp|health|vitality)\b)", re.IGNORECASE)  # in `Rat 9 hp`
_DICE_AND_WORDS = re.compile(rf"(?P<before>\D*?)[\s:]*\b(?P<dice>{_DICE})\s*(?P<after>\D*)", re.IGNORECASE)  # `2d6 HP`
_PIERCE = re.compile(r"(ap|pierce) ?\d+", re.IGNORECASE)
# The headings for words that would be too vague in a spreadsheet.
_HEADINGS = {"turns": PROFILE_FIELDS["turns"], "at": PROFILE_FIELDS["acts_at"]}
_HEADINGS |= {name: f"Attack {name}" for name in ("uses", "recharge", "times")}
_MAX_WORDS, _MAX_LABEL_WORDS = 30, 4  # of a line with no commas, and of a stat's label in any line
_NOT_IN_A_LINE = (UNMAPPED, "name", "ruleset", "rolls_own", "absent", "state")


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


def parse_typed_line(text: str, ruleset: AnyRuleset, types: Iterable[str] = ()) -> Converted | None:
    """Return the creature, or None if the text is only a name. `types` are the campaign's damage types.

    Its health is in the ruleset's own terms, and is not converted.
    """
    with_commas = text if "," in text else _with_commas(text, ruleset) or _BEFORE_HEALTH.sub(",", text, 1)
    name, *texts = (part.strip() for part in with_commas.split(","))
    if not name or not any(re.search(r"\d", part) for part in texts):
        return None
    any_type = "|".join((PRESET_TYPES_PATTERN, *map(re.escape, (*types, *ruleset.own_damage_types, MAGICAL))))
    damage_pattern = re.compile(rf"d\d|\d ({any_type})\b|\d\D+\d", re.IGNORECASE)  # `d6`, `3 fire`, `3 TN 4`
    parts = _assign_to_attacks(_parse_parts(filter(None, texts), ruleset, damage_pattern), ruleset)
    creature = _read_as_row(name, parts, ruleset)
    converted = convert_creature(creature, ruleset)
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


def _with_commas(text: str, ruleset: AnyRuleset) -> str:
    """Return `Goblin 7 hp ac 15 bite 1d6` with commas between its parts, or "" if it is no such line."""
    words = re.sub(r"(?<=\d)(?=[^\W\d]{2})", " ", text).split()  # `7hp`
    if len(words) > _MAX_WORDS or not re.search(r"\d", text):
        return ""
    for start in range(1, len(words)):
        stats, rest = list[tuple[str, str]](), words[start:]
        while found := _leading_stat(rest, ruleset):
            length, meaning = found
            stats.append((" ".join(rest[:length]), meaning))
            rest = rest[length:]
        has_health = any(_is_health(meaning, ruleset) for _, meaning in stats) or not ruleset.conversion.needs_health
        if stats and has_health and (not rest or re.match(r"(?:[^\W\d].*)?\d*d\d", " ".join(rest))):
            return ", ".join((" ".join(words[:start]), *(part for part, _ in stats), " ".join(rest)))
    return ""


def _leading_stat(words: list[str], ruleset: AnyRuleset) -> tuple[int, str] | None:
    """Return how many of the first words are a stat and its number, in either order, and the stat's meaning."""
    for length in range(min(len(words), _MAX_LABEL_WORDS + 1), 1, -1):
        first, *middle, last = words[:length]
        for number, label in ((first, [*middle, last]), (last, [first, *middle])):
            if re.fullmatch(r"[-+]?\d+", number) and not any(word[0].isdigit() for word in label):
                meaning = _meaning_of(" ".join(label), ruleset)
                if meaning in ("health", "armor_class", "initiative") or meaning.startswith("stats."):
                    return length, meaning
    return None


def _is_list(meaning: str, ruleset: AnyRuleset) -> bool:
    return meaning.startswith("stats.") and meaning.removeprefix("stats.") in ruleset.conversion.empty_values


def _switch_or_list(text: str, ruleset: AnyRuleset) -> _Part | None:
    """Read a stat of a GM's own game that is not one number: `flying`, `immune to conditions prone`, `weak fire 5`."""
    words = text.replace(":", " ").split() if ruleset.conversion.named_stats else []
    for length in range(min(len(words), _MAX_LABEL_WORDS), 0, -1):
        heading, cell = " ".join(words[:length]), " ".join(words[length:])
        meaning = UNMAPPED if re.search(r"\d", heading) else _meaning_of(heading, ruleset)
        name = meaning.removeprefix("stats.")
        if name != meaning and not cell and ruleset.stats_model.model_fields[name].annotation is bool:
            return _Part(text, heading, meaning, "yes")
        if cell and (meaning == "condition_immunities" or _is_list(meaning, ruleset)):
            return _Part(text, heading, meaning, cell.removeprefix("to "))
    return None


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


def _parse_parts(texts: Iterable[str], ruleset: AnyRuleset, damage_pattern: re.Pattern[str]) -> list[_Part]:
    """Parse each text. A pierce after a comma joins the attack before it, unless the game has a stat of that name."""
    parts: list[_Part] = []
    for text in texts:
        attacks = [index for index, part in enumerate(parts) if part.is_full_attack or part.meaning == "damage"]
        match = _PIERCE.fullmatch(text)
        if match and attacks and _meaning_of(match[1], ruleset) == UNMAPPED:
            parts[attacks[-1]] = parts[attacks[-1]]._replace(cell=f"{parts[attacks[-1]].cell} {text}")
        else:
            parts.append(_switch_or_list(text, ruleset) or _parse_part(text, ruleset, damage_pattern))
    return parts


def _parse_part(text: str, ruleset: AnyRuleset, damage_pattern: re.Pattern[str]) -> _Part:
    if text.lower() == Side.HAZARD:
        return _Part(text, "Side", "side", text)
    if (match := _DICE_AND_WORDS.fullmatch(text)) and bool(match["before"]) != bool(match["after"]):
        heading = match["before"] or match["after"]
        if _is_health(meaning := _meaning_of(heading, ruleset), ruleset):
            return _Part(text, heading, meaning, match["dice"])
    heading = cell = ""
    has_dice = bool(re.search(r"d\d", text, re.IGNORECASE))
    if not has_dice and (match := _WITH_NUMBER.fullmatch(text)):
        heading = match["before"] or match["after"] or "Health"
        cell = f"{match['number']} {match['after']}".strip() if match["before"] else match["number"]
    elif match := _WITH_WORDS.fullmatch(text) or _WITH_DICE.fullmatch(text):
        heading, cell = match["heading"], match["cell"]
    heading = _HEADINGS.get(heading.lower(), heading)
    if stat := ruleset.conversion.stat_abbreviations.get(heading.upper()):
        heading = field_label(stat, ruleset.stats_model.model_fields[stat])
    meaning = _meaning_of(heading, ruleset) if heading else UNMAPPED
    if has_dice:  # `Shield 1d4` is an attack, though Shield may be a stat
        is_field = meaning == "damage" or meaning.startswith("attacks.") or _is_a_choice(cell, meaning, ruleset)
    else:
        is_field = meaning not in _NOT_IN_A_LINE and not (meaning == "attack" and damage_pattern.search(text))
    if is_field:
        return _Part(text, heading, meaning, cell)
    if damage_pattern.search(text):
        is_named = text[0].isalpha() and not re.match(r"d\d", text)  # `Bite d6` is, and `d6` is not
        return _Part(text, "Attack", "attack", text if is_named else f"Attack {text}", is_full_attack=True)
    raise Unreadable(f"{quoted(text)} is no stat in {ruleset.name}, and no attack such as Bite 1d6 or Bite 3 fire.")


def _is_a_choice(cell: str, meaning: str, ruleset: AnyRuleset) -> bool:
    """Return whether the cell is one of a stat's choices, as in `Die d8`."""
    field = ruleset.stats_model.model_fields.get(meaning.removeprefix("stats."))
    form_field = form_field_of(field) if field else None
    return form_field is not None and cell in form_field.choices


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
    assert isinstance(creature, Creature)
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

"""A creature typed in one line: `Cultist, 9 HITS` or `Cultist, 9 HITS, DR 2, 1d6 fire`.

The line is read as a spreadsheet of one row. Unlike an import, it is refused if any part of it would go unused.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from pydantic import BaseModel

from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.profile import Attack, Profile
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import Creature, Draft, NeutralAttack
from gritkeeper.domain.values import copy_with, form_field_of
from gritkeeper.exchange.importer.convert import Adopted, adopt, health_label
from gritkeeper.exchange.parsing.cells import label_of
from gritkeeper.exchange.parsing.columns import STRAY, columns
from gritkeeper.exchange.parsing.read_result import Unreadable, quoted
from gritkeeper.exchange.readers import rows
from gritkeeper.exchange.readers.grids import Grid

_FIGURE = re.compile(r"(?P<before>[^\d+-]*?)[\s:]*(?P<figure>[-+]?\d+)\s*(?P<after>\D*)")
_WORDS = re.compile(r"(?P<before>[^\s:]+)(?: to)?[\s:]+(?P<after>\D+)")
_DICE = re.compile(r"(?P<before>\D+?)[\s:]+(?P<after>\+?\d*d\d.*)", re.IGNORECASE)
_NO_COMMA = re.compile(r" (?=\d+ ?(hits|hp|health|vitality)\b)", re.IGNORECASE)
_NOT_IN_A_LINE = (STRAY, "name", "ruleset", "rolls_own", "absent", "state")
_OF_AN_ATTACK = ("attack", "damage", "damage_type", "to_hit")


class _Part(NamedTuple):
    """What stands between two commas, as a cell of the row."""

    text: str
    heading: str
    meaning: str  # of its column
    cell: str
    is_whole_attack: bool = False  # it has the attack's name and its damage
    attack: int = 0  # the number of the attack that it belongs to, if it belongs to one

    @property
    def column(self) -> str:
        return f"{self.heading} {self.attack}" if self.attack else self.heading


def described(text: str, ruleset: AnyRuleset, types: Iterable[str] = ()) -> Adopted | None:
    """Return the creature, or None if the text is only a name. `types` are the campaign's damage types.

    Its health is in the ruleset's own terms, and is not converted.
    """
    name, *written = (part.strip() for part in (text if "," in text else _NO_COMMA.sub(",", text, 1)).split(","))
    if not name or not any(re.search(r"\d", part) for part in written):
        return None
    known = "|".join((rows.KNOWN_TYPES, *map(re.escape, (*types, *ruleset.own_damage_types, MAGICAL))))
    damage = re.compile(rf"d\d|\d ({known})\b|\d\D+\d", re.IGNORECASE)
    parts = _with_their_attacks([_part(part, ruleset, damage) for part in written if part], ruleset)
    creature = _read(name, parts, ruleset)
    adopted = adopt(creature, ruleset)
    if lost := [label for label in adopted.noted if label != "Abilities"]:
        raise Unreadable(f"{ruleset.name} has no place for {quoted(lost[0])}.")
    profile = adopted.statblock.profile
    for unused in (*_unused_figures(creature, parts, ruleset), *_unused_fields(creature, parts, profile)):
        raise Unreadable(f"{quoted(unused)} would have no effect on {name} in {ruleset.name}.")
    profile = copy_with(profile, notes="\n".join(creature.notes))
    return adopted._replace(statblock=replace(adopted.statblock, profile=profile))


def _part(text: str, ruleset: AnyRuleset, damage: re.Pattern[str]) -> _Part:
    """Read one part alone, so that none is taken for another's name."""
    heading = cell = ""
    has_dice = bool(re.search(r"d\d", text, re.IGNORECASE))
    if (found := _FIGURE.fullmatch(text)) and not has_dice:
        heading = found["before"] or found["after"] or "Health"
        cell = f"{found['figure']} {found['after'] * bool(found['before'])}".strip()
    elif found := _WORDS.fullmatch(text) or _DICE.fullmatch(text):
        heading, cell = found["before"], found["after"]
    if stat := ruleset.conversion.stat_abbreviations.get(heading.upper()):
        heading = label_of(stat, ruleset.stats_model.model_fields[stat])
    meaning = columns([heading], ruleset)[0].meaning if heading else STRAY
    if has_dice:  # `Shield 1d4` is an attack, though Shield may be a stat
        is_field = meaning == "damage" or meaning.startswith("attacks.") or _is_a_choice(cell, meaning, ruleset)
    else:
        is_field = meaning not in _NOT_IN_A_LINE and not (meaning == "attack" and damage.search(text))
    if is_field:
        return _Part(text, heading, meaning, cell)
    if damage.search(text):
        is_named = text[0].isalpha() and not re.match(r"d\d", text)
        return _Part(text, "Attack", "attack", text if is_named else f"Attack {text}", is_whole_attack=True)
    raise Unreadable(f"{quoted(text)} is no stat in {ruleset.name}, and no attack such as Bite 1d6 or Bite 3 fire.")


def _is_a_choice(cell: str, meaning: str, ruleset: AnyRuleset) -> bool:
    """Return whether the cell is one of a stat's choices, as in `Die d8`."""
    field = ruleset.stats_model.model_fields.get(meaning.removeprefix("stats."))
    ask = form_field_of(field) if field else None
    return ask is not None and cell in ask.choices


def _with_their_attacks(parts: Sequence[_Part], ruleset: AnyRuleset) -> list[_Part]:
    """Give each field of an attack to the attack before it, or to the first if it comes before them all."""
    numbered = []
    given: list[set[str]] = [set()]  # the meanings that each attack has so far
    for part in parts:
        if not (part.meaning in _OF_AN_ATTACK or part.meaning.startswith("attacks.")):
            numbered.append(part)
            continue
        meanings = {part.meaning, "damage"} if part.is_whole_attack else {part.meaning}
        if part.meaning in ("attack", "damage"):
            if meanings & given[-1]:
                given.append(set())
            meanings |= {f"attacks.{field}" for field in ruleset.conversion.split_attack(part.cell)[1]}
        if meanings & given[-1]:
            raise Unreadable(f"{quoted(part.text)} gives the attack something that it has already.")
        given[-1] |= meanings
        numbered.append(part._replace(attack=len(given)))
    for part in numbered:
        if part.attack and not given[part.attack - 1] & {"attack", "damage"}:
            raise Unreadable(f"{quoted(part.text)} belongs to an attack, and the line has none.")
    return numbered


def _read(name: str, parts: Sequence[_Part], ruleset: AnyRuleset) -> Creature:
    headings, cells = ["Name"], [name]
    for part in parts:
        if part.column in headings and not re.search(r"\d", part.cell):  # resist fire, resist cold
            cells[headings.index(part.column)] += f"; {part.cell}"
        else:
            headings.append(part.column)
            cells.append(part.cell)
    if (find := next(rows.finds(Grid("", headings, [(1, cells)]), ruleset, {}))).name != name:
        raise Unreadable(f"Give its health, as in {name}, {ruleset.forms.example_health} {health_label(ruleset)}.")
    creature = find.read()
    assert isinstance(creature, Creature)
    for heading, cell in creature.unmapped_fields.items():
        typed = next((part.text for part in parts if (part.column, part.cell) == (heading, cell)), None)
        typed = typed or (cell if heading == "Attack" else f"{heading} {cell}")
        raise Unreadable(f"{quoted(typed)} is not understood here.")
    if creature.health is None:
        return creature
    if ruleset.health_stat in creature.own:
        raise Unreadable(f"{quoted(_text_of(parts, 'health'))} gives {health_label(ruleset)} a second time.")
    return replace(creature, own=creature.own | {ruleset.health_stat: creature.health}, health=None)


def _text_of(parts: Sequence[_Part], meaning: str) -> str:
    return next(part.text for part in parts if part.meaning == meaning)


def _unused_figures(creature: Creature, parts: Sequence[_Part], ruleset: AnyRuleset) -> Iterator[str]:
    """Yield each figure of a d20 game (an ability, AC, a bonus to hit) without which the ruleset would do the same."""

    def stats(of: Creature) -> Draft:
        ruleset.conversion.from_creature(of, draft := Draft(deepcopy(of.own), []))
        return draft

    def attack(of: NeutralAttack) -> Draft:
        ruleset.conversion.from_neutral_attack(creature, of, draft := Draft({"damage": of.damage, **of.own}, []))
        return draft

    for ability in creature.scores:
        others = {each: score for each, score in creature.scores.items() if each != ability}
        sets_initiative = ability == "DEX" and creature.initiative is None
        if not sets_initiative and stats(replace(creature, scores=others)) == stats(creature):
            yield _text_of(parts, ability)
    if creature.armor_class is not None and stats(replace(creature, armor_class=None)) == stats(creature):
        yield _text_of(parts, "armor_class")
    for each in creature.attacks:
        if each.to_hit is not None and (each.heals or attack(replace(each, to_hit=None)) == attack(each)):
            yield f"{each.to_hit:+} to hit"


def _unused_fields(creature: Creature, parts: Sequence[_Part], profile: Profile) -> Iterator[str]:
    """Yield each of the ruleset's own fields that does not apply: an ally's Threat, say, or a roll for healing."""
    for name in creature.own:
        if not _applies(profile.stats, name, profile):
            yield _text_of(parts, f"stats.{name}")
    for assault, attack in zip(creature.attacks, profile.attacks, strict=True):
        for name, value in assault.own.items():
            if not _applies(attack, name, profile) or (attack.heals and name not in Attack.model_fields):
                yield f"{label_of(name, type(attack).model_fields[name])} {value}"


def _applies(model: BaseModel, name: str, profile: Profile) -> bool:
    ask = form_field_of(type(model).model_fields[name])
    if ask is None or ask.only_if is None:
        return True
    path, wanted = ask.only_if
    return bool(reduce(getattr, path.split("."), profile) == wanted)

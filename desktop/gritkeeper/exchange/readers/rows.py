"""The rows of a spreadsheet, one creature each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS, Creature, NeutralAttack
from gritkeeper.domain.values import unwrap_type
from gritkeeper.exchange.parsing.cells import flag_in, is_unset, label_of, value_in
from gritkeeper.exchange.parsing.columns import SKIP, Column, attack_model, columns
from gritkeeper.exchange.parsing.loose_record import bonus, figure
from gritkeeper.exchange.parsing.numbers import is_blank
from gritkeeper.exchange.parsing.prose import add_leanings
from gritkeeper.exchange.parsing.read_result import Ours, ReadResult, Unreadable, key_of, passed_over, quoted
from gritkeeper.exchange.readers.attack_cells import add_attacks
from gritkeeper.exchange.readers.documents import loaded
from gritkeeper.exchange.readers.grids import Grid
from gritkeeper.rulesets import built_in_rulesets

_SIDES = dict.fromkeys(("party", "player", "pc"), Side.PARTY) | dict.fromkeys(("ally", "friend"), Side.ALLY)
_SIDES |= dict.fromkeys(("enemy", "foe", "hostile"), Side.ENEMY)
_MODIFIERS = "its abilities are modifiers, and not scores"
KNOWN_TYPES = "|".join(type_ for preset in TYPE_PRESETS.values() for type_ in preset)
_REMARK = re.compile(rf" ?\((?!(?:vs\.? |against )?(?:{KNOWN_TYPES})\))[^()\d]*\)", re.IGNORECASE)


@cache
def _rulesets() -> dict[str, AnyRuleset]:
    return {key_of(name): ruleset for ruleset in built_in_rulesets().values() for name in (ruleset.id, ruleset.name)}


def finds(grid: Grid, ruleset: AnyRuleset, chosen: Mapping[str, str]) -> Iterator[ReadResult]:
    meant = cache(partial(columns, grid.headings, chosen=chosen))
    at = {column.meaning: at for at, column in enumerate(meant(ruleset))}
    place, listed = f"{grid.sheet}, " * bool(grid.sheet), ", ".join(grid.headings[:12])
    if "name" not in at:
        yield passed_over(grid.sheet, "", f"No column is headed Name. It has: {listed}.")
        return
    if not at.keys() & {"health", "ruleset"} and not any(meaning.startswith("stats.") for meaning in at):
        yield passed_over(grid.sheet, "", f"No column is headed HITS, HP, Health or Hit Points. It has: {listed}.")
        return

    # A workbook stores +3 as 3, so this is settled for the whole table.
    places = [at[ability] for ability in ABILITIES if ability in at]
    abilities = [cells[place] for _, cells in grid.rows for place in places if place < len(cells) and cells[place]]
    has_modifiers = not any(re.match(r"[89]|\d\d", cell) for cell in abilities)

    def read(cells: list[str]) -> Creature | Ours:
        own = _rulesets().get(key_of(cells[at["ruleset"]])) if at.get("ruleset", len(cells)) < len(cells) else None
        row = _Row(own or ruleset, own is not None, has_modifiers)
        for column, heading, text in zip(meant(own or ruleset, ours=row.ours), grid.headings, cells, strict=False):
            if text:
                row.take(column, heading, text)
        return row.finished()

    for number, cells in grid.rows:
        name, where = cells[at["name"]] if at["name"] < len(cells) else "", f"{place}row {number}"
        if (
            number == grid.rows[-1][0]
            and key_of(name) in ("total", "totals", "sum", "grandtotal")
            and "ruleset" not in at
        ):
            yield passed_over(where, name, "It is a row of totals.")
        else:
            yield ReadResult(where, name, partial(read, cells))


class _Row:
    def __init__(self, ruleset: AnyRuleset, ours: bool, has_modifiers: bool) -> None:
        self._ruleset, self.ours, self._has_modifiers = ruleset, ours, has_modifiers
        self._creature = Creature("")
        self._beside: dict[str, Any] = {}  # what only a row of ours has
        self._attacks: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self._traits: defaultdict[int, dict[str, str]] = defaultdict(dict)

    def take(self, column: Column, heading: str, text: str) -> None:
        meaning, number = column
        group, _, name = meaning.partition(".")
        if group == "stats":
            self._own(self._creature.own, self._ruleset.stats_model, name, heading, text)
        elif group == "attacks":
            own = self._attacks[number].setdefault("own", {})
            self._own(own, attack_model(self._ruleset), name, heading, text)
        elif meaning == "name":
            self._creature.name = text
        elif meaning == SKIP or (is_blank(text) and not self.ours):
            return
        elif meaning in ("attack", "damage", "damage_type", "to_hit"):
            self._attacks[number][meaning] = text
        elif meaning in ("trait", "trait_text"):
            self._traits[number][meaning] = text
        elif self.ours and meaning in ("rolls_own", "absent", "state"):
            self._beside[meaning] = loaded(text) if meaning == "state" else flag_in(text, heading)
        elif meaning == "health":
            self._creature.health = figure(self._creature, heading, text, needed=True)
        else:
            self._describe(meaning, heading, text)

    def _describe(self, meaning: str, heading: str, text: str) -> None:
        creature = self._creature
        if meaning in ("role", "size"):
            setattr(creature, meaning, text)
        elif meaning in ("armor_class", "initiative"):
            setattr(creature, meaning, bonus(creature, heading, text))
        elif meaning in ABILITIES:
            if (score := figure(creature, heading, text)) is not None:
                creature.scores[meaning] = 10 + 2 * score if self._has_modifiers else score
                creature.guesses += [_MODIFIERS] * (self._has_modifiers and _MODIFIERS not in creature.guesses)
        elif meaning in DAMAGE_TRAITS:
            add_leanings(creature, meaning, [text])
        elif meaning == "tags":
            creature.tags += [tag.strip() for tag in re.split("," if self.ours else "[,;]", text)]
        elif meaning == "notes":
            creature.notes.append(text)
        elif meaning == "side" and text.lower() in _SIDES:
            creature.side = _SIDES[text.lower()]
        elif not (meaning == "ruleset" and self.ours):
            creature.add_unmapped_field(heading, text)

    def _own(self, fields: dict[str, Any], model: type[BaseModel], name: str, heading: str, text: str) -> None:
        """A column may only happen to have the name of a field, so what does not fit one costs no row."""
        field, creature = model.model_fields[name], self._creature
        try:
            if not is_unset(text, field):
                fields[name] = self._value(field, heading, text)
        except Unreadable:
            if self.ours or field.is_required():
                raise
            creature.unmapped_fields[heading] = text
            creature.guesses.append(f"{heading} is not set, since {quoted(text)} is not understood")

    def _value(self, field: FieldInfo, heading: str, text: str) -> Any:
        kind, creature = unwrap_type(field.annotation), self._creature
        if kind is int and not self.ours and "%" in label_of("", field) and re.fullmatch(r"0\.\d\d?|1", text):
            creature.guesses.append(f"{heading} {float(text):.0%}, since a workbook stores that as {text}")
            return round(100 * float(text))
        if kind is int:
            return figure(creature, heading, text, needed=True)
        if get_origin(kind) is tuple and not self.ours and _REMARK.search(text):  # `3 (leather)` is no damage type
            creature.unmapped_fields[heading], text = text, _REMARK.sub("", text)
        return value_in(text, kind, heading)

    def finished(self) -> Creature | Ours:
        creature = self._creature
        for _, trait in sorted(self._traits.items()):
            name, text = trait.get("trait", ""), trait.get("trait_text", "")
            is_prose = not (text or self.ours) and len(name) > 40
            creature.traits.append(("Traits", name) if is_prose else (name, text))
        for _, cells in sorted(self._attacks.items()):
            if self.ours:
                creature.attacks.append(
                    NeutralAttack(cells.get("attack", ""), cells.get("damage", ""), own=cells.get("own", {}))
                )
            else:
                add_attacks(creature, cells, self._ruleset)
        if not self.ours:
            return creature
        data = {
            "ruleset": self._ruleset.id,
            "name": creature.name,
            "side": creature.side,
            "role": creature.role,
            "stats": creature.own,
            "initiative_bonus": creature.initiative or 0,
            "tags": list(filter(None, creature.tags)),
            "attacks": [{"name": each.name, "damage": each.damage, **each.own} for each in creature.attacks],
            "traits": [{"name": name, "text": text} for name, text in creature.traits],
            "notes": "\n".join(creature.notes),
        }
        return Ours(data | self._beside, creature.unmapped_fields)

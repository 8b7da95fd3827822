"""The rows of a spreadsheet, one creature each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

from pydantic import BaseModel

from gritkeeper.domain.creature import ABILITIES, LEANINGS, Assault, Creature
from gritkeeper.domain.notation import NotationError, parse
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset import AnyRuleset
from gritkeeper.domain.values import bare
from gritkeeper.exchange.cells import flag_in, is_unset, value_in
from gritkeeper.exchange.columns import SKIP, Column, attack_model, columns
from gritkeeper.exchange.finds import Find, Ours, key_of, passed_over
from gritkeeper.exchange.numbers import is_blank
from gritkeeper.exchange.prose import add_leanings, assault_in, damage_in
from gritkeeper.exchange.readers.documents import loaded
from gritkeeper.exchange.readers.grids import Grid
from gritkeeper.exchange.record import figure
from gritkeeper.rulesets import RULESETS

_SIDES: dict[str, Side] = {"party": "party", "player": "party", "pc": "party", "ally": "ally", "friend": "ally"}
_SIDES |= {"enemy": "enemy", "foe": "enemy", "hostile": "enemy"}
_NAME_THEN_DICE = re.compile(r"(?P<name>\D{1,100}?)[\s:(,-]+(?P<damage>\d*d?\d[^()]*)\)?")


@cache
def _rulesets() -> dict[str, type[AnyRuleset]]:
    return {key_of(name): ruleset for ruleset in RULESETS.values() for name in (ruleset.id, ruleset.name)}


def finds(grid: Grid, ruleset: type[AnyRuleset], chosen: Mapping[str, str]) -> Iterator[Find]:
    meant = cache(partial(columns, grid.headings, chosen=chosen))
    at = {column.meaning: at for at, column in enumerate(meant(ruleset))}
    place, listed = f"{grid.sheet}, " * bool(grid.sheet), ", ".join(grid.headings[:12])
    if "name" not in at:
        yield passed_over(grid.sheet, "", f"No column is headed Name. It has: {listed}.")
        return
    if not at.keys() & {"health", "ruleset"} and not any(meaning.startswith("stats.") for meaning in at):
        yield passed_over(grid.sheet, "", f"No column is headed HITS, HP, Health or Hit Points. It has: {listed}.")
        return

    def read(cells: list[str]) -> Creature | Ours:
        own = _rulesets().get(key_of(cells[at["ruleset"]])) if at.get("ruleset", len(cells)) < len(cells) else None
        row = _Row(own or ruleset, own is not None)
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
            yield Find(where, name, partial(read, cells))


class _Row:
    def __init__(self, ruleset: type[AnyRuleset], ours: bool) -> None:
        self._ruleset, self.ours = ruleset, ours
        self._creature = Creature("")
        self._beside: dict[str, Any] = {}  # what only a row of ours has
        self._attacks: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self._traits: defaultdict[int, dict[str, str]] = defaultdict(dict)

    def take(self, column: Column, heading: str, text: str) -> None:
        meaning, number = column
        group, _, name = meaning.partition(".")
        if group == "stats":
            self._own(self._creature.own, self._ruleset.stats_model(), name, heading, text)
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
            setattr(creature, meaning, figure(creature, heading, text))
        elif meaning in ABILITIES:
            if (score := figure(creature, heading, text)) is not None:
                creature.scores[meaning] = 10 + 2 * score if text[0] in "+-−" else score
        elif meaning in LEANINGS:
            add_leanings(creature, meaning, [text])
        elif meaning == "tags":
            creature.tags += [tag.strip() for tag in re.split("," if self.ours else "[,;]", text)]
        elif meaning == "notes":
            creature.notes.append(text)
        elif meaning == "side" and text.lower() in _SIDES:
            creature.side = _SIDES[text.lower()]
        elif not (meaning == "ruleset" and self.ours):
            creature.strays[heading] = ", ".join(filter(None, (creature.strays.get(heading), text)))

    def _own(self, fields: dict[str, Any], model: type[BaseModel], name: str, heading: str, text: str) -> None:
        field = model.model_fields[name]
        if is_unset(text, field):
            return
        is_number = bare(field.annotation) is int
        fields[name] = (
            figure(self._creature, heading, text, True) if is_number else value_in(text, field.annotation, heading)
        )

    def finished(self) -> Creature | Ours:
        creature = self._creature
        for _, trait in sorted(self._traits.items()):
            name, text = trait.get("trait", ""), trait.get("trait_text", "")
            is_prose = not (text or self.ours) and len(name) > 40
            creature.traits.append(("Traits", name) if is_prose else (name, text))
        for _, cells in sorted(self._attacks.items()):
            for attack in [cells] if self.ours else _one_by_one(cells):
                self._attack(attack)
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
        return Ours(data | self._beside, creature.strays)

    def _attack(self, cells: dict[str, Any]) -> None:
        creature, name, damage = self._creature, cells.get("attack", ""), cells.get("damage", "")
        bonus = cells.get("to_hit")
        if not self.ours and re.fullmatch(r"[-+]?\d+", name):
            name, bonus = "", name
        assault = Assault(name or "Attack", f"{damage} {cells.get('damage_type', '')}".strip())
        if not damage and (found := assault_in(re.split("[.:]", name)[0], name)):
            assault = found
            creature.traits.append((found.name, name))
        elif not damage and (together := _NAME_THEN_DICE.fullmatch(name)):
            assault = Assault(together["name"], together["damage"].strip())
        if not self.ours:
            assault.damage = _notation(assault.damage)
        if assault.damage:
            assault.own = cells.get("own", {})
            assault.to_hit = figure(creature, "To hit", bonus) if bonus else assault.to_hit
            creature.attacks.append(assault)
        elif written := " ".join(filter(None, (name, bonus, damage, cells.get("damage_type")))):
            creature.strays["Attack"] = "; ".join(filter(None, (creature.strays.get("Attack"), written)))


def _one_by_one(cells: dict[str, Any]) -> list[dict[str, Any]]:
    """`Bite; Claw` beside `1d6; 1d4` is two attacks."""
    listed = {key: re.split(r"[;\n/]", cells[key]) for key in ("attack", "damage") if key in cells}
    if len({len(each) for each in listed.values()}) != 1 or "to hit" in cells.get("attack", ""):
        return [cells]
    return [cells | dict(zip(listed, map(str.strip, one), strict=True)) for one in zip(*listed.values(), strict=True)]


def _notation(text: str) -> str:
    """Empty if it cannot be read."""
    written = (
        damage_in(text if "damage" in text.lower() else f"{text} damage") if re.search(r"\(|damage", text) else text
    )
    try:
        parse(written)
    except NotationError:
        return ""
    return written

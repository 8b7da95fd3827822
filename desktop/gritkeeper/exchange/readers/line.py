"""A creature typed in one line: `Cultist, 9 HITS` or `Cultist, 9 HITS, DR 2, 1d6 fire`."""

import re
from dataclasses import replace

from gritkeeper.domain.creature import Creature
from gritkeeper.domain.ruleset import AnyRuleset
from gritkeeper.domain.values import but
from gritkeeper.exchange.adopting import Adopted, adopt, health_label
from gritkeeper.exchange.columns import STRAY, columns
from gritkeeper.exchange.finds import Unreadable, quoted
from gritkeeper.exchange.readers import rows
from gritkeeper.exchange.readers.grids import Grid

_FIGURE = re.compile(r"(?P<before>[^\d+-]*?)[\s:]*(?P<figure>[-+]?\d+)\s*(?P<after>\D*)")
_WORDS = re.compile(r"(?P<before>[^\s:]+)(?: to)?[\s:]+(?P<after>\D+)")
_NO_COMMA = re.compile(r" (?=\d+ ?(hits|hp|health|vitality)\b)", re.IGNORECASE)
_DAMAGE = re.compile(rf"d\d|\d ({rows.KNOWN_TYPES})\b|\d\D+\d", re.IGNORECASE)


def described(text: str, ruleset: AnyRuleset) -> Adopted | None:
    """None if it is only a name. Its health is in the ruleset's own terms, and is not converted."""
    name, *parts = (part.strip() for part in (text if "," in text else _NO_COMMA.sub(",", text, 1)).split(","))
    if not name or not any(re.search(r"\d", part) for part in parts):
        return None
    headings, cells = ["Name"], [name]
    for heading, cell in (_cell(part, ruleset) for part in parts if part):
        if heading in headings[1:] and not re.search(r"\d", cell):  # resist fire, resist cold
            cells[headings.index(heading, 1)] += f"; {cell}"
        else:
            headings, cells = [*headings, heading], [*cells, cell]
    if (find := next(rows.finds(Grid("", headings, [(1, cells)]), type(ruleset), {}))).name != name:
        raise Unreadable(f"Give its health, as in {name}, {ruleset.slight_health} {health_label(ruleset)}.")
    creature = find.read()
    assert isinstance(creature, Creature)
    for heading, cell in creature.strays.items():
        raise Unreadable(f"{quoted(cell if heading == 'Attack' else f'{heading} {cell}')} is not understood here.")
    own = creature.own | ({} if creature.health is None else {ruleset.health_stat(): creature.health})
    adopted = adopt(replace(creature, own=own, health=None), ruleset)
    if lost := [label for label in adopted.noted if label != "Abilities"]:
        raise Unreadable(f"{ruleset.name} has no place for {quoted(lost[0])}.")
    return adopted._replace(statblock=replace(adopted.statblock, profile=but(adopted.statblock.profile, notes="")))


def _cell(part: str, ruleset: AnyRuleset) -> tuple[str, str]:
    """A heading, and what stands under it. Each part is read alone, so that none is taken for another's name."""
    heading = cell = ""
    if (found := _FIGURE.fullmatch(part)) and not re.search(r"d\d", part):
        heading = found["before"] or found["after"] or "Health"
        cell = f"{found['figure']} {found['after'] * bool(found['before'])}".strip()
    elif found := _WORDS.fullmatch(part):
        heading, cell = found["before"], found["after"]
    if heading and columns([heading], type(ruleset))[0].meaning != STRAY:
        return heading, cell
    if _DAMAGE.search(part):
        return "Attack", part if part[0].isalpha() and not re.match(r"d\d", part) else f"Attack {part}"
    raise Unreadable(f"{quoted(part)} is no stat in {ruleset.name}, and no attack such as Bite 1d6 or Bite 3 fire.")

"""A creature typed in one line: `Cultist, 9 HITS` or `Cultist, 9 HITS, DR 2, 1d6 fire`."""

import re
from dataclasses import replace

from gritkeeper.domain.creature import Creature
from gritkeeper.domain.ruleset import AnyRuleset
from gritkeeper.domain.values import but
from gritkeeper.exchange.adopting import Adopted, adopt
from gritkeeper.exchange.finds import Unreadable, quoted
from gritkeeper.exchange.readers import rows
from gritkeeper.exchange.readers.grids import Grid

_FIGURE = re.compile(r"(?P<before>[^\d+-]*?)[\s:]*(?P<figure>[-+]?\d+)\s*(?P<after>\D*)")
_NO_COMMA = re.compile(r" (?=\d+ ?(hits|hp|health|vitality)\b)", re.IGNORECASE)


def described(text: str, ruleset: AnyRuleset) -> Adopted | None:
    """None if it is only a name. Its health is in the ruleset's own terms, and is not converted."""
    name, *parts = (part.strip() for part in (text if "," in text else _NO_COMMA.sub(",", text, 1)).split(","))
    if not name or not any(re.search(r"\d", part) for part in parts):
        return None
    headings, cells = ["Name"], [name]
    for part in filter(None, parts):
        found = None if re.search(r"d\d", part) else _FIGURE.fullmatch(part)
        headings.append(
            (found["before"] or found["after"] or "Health") if found else "Attack" if part[0].isalpha() else "Damage"
        )
        cells.append(f"{found['figure']} {found['after'] * bool(found['before'])}".strip() if found else part)
    if (find := next(rows.finds(Grid("", headings, [(1, cells)]), type(ruleset), {}))).name != name:
        raise Unreadable(f"Give its health, as in {name}, 9.")
    creature = find.read()
    assert isinstance(creature, Creature)
    if creature.strays:
        raise Unreadable(f"{quoted(next(iter(creature.strays)))} is not understood here.")
    own = creature.own | ({} if creature.health is None else {ruleset.health_stat(): creature.health})
    adopted = adopt(replace(creature, own=own, health=None), ruleset)
    return adopted._replace(statblock=replace(adopted.statblock, profile=but(adopted.statblock.profile, notes="")))

"""Finds and renames the places where a definition's JSON uses a stat, an input, a rest or a check."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from gritkeeper.definitions.expressions import NAME_PATTERN, with_names_replaced
from gritkeeper.definitions.names import Path

Json = dict[str, Any]

# In these patterns, * stands for each entry of a list or a table.
_CHANGES = ("rules.*", "checks.*.pass.*", "checks.*.fail.*")
_FORMULAS = (
    *(
        "down",
        "dead",
        "cannot_attack",
        "states.*",
        "inputs.*.when",
        "rests.*.when",
        "rests.*.inputs.*.when",
        "saves.fail_if.*",
    ),
    *(f"stats.*.{key}" for key in ("max", "floor", "refill_by", "shown_if")),
    *(f"attack.{key}" for key in ("against", "critical_if", "advantage_if", "disadvantage_if")),
    *(f"layers.*.{key}" for key in ("when", "by", "to", "bands.*", "wear.by", "reach.at")),
    *(f"checks.*.{key}" for key in ("bonus", "against", "when")),
    *(f"{change}.{key}" for change in _CHANGES for key in ("if", "set.*")),
)
_TEMPLATES = tuple(f"{change}.remind" for change in _CHANGES)
_STAT_IDS = (
    "health",
    "saves.stats.*",
    "saves.wild_die",
    *(f"{roll}.{key}" for roll in ("attack", "checks.*") for key in ("stat", "wild_die")),
    *(f"layers.*.{key}" for key in ("types", "table", "pool", "lives", "wear.pool")),
)
_TABLES_BY_STAT = ("saves.fail_if", *(f"{change}.set" for change in _CHANGES))
_BRACES = re.compile(r"\{[^{}]*\}")


def _places(part: Any, steps: list[str], path: Path) -> Iterator[tuple[Path, Any]]:
    if not isinstance(part, dict | list):
        return
    keys: list[Any] = list(part) if isinstance(part, dict) else list(range(len(part)))
    for key in keys if steps[0] == "*" else [key for key in keys if key == steps[0]]:
        if steps[1:]:
            yield from _places(part[key], steps[1:], (*path, key))
        else:
            yield (*path, key), part


def places(data: Json, *patterns: str) -> list[tuple[Path, Any]]:
    """Return the path of each value that fits a pattern, with the list or the table that holds it."""
    return [place for pattern in patterns for place in _places(data, pattern.split("."), ())]


def formula_places(data: Json) -> list[tuple[Path, Any]]:
    return places(data, *_FORMULAS)


def given_conditions(data: Json) -> list[tuple[Path, str]]:
    """Return the text of each condition that a rule, a check, a layer or a pool gives, with its path."""
    found = places(data, *(f"{change}.give.*" for change in _CHANGES), "layers.*.reach.give", "stats.*.at_zero")
    return [(path, holder[path[-1]]) for path, holder in found]


def names_in(formula: str | None) -> set[str]:
    return set(re.findall(NAME_PATTERN, formula or ""))


def all_uses(data: Json) -> Iterator[tuple[Path, set[str]]]:
    """Yield each place that uses any names or ids, with those."""
    for path, holder in formula_places(data):
        yield path, names_in(holder[path[-1]])
    for path, holder in places(data, *_TEMPLATES):
        yield path, names_in(" ".join(_BRACES.findall(holder[path[-1]])))
    for path, holder in places(data, *_STAT_IDS):
        yield path, {holder[path[-1]]}
    for path, holder in places(data, *_TABLES_BY_STAT):
        yield path, set(holder[path[-1]])


def _names_of(data: Json, table: str, id_: str) -> list[str]:
    is_pool = table == "stats" and data["stats"].get(id_, {}).get("kind") == "pool"
    return [id_, f"{id_}_max", f"{id_}_before"] if is_pool else [id_]


def uses_of(data: Json, table: str, id_: str, known: Iterable[tuple[Path, set[str]]] | None = None) -> list[Path]:
    """Return the places that use an entry of a table such as "stats", except those within that entry.

    To ask about many entries, pass the result of `all_uses` as `known`.
    """
    if table == "checks":
        return [path for path, rule in places(data, "rules.*.check") if rule["check"] == id_]
    names = set(_names_of(data, table, id_))
    return [path for path, used in known or all_uses(data) if used & names and path[:2] != (table, id_)]


def used_within(data: Json, within: Path) -> list[tuple[str, str]]:
    """Return the table and the id of each stat and input that this part of the definition uses."""
    used = {name for path, names in all_uses(data) if path[: len(within)] == within for name in names}
    entries = ((table, id_) for table in ("stats", "inputs") for id_ in data.get(table, {}))
    return [(table, id_) for table, id_ in entries if used.intersection(_names_of(data, table, id_))]


def rename_key(table: Json, old: str, new: str) -> None:
    """Change a key, and keep its place among the others."""
    entries = [(new if key == old else key, value) for key, value in table.items()]
    table.clear()
    table.update(entries)


def replace_uses(data: Json, table: str, old: str, new: str) -> None:
    """Make all that uses the entry `old` use `new`. Call this while the entry still has its old id."""
    for path, holder in places(data, *{"checks": ("rules.*.check",), "stats": _STAT_IDS}.get(table, ())):
        if holder[path[-1]] == old:
            holder[path[-1]] = new
    for path, holder in places(data, *_TABLES_BY_STAT) if table == "stats" else ():
        rename_key(holder[path[-1]], old, new)
    if table == "checks":
        return
    names = {name: new + name.removeprefix(old) for name in _names_of(data, table, old)}
    for path, holder in formula_places(data):
        holder[path[-1]] = with_names_replaced(holder[path[-1]], names)
    for _, change in places(data, *_TEMPLATES):
        change["remind"] = _BRACES.sub(lambda braces: with_names_replaced(braces[0], names), change["remind"])

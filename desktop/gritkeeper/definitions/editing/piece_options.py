"""Reads and sets those plain options of a piece that are more than one key of the definition."""

import re
from typing import NamedTuple

from gritkeeper.definitions.editing.clauses import join_clauses, split_clauses
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.references import Json, used_within, uses_of
from gritkeeper.definitions.names import Path

_POOL_KEYS = ("max", "floor", "start", "refill", "refill_by", "boxes", "shows_taken", "at_zero", "shown_if")
_ARMOR = re.compile(
    r"(?:\(ceil\((?P<half>.+)/2\)if_(?P<mark>\w+)_else_?(?P=half)\)|(?P<whole>.+?))(?P<pierce>-pierce)?",
)
_CAPPED = re.compile(r"min\((?P<capped>\w+),(?P<cap>[0-9]+)\)|(?P<plain>\w+)")
_STEPS = re.compile(r"\(damage-(?:max\(0,(?P<pierced>\w+)-pierce\)|(?P<plain>\w+))\)/(?P<size>[0-9]+)(?P<first>\+1)?")
_MEANINGS = {"0": "immune", "1/2": "resist", "2": "vulnerable"}
FLAT_LESS, FLAT_MORE = "reduce", "add"  # the ways to act by type that are not a factor
_LAYER_STARTS: dict[str, Json] = {"scale": {"by": "1/2"}, "reduce": {"by": "1"}, "add": {"by": "1"}, "temp": {}}


def _compact(formula: str) -> str:
    """Return the formula with no spaces, and with _ in place of those between words."""
    return re.sub(r"(?<=\w) +(?=\w)", "_", formula.strip()).replace(" ", "")


def free_meaning(draft: GameDraft, meaning: str | None, besides: str = "") -> str | None:
    """Return the meaning, unless another stat has it."""
    others = (stat.get("means", id_) for id_, stat in draft.data["stats"].items() if id_ != besides)
    return None if meaning in others else meaning


def set_stat_kind(draft: GameDraft, path: Path, kind: str) -> None:
    """Change a stat's kind, and drop the keys that do not suit the new one."""
    kinds = {draft.get((*path, "kind"), "number"), kind}
    if len(kinds) > 1:
        draft.put((*path, "kind"), None if kind == "number" else kind)
        for key in _POOL_KEYS if kinds == {"number", "pool"} else (*_POOL_KEYS, "default", "means", "column"):
            draft.put((*path, key), None)


def set_layer_kind(draft: GameDraft, index: int, kind: str) -> None:
    layer = draft.get(("layers", index))
    if kind != layer["kind"]:
        start = _LAYER_STARTS.get(kind, {"to": "damage"} if kind == "convert" else {"pool": draft.data["health"]})
        kept = ("label", "when", "as", "reach", *start)
        draft.put(("layers", index), {"kind": kind, **start, **{key: layer[key] for key in kept if key in layer}})


class Armor(NamedTuple):
    stat: str
    cap: int | None = None
    halved_by: str | None = None  # the id of an input
    is_pierced: bool = True

    @property
    def formula(self) -> str:
        value = self.stat if self.cap is None else f"min({self.stat}, {self.cap})"
        value = f"(ceil({value} / 2) if {self.halved_by} else {value})" if self.halved_by else value
        return f"{value} - pierce" if self.is_pierced else value


def armor_of(draft: GameDraft, layer: Json) -> Armor | None:
    match = _ARMOR.fullmatch(_compact(layer.get("by", ""))) if layer["kind"] == "reduce" else None
    value = _CAPPED.fullmatch(match["half"] or match["whole"]) if match else None
    if not (match and value):
        return None
    stat = value["capped"] or value["plain"]
    if draft.kind_of(stat) not in ("number", "pool") or layer.get("wear", {}).get("pool", stat) != stat:
        return None
    return Armor(stat, int(value["cap"]) if value["cap"] else None, match["mark"], bool(match["pierce"]))


def set_wear(draft: GameDraft, index: int, stat: str, when: str | None) -> None:
    """Say when a layer of armor wears, if ever. Armor that wears is a pool."""
    path, wear = draft.path_of("stats", stat), ("layers", index, "wear")
    if when is None:
        draft.put(wear, None)
        if len(uses_of(draft.data, "stats", stat)) == 1 and not draft.get((*path, "max")):
            set_stat_kind(draft, path, "number")
    else:
        set_stat_kind(draft, path, "pool")
        draft.put((*path, "column"), draft.get((*path, "column"), "armor"))
        draft.put(wear, draft.get(wear, {}) | {"pool": stat, "when": when})


class Steps(NamedTuple):
    stat: str
    size: int
    is_pierced: bool
    counts_reaching: bool  # reaching the number is already 1

    @property
    def number(self) -> str:
        return f"max(0, {self.stat} - pierce)" if self.is_pierced else self.stat

    @property
    def formula(self) -> str:
        return f"(damage - {self.number}) / {self.size}{' + 1' if self.counts_reaching else ''}"


def steps_of(draft: GameDraft, layer: Json) -> Steps | None:
    match = _STEPS.fullmatch(_compact(layer.get("to", "")))
    if not (match and draft.kind_of(stat := match["pierced"] or match["plain"]) in ("number", "pool")):
        return None
    return Steps(stat, int(match["size"]), bool(match["pierced"]), bool(match["first"]))


def effect_by_type(layer: Json) -> str:
    """Return the factor of a layer that acts on some types, or else FLAT_LESS or FLAT_MORE."""
    return str(layer["kind"] if "table" in layer else layer.get("by", ""))


def set_effect_by_type(draft: GameDraft, index: int, effect: str) -> None:
    path, layer = ("layers", index), draft.get(("layers", index))
    stat, kind = layer.get("types") or layer["table"], "table" if effect in (FLAT_LESS, FLAT_MORE) else "types"
    is_shared = len(uses_of(draft.data, "stats", stat)) > 1
    if is_shared and kind != draft.kind_of(stat):
        stat, is_shared = draft.add(("stats",), draft.label(("stats", stat))), False
    set_stat_kind(draft, ("stats", stat), kind)
    if not is_shared and effect in _MEANINGS:
        draft.put(("stats", stat, "means"), free_meaning(draft, _MEANINGS[effect], stat))
    kept = {key: layer[key] for key in ("label", "when", "as", "reach", "round") if key in layer}
    if kind == "table":
        kept.pop("round", None)
    own = {"kind": effect, "table": stat} if kind == "table" else {"kind": "scale", "types": stat, "by": effect}
    draft.put(path, own | kept)


def set_has_lives(draft: GameDraft, index: int, has_lives: bool) -> None:
    path = ("layers", index, "lives")
    lives = draft.get(path)
    if has_lives and not lives:
        draft.put(path, draft.add(("stats",), "Wounds", kind="pool", column="health", default=3, shows_taken=True))
    elif lives and not has_lives:
        draft.remove(path)
        draft.remove_unused([("stats", lives)])


def set_refill(draft: GameDraft, path: Path, time: str | None) -> None:
    draft.put((*path, "refill"), time)
    if time is None:
        draft.put((*path, "refill_by"), None)


def add_band(draft: GameDraft, index: int) -> None:
    path = ("layers", index, "bands")
    count = len(draft.get(path, ()))
    draft.insert(path, draft.add(("stats",), f"Band {count + 1}", default=max(1, 5 * count)))


def remove_with_its_stats(draft: GameDraft, path: Path) -> None:
    """Remove a part of the definition, and the stats and inputs that only it used."""
    used = used_within(draft.data, draft.by_keys(path))
    draft.remove(path)
    draft.remove_unused(used)


def _is_at_0(clause: str, pool: str, also: str = "") -> bool:
    return _compact(clause) in (_compact(f"{pool} {sign} 0 {also}") for sign in ("<=", "=="))


def _fate_clauses(draft: GameDraft) -> tuple[list[str], list[str]]:
    """Return the clauses of `down` and of `dead`, of which any one is enough."""
    down = draft.data.get("down", f"{draft.data['health']} <= 0")
    return split_clauses(down, "or")[1], split_clauses(draft.data.get("dead"), "or")[1]


def fate_of(draft: GameDraft, pool: str) -> str | None:
    """Return what a combatant is while this pool is at 0: "down", "dead", "enemy dead", or None."""
    down, dead = _fate_clauses(draft)
    if any(_is_at_0(clause, pool) for clause in dead):
        return "dead"
    if any(_is_at_0(clause, pool, "and not is_party") for clause in dead):
        return "enemy dead"
    return "down" if any(_is_at_0(clause, pool) for clause in down) else None


def set_fate(draft: GameDraft, pool: str, fate: str | None) -> None:
    down, dead = (
        [
            each
            for each in clauses
            if not (each == "0" or _is_at_0(each, pool) or _is_at_0(each, pool, "and not is_party"))
        ]
        for clauses in _fate_clauses(draft)
    )
    at_0, health = f"{pool} <= 0", draft.data["health"]
    dead += {"dead": [at_0], "enemy dead": [f"{at_0} and not is_party"]}.get(fate or "", [])
    formula = join_clauses("or", [*down, at_0] if fate else down) or ("0" if pool == health else None)
    draft.put(("down",), None if formula == f"{health} <= 0" else formula)
    draft.put(("dead",), join_clauses("or", dead))
    for layer in (layer for layer in draft.data.get("layers", ()) if layer.get("pool") == pool):
        layer.pop("text", None)


def set_reach_condition(draft: GameDraft, index: int, condition: str | None, at: str) -> None:
    """Set the condition for a hit that reaches a layer's number. `at` is that number, unless one is set already."""
    path = ("layers", index, "reach")
    draft.put(path, {"at": at, **draft.get(path, {}), "give": condition} if condition else None)


def remove_band(draft: GameDraft, index: int, band: int) -> None:
    """Remove a band, with its stat and any condition for reaching it."""
    path = ("layers", index, "bands", band)
    if draft.get(("layers", index, "reach", "at")) == draft.get(path):
        draft.put(("layers", index, "reach"), None)
    remove_with_its_stats(draft, path)

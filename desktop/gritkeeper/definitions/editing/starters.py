"""What one click adds to a game, besides a layer: a stat, an input, a rule, a roll and so on, ready to be changed."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

from gritkeeper.definitions.editing.clauses import join_clauses, runs_out, split_clauses
from gritkeeper.definitions.editing.draft import GameDraft, free_name
from gritkeeper.definitions.editing.piece_options import free_meaning, remove_with_its_stats
from gritkeeper.definitions.editing.pieces import remove_layer
from gritkeeper.definitions.editing.references import used_within
from gritkeeper.definitions.model import CRITICAL
from gritkeeper.definitions.names import Path

_STATS, _RULES = ("stats",), ("rules",)
INPUT_STARTS: dict[str, dict[str, Any]] = {
    "switch": {},
    "number": {},
    "choice": {"choices": {"None": 0, "Light": 1, "Heavy": 2}},
    "die": {"dice": "1d6"},
}


class Starter(NamedTuple):
    name: str
    hint: str
    add: Callable[[GameDraft], int]  # returns the position of the new entry


def _entry(table: str, name: str, hint: str, label: str = "", **keys: Any) -> Starter:
    def add(draft: GameDraft) -> int:
        draft.add((table,), label or name, **deepcopy(keys))
        return len(draft.data[table]) - 1

    return Starter(name, hint, add)


def _rule(draft: GameDraft, on: str, only_if: str = "", **keys: Any) -> int:
    return draft.insert(_RULES, {"on": on, **({"if": only_if} if only_if else {}), **keys})


def _also(draft: GameDraft, key: str, clause: str) -> None:
    """Add another way to be down or dead."""
    formula = draft.data.get(key, f"{draft.data['health']} <= 0" if key == "down" else None)
    draft.put((key,), join_clauses("or", [*split_clauses(formula, "or")[1], clause]))


def _counter(draft: GameDraft, label: str, most: int) -> str:
    return draft.add(_STATS, label, kind="pool", start="empty", max=str(most))


def _condition_when_hurt(draft: GameDraft) -> int:
    health = draft.data["health"]
    return _rule(draft, "hit", f"{health} < {health}_before", give=["Shaken"])


def _regeneration(draft: GameDraft) -> int:
    health, amount = draft.data["health"], draft.add(_STATS, "Regeneration")
    return _rule(draft, "turn_start", f"{health} > 0", label="Regenerates", set={health: f"{health} + {amount}"})


def _rising_meter(draft: GameDraft) -> int:
    id_ = draft.add(_STATS, "Stress", kind="pool", start="empty", column="guard", default=10)
    return _rule(draft, "hit", set={id_: f"{id_} + 1"})


def _save_or_fall(draft: GameDraft) -> int:
    pool = next((layer["pool"] for layer in reversed(draft.data.get("layers", ())) if "pool" in layer), None)
    pool, fallen = pool or draft.data["health"], _counter(draft, "Failed save", 1)
    check = draft.add(("checks",), "Save", against=pool, under=True, fail=[{"set": {fallen: "1"}}])
    _also(draft, "down", f"{fallen} > 0")
    index = _rule(draft, "hit", f"{pool} < {pool}_before and {fallen} <= 0", label="Save or fall", check=check)
    _rule(draft, "heal", label="Back up", set={fallen: "0"})
    return index


def _dying(draft: GameDraft) -> int:
    health, dying = draft.data["health"], _counter(draft, "Dying", 3)
    outcomes: dict[str, Any] = {"pass": [{"set": {dying: f"{dying} - 1"}}], "fail": [{"set": {dying: f"{dying} + 1"}}]}
    check = draft.add(("checks",), "Recovery", against="10", when=f"{dying} > 0", **outcomes)
    _also(draft, "dead", f"{dying} >= {dying}_max")
    index = _rule(draft, "hit", f"{health} <= 0", label="Dying", set={dying: f"{dying} + 1"})
    _rule(draft, "turn_start", label="Roll to recover", check=check)
    _rule(draft, "heal", f"{health} > 0", label="No longer dying", set={dying: "0"})
    return index


def _state(name: str, hint: str, formula: str) -> Starter:
    def add(draft: GameDraft) -> int:
        word = free_name(name, draft.data.get("states", ()))
        return draft.add_key(("states",), word, formula.format(draft.data["health"]))

    return Starter(name, hint, add)


def _condition(draft: GameDraft) -> int:
    name = free_name("New condition", (each.get("name", "") for each in draft.data.get("conditions", ())))
    return draft.insert(("conditions",), {"name": name})


# fmt: off
STARTERS = {
    "stats": (
        _entry("stats", "Number", "Such as Speed or Strength"),
        _entry("stats", "Pool", "Starts full, and is spent", kind="pool"),
        _entry("stats", "Counter", "Starts empty, and counts up", kind="pool", start="empty", default=10),
        _entry("stats", "Die", "Such as Spirit d8", kind="die"),
        _entry("stats", "Switch", "A creature has it or not", kind="switch"),
        _entry("stats", "List of types", "Such as fire, cold", "Types", kind="types"),
        _entry("stats", "Table of types", "Such as fire 5, cold 2", "Table", kind="table"),
    ),
    "inputs": (
        _entry("inputs", "Mark", "Such as a head shot", kind="switch"),
        _entry("inputs", "Number", "Such as extra successes", "Amount"),
        _entry("inputs", "Choice", "Such as cover", "Cover", kind="choice", **INPUT_STARTS["choice"]),
        _entry("inputs", "Die", "Such as an armor roll", "Armor roll", kind="die", **INPUT_STARTS["die"]),
    ),
    "rules": (
        Starter("Condition", "Given by a hit that hurts", _condition_when_hurt),
        Starter("Reminder", "Shown when health runs out",
                lambda draft: _rule(draft, "hit", runs_out(draft.data["health"]), remind="Roll for an injury")),
        Starter("Regeneration", "Health back each turn", _regeneration),
        Starter("Rising meter", "Stress or heat from hits", _rising_meter),
        Starter("Save or fall", "A roll when the last pool drops", _save_or_fall),
        Starter("Dying", "A roll each turn at 0", _dying),
        Starter("Empty rule", "Start from nothing", lambda draft: _rule(draft, "hit")),
    ),
    "checks": (_entry("checks", "Check", "Dice against a number", against="10"),),
    "rests": (
        _entry("rests", "Short rest", "Refills some pools", long=False),
        _entry("rests", "Long rest", "Refills the others too"),
    ),
    "states": (
        _state("Bloodied", "At half health or less", "{0} > 0 and 2 * {0} <= {0}_max"),
        _state("Other state", "Any word, at any time", "{0} <= 0"),
    ),
    "conditions": (Starter("Condition", "Such as Shaken or Burning", _condition),),
}
# fmt: on


def set_input_kind(draft: GameDraft, path: Path, kind: str) -> None:
    if kind != draft.get((*path, "kind"), "number"):
        kept = {key: value for key, value in draft.get(path).items() if key not in ("choices", "dice", "default")}
        draft.put(path, kept | {"kind": kind} | deepcopy(INPUT_STARTS[kind]))
        draft.mark_reshaped()


def set_has_attack(draft: GameDraft, has_attack: bool) -> None:
    if not has_attack:
        remove_with_its_stats(draft, ("attack",))
        return
    found = (id_ for id_, stat in draft.data["stats"].items() if stat.get("means") == "armor_class" or id_ == "ac")
    against = next(found, None) or draft.add(_STATS, "AC", default=10, means=free_meaning(draft, "armor_class"))
    draft.put(("attack",), {"against": against})
    draft.mark_reshaped()


def set_rolls_under(draft: GameDraft, is_under: bool) -> None:
    """Change what the roll to hit is compared with, and drop the options that suit only the other way."""
    if is_under == draft.get(("attack", "under"), False):
        return
    dropped = ("against", "under", "critical_from", "miss_up_to", "critical_up_to", "miss_from", "wild_die")
    kept = {key: value for key, value in draft.data["attack"].items() if key not in dropped}
    used = used_within(draft.data, ("attack", "against"))
    if is_under:
        draft.put(("attack",), kept | {"against": "0", "under": True})
        draft.remove_unused(used)
    else:
        set_has_attack(draft, True)
        draft.put(("attack",), kept | draft.data["attack"])
    draft.mark_reshaped()


def set_has_advantage(draft: GameDraft, has_advantage: bool) -> None:
    draft.put(("attack", "advantage"), has_advantage or None)
    for key in () if has_advantage else ("advantage_if", "disadvantage_if"):
        draft.put(("attack", key), None)


def critical_layer(draft: GameDraft) -> int | None:
    """Return the position of the layer that doubles a critical hit."""
    doubling = {"kind": "scale", "by": "2", "when": CRITICAL}
    layers = enumerate(draft.data.get("layers", ()))
    return next((index for index, layer in layers if doubling.items() <= layer.items() and "types" not in layer), None)


def set_critical_doubles(draft: GameDraft, doubles: bool) -> None:
    index = critical_layer(draft)
    if doubles and index is None:
        if CRITICAL not in draft.data.get("inputs", ()):
            draft.add(("inputs",), "Critical", CRITICAL, kind="switch")
        draft.insert(("layers",), {"kind": "scale", "label": "Critical", "by": "2", "when": CRITICAL}, 0)
    elif index is not None and not doubles:
        remove_layer(draft, index)


def add_save(draft: GameDraft) -> None:
    draft.insert(("saves", "stats"), draft.add(_STATS, "Save"))


def remove_save(draft: GameDraft, index: int) -> None:
    id_ = draft.get(("saves", "stats", index))
    draft.put(("saves", "fail_if", id_), None)
    remove_with_its_stats(draft, ("saves", "stats", index) if len(draft.data["saves"]["stats"]) > 1 else ("saves",))

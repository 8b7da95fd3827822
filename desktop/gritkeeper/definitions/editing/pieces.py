"""The named kinds of layer that a GM builds a stack from. Each can be added, and recognised in any definition."""

import re
from collections.abc import Callable
from typing import NamedTuple

from gritkeeper.definitions.editing.clauses import split_clauses
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.piece_options import (
    armor_of,
    fate_of,
    free_meaning,
    set_fate,
    set_has_lives,
    steps_of,
)
from gritkeeper.definitions.editing.references import Json, all_uses, used_within
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.reading import read_game

_STATS = ("stats",)


class Piece(NamedTuple):
    name: str
    hint: str
    rank: int  # a new layer goes before the first one of a higher rank
    make_layer: Callable[[GameDraft], Json]  # it also adds the stats that the layer needs


def blank_game(name: str) -> Game:
    stats = {"hp": {"label": "HP", "kind": "pool", "column": "health"}}
    layers = [{"kind": "pool", "pool": "hp"}]
    return read_game({"id": "new-game", "name": name, "health": "hp", "stats": stats, "layers": layers})


def _less_pierce(draft: GameDraft, id_: str) -> str:
    """Return the formula for new armor. Pierce is not used up, so only the first layer to take it does so."""
    is_taken = any(path[0] == "layers" and "pierce" in names for path, names in all_uses(draft.data))
    return id_ if is_taken else f"{id_} - pierce"


def _armor(draft: GameDraft) -> Json:
    return {"kind": "reduce", "by": _less_pierce(draft, draft.add(_STATS, "Armor"))}


def _ablating_armor(draft: GameDraft) -> Json:
    id_ = draft.add(_STATS, "Armor", kind="pool", column="armor")
    return {"kind": "reduce", "by": _less_pierce(draft, id_), "wear": {"pool": id_, "when": "exceeded"}}


def _pool(label: str, **keys: str) -> Callable[[GameDraft], Json]:
    return lambda draft: {"kind": "pool", "pool": draft.add(_STATS, label, kind="pool", **keys)}


def _by_type(label: str, stat_label: str, meaning: str, factor: str) -> Callable[[GameDraft], Json]:
    def make(draft: GameDraft) -> Json:
        id_ = draft.add(_STATS, stat_label, kind="types", means=free_meaning(draft, meaning))
        return {"kind": "scale", "label": label, "types": id_, "by": factor}

    return make


def _threshold(draft: GameDraft) -> Json:
    id_ = draft.add(_STATS, "Threshold", column="armor")
    return {"kind": "scale", "label": draft.label(("stats", id_)), "by": "0", "when": f"damage < {id_}"}


def _bands(draft: GameDraft) -> Json:
    return {
        "kind": "convert",
        "label": "Bands",
        "bands": ["1", draft.add(_STATS, "Major", default=5), draft.add(_STATS, "Severe", default=10)],
    }


def _steps(draft: GameDraft) -> Json:
    id_ = draft.add(_STATS, "Toughness", default=5)
    return {"kind": "convert", "label": draft.label(("stats", id_)), "to": f"(damage - {id_}) / 4"}


def _marked_hit(draft: GameDraft) -> Json:
    id_ = draft.add(("inputs",), "Head shot", kind="switch")
    return {"kind": "scale", "label": draft.label(("inputs", id_)), "by": "2", "when": id_}


def _health(draft: GameDraft) -> Json:
    return {"kind": "pool", "pool": draft.data["health"]}


def _second_health(draft: GameDraft) -> Json:
    id_ = draft.add(_STATS, "Body", kind="pool", column="health", default=10)
    if "down" not in draft.data:
        draft.put(("down",), f"{id_} <= 0")
    return {"kind": "pool", "pool": id_}


# fmt: off
PIECES = {
    "armor": Piece("Armor", "Takes a number off each hit", 5, _armor),
    "ablating": Piece("Ablating armor", "Armor that wears down", 5, _ablating_armor),
    "shield": Piece("Shield", "Soaks damage, and recharges", 4,
                    _pool("Shield", column="guard", refill="turn", refill_by="2")),
    "meter": Piece("Meter", "Stamina or poise, lost first", 8, _pool("Stamina", column="guard", refill="fight")),
    "resistance": Piece("Resistance", "Less from some types", 1, _by_type("Resistance", "Resists", "resist", "1/2")),
    "weakness": Piece("Weakness", "More from some types", 2, _by_type("Weakness", "Weak to", "vulnerable", "2")),
    "immunity": Piece("Immunity", "Nothing from some types", 0, _by_type("Immunity", "Immune to", "immune", "0")),
    "marked": Piece("Multiplier", "For a head shot or a critical", 6, _marked_hit),
    "threshold": Piece("Threshold", "Small hits do nothing", 3, _threshold),
    "bands": Piece("Bands", "A hit costs 1, 2 or 3", 7, _bands),
    "steps": Piece("Toughness", "1 for every 4 over a number", 7, _steps),
    "health": Piece("Health", "Hit points", 10, _health),
    "wounds": Piece("Health with wounds", "Refills at the cost of a wound", 10, _health),
    "second": Piece("Second health", "Takes what health cannot", 11, _second_health),
    "temp": Piece("Temporary health", "Where it is spent", 9, lambda draft: {"kind": "temp"}),
    "custom": Piece("Custom layer", "With formulas of your own", 8,
                    lambda draft: {"kind": "reduce", "label": "Custom layer", "by": "1"}),
}
# fmt: on


def piece_at(draft: GameDraft, index: int) -> str:
    """Return the key of the piece that a layer is, which is "custom" if it is none of the others."""
    layer = draft.get(("layers", index))
    kind, factor = layer["kind"], layer.get("by", "").replace(" ", "")
    if kind == "pool" and draft.kind_of(layer.get("pool")) == "pool":
        return _pool_piece(draft, layer)
    if draft.kind_of(layer.get("table")) == "table" and "wear" not in layer:
        return "resistance" if kind == "reduce" else "weakness"
    if kind == "scale" and draft.kind_of(layer.get("types")) == "types":
        return "immunity" if factor == "0" else "weakness" if re.fullmatch("[2-9]|3/2", factor) else "resistance"
    if kind == "scale" and "types" not in layer:
        return "threshold" if threshold_of(draft, layer) else "marked"
    if armor_of(draft, layer):
        return "ablating" if "wear" in layer else "armor"
    if kind == "convert":
        return "bands" if "bands" in layer else "steps" if steps_of(draft, layer) else "custom"
    return "temp" if kind == "temp" else "custom"


def _pool_piece(draft: GameDraft, layer: Json) -> str:
    stat = draft.data["stats"][layer["pool"]]
    if layer["pool"] == draft.data["health"]:
        return "wounds" if "lives" in layer else "health"
    if stat.get("column") == "health":
        return "second"
    return "shield" if stat.get("refill") in ("turn", "round") or "shield" in layer["pool"] else "meter"


def threshold_of(draft: GameDraft, layer: Json) -> str | None:
    """Return the stat under which this layer makes a hit 0, if that is what it does."""
    clauses = split_clauses(layer.get("when"), "and")[1] if layer.get("by") == "0" else []
    found = (match[1] for clause in clauses if (match := re.fullmatch(r"damage *< *(\w+)", clause)))
    return next((id_ for id_ in found if draft.kind_of(id_) == "number"), None)


def add_piece(draft: GameDraft, key: str) -> int:
    """Add a piece with its stats, and return its position. A game has one health and one temporary health."""
    present = [piece_at(draft, index) for index in range(len(draft.get(("layers",), ())))]
    same = ("health", "wounds") if key in ("health", "wounds") else ("temp",) if key == "temp" else ()
    index = next((index for index, other in enumerate(present) if other in same), None)
    if index is None:
        piece = PIECES[key]
        later = (index for index, other in enumerate(present) if other != "custom" and PIECES[other].rank > piece.rank)
        index = draft.insert(("layers",), piece.make_layer(draft), next(later, None))
    if key == "wounds":
        set_has_lives(draft, index, True)
    return index


def add_layer_for_input(draft: GameDraft, id_: str, kind: str) -> None:
    """Add a layer that takes an input's number off each hit, or adds it."""
    index = add_piece(draft, "custom")
    draft.put(("layers", index), {"kind": kind, "label": draft.label(("inputs", id_)), "by": id_})


def remove_layer(draft: GameDraft, index: int) -> None:
    """Remove a layer, with what its card had set up, and the stats and inputs that only it used."""
    used, pool = used_within(draft.data, ("layers", index)), draft.get(("layers", index, "pool"))
    draft.remove(("layers", index))
    is_last_use = pool and all(layer.get("pool") != pool for layer in draft.data["layers"])
    if is_last_use and pool != draft.data["health"] and fate_of(draft, pool):
        set_fate(draft, pool, None)
    draft.remove_unused(used)

"""The names that a formula may use, which depend on where in the definition it stands."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from gritkeeper.definitions.expressions import Expression
from gritkeeper.definitions.field_types import expressions_in
from gritkeeper.definitions.model import Change, Game, label_of
from gritkeeper.domain.effects.text import read_condition_text

Path = tuple[str | int, ...]  # the keys and indexes that lead to a part of the definition's JSON

COMMON_NAMES = {
    "damage": "the damage so far",
    "dealt": "the damage dealt",
    "pierce": "pierce",
    "tick": "it is a tick",
    "is_party": "it is in the party",
}
# A stat or an input with one of these ids takes the name for itself.
HEALED, MARGIN, RANGED, IS_DOWN, ROLL, TOTAL = "healed", "margin", "ranged", "is_down", "roll", "total"
ATTACKER_PREFIX = "attacker_"


def condition_key(name: str) -> str:
    return "is_" + "_".join(re.findall(r"[^\W_]+", name.lower()))


def condition_names(game: Game) -> dict[str, str]:
    """Return the game's own conditions, by the name that is true while a combatant has each: `is_prone`."""
    names = (kind.rule or kind.name for kind in game.conditions or ())
    by_name = {condition_key(name): name for name in names}
    return {
        key: name for key, name in by_name.items() if key not in {*game.stats, *game.inputs, *COMMON_NAMES, IS_DOWN}
    }


def amount_label(game: Game, id_: str) -> str:
    """Return the words for a stat's value. A pool that shows what is taken has "Wounds left"."""
    return f"{game.stat_label(id_)} left" if game.stats[id_].shows_taken else game.stat_label(id_)


def general_names(game: Game) -> dict[str, str]:
    """Return the names that any formula may use, each with its meaning in words."""
    names = {key: f"it is {name}" for key, name in condition_names(game).items()} | COMMON_NAMES
    names |= {id_: label_of(id_, each) for id_, each in game.inputs.items()}
    for id_, stat in game.stats.items():
        label = label_of(id_, stat)
        if stat.is_pool:
            names |= {
                id_: amount_label(game, id_),
                f"{id_}_max": f"maximum {label}",
                f"{id_}_before": f"{label} before",
            }
        elif stat.kind in ("number", "switch"):
            names[id_] = label
    return names


def names_at(game: Game, path: Path, general: dict[str, str] | None = None) -> dict[str, str]:
    """Return the names that the formula at this path may use, each with its meaning in words."""
    extra: dict[str, str] = {}
    of_hit = ({MARGIN: "the margin of the roll to hit"} if game.attack else {}) | {RANGED: "the attack is ranged"}
    match path:
        case ("layers", int(index), *rest):
            extra = of_hit | _layer_names(game, index + (rest[:1] == ["wear"]))
        case ("rules", *_):
            extra = of_hit | _layer_names(game) | _rest_names(game) | {HEALED: "the health regained"}
        case ("checks", _, "pass" | "fail", *_):
            extra = {ROLL: "the dice", TOTAL: "the total"}
        case ("checks", _, "against"):
            extra = of_hit | _layer_names(game)
        case ("attack", key):
            extra = {RANGED: "the attack is ranged", IS_DOWN: "it is down"}
            if key in ("advantage_if", "disadvantage_if"):
                conditions = condition_names(game).items()
                extra |= {ATTACKER_PREFIX + key: f"the attacker is {name}" for key, name in conditions}
        case ("saves" | "states", *_):
            extra = {IS_DOWN: "it is down"}
    return extra | (general_names(game) if general is None else general)


def _layer_names(game: Game, count: int | None = None) -> dict[str, str]:
    named = ((number, layer) for number, layer in enumerate(game.layers[:count], 1) if layer.as_name)
    return {str(layer.as_name): f"the damage past {layer.label or f'layer {number}'}" for number, layer in named}


def _rest_names(game: Game) -> dict[str, str]:
    names = {}
    for id_, rest in game.rests.items():
        names[id_] = f"the rest is “{label_of(id_, rest)}”"
        names |= {input_id: label_of(input_id, each) for input_id, each in rest.inputs.items()}
    return names


class PlacedExpression(NamedTuple):
    path: Path
    expression: Expression


def expressions_of(part: object, path: Path = ()) -> Iterator[PlacedExpression]:
    """Yield every formula in a definition, or in a part of one, with its path."""
    if isinstance(part, Expression):
        yield PlacedExpression(path, part)
    elif isinstance(part, dict | tuple):
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            yield from expressions_of(inner, (*path, key))
    elif fields := getattr(type(part), "model_fields", None):
        for name, field in fields.items():
            yield from expressions_of(getattr(part, name), (*path, field.alias or name))
        if isinstance(part, Change):
            yield from (PlacedExpression((*path, "remind"), each) for each in expressions_in(part.remind))


def names_used_in(part: object) -> set[str]:
    return {name for _, expression in expressions_of(part) for name in expression.names}


def pools_that_limit(game: Game, pool: str) -> list[str]:
    """Return the pools that this one's maximum and floor are worked out from."""
    stat = game.stats[pool]
    names = names_used_in((stat.max, stat.floor))
    others = [id_ for id_ in game.pools if names & {id_, f"{id_}_max", f"{id_}_before"}]
    # A floor may be worked out from the pool's own maximum, which comes first.
    is_own_max_only = not names_used_in(stat.max) & {f"{pool}_max"} and not names & {pool, f"{pool}_before"}
    return [id_ for id_ in others if id_ != pool or not is_own_max_only]


def order_met(game: Game, ids: Container[str]) -> list[str]:
    """Return those of the stats that a hit meets, in the order that it meets them."""
    names = list(game.attack.against.names) if game.attack else []
    for layer in game.layers:
        expressions = (layer.by, layer.to, *(layer.bands or ()), layer.when if layer.is_threshold else None)
        names += [layer.pool or "", layer.lives or "", *(name for each in expressions if each for name in each.names)]
    return [name for name in dict.fromkeys(names) if name in ids]


def names_given_by(text: str) -> tuple[str, ...]:
    """Return what the condition that this text gives may be called. The last word of "Bleeding 3" may be no name."""
    head = read_condition_text(text).head
    name, _, amount = head.rpartition(" ")
    return (head, name) if name and amount.isdecimal() else (head,)

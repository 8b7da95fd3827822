"""Checks that the parts of a definition fit together: that each name exists, and each key suits its kind."""

from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from gritkeeper.definitions.expressions import KEYWORDS, TRUTHS
from gritkeeper.definitions.field_types import OptionalDice, TableText
from gritkeeper.definitions.model import (
    CRITICAL,
    MAX_CONDITIONS,
    Change,
    DamageLayer,
    Game,
    GameCheck,
    Input,
    RollToHit,
    Stat,
    StatKind,
)
from gritkeeper.definitions.names import COMMON_NAMES, Path, expressions_of, general_names, names_at, pools_that_limit
from gritkeeper.domain.damage.hit import DamageTypes
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.effects.modifiers import DAMAGE_DEALT, TO_HIT, EffectError, StatModifier, with_stat_id
from gritkeeper.domain.effects.text import parse_condition_text
from gritkeeper.domain.ruleset.stats import BaseStats
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import MAX_NAME_LENGTH, MAX_NUMBER, Flag, NonNegative, Signed, Value

VALUE_TYPES: dict[StatKind, Any] = {  # of what a statblock gives for a stat
    "number": Signed,
    "switch": Flag,
    "types": DamageTypes,
    "table": TableText,
    "pool": NonNegative,
    "die": OptionalDice,
}
_POOL_KEYS = ("max", "floor", "start", "refill", "refill_by", "boxes", "shows_taken", "at_zero", "shown_if")
_KEYS_BY_LAYER_KIND = {
    "scale": ("by", "types", "round"),
    "reduce": ("by", "table", "wear"),
    "add": ("by", "table"),
    "convert": ("to", "bands"),
    "pool": ("pool", "lives"),
    "temp": (),
}
_NEEDS_ONE_OF = {"scale": ("by",), "reduce": ("by", "table"), "add": ("by", "table"), "convert": ("to", "bands")}
_RESERVED_NAMES = {*COMMON_NAMES, *KEYWORDS, *TRUTHS}
_RESERVED_POOL_IDS = ("temp", "Temp", "dead", "down", "conditions")  # a combatant's state has these keys already
_RESERVED_STAT_IDS = (*BaseStats.model_fields, "retired", "game_text", "model_role", "Config")
_PYDANTIC_PREFIXES = ("model_dump", "model_validate")  # it warns of a field whose name starts so
# The model of a game's stats gives up these attributes, which it has no use for, so that a stat may have the name.
FREED_ATTRIBUTES = ("construct", "copy", "dict", "equipped", "json", "register", "schema", "validate")


class Problem(NamedTuple):
    path: Path
    text: str  # follows the name of the place: "must be a whole number"


@cache
def value_adapter(kind: StatKind) -> TypeAdapter[Any]:
    return TypeAdapter(VALUE_TYPES[kind])


def is_reserved_stat_id(id_: str, is_pool: bool = True) -> bool:
    """Return whether the stat cannot have this id, because formulas or the model of the stats use it."""
    is_attribute = (hasattr(BaseStats, id_) and id_ not in FREED_ATTRIBUTES) or id_.startswith(_PYDANTIC_PREFIXES)
    return is_attribute or id_ in (*_RESERVED_NAMES, *_RESERVED_STAT_IDS) or (is_pool and id_ in _RESERVED_POOL_IDS)


def find_problems(game: Game) -> list[Problem]:
    problems = [*_stat_references(game, (), health=("pool",)), *_clashing_names(game)]
    if game.id.lstrip("_").startswith(_PYDANTIC_PREFIXES):
        problems.append(Problem(("id",), "starts with words that the app uses for something else"))
    for id_, stat in game.stats.items():
        problems += _stat_problems(game, ("stats", id_), stat)
    for id_, input_ in game.inputs.items():
        problems += _input_problems(("inputs", id_), input_)
    for id_, rest in game.rests.items():
        for input_id, input_ in rest.inputs.items():
            problems += _input_problems(("rests", id_, "inputs", input_id), input_)
    for index, layer in enumerate(game.layers):
        problems += _layer_problems(game, ("layers", index), layer)
    problems += [*_rule_problems(game), *_roll_problems(game), *_unknown_names(game), *_cycle(game)]
    names = [kind.name.lower() for kind in game.conditions or ()]
    repeated = (index for index, name in enumerate(names) if name in names[:index])
    return problems + [Problem(("conditions", index, "name"), "is given twice") for index in repeated]


def _suggestion(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, known, 1) or [other for other in known if other.lower() == name.lower()]
    return f". Did you mean {close[0]}?" if close else ""


def _stat_reference(game: Game, path: Path, id_: str | None, kinds: tuple[StatKind, ...]) -> Iterator[Problem]:
    if id_ is not None and id_ not in game.stats:
        suitable = [other for other, stat in game.stats.items() if stat.kind in kinds]
        yield Problem(path, f"names “{id_}”, which is not among the stats{_suggestion(id_, suitable)}")
    elif id_ is not None and (kind := game.stats[id_].kind) not in kinds:
        yield Problem(path, f"names “{id_}”, whose kind is {kind}, and must be {' or '.join(kinds)}")


def _stat_references(game: Game, path: Path, part: object = None, **kinds: tuple[StatKind, ...]) -> Iterator[Problem]:
    """Check each of these keys of the part, which by default is the game itself."""
    for key, allowed in kinds.items():
        yield from _stat_reference(game, (*path, key), getattr(part or game, key), allowed)


def _given_keys(part: Value, keys: Iterable[str]) -> list[str]:
    return [key for key in keys if getattr(part, key) != type(part).model_fields[key].default]


def _clashing_names(game: Game) -> Iterator[Problem]:
    owners: dict[str, str] = {}
    for pool in game.pools:
        owners |= {f"{pool}_max": f"the maximum of {pool}", f"{pool}_before": f"the earlier value of {pool}"}
    rest_inputs = {id_: rest for rest, kind in game.rests.items() for id_ in kind.inputs}  # two rests may share one
    named: list[tuple[Path, str, str]] = [
        *((("stats", id_), id_, "a stat") for id_ in game.stats),
        *((("inputs", id_), id_, "an input") for id_ in game.inputs),
        *((("layers", i, "as"), each.as_name, "a layer") for i, each in enumerate(game.layers) if each.as_name),
        *((("rests", id_), id_, "a rest") for id_ in game.rests),
        *((("rests", rest, "inputs", id_), id_, "an input") for id_, rest in rest_inputs.items()),
    ]
    for path, name, what in named:
        if name in _RESERVED_NAMES or (what == "a stat" and is_reserved_stat_id(name, game.stats[name].is_pool)):
            yield Problem(path, f"cannot be called “{name}”, which the app uses for something else")
        elif name in owners and not what == owners[name] == "a layer":  # the later layer then has the name
            yield Problem(path, f"cannot be called “{name}”, which is already {owners[name]}")
        owners.setdefault(name, what)


def _stat_problems(game: Game, path: Path, stat: Stat) -> Iterator[Problem]:
    misplaced = [] if stat.is_pool else _given_keys(stat, _POOL_KEYS)
    yield from (Problem((*path, key), f"is for a pool, and this stat's kind is {stat.kind}") for key in misplaced)
    if stat.column and stat.kind not in ("pool", "number"):
        yield Problem((*path, "column"), f"is for a pool or a number, and this stat's kind is {stat.kind}")
    if stat.at_zero:
        yield from _given_condition(game, (*path, "at_zero"), stat.at_zero)
    if stat.refill_by and not stat.refill:
        yield Problem((*path, "refill_by"), "needs refill, to say when")
    holds_words = stat.means in ("resist", "vulnerable", "immune", "condition_immune")
    if stat.means and stat.kind not in (("types",) if holds_words else ("number", "pool")):
        yield Problem((*path, "means"), f"does not suit a stat whose kind is {stat.kind}")
    if stat.default is not None:
        try:
            value_adapter(stat.kind).validate_python(stat.default)
        except ValidationError as error:
            yield Problem((*path, "default"), validation_messages(error)[0].text)


def _input_problems(path: Path, input_: Input) -> Iterator[Problem]:
    for key, kind in (("choices", "choice"), ("dice", "die")):
        if bool(getattr(input_, key)) != (input_.kind == kind):
            yield Problem((*path, key), "is needed" if input_.kind == kind else f"is only for the kind {kind}")
    if len(set(input_.choices.values())) < len(input_.choices):
        yield Problem((*path, "choices"), "must each have a different number")
    allowed = {"switch": (False, True), "choice": (*input_.choices, *input_.choices.values())}.get(input_.kind)
    default = input_.default
    if default is not None and allowed is not None and (isinstance(default, float) or default not in allowed):
        yield Problem((*path, "default"), "must be true or false" if input_.kind == "switch" else "is not a choice")
    elif allowed is None and default is not None and (type(default) is not int or abs(default) > MAX_NUMBER):
        yield Problem((*path, "default"), f"must be a whole number, of {MAX_NUMBER:,} at most")


def _layer_problems(game: Game, path: Path, layer: DamageLayer) -> Iterator[Problem]:
    own_keys = _KEYS_BY_LAYER_KIND[layer.kind]
    other_keys = dict.fromkeys(key for keys in _KEYS_BY_LAYER_KIND.values() for key in keys if key not in own_keys)
    for key in _given_keys(layer, other_keys):
        yield Problem((*path, key), f"has no place in a layer whose kind is {layer.kind}")
    needed = ("pool",) if layer.kind == "pool" else _NEEDS_ONE_OF.get(layer.kind, ())
    given = _given_keys(layer, needed)
    if needed and not given:
        yield Problem((*path, needed[0]), " ".join(("is needed", *(f"if there is no {key}" for key in needed[1:]))))
    elif len(given) > 1:
        yield Problem((*path, given[1]), f"cannot be given with {given[0]}")
    yield from _stat_references(game, path, layer, types=("types",), table=("table",), pool=("pool",), lives=("pool",))
    if layer.wear:
        yield from _stat_references(game, (*path, "wear"), layer.wear, pool=("pool",))
    if layer.reach:
        yield from _given_condition(game, (*path, "reach", "give"), layer.reach.give)
    if layer.lives and layer.lives == layer.pool:
        yield Problem((*path, "lives"), "must be another pool")


def _given_condition(game: Game, path: Path, text: str) -> Iterator[Problem]:
    modifiable = {id_: stat for id_, stat in game.stats.items() if stat.kind not in ("types", "table")}
    labels = {id_: game.stat_label(id_) for id_ in modifiable} | {DAMAGE_DEALT: "damage", TO_HIT: "to hit"}
    former = {label.casefold() for stat in modifiable.values() for label in stat.formerly}
    try:
        head, details = parse_condition_text(text)
        for modifier in details.effect.modifiers:
            if isinstance(modifier, StatModifier) and modifier.stat.casefold() not in former:
                with_stat_id(modifier, labels)
    except EffectError as error:
        yield Problem(path, f"cannot be read. {error}")
        return
    if not 0 < len(head) <= MAX_NAME_LENGTH:
        yield Problem(path, f"must have a condition's name, of 1 to {MAX_NAME_LENGTH} characters")


def _rule_problems(game: Game) -> Iterator[Problem]:
    changes: list[tuple[Path, Change]] = [(("rules", index), rule) for index, rule in enumerate(game.rules)]
    for id_, check in game.checks.items():
        for key, listed in (("pass", check.on_pass), ("fail", check.on_fail)):
            changes += [(("checks", id_, key, index), change) for index, change in enumerate(listed)]
    for path, change in changes:
        for pool in change.set:
            yield from _stat_reference(game, (*path, "set"), pool, ("pool",))
        for text in change.give:
            yield from _given_condition(game, (*path, "give"), text)
    if sum(len(change.give) + len(change.clear) for _, change in changes) > MAX_CONDITIONS:
        yield Problem(("rules",), f"must give and clear at most {MAX_CONDITIONS} conditions in all, with the checks")
    for index, rule in enumerate(game.rules):
        if rule.check and rule.check not in game.checks:
            text = f"names “{rule.check}”, which is not among the checks{_suggestion(rule.check, game.checks)}"
            yield Problem(("rules", index, "check"), text)


def _own_dice_problems(game: Game, path: Path, roll: GameCheck | RollToHit) -> Iterator[Problem]:
    yield from _stat_references(game, path, roll, stat=("die",), wild_die=("die",))
    if roll.under and roll.wild_die:
        yield Problem((*path, "wild_die"), "keeps the higher result, so it does not suit a roll under a number")


def _natural_problems(attack: RollToHit) -> Iterator[Problem]:
    for key in _given_keys(attack, ("critical_from", "miss_up_to") if attack.under else ()):
        yield Problem(("attack", key), "is not for a roll under a number, which has critical_up_to and miss_from")
    for key in _given_keys(attack, () if attack.under else ("critical_up_to", "miss_from")):
        yield Problem(("attack", key), "needs under to be true")
    if attack.critical_from and (attack.miss_up_to or 0) >= attack.critical_from:
        yield Problem(("attack", "miss_up_to"), "must be below critical_from")
    if attack.miss_from and (attack.critical_up_to or 0) >= attack.miss_from:
        yield Problem(("attack", "miss_from"), "must be above critical_up_to")


def _roll_problems(game: Game) -> Iterator[Problem]:
    for id_, check in game.checks.items():
        yield from _own_dice_problems(game, ("checks", id_), check)
    if attack := game.attack:
        yield from _own_dice_problems(game, ("attack",), attack)
        yield from _natural_problems(attack)
        if attack.advantage and parse_roll(attack.dice).dice > 1:
            yield Problem(("attack", "advantage"), "is only for a roll of one die")
        for key in () if attack.advantage else _given_keys(attack, ("advantage_if", "disadvantage_if")):
            yield Problem(("attack", key), "needs advantage to be true")
        if CRITICAL in game.inputs and game.inputs[CRITICAL].kind != "switch":
            yield Problem(("inputs", CRITICAL, "kind"), "must be switch, since a critical hit sets this input")
    if saves := game.saves:
        for index, id_ in enumerate(saves.stats):
            yield from _stat_reference(game, ("saves", "stats", index), id_, ("number", "pool", "die"))
        yield from _stat_references(game, ("saves",), saves, wild_die=("die",))
        for id_ in sorted(saves.fail_if.keys() - set(saves.stats)):
            yield Problem(("saves", "fail_if", id_), "is not among the saves")


def _unknown_names(game: Game) -> Iterator[Problem]:
    general = general_names(game)
    for path, expression in expressions_of(game):
        if all(name in general for name in expression.names):
            continue
        known = names_at(game, path, general)
        if name := next((name for name in expression.names if name not in known), None):
            if name in game.stats:
                yield Problem(path, f"uses “{name}”, whose kind is {game.stats[name].kind}, as a number")
            elif any(layer.as_name == name for layer in game.layers):
                yield Problem(path, f"uses “{name}”, which is known only after its layer")
            else:
                yield Problem(path, f"uses “{name}”, which is not a known name{_suggestion(name, known)}")
            return  # a suggestion is slow to find, and a file may have thousands of formulas


def pools_in_order(game: Game) -> list[str]:
    """Return the pools, each after those that its maximum and its floor are worked out from."""
    return list(TopologicalSorter({id_: pools_that_limit(game, id_) for id_ in game.pools}).static_order())


def _cycle(game: Game) -> Iterator[Problem]:
    try:
        pools_in_order(game)
    except CycleError as error:
        cycle = error.args[1][::-1]
        key = "max" if game.stats[cycle[0]].max else "floor"
        yield Problem(("stats", cycle[0], key), f"depends on itself, in a cycle: {' → '.join(cycle)}")

"""Says in plain words how one version of a game differs from another."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from gritkeeper.definitions.model import Game, Stat, label_of
from gritkeeper.definitions.wording import Wording, layer_label
from gritkeeper.domain.names import join_names
from gritkeeper.domain.values import copy_with

_KINDS = {
    "number": "a number",
    "switch": "a switch",
    "types": "a list of damage types",
    "table": "a table of damage types",
    "pool": "a pool",
    "die": "dice",
}
_EMPTY_VALUES = {"number": "0", "switch": "no", "types": "none", "table": "none", "pool": "0", "die": "none"}
_STAT_OPTIONS = {
    "help": "its help",
    "column": "where it is shown",
    "secret": "what the players see of it",
    "means": "what imports fill in",
    "max": "its maximum",
    "floor": "how low it goes",
    "start": "what it starts at",
    "refill": "when it recharges",
    "boxes": "how it is drawn",
    "shows_taken": "which way it counts",
    "shown_if": "when it is shown",
    "at_zero": "its condition at 0",
}
_OTHER_PARTS = {
    "health": "which pool is health",
    "down": "who is down",
    "dead": "who is dead",
    "cannot_attack": "who can attack",
    "ticks_when_down": "whether the down take ticks",
    "attack": "the roll to hit",
    "saves": "the saves",
    "states": "the states",
    "initiative": "the initiative",
    "damage_types": "the damage types",
    "description": "the description",
}


class Effect(NamedTuple):
    text: str
    is_warning: bool = False  # the GM may not have meant it


def compare_games(old: Game, new: Game) -> list[Effect]:
    effects = [Effect(f"{old.title} is renamed {new.title}.")] if old.title != new.title else []
    for id_ in new.stats | old.stats:
        effects += _compare_stat(old, new, id_)
    if [id_ for id_ in old.stats if id_ in new.stats] != [id_ for id_ in new.stats if id_ in old.stats]:
        effects.append(Effect("The stats are in another order."))
    effects += _compare_layers(old, new)
    effects += _compare_rules(old, new)
    for noun, key in (("input", "inputs"), ("check", "checks"), ("rest", "rests")):
        before, after = (
            {id_: (label_of(id_, part), part) for id_, part in getattr(game, key).items()} for game in (old, new)
        )
        effects += _compare_named(noun, before, after)
    before, after = ({kind.name: (kind.name, kind) for kind in game.conditions or ()} for game in (old, new))
    effects += _compare_named("condition", before, after)
    if others := [words for key, words in _OTHER_PARTS.items() if getattr(old, key) != getattr(new, key)]:
        effects.append(Effect(f"Also changed: {', '.join(others)}."))
    return effects


def _default_text(stat: Stat) -> str:
    default = stat.default
    if isinstance(default, dict):
        default = [f"{type_} {number}" for type_, number in default.items()]
    if isinstance(default, list):
        default = ", ".join(map(str, default))
    return "yes" if default is True else str(default or _EMPTY_VALUES[stat.kind])


def _compare_stat(old: Game, new: Game, id_: str) -> Iterator[Effect]:
    before, after = old.stats.get(id_), new.stats.get(id_)
    if after is None:
        yield Effect(f"{old.stat_label(id_)} is removed. Undo brings it back, with everyone's values.", True)
        return
    label = new.stat_label(id_)
    if before is None:
        start = f"Everyone has {_default_text(after)} until you give another value."
        if after.max:
            start = f"Its maximum is {Wording(new).expression(after.max)}."
        yield Effect(f"{label} is added, as {_KINDS[after.kind]}. {start}")
        return
    if old.stat_label(id_) != label:
        yield Effect(f"{old.stat_label(id_)} is renamed {label}. Modifiers and spreadsheets may use either name.")
    if before.kind != after.kind:
        yield Effect(f"{label} was {_KINDS[before.kind]}, and becomes {_KINDS[after.kind]}.", True)
        return
    if _default_text(before) != _default_text(after):
        yield Effect(f"Whoever gives no {label} has {_default_text(after)}, and not {_default_text(before)}.")
    if copy_with(before, label=after.label, formerly=after.formerly, default=after.default) != after:
        sentence = Wording(new).pool(after) if after.is_pool else ""
        is_worded = sentence and sentence != Wording(old).pool(before)
        changed = [words for key, words in _STAT_OPTIONS.items() if getattr(before, key) != getattr(after, key)]
        yield Effect(
            f"{label} changes. {sentence}"
            if is_worded
            else f"{label}: a change to {join_names(changed or ['its options'])}."
        )


def _not_in(parts: Iterable[Any], others: Iterable[Any]) -> list[Any]:
    """Return the parts that the others lack. Of two that are equal, one may be lacking."""
    left, lacking = Counter(each.model_dump_json() for each in others), []
    for part in parts:
        left[part.model_dump_json()] -= 1
        if left[part.model_dump_json()] < 0:
            lacking.append(part)
    return lacking


def _compare_layers(old: Game, new: Game) -> Iterator[Effect]:
    gone = [layer_label(old, layer) for layer in _not_in(old.layers, new.layers)]
    for layer in _not_in(new.layers, old.layers):
        label = layer_label(new, layer)
        yield Effect(f"The layer {label} {'changes' if label in gone else 'is added'}. {Wording(new).layer(layer)}")
        if label in gone:
            gone.remove(label)
    yield from (Effect(f"The layer {label} is removed.") for label in gone)
    if old.layers != new.layers and new.layers:
        yield Effect(f"A hit goes through {', then '.join(layer_label(new, layer) for layer in new.layers)}.")


def _compare_rules(old: Game, new: Game) -> Iterator[Effect]:
    gone, added = _not_in(old.rules, new.rules), _not_in(new.rules, old.rules)
    yield from (Effect(f"No longer a rule: {Wording(old).rule(rule)}") for rule in gone)
    yield from (Effect(f"A new rule: {Wording(new).rule(rule)}") for rule in added)
    if old.rules != new.rules and not (gone or added):
        yield Effect("The rules run in another order.")


def _compare_named(
    noun: str, old: Mapping[str, tuple[str, object]], new: Mapping[str, tuple[str, object]]
) -> Iterator[Effect]:
    """Compare the parts of one kind. Each is given by its id, with its label."""
    labels_by_verb = {
        "added": [new[id_][0] for id_ in new if id_ not in old],
        "changed": [new[id_][0] for id_ in new if id_ in old and new[id_] != old[id_]],
        "removed": [old[id_][0] for id_ in old if id_ not in new],
    }
    for verb, labels in labels_by_verb.items():
        if labels:
            subject = f"{noun}s {join_names(labels)} are" if len(labels) > 1 else f"{noun} {labels[0]} is"
            yield Effect(f"The {subject} {verb}.")

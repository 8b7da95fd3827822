"""Finds what is valid in a definition, but is unlikely to do what its author meant."""

from collections.abc import Iterator

from gritkeeper.definitions.checking import Problem
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.names import condition_key, expressions_of, names_given_by, names_used_in
from gritkeeper.definitions.wording import layer_label

_OF_A_HIT = ("damage", "dealt", "pierce", "tick")


def advice_on(game: Game) -> Iterator[Problem]:
    """Yield each piece of advice, as whole sentences."""
    of_a_hit, earlier = {*_OF_A_HIT, *game.inputs}, {f"{pool}_before" for pool in game.pools}
    lasting = {"down": game.down, "dead": game.dead, "cannot_attack": game.cannot_attack}
    for path, expression in expressions_of(lasting | {"states": game.states, "stats": game.stats}):
        if name := next((name for name in expression.names if name in of_a_hit | earlier), None):
            value = "0" if name in of_a_hit else "the same as the pool itself"
            yield Problem(path, f"Outside a hit, “{name}” is {value}. To remember a hit, let a rule set a counter.")
    if all(layer.pool != game.health for layer in game.layers) and all(game.health not in r.set for r in game.rules):
        yield Problem(("layers",), f"No layer takes damage off {game.stat_label(game.health)}. Add Health.")
    last_pool = max((index for index, layer in enumerate(game.layers) if layer.pool), default=len(game.layers))
    if not any(rule.on == "hit" for rule in game.rules):
        for index in range(last_pool + 1, len(game.layers)):
            yield Problem(("layers", index), "This comes after the last pool, so it protects nothing. Move it up.")
    if game.stats[game.health].start == "empty" and not game.down:
        text = "Everyone now starts down. To count up from 0, let it start full, and tick “Shown as what is taken”."
        yield Problem(("stats", game.health, "start"), text)
    yield from (*_on_pierce(game), *_on_dealt(game), *_on_rule_order(game))
    called = {rule.check for rule in game.rules}
    for id_ in (id_ for id_ in game.checks if id_ not in called):
        yield Problem(("checks", id_), "No rule calls for it, so it is rolled only from the combatant's menu.")


def _on_pierce(game: Game) -> Iterator[Problem]:
    always = ((index, layer) for index, layer in enumerate(game.layers) if not layer.when)
    pierced = [
        (index, layer) for index, layer in always if "pierce" in names_used_in((layer.by, layer.to, layer.bands))
    ]
    for index, _ in pierced[1:]:
        yield Problem(
            ("layers", index),
            f"Pierce counts twice: in full against {layer_label(game, pierced[0][1])}, and again here.",
        )


def _on_dealt(game: Game) -> Iterator[Problem]:
    """Find a rule that compares the whole hit with a number that the stack compares with only a part of it."""
    armor = next((layer for layer in game.layers if layer.kind == "reduce" and layer.by), None)
    if armor is None:
        return
    later = game.layers[game.layers.index(armor) + 1 :]
    compared = names_used_in(tuple((each.to, each.bands, each.is_threshold and each.when) for each in later))
    compared = compared & game.stats.keys() - names_used_in(armor.by)
    for index, rule in enumerate(game.rules):
        names = names_used_in(rule.only_if)
        if "dealt" in names and names & compared and not names & names_used_in(armor.by):
            label = layer_label(game, armor)
            yield Problem(
                ("rules", index, "if"), f"This ignores {label}. You may want “the damage that gets past {label}”."
            )


def _on_rule_order(game: Game) -> Iterator[Problem]:
    given: dict[tuple[str, str], str] = {}  # the conditions' names, by a rule's time and their name in formulas
    for index, rule in enumerate(game.rules):
        for key in rule.only_if.names if rule.only_if else ():
            if name := given.get((rule.on, key)):
                text = f"A rule above may just have given {name}. If you mean that it was {name} already, move this up."
                yield Problem(("rules", index, "if"), text)
        given |= {(rule.on, condition_key(name)): name for text in rule.give for name in names_given_by(text)}

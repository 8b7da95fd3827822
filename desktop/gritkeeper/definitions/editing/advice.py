"""Finds what is valid in a definition, but is unlikely to do what its author meant."""

from collections.abc import Iterator

from gritkeeper.definitions.checking import Problem
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.names import expressions_of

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
    called = {rule.check for rule in game.rules}
    for id_ in (id_ for id_ in game.checks if id_ not in called):
        yield Problem(("checks", id_), "No rule calls for it, so it is rolled only from the combatant's menu.")

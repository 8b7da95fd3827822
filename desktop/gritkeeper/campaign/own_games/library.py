"""The games that a campaign defines."""

import re
from itertools import count
from typing import TYPE_CHECKING

from gritkeeper.campaign.default_rules import default_conditions
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES
from gritkeeper.campaign.history import History
from gritkeeper.domain.values import copy_with

if TYPE_CHECKING:
    from gritkeeper.definitions.model import Game

_MAX_STEM_LENGTH = 50  # which leaves room for a number


class Games:
    def __init__(self, history: History) -> None:
        self._history = history

    def definition(self, id_: str) -> "Game":
        """Return the game, with the conditions that the campaign now has for it."""
        from gritkeeper.definitions.reading import read_game

        rules = self._history.rules
        return copy_with(read_game(rules.games[id_]), conditions=rules.conditions[id_])

    def free_id(self, name: str) -> str:
        """Return an id, made from the name, that no game of the campaign's has, and no shipped one."""
        stem = "-".join(re.findall(r"[^\W_]+", name.casefold()))[:_MAX_STEM_LENGTH].rstrip("-") or "game"
        ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(id_ for id_ in ids if id_ not in self._history.rulesets and id_ not in SHIPPED_GAMES)

    def free_name(self, name: str) -> str:
        """Return the name, with a number after it if one of the campaign's games has it."""
        taken = {ruleset.name.casefold() for ruleset in self._history.rulesets.values()}
        names = (name if number == 1 else f"{name[:_MAX_STEM_LENGTH]} {number}" for number in count(1))
        return next(each for each in names if each.casefold() not in taken)

    def save(self, game: "Game") -> None:
        from gritkeeper.campaign.rulebook import Rulebook
        from gritkeeper.definitions.reading import read_game

        rules, data = self._history.rules, read_game(game.to_json()).to_json()
        games = rules.games | {game.id: data}
        Rulebook(self._history).revise(
            f"{'change' if game.id in rules.games else 'add'} {game.title}",
            games=games,
            house=rules.house | {game.id: {}},
            conditions=rules.conditions | {game.id: default_conditions(game.id, games)},
        )

    def remove(self, id_: str) -> None:
        from gritkeeper.campaign.rulebook import Rulebook

        rules = self._history.rules
        parts = {
            key: {k: v for k, v in getattr(rules, key).items() if k != id_} for key in ("games", "house", "conditions")
        }
        Rulebook(self._history).revise(f"remove {self._history.rulesets[id_].name}", **parts)

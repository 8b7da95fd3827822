"""Writes a game's TOML file."""

from pathlib import Path

from gritkeeper.definitions.model import Game
from gritkeeper.definitions.reading import GameError, game_from_toml, game_to_toml
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.writers.atomic import atomic_write


def write_game(game: Game, path: Path) -> None:
    content = game_to_toml(game).encode()
    try:
        game_from_toml(content)
    except GameError as error:  # its catalogue may have grown past what a file can hold
        raise Refusal(f"{game.title} was not exported, since its file could not be imported. {error}") from None
    with atomic_write(path) as temporary:
        temporary.write_bytes(content)

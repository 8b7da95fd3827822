"""What a GM can do with a game as a whole. Each command reports its own refusals."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.open import free_path
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.reading import GAME_SUFFIX, game_to_toml, read_game_file
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.file_dialogs import choose_file

OnSaved = Callable[[str], object]  # takes the game's id
_FILE_FILTER = f"Games (*{GAME_SUFFIX})"


def save_game(parent: QWidget, campaign: Campaign, game: Game, on_saved: OnSaved) -> None:
    """Add or change a game as one undo step. `on_saved` is not called after a refusal or a cancel."""
    try:
        campaign.games.save(game)
    except (Refusal, StorageError) as error:
        show_message_box(parent, str(error))
    else:
        on_saved(game.id)


def remove_game(parent: QWidget, campaign: Campaign, id_: str) -> None:
    campaign.games.remove(id_)


def export_game(parent: QWidget, campaign: Campaign, id_: str) -> None:
    game = campaign.games.definition(id_)
    start = free_path(Path.home(), game.title, GAME_SUFFIX)
    choose_file(
        parent, "Export the game", start, _FILE_FILTER, lambda path: path.write_text(game_to_toml(game), "utf-8")
    )


def import_game(parent: QWidget, campaign: Campaign, on_saved: OnSaved, path: Path | None = None) -> None:
    if path is None:
        choose_file(
            parent,
            "Import a game",
            Path.home(),
            _FILE_FILTER,
            lambda chosen: import_game(parent, campaign, on_saved, chosen),
        )
        return
    try:
        save_game(parent, campaign, read_game_file(path), on_saved)
    except Refusal as error:
        show_message_box(parent, f"{path.name}: {error}")

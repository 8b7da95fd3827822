"""What a GM can do with a game as a whole. Each command reports its own refusals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.open import free_path
from gritkeeper.campaign.long_work import Cancelled
from gritkeeper.campaign.own_games.change import GameChange
from gritkeeper.campaign.own_games.revising import has_game, separate_copy, with_free_name
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.reading import GAME_SUFFIX, read_game_file
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.writers.game_file import write_game
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.game_files.change_dialog import GameChangeDialog
from gritkeeper.ui.tasks.progress import run_with_progress
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.file_dialogs import choose_file

OnSaved = Callable[[str], object]  # takes the game's id
_FILE_FILTER = f"Games (*{GAME_SUFFIX})"


@contextmanager
def _reporting(parent: QWidget, before: str = "", after: str = "") -> Iterator[None]:
    try:
        yield
    except (Refusal, StorageError) as error:
        show_message_box(parent, f"{before}{error}{after}")


def save_game(parent: QWidget, campaign: Campaign, game: Game, on_saved: OnSaved, as_default: bool = False) -> None:
    """Add or change a game as one undo step, after showing what that does if the game is in use.

    With `as_default`, that step also uses it for new combatants. `on_saved` is not called after a refusal or a cancel.
    """
    save_change(parent, partial(campaign.games.change_for, game, as_default), partial(on_saved, game.id))


def save_change(parent: QWidget, make_change: Callable[[], GameChange], on_saved: Callable[[], object]) -> None:
    with _reporting(parent, after="\n\nNothing was changed."):
        change = make_change()
        if not run_with_progress(parent, "Working out what changes…", change.steps(), change.total):
            return

        def save() -> bool:
            try:
                change.apply()
            except Cancelled:
                return False
            return True

        if change.is_in_use:
            dialog = GameChangeDialog(parent, change, save)
            dialog.accepted.connect(on_saved)
            dialog.open()
        elif save():
            on_saved()


def remove_game(parent: QWidget, campaign: Campaign, id_: str) -> None:
    with _reporting(parent):
        campaign.games.remove(id_)


def export_game(parent: QWidget, campaign: Campaign, id_: str) -> None:
    game = campaign.games.definition(id_)

    def write(path: Path) -> None:
        with _reporting(parent):
            write_game(game, path)
            campaign.notify(f"Exported {game.title} to {path}")

    choose_file(parent, "Export the game", free_path(Path.home(), game.title, GAME_SUFFIX), _FILE_FILTER, write)


def import_game(
    parent: QWidget, campaign: Campaign, on_saved: OnSaved, path: Path | None = None, as_default: bool = False
) -> None:
    """Import a game's file, after asking for one if none is given. `on_saved` is also called if it is here already."""
    if path is None:
        choose_file(
            parent,
            "Import a game",
            Path.home(),
            _FILE_FILTER,
            partial(import_game, parent, campaign, on_saved, as_default=as_default),
        )
        return
    with _reporting(parent, f"{path.name} was not imported. "):
        game, rules = read_game_file(path), campaign.games.sound_rules

        def add(added: Game) -> None:
            if has_game(campaign.rules, added):
                if as_default:
                    with _reporting(parent):
                        campaign.games.make_default(added.id)
                on_saved(added.id)
                campaign.notify(f"The campaign has this game already, as {campaign.rulesets[added.id].name}.")
            else:
                save_game(parent, campaign, with_free_name(campaign.rules, added), on_saved, as_default)

        if game.id in rules.games and not has_game(rules, game):
            question = (
                f"{path.name} holds another version of {campaign.rulesets[game.id].name}, which the campaign has.\n\n"
                "Replace the campaign's, or keep both? If it is in use, you will first see what replacing it does."
            )
            choices = {"Replace…": partial(add, game), "Keep both": partial(add, separate_copy(rules, game))}
            show_message_box(parent, question, choices, is_good_news=True)
        else:
            is_built_in = game.id in campaign.rulesets and game.id not in rules.games
            add(separate_copy(rules, game) if is_built_in else game)

"""Goes to the place that a search result or a link leads to. None of them changes what is on the Fight screen."""

from functools import partial
from typing import TYPE_CHECKING, cast

from gritkeeper.campaign.search.places import EncounterPlace, FightPlace, LogPlace, NightPlace, Place, StatblockPlace
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.app_context import AppContext
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.tasks.imports import slow_imports

if TYPE_CHECKING:
    from gritkeeper.ui.journal.screen import JournalScreen


def open_place(app: AppContext, place: Place) -> None:
    """If the place has gone since the link to it was made, the GM is told."""
    app.current_screen.attempt(partial(_open, app, place))


def _open(app: AppContext, place: Place) -> None:
    match place:
        case StatblockPlace(key):
            _open_statblock(app, key)
        case NightPlace(id_):
            _journal(app).show_night(id_)
        case FightPlace(id_) if app.campaign.journal.night_of(id_):
            _journal(app).show_encounter(id_)
        case EncounterPlace(id_) | FightPlace(id_):
            _check_encounter_exists(app, id_)
            app.show_screen("encounters")
            cast(EncounterScreen, app.current_screen).show_encounter(id_)
        case LogPlace():
            _open_log(app, place)


def _journal(app: AppContext) -> "JournalScreen":
    if app.current_screen.name != "journal":
        app.show_screen("journal")
    return cast("JournalScreen", app.current_screen)


def _check_encounter_exists(app: AppContext, id_: int) -> None:
    if id_ not in app.campaign.encounter_summaries():
        raise Refusal("That encounter is no longer in the campaign.")


def _open_statblock(app: AppContext, key: int) -> None:
    if key in app.campaign.statblocks.party:
        app.show_screen("party")
        cast(Board, app.current_screen).select_and_show(key)
    elif app.campaign.file.history.statblock_name(app.campaign.history.done, key) is not None:
        app.show_statblocks([key])
    else:
        raise Refusal("That statblock is no longer in the campaign.")


def _open_log(app: AppContext, place: LogPlace) -> None:
    with slow_imports():
        from gritkeeper.ui.search.log_viewer import open_log_viewer

    app.current_screen.leave()
    _check_encounter_exists(app, place.encounter)
    open_log_viewer(app.current_screen, place)

"""Goes to the place that a search result or a link leads to."""

from typing import cast

from gritkeeper.campaign.search.places import EncounterPlace, LogPlace, Place, StatblockPlace
from gritkeeper.ui.app_context import AppContext
from gritkeeper.ui.screen import EncounterScreen


def open_place(app: AppContext, place: Place) -> None:
    if isinstance(place, StatblockPlace):
        app.show_statblocks([place.key])
    elif isinstance(place, EncounterPlace | LogPlace):
        app.show_screen("encounters")
        id_ = place.id if isinstance(place, EncounterPlace) else place.encounter
        cast(EncounterScreen, app.current_screen).show_encounter(id_)

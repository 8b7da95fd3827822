"""The screens of the open campaign. Each but the Fight screen is imported and built when it is first needed."""

from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QMainWindow, QStackedWidget

from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.fight.screen import FightScreen
from gritkeeper.ui.screen import EncounterScreen, Screen, ScreenContext
from gritkeeper.ui.tasks.bestiary_loading import load_bestiary
from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.tasks.progress import let_window_paint

if TYPE_CHECKING:
    from gritkeeper.ui.forecast.screen import ForecastScreen

_CLASS_PATHS = {
    "encounters": "gritkeeper.ui.encounters.screen:EncountersScreen",
    "bestiary": "gritkeeper.ui.bestiary.screen:BestiaryScreen",
    "party": "gritkeeper.ui.party.screen:PartyScreen",
    "journal": "gritkeeper.ui.journal.screen:JournalScreen",
    "forecast": "gritkeeper.ui.forecast.screen:ForecastScreen",
    "rules": "gritkeeper.ui.rules.screen:RulesScreen",
}
_SEARCH_THE_BESTIARY = ("bestiary", "encounters")


class Screens:
    """Puts the screens in the window, in place of those of any earlier campaign, and starts on the Fight screen."""

    def __init__(self, window: QMainWindow, context: ScreenContext, refresh_actions: Callable[[], None]) -> None:
        self._context, self._refresh_actions = context, refresh_actions
        self._built: dict[str, Screen] = {}
        # The stack goes into the window first, because a widget that is moved is styled again with all its children.
        self.stack = QStackedWidget()
        window.setCentralWidget(self.stack)
        self.fight = FightScreen(self.stack, context)
        self.current = self._add(self.fight)

    def __getitem__(self, name: str) -> Screen:
        return self._built.get(name) or self._build(name)

    def _build(self, name: str) -> Screen:
        with slow_imports():
            screen_class = resolve_name(_CLASS_PATHS[name])
        if name in _SEARCH_THE_BESTIARY:
            load_bestiary(self._context.campaign)
        if issubclass(screen_class, EncounterScreen):
            with suppress(StorageError):  # the screen reads them too, and reports the error
                self._context.campaign.encounter_summaries()
            let_window_paint()
        screen = self._add(screen_class(self.stack, self._context))
        let_window_paint()  # building it and showing it are each slow
        return screen

    def _add(self, screen: Screen) -> Screen:
        self._built[screen.name] = screen
        screen.changed.connect(self._refresh_actions)
        self.stack.addWidget(screen)
        return screen

    def show(self, name: str) -> None:
        previous = self.current
        previous.leave()
        if name == "forecast":  # the worker starts on the other core while the screen is built
            self._context.forecast_task.warm_up()
        is_first_visit, screen = name not in self._built, self[name]
        if name == "forecast" and screen is not previous:  # it opens on the encounter that the GM was looking at
            source = previous if isinstance(previous, EncounterScreen) else self.fight
            forecast = cast("ForecastScreen", screen)
            if is_first_visit:
                forecast.prepare(source.encounter.id)
                let_window_paint()
            forecast.show_encounter(source.encounter.id)
        self.current = screen
        self.stack.setCurrentWidget(screen)  # before `enter`, since hiding a screen may cancel the shared forecast task
        screen.enter()
        self._refresh_actions()

    def close(self) -> None:
        """Hide and silence the screens, whose campaign is about to close."""
        self.current.hide()
        for screen in self._built.values():
            screen.blockSignals(True)
            screen.shut_down()

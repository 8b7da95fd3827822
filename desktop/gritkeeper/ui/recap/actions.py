"""The menu action that opens a fight's recap."""

from gritkeeper.ui.actions.menu_action import ENCOUNTERS, FIGHT, MenuAction
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.tasks.imports import slow_imports


def _open_recap(screen: EncounterScreen) -> None:
    with slow_imports():
        from gritkeeper.ui.recap.dialog import RecapDialog

    screen.leave()
    RecapDialog(screen).open()


# fmt: off
RECAP_ACTIONS: list[MenuAction[EncounterScreen]] = [
    MenuAction("recap", "Recap…", "Ctrl+Shift+R", FIGHT + ENCOUNTERS, _open_recap, opens_screen=True,
               enabled=lambda screen: not screen.encounter.fight.is_prepared, keywords="summary story previously"),
]

"""The Bestiary screen's menu actions."""

from typing import TYPE_CHECKING

from gritkeeper.ui.actions.menu_action import BESTIARY, MenuAction

if TYPE_CHECKING:
    from gritkeeper.ui.bestiary.screen import BestiaryScreen


def _has_selection(screen: "BestiaryScreen") -> bool:
    return screen.has_selection


# fmt: off
BESTIARY_ACTIONS: list[MenuAction["BestiaryScreen"]] = [
    MenuAction("search", "Search the bestiary", "Ctrl+F", BESTIARY, lambda screen: screen.search(), opens_screen=True),
    MenuAction("new_statblock", "New statblock", "Ctrl+N", BESTIARY,
               lambda screen: screen.new(screen.campaign.rules.ruleset), opens_screen=True),
    MenuAction("new_elsewhere", "New statblock for another game…", "", BESTIARY,
               lambda screen: screen.new_in_another_game()),
    MenuAction("send", "Add to the open fight", "Ctrl+B", BESTIARY, lambda screen: screen.send_to_fight(),
               enabled=_has_selection),
    MenuAction("rename_statblock", "Rename statblock", "F2", BESTIARY, lambda screen: screen.rename(),
               enabled=_has_selection),
    MenuAction("duplicate_statblock", "Duplicate statblock", "Ctrl+D", BESTIARY, lambda screen: screen.duplicate(),
               enabled=_has_selection),
    MenuAction("statblock_history", "History of this creature…", "", BESTIARY, lambda screen: screen.show_history(),
               enabled=_has_selection, keywords="record met before recurring"),
    MenuAction("delete_statblock", "Delete statblock", "Del", BESTIARY, lambda screen: screen.delete(),
               enabled=_has_selection),
]

"""The player display's menu actions."""

from typing import TYPE_CHECKING

from gritkeeper.ui.actions.menu_action import EVERYWHERE, MenuAction

if TYPE_CHECKING:
    from gritkeeper.ui.player_display.controller import PlayerDisplayController


# fmt: off
PLAYER_DISPLAY_ACTIONS: list[MenuAction["PlayerDisplayController"]] = [
    MenuAction("display", "Open or close the player display", "F5", EVERYWHERE,
               lambda controller: controller.toggle(), keywords="tv projector"),
    MenuAction("monitor", "Move the player display to another monitor", "Shift+F5", EVERYWHERE,
               lambda controller: controller.cycle_monitor()),
    MenuAction("players", "What the players see…", "", EVERYWHERE, lambda controller: controller.open_settings()),
]

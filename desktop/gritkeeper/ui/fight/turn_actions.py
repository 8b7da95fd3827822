"""The Fight screen's menu actions for turns and clocks. They are in their menus in the order of these lists."""

from gritkeeper.ui.actions.menu_action import MenuAction
from gritkeeper.ui.fight.screen import FightScreen

TURN_ACTIONS: list[MenuAction[FightScreen]] = []  # for the Fight menu
COMBATANT_TURN_ACTIONS: list[MenuAction[FightScreen]] = []  # for the Combatant menu

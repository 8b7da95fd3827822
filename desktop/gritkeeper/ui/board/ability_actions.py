"""The menu actions for a combatant's items and abilities. They are in the Combatant menu in the order of this list."""

from gritkeeper.ui.actions.menu_action import MenuAction
from gritkeeper.ui.board.board import Board

ABILITY_ACTIONS: list[MenuAction[Board]] = []

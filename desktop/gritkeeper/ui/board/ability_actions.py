"""The menu actions for a combatant's items and abilities. They are in the Combatant menu in the order of this list."""

from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.ui.actions.menu_action import BOARDS, MenuAction
from gritkeeper.ui.board.board import Board


def _can_have_temp(board: Board) -> bool:
    return board.has_selection and not board.scene.fight.profiles[board.inspected].side.is_hazard


def _give_temp(board: Board) -> None:
    from gritkeeper.ui.board.dialogs.ruleset_action import ActionDialog  # late, for a quicker start

    targets = tuple(who for who in board.selected if not board.scene.fight.profiles[who].side.is_hazard)
    ActionDialog(board, board.scene, "temp", targets or (board.inspected,)).open()


# fmt: off
ABILITY_ACTIONS: list[MenuAction[Board]] = [
    MenuAction("temp_health", "Temporary health…", "", BOARDS, _give_temp, enabled=_can_have_temp,
               keywords="temp hp hits shield"),
    MenuAction("give_item", "Give an item…", "U", BOARDS, lambda board: board.inspector.give_item(),
               enabled=lambda board: board.has_selection and board.inspector.details.item_names,
               keywords="loot hand over"),
    MenuAction("stop_concentrating", "Stop concentrating", "", BOARDS,
               lambda board: board.execute(RunAction(action="stop_concentrating", targets=(board.inspected,))),
               enabled=lambda board: board.has_selection and board.inspector.attacks.concentration,
               keywords="concentration"),
]

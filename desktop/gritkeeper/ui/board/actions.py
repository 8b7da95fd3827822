"""The menu actions that work on both boards: the Fight screen and the Party screen."""

from gritkeeper.domain.commands.damage import FullRestore
from gritkeeper.domain.commands.roster import RemoveCombatants
from gritkeeper.ui.actions.menu_action import BOARDS, FIGHT, MenuAction
from gritkeeper.ui.board.board import Board


def has_combatants(board: Board) -> bool:
    return bool(board.scene.fight.profiles)


def is_in_play(board: Board) -> bool:
    return not board.scene.fight.turn.ended


def is_hazard(board: Board) -> bool:
    return board.scene.fight.profiles[board.inspected].side.is_hazard


def has_selection(board: Board) -> bool:
    return board.has_selection


# fmt: off
BOARD_ACTIONS: list[MenuAction[Board]] = [
    MenuAction("select_next", "Select next", "J", BOARDS, lambda board: board.table.select_adjacent(1),
               enabled=has_combatants, repeats=True),
    MenuAction("select_previous", "Select previous", "K", BOARDS, lambda board: board.table.select_adjacent(-1),
               enabled=has_combatants, repeats=True),
    MenuAction("select_all", "Select all", "Ctrl+A", BOARDS, lambda board: board.table.selectAll(),
               enabled=has_combatants, repeats=True),

    # The tray
    MenuAction("type", "Type damage", "/", BOARDS, lambda board: board.tray.begin_typing(""), enabled=has_combatants),
    MenuAction("attacking", "Plain numbers are attacks", "R", BOARDS, lambda board: board.tray.marks.toggle_attack(),
               enabled=lambda board: board.tray.builder.has_attack_rolls),
    MenuAction("direct", "Mark the next hit Direct", "Shift+D", BOARDS, lambda board: board.tray.marks.toggle_direct(),
               enabled=has_combatants, keywords="plain damage no defence"),
    MenuAction("marks", "Mark the next hit…", "X", BOARDS, lambda board: board.tray.show_marks_menu(),
               enabled=has_combatants),
    MenuAction("offer", "Use the suggested action", "O", BOARDS, lambda board: board.turn_bar.take_offer(),
               enabled=lambda board: board.turn_bar.offers or board.turn_bar.volley_status),
    MenuAction("skip_offer", "Skip the suggested action", "Shift+O", BOARDS, lambda board: board.turn_bar.dismiss(),
               enabled=lambda board: board.turn_bar.offers or board.turn_bar.volley_status),
    MenuAction("roll", "Roll dice…", "", BOARDS, lambda board: board.tray.begin_typing("roll "),
               enabled=is_in_play, keywords="plain d20 random"),
    MenuAction("roll_again", "Repeat the last roll", "Shift+R", BOARDS, lambda board: board.repeat_roll(),
               enabled=is_in_play),
    MenuAction("log_note", "Write a note in the log…", "", FIGHT, lambda board: board.tray.begin_typing("note "),
               enabled=is_in_play),
    MenuAction("from", "Choose the attacker…", "F", BOARDS, lambda board: board.tray.marks.attacker_menu.click(),
               enabled=has_combatants),
    MenuAction("conditions", "Show or hide condition chips", "Shift+C", BOARDS,
               lambda board: board.tray.conditions_toggle.click()),

    # The selected combatants
    MenuAction("condition", "Add condition…", "C", BOARDS, lambda board: board.dialogs.add_condition(),
               enabled=has_selection),
    MenuAction("make_check", "Make a check…", "Y", BOARDS, lambda board: board.ask_check(), keywords="save skill roll",
               enabled=lambda board: board.has_selection and not is_hazard(board)),
    MenuAction("half", "Mark for half damage", "M", BOARDS, lambda board: board.toggle_half_marks(),
               enabled=has_selection),
    MenuAction("own", "More actions for this game…", "T", BOARDS, lambda board: board.ruleset_actions.show_menu(),
               enabled=has_selection),
    MenuAction("by_hand", "Set by hand…", "S", BOARDS, lambda board: board.dialogs.set_by_hand(),
               enabled=has_selection),
    MenuAction("make_whole", "Restore fully", "", BOARDS,
               lambda board: board.execute(FullRestore(targets=board.table.selected())), enabled=has_selection),
    MenuAction("edit", "Edit…", "E", BOARDS, lambda board: board.dialogs.edit(), enabled=has_selection),
    MenuAction("rename", "Rename…", "F2", BOARDS, lambda board: board.dialogs.rename(), enabled=has_selection),
    MenuAction("duplicate", "Duplicate", "Ctrl+D", BOARDS, lambda board: board.duplicate(), enabled=has_selection),
    MenuAction("remove", "Remove", "Del", BOARDS,
               lambda board: board.execute(RemoveCombatants(targets=board.table.selected())), enabled=has_selection),
]

"""Passes the turn under each of the campaign's ways to order turns, and lets a combatant interrupt one."""

from functools import partial

from gritkeeper.domain.commands.interrupts import Interrupt, Resume
from gritkeeper.domain.commands.turn_order import NextTurn, slots_to_pick_from
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import waiting_slots
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.board.dialogs.turn_menu import pop_up_over, turn_menu


def pass_turn(board: Board) -> None:
    scene = board.scene
    if scene.fight.turn.interrupting:
        board.execute(Resume())
    elif scene.rules.turn_order == "picked":
        _ask_who_is_next(board)
    elif scene.rules.turn_order == "reroll":
        board.attempt(partial(_pass_or_reroll, board))
    else:
        board.execute(NextTurn())


def _ask_who_is_next(board: Board) -> None:
    fight = board.scene.fight
    slot_ids = slots_to_pick_from(FightTransaction(fight, board.scene.rulesets))
    if len(slot_ids) < 2:
        board.execute(NextTurn(to_slot=next(iter(slot_ids), None)))
        return
    title = "Who is next?" if slot_ids[0] in waiting_slots(fight) else f"Who starts round {fight.turn.round + 1}?"
    board.hit_controller.cancel()
    menu = turn_menu(board.table, title, fight, slot_ids, lambda slot_id: board.execute(NextTurn(to_slot=slot_id)))
    pop_up_over(menu, board.table)


def _pass_or_reroll(board: Board) -> None:
    scene = board.scene
    preview = scene.preview(NextTurn())
    command = NextTurn(tick_rolls=tuple(preview.tick_rolls))  # a tick's dice may decide whether the round ends
    if preview.fight.turn.round == scene.fight.turn.round:
        scene.execute(command)
    else:
        from gritkeeper.ui.board.dialogs.initiative import RerollDialog

        RerollDialog(board, scene, command).open()


def interrupt(board: Board) -> None:
    """Let the selected combatant interrupt, unless it has readied no action and others have."""
    fight = board.scene.fight
    readied = [who for who in fight.lineup if fight.participants[who].readied is not None and who != fight.active]
    if board.has_selection and (board.inspected in readied or not readied):
        readied = [board.inspected]
    if len(readied) == 1:
        board.execute(Interrupt(who=readied[0]))
    elif readied:
        menu = turn_menu(board.table, "Who interrupts?", fight, readied, lambda who: board.execute(Interrupt(who=who)))
        pop_up_over(menu, board.table)

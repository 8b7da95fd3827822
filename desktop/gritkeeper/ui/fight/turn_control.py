"""What Next turn does in a running fight, under each of the campaign's ways to order turns."""

from functools import partial

from gritkeeper.domain.commands.interrupts import Resume
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.ui.board.board import Board


def pass_turn(board: Board) -> None:
    board.attempt(partial(board.scene.execute, Resume() if board.scene.fight.turn.interrupting else NextTurn()))

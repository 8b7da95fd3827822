"""The small dialogs that ready an action, choose a companion's leader, and set the round."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from gritkeeper.domain.commands.interrupts import Ready
from gritkeeper.domain.commands.placement import SetLeader
from gritkeeper.domain.commands.turn_order import SetRound
from gritkeeper.domain.fight.state import MAX_ROUND, Fight
from gritkeeper.domain.values import FormField, Label, Value
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.forms.dialog import FormDialog, open_form
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.theme import font


class _TriggerInput(Value):
    trigger: Annotated[Label, FormField("Trigger", "It is shown on the row", "when it moves (optional)", width=6)] = ""


class _RoundInput(Value):
    round: Annotated[int, Field(strict=True, ge=1, le=MAX_ROUND), FormField("Round", width=6)]


def _combatant_field(fight: Fight, ids: Sequence[int], caption: str, placeholder: str = "") -> Any:
    names = tuple(fight.profiles[who].name for who in ids)
    return Annotated[Literal[tuple(ids)], FormField(caption, placeholder=placeholder, choices=names, width=6)]


def ask_to_ready(board: Board) -> None:
    """Ready an action for the acting combatant, or for another that the GM chooses."""
    scene, fight = board.scene, board.scene.fight
    who = fight.active or (board.inspected if board.has_selection else fight.lineup[0])
    model = create_model("ReadyInput", __base__=_TriggerInput, who=_combatant_field(fight, fight.lineup, "Who"))

    def save(values: Any) -> None:
        scene.execute(Ready(who=values.who, trigger=values.trigger))

    open_form(board, "Ready an action", model, {"who": who, "trigger": fight.participants[who].readied}, save, "Ready")


def ask_for_leader(board: Board) -> None:
    scene, fight, targets = board.scene, board.scene.fight, board.table.selected()
    candidates = [who for who in fight.lineup if who not in targets and not fight.profiles[who].companion_of]
    if not candidates:
        board.notify("Add the one that it belongs to first.")
        return
    side, present = fight.profiles[targets[0]].side, fight.participants[targets[0]].leader
    candidates.sort(key=lambda who: fight.profiles[who].side.is_friendly != side.is_friendly)
    field = _combatant_field(fight, candidates, "Companion of", "Nobody: it has its own turn")
    model = create_model("LeaderInput", __base__=Value, leader=(field, None))

    def save(values: Any) -> None:
        if values.leader is None and not any(fight.profiles[who].companion_of for who in targets):
            return
        if values.leader is None or any(fight.participants[who].leader != values.leader for who in targets):
            scene.execute(SetLeader(targets=targets, leader=values.leader))

    initial = {"leader": present if present in candidates else candidates[0]}
    open_form(board, fight.label_for(targets), model, initial, save, "Set")


def ask_for_round(board: Board) -> None:
    scene = board.scene

    def save(values: _RoundInput) -> None:
        if values.round != scene.fight.turn.round:
            scene.execute(SetRound(round=values.round))

    form = Form(_RoundInput, {"round": scene.fight.turn.round})
    note = label("Nothing ticks, and each condition keeps the time that it has left.", "muted", font(13), wrap=True)
    FormDialog(board, "Set the round", form, save, "Set", under=[note]).open()

"""The dialogs about combatants, each ending in one command."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.commands.turn_order import SetInitiative
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import ArrivalRound
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import MAX_NUMBER, FormField, Label, Signed, Value
from gritkeeper.pending.pending_action import PendingCondition
from gritkeeper.ui.board.dialogs.combatant import CombatantDialog
from gritkeeper.ui.board.dialogs.condition import ask_condition, ask_condition_change
from gritkeeper.ui.board.dialogs.initiative import InitiativeDialog
from gritkeeper.ui.board.inspector.inspector import Inspector
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.forms.dialog import FormDialog, ask, ask_name
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.screen import Screen


class Initiative(Value):
    initiative: Annotated[Signed | None, FormField("Initiative", placeholder="none", width=6)] = None


class _Placing(Value):
    alias: Annotated[Label, FormField("Alias", "What the players know it as", "its own name", width=6)] = ""
    side: Annotated[Side, FormField("Side", choices=("Enemy", "Party", "Ally"), width=3)]
    arrives: Annotated[ArrivalRound, FormField("Arrives in round", placeholder="here from the start", width=3)] = 0
    hidden: Annotated[bool, FormField("Hidden from the players")]


class DialsForm(Form[Any]):
    def __init__(self, scene: Scene, who: int) -> None:
        dials = scene.ruleset_of(who).editable_values(scene.fight.target(who))
        fields: dict[str, Any] = {
            dial.id: Annotated[bool, FormField(dial.label)]
            if dial.is_checkbox
            else Annotated[
                int,
                Field(strict=True, ge=0, le=max(MAX_NUMBER, dial.maximum, dial.value)),
                FormField(dial.label, dial.help, layer=dial.layer, width=2),
            ]
            for dial in dials
        }
        self._start = {dial.id: dial.value for dial in dials}
        super().__init__(create_model("Dials", **fields), self._start)

    def turned(self, answer: BaseModel) -> dict[str, int]:
        return {id_: int(value) for id_, value in answer if value != self._start[id_]}


class CombatantDialogs:
    def __init__(
        self, screen: Screen, table: CombatantTable, tray: Tray, inspector: Inspector, point_out: Callable[[int], None]
    ) -> None:
        self._screen, self._scene, self._point_out = screen, screen.scene, point_out
        self._table, self._tray, self._inspector = table, tray, inspector

    def add(self, preset: JsonObject | None = None) -> None:
        CombatantDialog(self._screen, self._scene, None, self._point_out, preset).open()

    def edit(self) -> None:
        CombatantDialog(self._screen, self._scene, self._inspector.subject, self._point_out).open()

    def rename(self) -> None:
        who = self._inspector.subject
        profile = self._scene.fight.profiles[who]

        def then(name: str) -> None:
            self._scene.execute(EditCombatant(who=who, profile=profile.with_name(name)))

        ask_name(self._screen, f"Rename {profile.name}", profile.name, then, "Rename")

    def set_initiative(self) -> None:
        who, fight = self._inspector.subject, self._scene.fight

        def then(answer: Initiative) -> None:
            self._scene.execute(SetInitiative(who=who, initiative=answer.initiative))

        start = {"initiative": fight.participants[who].initiative}
        ask(self._screen, fight.profiles[who].name, Initiative, start, then, "Set")

    def place(self) -> None:
        targets, fight = self._table.selected(), self._scene.fight
        start = {"side": fight.profiles[targets[0]].side} | fight.participants[targets[0]].model_dump(
            include=set(_Placing.model_fields)
        )

        def then(answer: _Placing) -> None:
            if changed := {key: value for key, value in answer if value != start[key]}:
                self._scene.execute(SetPlacement(targets=targets, **changed))

        ask(
            self._screen, fight.label_for(targets), _Placing, start | {"arrives": start["arrives"] or None}, then, "Set"
        )

    def line_up(self) -> None:
        InitiativeDialog(self._screen, self._scene).open()

    def set_by_hand(self) -> None:
        who, scene = self._inspector.subject, self._scene
        form = DialsForm(scene, who)

        def then(answer: BaseModel) -> None:
            if turned := form.turned(answer):
                scene.execute(SetValues(who=who, values=turned))

        title = f"Set {scene.fight.profiles[who].name} by hand"
        FormDialog(self._screen, title, form, then, "Set").open()

    def add_condition(self) -> None:
        ask_condition(self._screen, self._scene, self._table.selected(), self._tray.hand.attacker, {})

    def complete_condition(self, pending: PendingCondition, targets: tuple[int, ...]) -> None:
        ask_condition(self._screen, self._scene, targets, pending.by, {"name": pending.name, "amount": pending.amount})

    def change_condition(self, place: int) -> None:
        ask_condition_change(self._screen, self._scene, self._inspector.subject, place)

"""Opens the dialogs that add or change combatants. Each change that they make to the fight is one command."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model
from PySide6.QtWidgets import QCheckBox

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
from gritkeeper.ui.board.dialogs.add_or_edit import CombatantDialog
from gritkeeper.ui.board.dialogs.condition import ask_condition, ask_condition_change
from gritkeeper.ui.board.dialogs.initiative import InitiativeDialog
from gritkeeper.ui.board.inspector.inspector import Inspector
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.forms.dialog import FormDialog, ask_name, open_form
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.screen import Screen


class InitiativeInput(Value):
    initiative: Annotated[Signed | None, FormField("Initiative", placeholder="none", width=6)] = None


class _PlacementInputs(Value):
    alias: Annotated[Label, FormField("Alias", "What the players know it as", "its own name", width=6)] = ""
    side: Annotated[Side, FormField("Side", choices=("Enemy", "Party", "Ally"), width=3)]
    arrives: Annotated[ArrivalRound, FormField("Arrives in round", placeholder="here from the start", width=3)] = 0
    hidden: Annotated[bool, FormField("Hidden from the players")]


class SetValuesForm(Form[Any]):
    """Has a field for each of a combatant's current values that the GM can set by hand."""

    def __init__(self, scene: Scene, who: int) -> None:
        editables = scene.ruleset_of(who).editable_values(scene.fight.target(who))
        fields: dict[str, Any] = {}
        for editable in editables:
            if editable.is_checkbox:
                fields[editable.id] = Annotated[bool, FormField(editable.label)]
            else:
                limits = Field(strict=True, ge=0, le=max(MAX_NUMBER, editable.maximum, editable.value))
                form_field = FormField(editable.label, editable.help, layer=editable.layer, width=2)
                fields[editable.id] = Annotated[int, limits, form_field]
        self._initial = {editable.id: editable.value for editable in editables}
        super().__init__(create_model("SetValuesForm", **fields), self._initial)

    def changes(self, values: BaseModel) -> dict[str, int]:
        return {id_: int(value) for id_, value in values if value != self._initial[id_]}


class CombatantDialogs:
    def __init__(
        self, screen: Screen, table: CombatantTable, tray: Tray, inspector: Inspector, on_added: Callable[[int], None]
    ) -> None:
        self._screen, self._scene, self._on_added = screen, screen.scene, on_added
        self._table, self._tray, self._inspector = table, tray, inspector

    def add(self, preset: JsonObject | None = None) -> None:
        CombatantDialog(self._screen, self._scene, None, self._on_added, preset).open()

    def edit(self) -> None:
        CombatantDialog(self._screen, self._scene, self._inspector.inspected, self._on_added).open()

    def rename(self) -> None:
        who = self._inspector.inspected
        profile = self._scene.fight.profiles[who]

        def save(name: str) -> None:
            self._scene.execute(EditCombatant(who=who, profile=profile.with_name(name)))

        ask_name(self._screen, f"Rename {profile.name}", profile.name, save, "Rename")

    def set_initiative(self) -> None:
        who, fight = self._inspector.inspected, self._scene.fight

        def save(values: InitiativeInput) -> None:
            self._scene.execute(SetInitiative(who=who, initiative=values.initiative))

        initial = {"initiative": fight.participants[who].initiative}
        open_form(self._screen, fight.profiles[who].name, InitiativeInput, initial, save, "Set")

    def edit_placement(self) -> None:
        targets, fight = self._table.selected(), self._scene.fight
        placements = [dict(fight.participants[who], side=fight.profiles[who].side) for who in targets]
        first = {key: placements[0][key] for key in _PlacementInputs.model_fields}
        form = Form(_PlacementInputs, first | {"arrives": first["arrives"] or None})  # round 0 is an empty field
        set_for_all: dict[str, QCheckBox] = {}  # for each field in which the targets differ
        for cell in form.cells():
            key = str(cell.path[0])
            if any(placement[key] != first[key] for placement in placements):
                box = set_for_all[key] = QCheckBox(f"Set “{cell.label}” for all: they differ now")
                cell.editor.changed.connect(lambda *_, box=box: box.setChecked(True))

        def save(values: _PlacementInputs) -> None:
            is_set = {key: value != first[key] for key, value in values}
            is_set |= {key: box.isChecked() for key, box in set_for_all.items()}
            if changed := {key: value for key, value in values if is_set[key]}:
                self._scene.execute(SetPlacement(targets=targets, **changed))

        FormDialog(self._screen, fight.label_for(targets), form, save, "Set", under=list(set_for_all.values())).open()

    def set_turn_order(self) -> None:
        InitiativeDialog(self._screen, self._scene).open()

    def set_by_hand(self) -> None:
        who, scene = self._inspector.inspected, self._scene
        form = SetValuesForm(scene, who)

        def save(values: BaseModel) -> None:
            if changed := form.changes(values):
                scene.execute(SetValues(who=who, values=changed))

        FormDialog(self._screen, f"Set {scene.fight.profiles[who].name} by hand", form, save, "Set").open()

    def add_condition(self) -> None:
        ask_condition(self._screen, self._scene, self._table.selected(), self._tray.builder.attacker, {})

    def complete_condition(self, pending: PendingCondition, targets: tuple[int, ...]) -> None:
        ask_condition(self._screen, self._scene, targets, pending.by, {"name": pending.name, "amount": pending.amount})

    def change_condition(self, index: int) -> None:
        ask_condition_change(self._screen, self._scene, self._inspector.inspected, index)

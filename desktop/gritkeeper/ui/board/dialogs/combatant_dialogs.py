"""Opens the dialogs that add or change combatants. Each change that they make to the fight is one command."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model
from PySide6.QtWidgets import QCheckBox

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.commands.turn_order import SetInitiative, SetTurnOrder, slots_to_pick_from
from gritkeeper.domain.fight.initiative import initiatives_of
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import ArrivalRound
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import MAX_NUMBER, FormField, Label, Value
from gritkeeper.pending.pending_action import PendingCondition
from gritkeeper.ui.board.dialogs.add_or_edit import CombatantDialog
from gritkeeper.ui.board.dialogs.condition import ask_condition, ask_condition_change, duration_values
from gritkeeper.ui.board.dialogs.initiative import InitiativeDialog
from gritkeeper.ui.board.dialogs.initiative_text import INITIATIVE_HELP, InitiativeInput, initiative_text
from gritkeeper.ui.board.dialogs.turn_menu import pop_up_over, turn_menu, turn_name
from gritkeeper.ui.board.inspector.inspector import Inspector
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.forms.dialog import FormDialog, ask_name
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import call_soon

_SIDE = FormField("Side", choices=("Enemy", "Party", "Ally"), width=3)


class _PlacementInputs(Value):
    alias: Annotated[Label, FormField("Alias", "What the players know it as", "its own name", width=6)] = ""
    side: Annotated[Literal["enemy", "party", "ally"], _SIDE] = "enemy"
    arrives: Annotated[ArrivalRound, FormField("Arrives in round", placeholder="here from the start", width=3)] = 0
    hidden: Annotated[bool, FormField("Hidden from the players")]


class SetValuesForm(Form[Any]):
    """Has a field for each of a combatant's current values that the GM can set by hand."""

    def __init__(self, scene: Scene, who: int) -> None:
        editables = scene.ruleset_of(who).editable_values(scene.fight.target(who))
        fields: dict[str, Any] = {}
        for editable in editables:
            if editable.display_name and editable.minimum == editable.value == editable.maximum:
                continue  # a pool of a defined game that this combatant lacks
            if editable.is_checkbox:
                fields[editable.id] = Annotated[bool, FormField(editable.label)]
            else:
                limits = Field(
                    strict=True, ge=min(0, editable.minimum), le=max(MAX_NUMBER, editable.maximum, editable.value)
                )
                title = f"{editable.label} taken" if editable.shows_taken else editable.label
                form_field = FormField(title, editable.help, layer=editable.layer, width=2)
                fields[editable.id] = Annotated[int, limits, form_field]
        self._initial = {editable.id: editable.shown(editable.value) for editable in editables}
        self._editables = {editable.id: editable for editable in editables}
        super().__init__(create_model("SetValuesForm", **fields), self._initial)

    def changes(self, values: BaseModel) -> dict[str, int]:
        return {id_: self._editables[id_].shown(int(value)) for id_, value in values if value != self._initial[id_]}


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
        """Ask for the selected combatant's initiatives. A companion has those of its leader."""
        who, fight = self._inspector.inspected, self._scene.fight
        title = turn_name(fight, who)
        if (leader := fight.participants[who].leader) in fight.profiles:
            who, title = leader, f"{turn_name(fight, leader)}, with {title}"

        def save(values: InitiativeInput) -> None:
            self._scene.execute(SetInitiative(who=who, initiative=values.initiative))

        form = Form(InitiativeInput, {"initiative": initiative_text(tuple(initiatives_of(fight, who)))})
        hint = label(INITIATIVE_HELP, "muted", font(13), wrap=True)
        FormDialog(self._screen, title, form, save, "Set", under=[hint]).open()

    def edit_placement(self) -> None:
        targets, fight = self._table.selected(), self._scene.fight
        placements = [dict(fight.participants[who], side=fight.profiles[who].side.value) for who in targets]
        omit = ("side",) if any(fight.profiles[who].side.is_hazard for who in targets) else ()
        first = {key: placements[0][key] for key in _PlacementInputs.model_fields if key not in omit}
        initial = first | {"arrives": first["arrives"] or None}  # round 0 is an empty field
        form = Form(_PlacementInputs, initial, omit=omit)
        set_for_all: dict[str, QCheckBox] = {}  # for each field in which the targets differ
        for cell in form.cells():
            key = str(cell.path[0])
            if any(placement[key] != first[key] for placement in placements):
                box = set_for_all[key] = QCheckBox(f"Set “{cell.label}” for all: they differ now")
                cell.editor.changed.connect(lambda *_, box=box: box.setChecked(True))

        def save(values: _PlacementInputs) -> None:
            is_set = {key: value != first.get(key, value) for key, value in values}
            is_set |= {key: box.isChecked() for key, box in set_for_all.items()}
            if changed := {key: value for key, value in values if is_set[key]}:
                self._scene.execute(SetPlacement(targets=targets, **changed))

        FormDialog(self._screen, fight.label_for(targets), form, save, "Set", under=list(set_for_all.values())).open()

    def set_turn_order(self) -> None:
        if self._scene.rules.turn_order == "picked" and not self._scene.fight.has_begun:
            self._pick_first_turn()
        else:
            self._open_initiative_dialog()

    def _open_initiative_dialog(self) -> None:
        InitiativeDialog(self._screen, self._scene, partial(call_soon, self._screen, self._pick_first_turn)).open()

    def _pick_first_turn(self) -> None:
        scene = self._scene

        def begin(slot_id: int | None) -> None:
            self._screen.attempt(partial(scene.execute, SetTurnOrder(begin=True, first_slot=slot_id)))

        if not (slot_ids := slots_to_pick_from(FightTransaction(scene.fight, scene.rulesets))):
            begin(None)
            return
        menu = turn_menu(self._table, "Who goes first?", scene.fight, slot_ids, begin)
        menu.addSeparator()
        menu.addAction("Another turn &order…", self._open_initiative_dialog)
        pop_up_over(menu, self._table)

    def set_by_hand(self) -> None:
        who, scene = self._inspector.inspected, self._scene
        if not scene.ruleset_of(who).editable_values(scene.fight.target(who)):
            self._screen.notify(f"{scene.fight.profiles[who].name} has nothing to set by hand.")
            return
        form = SetValuesForm(scene, who)

        def save(values: BaseModel) -> None:
            if changed := form.changes(values):
                scene.execute(SetValues(who=who, values=changed))

        FormDialog(self._screen, f"Set {scene.fight.profiles[who].name} by hand", form, save, "Set").open()

    def add_condition(self) -> None:
        ask_condition(self._screen, self._scene, self._table.selected(), self._tray.builder.attacker, {})

    def complete_condition(self, pending: PendingCondition, targets: tuple[int, ...]) -> None:
        details = pending.details
        initial: JsonObject = {"name": pending.name, "amount": pending.amount, "tag": pending.tag}
        initial |= {"shown": details.shown, "effect": details.effect.model_dump(mode="json")}
        initial |= duration_values(self._scene, Duration.of(details))
        ask_condition(self._screen, self._scene, targets, pending.by, initial)

    def change_condition(self, index: int) -> None:
        ask_condition_change(self._screen, self._scene, self._inspector.inspected, index)

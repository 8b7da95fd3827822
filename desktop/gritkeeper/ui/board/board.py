"""The base class of the Fight and Party screens. It connects the table, the tray and the inspector to a scene."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import FIGHT_OVER_MESSAGE, Scene, Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import ChangeCondition, ClearCondition, ClearOneCondition
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.log_entry import recent_rolls
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.actions.key_hints import TRAY_KEYS
from gritkeeper.ui.board.hit.controller import HitController
from gritkeeper.ui.board.inspector.inspector import Inspector
from gritkeeper.ui.board.ruleset_actions import RulesetActions
from gritkeeper.ui.board.table.drag_drop import DropZone
from gritkeeper.ui.board.table.model import CONDITIONS, INITIATIVE, NAME, CombatantModel
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.dice_menu import fill_dice_menu
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.board.turn_bar import TurnBar
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.layouts import vbox

if TYPE_CHECKING:
    from gritkeeper.ui.board.dialogs.combatant_dialogs import CombatantDialogs


class Board(Screen):
    """A subclass lays out the parts, and then calls `connect_parts`."""

    def __init__(self, parent: QWidget, context: ScreenContext, scene: Scene) -> None:
        super().__init__(parent, context)
        self._scene = scene
        self.table = self.make_table()
        self.model = self.table.rows
        self.tray = Tray(scene, self.table)
        self.turn_bar = TurnBar(scene, self)
        self.inspector = Inspector(scene, context.actions, self.tray, self.execute)
        self._is_updating_rows = False

    def make_table(self) -> CombatantTable:
        return CombatantTable(CombatantModel(self._scene, self))

    def connect_parts(self, empty_message: QWidget) -> None:
        """Connect the parts. `empty_message` covers the table while it has no combatants."""
        self._empty_message = empty_message
        self.table.viewport().setLayout(vbox(empty_message))
        self.hit_controller = HitController(self, self.table)
        table, tray, controller, conditions = self.table, self.tray, self.hit_controller, self.inspector.conditions
        self.ruleset_actions = RulesetActions(self, table, tray, self.turn_bar, self.inspector, controller)
        subscribe(self, self.scene.changed, self._on_scene_changed)
        # A drop on the table, or Enter in the tray, calls `HitController.submit`, which leads to the command.
        drop_zone = DropZone(table)
        drop_zone.hovered.connect(controller.preview)
        drop_zone.left.connect(controller.clear)
        drop_zone.dropped.connect(controller.submit)
        drop_zone.combatants_dropped.connect(self.add_combatants)
        tray.preview_changed.connect(controller.preview)
        tray.preview_ended.connect(controller.clear)
        tray.entered.connect(partial(controller.submit, typed=True))
        tray.marks.prompt_mark_changed.connect(lambda: controller.update_marks(tray.builder.with_marks))
        tray.log_entry_entered.connect(self.write_in_log)
        tray.dice_menu_opening.connect(partial(fill_dice_menu, self.scene, self.context.actions, self.write_in_log))
        tray.field.focus_changed.connect(self._cancel_prompt_if_typing)
        tray.conditions_toggle.clicked.connect(self._remember_condition_chips)
        controller.applied.connect(tray.reset_after_hit)
        controller.typed_hit_cancelled.connect(tray.cancel_entry)
        controller.type_answered.connect(tray.builder.remember_type)
        controller.condition_incomplete.connect(lambda pending, ids: self.dialogs.complete_condition(pending, ids))
        controller.volley_status_changed.connect(self.turn_bar.set_volley_status)
        self.turn_bar.volley_continued.connect(controller.continue_volley)
        self.turn_bar.volley_dismissed.connect(controller.discard_volley)
        self.turn_bar.changed.connect(self.changed)
        table.moved.connect(self.execute)
        table.doubleClicked.connect(self._edit_cell)
        table.selectionModel().selectionChanged.connect(self._on_selection_changed)
        table.selectionModel().currentRowChanged.connect(self._on_selection_changed)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._show_context_menu)
        conditions.change_requested.connect(lambda index: self.dialogs.change_condition(index))
        conditions.removal_requested.connect(self._clear_condition)
        conditions.remedy_requested.connect(self._remedy_condition)
        conditions.visibility_requested.connect(self._set_condition_shown)
        if self.context.preferences.condition_chips:
            tray.conditions_toggle.click()
        for key in TRAY_KEYS:
            QShortcut(QKeySequence(key), self, partial(self.begin_typing, key))
        controller.emit_volley_status()
        self.select_first()
        self._inspect_current()

    @cached_property
    def dialogs(self) -> "CombatantDialogs":
        from gritkeeper.ui.board.dialogs.combatant_dialogs import CombatantDialogs  # late, for a quicker start

        return CombatantDialogs(self, self.table, self.tray, self.inspector, self.select_and_show)

    @property
    def scene(self) -> Scene:
        return self._scene

    @property
    def selected(self) -> list[int]:
        return list(self.table.selected())

    @property
    def has_selection(self) -> bool:
        # The menus can be refreshed before the board has heard that its selected combatant has left.
        return self.inspector.who in self._scene.fight.profiles

    @property
    def inspected(self) -> int:
        return self.inspector.inspected

    def enter(self) -> None:
        self.table.setFocus()

    def leave(self) -> None:
        self.hit_controller.cancel()

    def shut_down(self) -> None:
        self.tray.hit_chances.close()

    def begin_typing(self, key: str) -> None:
        if self.scene.fight.turn.ended:
            self.notify(FIGHT_OVER_MESSAGE)
        else:
            self.tray.begin_typing(key)

    def execute(self, command: Command) -> bool:
        return self.attempt(partial(self.scene.execute, command))

    def write_in_log(self, command: RollDice | WriteLogNote) -> None:
        """Log a roll or a note, and show a roll's result. The party has no log, so a roll there is only shown."""
        if not self.attempt(partial(self._log_if_possible, command)):
            return
        if isinstance(command, RollDice):
            name = "" if command.who is None else self.scene.fight.profiles[command.who].name
            result = join_nonempty(", ", f"{command.formula}: {command.total}", command.verdict)
            self.notify(join_nonempty("  ·  ", name, result, command.faces))

    def _log_if_possible(self, command: RollDice | WriteLogNote) -> None:
        if isinstance(self.scene, Encounter):
            self.scene.execute(command)
        elif isinstance(command, WriteLogNote):
            raise Refusal("A note goes in an encounter's log. Write it on the Fight screen.")

    def ask_check(self) -> None:
        from gritkeeper.ui.board.dialogs.check import CheckDialog  # late, for a quicker start

        CheckDialog(self, self.scene, self.inspected, self.write_in_log).open()

    def repeat_roll(self) -> None:
        if recent := recent_rolls(self.scene) if isinstance(self.scene, Encounter) else []:
            self.write_in_log(recent[0].to_command())
        else:
            self.tray.begin_typing("roll ")

    def add_combatants(self, new_combatants: NewCombatants) -> bool:
        command = new_combatants.to_command(self.scene)
        if succeeded := self.execute(command):
            self.select_and_show(command.newcomers[0].who)
        return succeeded

    def add_combatant(self) -> None:
        self.dialogs.add()

    def duplicate(self) -> None:
        self.add_combatants(NewCombatants.copies_of(self.scene.fight, self.inspected))

    def select_and_show(self, who: int) -> None:
        if who in self.model.row_numbers:
            self.table.select([who])
            self.table.scroll_to(who)

    def select_first(self) -> None:
        self.table.select(self.model.row_keys[:1])

    def toggle_half_marks(self) -> None:
        selected, halved = frozenset(self.table.selected()), self.model.halved
        self.model.set_halved(halved - selected if selected <= halved else halved | selected)
        self.tray.refresh()
        self.hit_controller.update_marks(self.tray.builder.with_marks)

    def notice_anchor(self) -> QPoint:
        return self.table.mapTo(self, QPoint(self.table.width() // 2, self.table.height()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.table.setFocus()
        else:
            super().keyPressEvent(event)

    def update_own_widgets(self, update: Update) -> None:
        """Update a subclass's own widgets. The table's rows have already been updated."""

    def _on_scene_changed(self, update: Update) -> None:
        self.notice.hide()
        self.model.set_previews({})
        self._is_updating_rows = True  # the selection moves meanwhile, and must not be read until the rows are right
        self.model.on_scene_changed(update)
        self.update_own_widgets(update)
        if update.how == "opened" or self.table.current_key() is None:
            self.select_first()
        if update.how == "opened":
            self.tray.builder.amounts_are_attacks = False
            self.tray.reset_after_hit(typed=True)
        if update.how in ("opened", "undone"):
            self.tray.builder.answered_types.clear()
        if update.how in ("opened", "revised"):
            self.tray.refresh_condition_chips()
        self.turn_bar.on_scene_changed(update)
        self._is_updating_rows = False
        self._inspect_current()
        self.hit_controller.on_scene_changed(update)
        if not self.hit_controller.is_applying:  # the tray is about to be reset, which refreshes it
            self.tray.refresh()
        call_outs = self._call_outs(update.lines if update.how == "done" else ())
        self.table.call_out(call_outs, self.context.preferences.animation)
        self.changed.emit()

    def _call_outs(self, lines: Sequence[LogLine]) -> dict[int, str]:
        """Return each combatant's first call-out, or its last one if it is now down."""
        call_outs: dict[int, str] = {}
        for who, text in ((line.who, step.call_out) for line in lines for step in line.receipt):
            if text and who in self.model.row_numbers and (who not in call_outs or self.model.row(who).down):
                call_outs[who] = text
        return call_outs

    def _on_selection_changed(self) -> None:
        if not self._is_updating_rows:
            self._inspect_current()
            self.tray.parse_entry()
            self.changed.emit()

    def _inspect_current(self) -> None:
        who = self.table.current()
        self.inspector.inspect(None if who is None else self.model.row(who))
        self._empty_message.setVisible(not self.model.row_keys)

    def _cancel_prompt_if_typing(self) -> None:
        if self.hit_controller.prompt and self.tray.field.is_typing:
            self.hit_controller.cancel()
            self.tray.field.setFocus()

    def _remember_condition_chips(self, shown: bool) -> None:
        self.context.preferences.condition_chips = shown

    def _clear_condition(self, index: int) -> None:
        self.execute(ClearOneCondition.for_index(self.scene.fight, self.inspected, index))

    def _remedy_condition(self, index: int) -> None:
        name = self.scene.fight.conditions[self.inspected].conditions[index].name
        remedy = self.scene.ruleset_of(self.inspected).catalogue.kind_named(name).remedy
        self.execute(ClearCondition(who=self.inspected, name=name, remedy=remedy))

    def _set_condition_shown(self, index: int, shown: bool) -> None:
        self.execute(ChangeCondition.for_index(self.scene.fight, self.inspected, index, shown=shown))

    def _edit_cell(self, index: QModelIndex) -> None:
        is_group = is_group_key(self.model.row_keys[index.row()])
        action_ids = {INITIATIVE: "initiative", NAME: "fold" if is_group else "edit", CONDITIONS: "condition"}
        self.context.actions[action_ids.get(index.column(), "by_hand")].trigger()

    def _show_context_menu(self, position: QPoint) -> None:
        menu_id = "combatant" if self.table.indexAt(position).isValid() else "fight"
        self.context.menus[menu_id].popup(self.table.viewport().mapToGlobal(position))

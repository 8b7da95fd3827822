"""What the text in the tray's field means, given the marks and the rows that are selected."""

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.entry_parser import VOLLEY_KEYWORD, parse_action, parse_targets, split_entry
from gritkeeper.pending.log_entry import LogNote, PlainRoll, parse_log_entry
from gritkeeper.pending.pending_action import (
    PendingAction,
    PendingCondition,
    fixed_targets,
    for_target_rows,
)
from gritkeeper.ui.board.table.view import CombatantTable


class TypedEntry:
    """It is an action on some targets, or an entry for the log, or a refusal. A refused one may have its action."""

    def __init__(self, scene: Scene, builder: ActionBuilder, table: CombatantTable) -> None:
        self._scene, self._builder, self._table = scene, builder, table
        self._clear()

    def _clear(self) -> None:
        self.pending: PendingAction | None = None
        self.targets: tuple[int, ...] = ()
        self.targets_one_of_group = False
        self.log_entry: PlainRoll | LogNote | None = None
        self.refusal: Refusal | None = None

    def read(self, text: str, picked: dict[str, int], needs_target: bool, whole_group: bool) -> None:
        """`picked` has the GM's choice for each name that fits several combatants."""
        self._clear()
        action_text, target_text = split_entry(self._builder, text)
        attack = self._builder.marks.picked_attack
        try:
            self.log_entry = None if attack and action_text == attack.name else parse_log_entry(text)
            if not self.log_entry and (action_text or target_text is not None):
                self._parse_action_and_targets(action_text, target_text, picked, whole_group)
            if self.pending and not self.targets and needs_target:
                raise Refusal("Select a row with ↑ or ↓, or name one after @.")
        except Refusal as refusal:
            self.refusal = refusal

    def _parse_action_and_targets(
        self, action_text: str, target_text: str | None, picked: dict[str, int], whole_group: bool
    ) -> None:
        self.pending = parse_action(self._builder, action_text)
        if action_text.lower() == VOLLEY_KEYWORD and not target_text:
            raise Refusal("Name their target after @.")
        fight, table = self._scene.fight, self._table
        row_keys = table.selected_keys() if target_text is None else parse_targets(fight, target_text, picked)
        self.pending = for_target_rows(self.pending, row_keys, whole_group)
        if fixed := fixed_targets(self.pending):
            self.targets = fixed
            return
        targets = table.rows.targets_for(row_keys, self.pending, whole_group)
        if row_keys and not targets:
            raise Refusal("A hazard has no health. Pick another target with ↑ or ↓, or name one after @.")
        if targets and isinstance(self.pending, PendingCondition) and self.pending.details.effect.modifiers:
            self._scene.preview(self.pending.to_command(self._scene, targets))  # it refuses a stat that they lack
        self.targets, self.targets_one_of_group = targets, len(targets) == 1 and is_group_key(row_keys[0])

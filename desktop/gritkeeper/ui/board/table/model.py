"""The Qt model of the combatant table. `outline.py` says which rows it has, and what their keys are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any

from PySide6.QtCore import QObject, Signal

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.fight import status, turn_order
from gritkeeper.domain.fight.state import combatant_of, is_extra_slot, is_group_key
from gritkeeper.domain.values import Layer
from gritkeeper.pending.pending_action import PendingAction, PendingHit
from gritkeeper.ui.board.table import rows
from gritkeeper.ui.board.table.outline import Outline
from gritkeeper.ui.board.table.rows import MemberHealth, Row
from gritkeeper.ui.widgets.item_models import DISPLAY_ROLE, ROOT_INDEX, TEXT_ROLES, TOOLTIP_ROLE, FlatTableModel, Index
from gritkeeper.ui.widgets.labels import tooltip

INITIATIVE, NAME, GUARD, ARMOR, HEALTH, CONDITIONS = range(6)  # the columns
LAYERS: dict[int, Layer] = {GUARD: "guard", ARMOR: "armor", HEALTH: "health"}

# The gauge columns' headers and relative widths in a fight that mixes rulesets.
_MIXED_HEADERS, _MIXED_SHARES = ["Guard", "Armor", "Health"], (10, 9, 10)
_MAX_MEMBERS_LISTED = 30
_MAX_CHANGED_RUNS = 4  # if changed rows are more scattered than this, one signal covers them all


class CombatantModel(FlatTableModel):
    layers_changed = Signal()  # `used_layers` has grown

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._scene = scene
        self._row_cache: dict[int, Row] = {}
        self._health_cache: dict[int, MemberHealth] = {}
        self.previews: dict[int, Row] = {}  # the targets of the pending action, as it would leave them
        self.halved: frozenset[int] = frozenset()  # the combatants who are marked to take half damage
        self.expanded: set[int] = set()  # the keys of the groups whose members have rows of their own
        self.new_phases: dict[int, str] = {}  # the call-outs of the phases that the last step began, by combatant
        self._rebuild()

    def _rebuild(self) -> None:
        self._fight = self._scene.fight
        self.outline = outline = Outline.of(self._fight, self.expanded)
        self.row_keys, self.row_numbers, self.group_keys = outline.keys, outline.numbers, outline.group_keys
        self.halved = self.halved.intersection(self.row_numbers)
        [ruleset, *others] = self._scene.rulesets_in_play()
        gauge_headers = _MIXED_HEADERS if others else [ruleset.display.columns[layer] for layer in LAYERS.values()]
        self.headers = ["Init", "Name", *gauge_headers, "Conditions"]
        self.gauge_column_shares = _MIXED_SHARES if others else ruleset.display.column_shares
        self.armor_comes_first = ruleset.display.armor_comes_first and not others
        self.used_layers: set[Layer] = set()  # until the next reset this only grows, so that columns seldom move
        self._add_used_layers(self._fight.profiles)
        self._coming_turns = self._find_coming_turns()
        self._up_next = self._find_up_next()
        self._row_cache.clear()
        self._health_cache.clear()

    def on_scene_changed(self, update: Update) -> None:
        old, fight = self._fight, self._scene.fight
        phase_lines = (line for line in update.lines if line.event == "phase" and update.how == "done")
        self.new_phases = {line.who: line.summary for line in phase_lines if line.who}
        is_all_new = update.how in ("opened", "revised") or update.is_correction
        has_new_places = (fight.order, fight.participants, fight.profiles) != (
            old.order,
            old.participants,
            old.profiles,
        )
        if is_all_new or (has_new_places and Outline.of(fight, self.expanded) != self.outline):
            self.beginResetModel()
            if update.how == "opened":
                self.halved, self.expanded = frozenset(), set()
            self._rebuild()
            self.endResetModel()
            return
        self._fight, was_next = fight, self._up_next
        if has_new_places or fight.turn != old.turn:
            self._coming_turns = self._find_coming_turns()
        self._up_next = self._find_up_next()
        touched = {combatant_of(slot_id) for slot_id in update.touched} & fight.profiles.keys()
        for who in touched:
            self._health_cache.pop(who, None)
        if self._add_used_layers(touched):
            self.layers_changed.emit()
        if fight.turn == old.turn:
            self._refresh(touched | (was_next ^ self._up_next))
        else:
            self._row_cache.clear()
            self._emit_changed(self.row_keys)

    def _refresh(self, stale: set[int]) -> None:
        """Refresh these slots' rows. Their extra turns and their companions are refreshed only if they now differ."""
        outline = self.outline
        dependants = {
            key for who in stale for key in outline.extra_slots.get(who, []) + outline.companions.get(who, [])
        }
        before = {key: self._row_cache.get(key) for key in dependants - stale}
        for key in stale | dependants:
            self._row_cache.pop(key, None)
            self._row_cache.pop(self.group_keys.get(key, key), None)
        self._emit_changed([*stale, *(key for key, row in before.items() if row and row != self.row(key))])

    def _add_used_layers(self, combatants: Iterable[int]) -> bool:
        """Note the layers in which these combatants have something to show. Return whether any is new."""
        count = len(self.used_layers)
        for who in combatants:
            if len(self.used_layers) == len(LAYERS):
                break
            gauges = self._scene.ruleset_of(who).display.gauges(self._fight.target(who))
            self.used_layers.update(gauge.layer for gauge in gauges if rows.is_worth_showing(gauge))
        return len(self.used_layers) > count

    def _find_coming_turns(self) -> list[list[turn_order.TurnSlot]]:
        """Return the turns to come in this round and the next, as far as their order is known."""
        fight, mode = self._fight, self._scene.rulesets.turn_order
        if not fight.is_running or mode == "picked":
            return []
        rounds = islice(turn_order.schedule(turn_order.slots_of(fight), fight.turn), 1 if mode == "reroll" else 2)
        return list(chain.from_iterable(round_.turns for round_ in rounds))

    def _find_up_next(self) -> set[int]:
        """Return the key of the row that leads the next turn that anyone can take, or no key."""
        fight, rulesets = self._fight, self._scene.rulesets
        for turn in self._coming_turns:
            for slot in sorted(turn, key=lambda slot: fight.participants[slot.id].leader is not None):
                if slot.owner is not None and not status.loses_turn(rulesets, fight, slot.owner):
                    return {self.group_keys.get(slot.id, slot.id)}
        return set()

    def set_expanded(self, key: int, is_expanded: bool) -> None:
        if key in self.outline.members and is_expanded != (key in self.expanded):
            self.beginResetModel()
            self.expanded ^= {key}
            self._rebuild()
            self.endResetModel()

    def members(self, key: int) -> list[int]:
        """Return the combatants that a row stands for."""
        if not is_group_key(key):
            return [combatant_of(key)]
        fight = self._scene.fight
        return self.outline.members.get(key) or [who for who in fight.lineup if fight.group_key(who) == key]

    def first_standing(self, key: int) -> int:
        """Return the row's first combatant who is still standing, or just the first if none is."""
        members = self.members(key)
        return next(filter(self._scene.is_standing, members), members[0])

    def is_hazard(self, key: int) -> bool:
        return all(self._scene.fight.profiles[who].side.is_hazard for who in self.members(key))

    def is_area(self, pending: PendingAction, who: int) -> bool:
        return isinstance(pending, PendingHit) and pending.plan_for(self._scene, who).is_area

    def targets_for(self, keys: Sequence[int], pending: PendingAction, whole_group: bool) -> tuple[int, ...]:
        """Return the combatants that the pending action reaches if it is dropped on these rows.

        On one group's row it reaches the first standing member. An area hit, or a drop on several rows or on the
        whole group, reaches every member who is not down, including those who are unconscious. If all of a row's
        combatants are down, it reaches them all. It never reaches a hazard, or a group's withdrawn members.
        """
        reachable = [members for key in keys if (members := self._reachable(key))]
        if len(reachable) == 1 and not whole_group:
            [members] = reachable
            first = next(filter(self._scene.is_standing, members), members[0])
            if len(members) == 1 or not self.is_area(pending, first):
                return (first,)
        not_down = ([who for who in members if not self._scene.is_down(who)] or members for members in reachable)
        return tuple(dict.fromkeys(chain.from_iterable(not_down)))

    def _reachable(self, key: int) -> list[int]:
        fight = self._scene.fight
        members = [who for who in self.members(key) if not fight.profiles[who].side.is_hazard]
        return [who for who in members if not (is_group_key(key) and fight.participants[who].withdrawn)]

    def row_and_preview(self, key: int) -> tuple[Row, Row | None]:
        """Return the row as it is, and, if it is a target, as the pending action would leave it."""
        row = self.row(key)
        if is_extra_slot(key):
            return row, row if row.who in self.previews else None
        if not is_group_key(key):
            return row, self.previews.get(key)
        targeted = [member for member in row.members if member.who in self.previews]
        if not targeted:
            return row, None
        who = next((member for member in targeted if member.is_standing), targeted[0]).who
        shown = self.row(who)
        return replace(row, who=who, gauges=shown.gauges, erosion=shown.erosion, chips=shown.chips), self.previews[who]

    def row(self, key: int) -> Row:
        if key not in self._row_cache:
            self._row_cache[key] = self._make_row(key)
        return self._row_cache[key]

    def _make_row(self, key: int) -> Row:
        scene, is_next = self._scene, key in self._up_next
        if is_extra_slot(key):
            return rows.extra_turn_row(scene.fight, key, self.row(combatant_of(key)), is_next)
        if not is_group_key(key):
            return rows.row_of(scene.fight, scene.rulesets, key, scene.erosion.of(key), is_next=is_next)
        members = [self._health(who) for who in self.members(key)]
        shown = next((member for member in members if member.is_standing), members[0])
        row = rows.group_row(scene.fight, members, self.row(shown.who), is_next)
        return replace(row, gauges=(), chips=(), members=()) if key in self.expanded else row

    def _health(self, who: int) -> MemberHealth:
        if who not in self._health_cache:
            self._health_cache[who] = rows.member_health(self._scene.fight, self._scene.rulesets, who)
        return self._health_cache[who]

    def read_portrait(self, hash_: str) -> bytes | None:
        return self._scene.campaign.statblocks.portrait(hash_)

    def set_previews(self, previews: dict[int, Row]) -> None:
        stale, self.previews = {*self.previews, *previews}, previews
        self._emit_changed([*stale, *(key for who in stale for key in self.outline.extra_slots.get(who, ()))])

    def set_halved(self, halved: frozenset[int]) -> None:
        stale, self.halved = self.halved ^ halved, halved
        self._emit_changed(stale)

    def _emit_changed(self, keys: Iterable[int]) -> None:
        with_groups = (each for key in keys for each in (key, self.group_keys.get(key)))
        numbers = sorted({self.row_numbers[key] for key in with_groups if key in self.row_numbers})
        runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
        for run in [numbers] if len(runs) > _MAX_CHANGED_RUNS else runs:
            self.dataChanged.emit(self.index(run[0], INITIATIVE), self.index(run[-1], CONDITIONS))

    def rowCount(self, parent: Index = ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.row_keys)

    def data(self, index: Index, role: int = DISPLAY_ROLE) -> Any:
        """Return a cell as text, for tooltips and screen readers. The table paints from the `Row` instead."""
        if not index.isValid() or (role not in TEXT_ROLES and role != TOOLTIP_ROLE):
            return None
        (row, _preview), column = self.row_and_preview(self.row_keys[index.row()]), index.column()
        is_tooltip, separator = role == TOOLTIP_ROLE, "\n" if role == TOOLTIP_ROLE else "; "
        if column == HEALTH and row.members:
            text = separator.join(self._describe_members(row.members))
        elif column in LAYERS:
            text = "; ".join(map(str, row.of_layer(LAYERS[column])))
        elif column == CONDITIONS and is_tooltip and row.chips:
            text = separator.join(rows.describe_chips(self._scene.fight, self._scene.rulesets, row.who))
        elif column == CONDITIONS:
            text = separator.join(chip.caption for chip in row.chips)
        elif column == NAME:
            text = f"{row.name}, {row.subtitle}"
        else:
            text = f"{row.initiative}, has acted this round" if row.acted else row.initiative
        return tooltip(text) if is_tooltip else text

    def _describe_members(self, members: Sequence[MemberHealth]) -> list[str]:
        profiles, listed = self._scene.fight.profiles, members[:_MAX_MEMBERS_LISTED]
        lines = [f"{profiles[each.who].name}: {each.withdrawn or each.gauge or 'no health'}" for each in listed]
        return lines if listed == members else [*lines, f"and {len(members) - len(listed)} more"]

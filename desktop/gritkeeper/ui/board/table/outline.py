"""Decides which rows the combatant table has, and in what order.

Each row has a key: its combatant's id, an extra turn's slot id or, for a group's own row, minus the group's id.
"""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field
from typing import Literal

from gritkeeper.domain.fight.state import Fight, combatant_of, is_extra_slot

RowSize = Literal["full", "companion", "short"]


@dataclass
class Outline:
    turns: list[list[int]] = field(default_factory=list)  # the slots of each turn
    turn_starts: list[int] = field(default_factory=list)  # the number of each turn's first row
    keys: list[int] = field(default_factory=list)
    sizes: list[RowSize] = field(default_factory=list)  # one for each row
    numbers: dict[int, int] = field(default_factory=dict)  # by key; a collapsed group's members have its number
    members: dict[int, list[int]] = field(default_factory=dict)  # by a group's key
    group_keys: dict[int, int] = field(default_factory=dict)  # by member
    companions: dict[int, list[int]] = field(default_factory=dict)  # by leader
    extra_slots: dict[int, list[int]] = field(default_factory=dict)  # by combatant

    @classmethod
    def of(cls, fight: Fight, expanded: Set[int]) -> "Outline":
        """Return the fight's rows. The members of the groups whose keys are `expanded` have rows of their own."""
        outline, participants = cls(), fight.participants
        outline.turns = fight.split_by_turn(id_ for id_ in fight.order.slot_ids if combatant_of(id_) in fight.profiles)
        for turn in outline.turns:
            outline.turn_starts.append(len(outline.keys))
            leaders, companions = [], []
            for slot_id in turn:
                leader = participants[slot_id].leader
                if leader is not None and leader in fight.profiles:
                    companions.append(slot_id)
                    outline.companions.setdefault(leader, []).append(slot_id)
                else:
                    leaders.append(slot_id)
            for members in fight.split_by_group(leaders):
                outline._add(fight, members, "full", expanded)
            if companions:
                outline._add_companions(fight, companions, expanded)
        return outline

    def _add_companions(self, fight: Fight, companions: list[int], expanded: Set[int]) -> None:
        """Add the rows under a leader. Companions share one only if they are the whole of their group."""
        group_sizes = Counter(map(fight.group_key, fight.profiles))
        for members in fight.split_by_group(companions):
            is_whole = len(members) == group_sizes[fight.group_key(members[0])]
            for part in [members] if is_whole else [[who] for who in members]:
                self._add(fight, part, "companion", expanded)

    def _add(self, fight: Fight, members: list[int], size: RowSize, expanded: Set[int]) -> None:
        if len(members) > 1 and (key := fight.group_key(members[0])) not in self.members:
            self.members[key] = members
            self.group_keys |= dict.fromkeys(members, key)
            self.numbers |= dict.fromkeys(members, len(self.keys))
            self._add_row(key, size)
            if key not in expanded:
                return
        for slot_id in members:
            if is_extra_slot(slot_id):
                self.extra_slots.setdefault(combatant_of(slot_id), []).append(slot_id)
            is_short = is_extra_slot(slot_id) or fight.profiles[slot_id].side.is_hazard
            self._add_row(slot_id, "short" if is_short else size)

    def _add_row(self, key: int, size: RowSize) -> None:
        self.numbers[key] = len(self.keys)
        self.keys.append(key)
        self.sizes.append(size)

"""Commands for how combatants take part: hidden, grouped, late, on another side, as companions, or no longer."""

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight.initiative import (
    attach_companion,
    drop_extra_turns,
    end_of_side,
    has_companions,
    miss_round_if_passed,
    set_turn_initiative,
)
from gritkeeper.domain.fight.public_names import renumber_for_players, shows_own_name
from gritkeeper.domain.fight.state import ArrivalRound, Withdrawal, combatant_of
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.triggers import end_sustained
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import Label, Refusal, copy_with

_MAX_RENAMES_LOGGED = 3


class SetPlacement(Command, stored_as="Place"):
    """Change the targets' `Placement` or side. A field that is None is left as it is."""

    targets: tuple[int, ...]
    side: Side | None = None
    hidden: bool | None = None
    alias: Label | None = None
    arrives: ArrivalRound | None = None
    grouped: bool | None = None
    absent: bool | None = None

    def apply(self, tx: FightTransaction) -> str:
        fight, names = tx.fight, tx.label_for(self.targets)
        changed = self.model_dump(include={"hidden", "alias", "arrives", "absent"}, exclude_none=True)
        if self.grouped is not None:
            changed["group"] = tx.new_id() if self.grouped else None
        if self.grouped:
            changed["initiative"] = fight.participants[min(self.targets, key=fight.order.slot_ids.index)].initiative
        old_friends = {who for who in self.targets if fight.profiles[who].side.is_friendly}
        not_arrived = [who for who in self.targets if not fight.has_arrived(who)]
        known_by_name = {who for who in self.targets if shows_own_name(fight, who)}
        self._refuse_late_arrival_mid_turn(tx)
        self._refuse_group_of_mixed_leaders(tx)
        for who in self.targets:
            if self.alias not in (None, fight.participants[who].alias):
                tx.update_participant(who, alias_number=0)
            tx.update_participant(who, **changed)
            if self.grouped:
                drop_extra_turns(tx, who)
            if self.side:
                self._change_side(tx, who, self.side)
        tx.log_each(self.targets, self._summary)
        order = list(fight.order.slot_ids)
        if self.grouped:  # the members swap places, so that they are in the order of their ids and numbers
            members = iter(sorted(set(self.targets)))
            order = [next(members) if who in self.targets else who for who in order]
            set_turn_initiative(tx, self.targets[0], changed["initiative"])  # for the members' companions
        tx.set_order(order)
        self._move_to_new_side(tx, old_friends)
        for who in not_arrived:
            for slot_id in fight.slots_of(who):
                miss_round_if_passed(tx, slot_id)
        self._renumber(tx, known_by_name)
        return f"{names}: {self._summary}"

    @staticmethod
    def _change_side(tx: FightTransaction, who: int, side: Side) -> None:
        old_side = tx.fight.profiles[who].side
        if side.is_hazard != old_side.is_hazard:
            raise Refusal("A hazard has no stats. Edit it, to make it a creature or to make a creature one.", "side")
        is_known = tx.fight.is_visible_to_players(who) or tx.fight.participants[who].was_seen
        if tx.fight.has_begun and is_known and not tx.rulesets.format_1_rulings:
            first_side = tx.fight.participants[who].first_side or old_side
            tx.update_participant(who, first_side=None if first_side == side else first_side)
        tx.fight.profiles[who] = copy_with(tx.fight.profiles[who], side=side)

    def _move_to_new_side(self, tx: FightTransaction, old_friends: set[int]) -> None:
        fight = tx.fight
        if not (self.side and tx.rulesets.turn_order == "sides"):
            return
        crossed = [who for who in self.targets if fight.profiles[who].side.is_friendly != (who in old_friends)]
        turns = [
            turn
            for turn in fight.split_by_turn(fight.order.slot_ids)
            if combatant_of(turn[0]) in crossed and fight.participants[turn[0]].initiative is None
        ]
        moving = [slot_id for turn in turns for slot_id in turn]
        others = [slot_id for slot_id in fight.order.slot_ids if slot_id not in moving]
        if moving and (position := end_of_side(fight, others, moving[0])) is not None:
            tx.set_order([*others[:position], *moving, *others[position:]])

    def _renumber(self, tx: FightTransaction, known_by_name: set[int]) -> None:
        if tx.fight.has_begun and not tx.rulesets.format_1_rulings:
            for who in known_by_name:
                if not shows_own_name(tx.fight, who):
                    tx.update_participant(who, was_seen=True)
        if old_names := renumber_for_players(tx, newly_seen=set(self.targets) - known_by_name):
            renames = [f"{old_name} is now {tx.name_of(who)}" for who, old_name in old_names.items()]
            if len(renames) > _MAX_RENAMES_LOGGED:
                renames = [*renames[:_MAX_RENAMES_LOGGED], f"and {len(renames) - _MAX_RENAMES_LOGGED} more"]
            tx.log(None, f"Numbered as the players meet them: {', '.join(renames)}")

    def _refuse_group_of_mixed_leaders(self, tx: FightTransaction) -> None:
        leaders = {tx.fight.participants[who].leader for who in self.targets}
        if self.grouped and len(leaders) > 1 and not leaders.isdisjoint(tx.fight.profiles):
            raise Refusal("A companion can be grouped only with other companions of the same combatant.")

    def _refuse_late_arrival_mid_turn(self, tx: FightTransaction) -> None:
        turn = tx.fight.turn
        if self.arrives and self.arrives > turn.round:
            for who in map(combatant_of, (turn.active_slot or 0, *turn.goes_next, *turn.delayed, *turn.interrupting)):
                if who in self.targets:
                    raise Refusal(f"{tx.name_of(who)} is taking a turn, and so has arrived.", "arrives")

    @property
    def _summary(self) -> str:
        texts = [
            (self.side, f"now on the {self.side} side"),
            (self.hidden, "hidden" if self.hidden else "in plain sight"),
            (self.alias, f"known as {self.alias}" if self.alias else "no alias"),
            (self.arrives, f"arrives in round {self.arrives}" if self.arrives else "here now"),
            (self.grouped, "in a group" if self.grouped else "out of the group"),
            (self.absent, "absent" if self.absent else "present"),
        ]
        return ", ".join(text for value, text in texts if value is not None)


class Withdraw(Command, stored_as="Withdraw"):
    """Mark the targets as having fled or surrendered. They keep their rows, and lose their turns."""

    targets: tuple[int, ...]
    how: Withdrawal | None  # None brings them back into the fight

    def apply(self, tx: FightTransaction) -> str:
        names = tx.label_for(self.targets)
        verb = {"fled": "flees", "surrendered": "surrenders", None: "rejoins the fight"}[self.how]
        for who in self.targets:
            if self.how and tx.fight.profiles[who].side.is_hazard:
                raise Refusal(f"{tx.name_of(who)} is a hazard. Remove it, to end it.")
            tx.update_participant(who, withdrawn=self.how, readied=None)
            tx.log(who, verb)
            if self.how:
                end_sustained(tx, who, lambda condition: True)
        return f"{names}: {verb}"


class SetLeader(Command, stored_as="SetLeader"):
    """Make the targets companions of the leader, so that they act on its turn. With no leader, they act alone."""

    targets: tuple[int, ...]
    leader: int | None

    def apply(self, tx: FightTransaction) -> str:
        fight, names = tx.fight, tx.label_for(self.targets)
        leader_name = "" if self.leader is None else tx.name_of(self.leader)
        if self.leader is not None:
            if self.leader in self.targets or fight.profiles[self.leader].companion_of:
                raise Refusal(f"{leader_name} cannot both be a companion and have one.", "leader")
            if leading := [who for who in self.targets if has_companions(fight, who)]:
                raise Refusal(f"{tx.name_of(leading[0])} cannot both be a companion and have one.", "leader")
        for who in self.targets:
            fight.profiles[who] = copy_with(fight.profiles[who], companion_of=leader_name)
            if who in fight.origins and fight.is_prepared:
                fight.origins[who] = copy_with(fight.origins[who], is_synced=False)
            tx.update_participant(who, leader=None)
            if not set(fight.group_of(who)) <= set(self.targets):  # the rest of its group has another turn
                tx.update_participant(who, group=None)
            if self.leader is not None:
                attach_companion(tx, who, self.leader)
        summary = f"companion of {leader_name}" if leader_name else "no longer a companion"
        tx.log_each(self.targets, summary)
        return f"{names}: {summary}"

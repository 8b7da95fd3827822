"""Commands that set the turn order and move through it."""

from collections.abc import Mapping
from functools import partial
from itertools import chain, zip_longest
from typing import Annotated

from pydantic import Field

from gritkeeper.domain.commands.base import Command, PassesTurn
from gritkeeper.domain.fight import status, turns
from gritkeeper.domain.fight.consequences import go_next
from gritkeeper.domain.fight.initiative import (
    Initiatives,
    change_initiatives,
    initiatives_of,
    is_friendly,
    miss_round_if_passed,
    set_initiatives,
    set_turn_initiative,
    sort_by_initiative,
)
from gritkeeper.domain.fight.public_names import renumber_for_players
from gritkeeper.domain.fight.replay_turns import has_begun
from gritkeeper.domain.fight.state import EXTRA_SLOT_STEP, MAX_ROUND, combatant_of
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import waiting_slots
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import Refusal, copy_with, omitted_while

_PARTS_OF_ROUND: dict[object, int] = {"start": -1, "end": 1}


def _sort_with(tx: FightTransaction, initiatives: Mapping[int, Initiatives]) -> None:
    old_slots = set(tx.fight.order.slot_ids)
    for who, given in initiatives.items():
        if who in tx.fight.profiles:
            set_initiatives(tx, who, given)
    sort_by_initiative(tx)
    for slot_id in set(tx.fight.order.slot_ids) - old_slots:
        miss_round_if_passed(tx, slot_id)


class SetInitiative(Command, stored_as="SetInitiative"):
    """Set a combatant's initiative. Several give it a turn for each."""

    who: int
    initiative: Initiatives

    def apply(self, tx: FightTransaction) -> str:
        name = tx.name_of(self.who)
        change_initiatives(tx, self.who, self.initiative)
        given = [str(each) for each in initiatives_of(tx.fight, self.who) if each is not None]
        tx.log(self.who, f"initiative {', '.join(given)}" if given else "no initiative")
        return f"initiative of {name}"


class SetTurnOrder(PassesTurn, stored_as="LineUp"):
    """Set the whole turn order, by initiative or by sides, and begin the fight if `begin` is set."""

    initiatives: dict[int, Initiatives] = {}
    alternate: bool = False  # one of each side in turn
    by_side: bool = omitted_while(False)  # all of one side, and then all of the other
    enemies_first: bool = False
    begin: bool = False
    first_slot: int | None = omitted_while(None)  # the GM's pick for the first turn

    def pass_turn(self, tx: FightTransaction) -> str:
        fight = tx.fight
        if not fight.profiles:
            raise Refusal("Add a combatant first.")
        if self.alternate or self.by_side:
            self._order_by_sides(tx)
        elif self.initiatives:
            tx.require(list(self.initiatives))
            _sort_with(tx, self.initiatives)
        if not self.begin:
            tx.log(None, "The turn order is set")
            return "set the turn order"
        if fight.has_begun:
            raise Refusal("The fight has already begun.")
        renumber_for_players(tx, fight_is_beginning=True)
        tx.log(None, "The fight begins")
        turns.start_next_turn(tx, self.first_slot)
        return "begin the fight"

    def _order_by_sides(self, tx: FightTransaction) -> None:
        fight = tx.fight
        for slot_id in fight.order.slot_ids:
            if isinstance(fight.participants[slot_id].initiative, int):
                tx.update_participant(slot_id, initiative=None)
        all_turns = sorted(fight.split_by_turn(fight.order.slot_ids), key=lambda turn: turn[0] // EXTRA_SLOT_STEP)
        friends = [turn for turn in all_turns if is_friendly(fight, turn[0])]
        foes = [turn for turn in all_turns if not is_friendly(fight, turn[0])]
        sides = (foes, friends) if self.enemies_first else (friends, foes)
        ordered = chain.from_iterable(sides if self.by_side else zip_longest(*sides, fillvalue=list[int]()))
        tx.set_order(chain.from_iterable(ordered))


class MoveInTurnOrder(Command, stored_as="Move"):
    targets: tuple[int, ...]  # turn slots
    before: int | None  # the slot that they go in front of; None moves them to the end

    def apply(self, tx: FightTransaction) -> str:
        fight, order = tx.fight, tx.fight.order.slot_ids
        owners = list(dict.fromkeys(map(combatant_of, self.targets)))
        names = tx.label_for(owners)
        if self.before is not None:
            tx.require([combatant_of(self.before)])
        if not {*self.targets, self.before} <= {*order, None}:
            raise Refusal("That turn is no longer in the order.")
        position = len(order) if self.before is None else order.index(fight.sharing_turn(self.before)[0])
        moved_turns = {first: fight.sharing_turn(first) for first, *_ in fight.split_by_turn(self.targets)}
        moving = set(chain.from_iterable(moved_turns.values()))
        above = [slot_id for slot_id in order[:position] if slot_id not in moving]
        below = [slot_id for slot_id in order[position:] if slot_id not in moving]
        for slot_id, turn in moved_turns.items():
            self._fit_initiative(tx, slot_id, above, below)
            above += turn
            tx.log(combatant_of(slot_id), "moves in the turn order" + tx.group_suffix(slot_id))
        tx.set_order([*above, *below])
        for who in owners:
            self._keep_main_turn_first(tx, who)
        return f"move {names}"

    @staticmethod
    def _fit_initiative(tx: FightTransaction, slot_id: int, above: list[int], below: list[int]) -> None:
        """Clamp the initiative between the new neighbours', so that later newcomers go where the GM expects."""
        participants = tx.fight.participants.items()
        numbers = {id_: other.initiative for id_, other in participants if isinstance(other.initiative, int)}
        present = tx.fight.participants[slot_id].initiative
        beyond = above if present == "start" else below
        if isinstance(present, str) and all(tx.fight.participants[id_].initiative == present for id_ in beyond):
            return
        fitted = None  # one that is dragged away from the start or the end of the round no longer stays there
        if slot_id in numbers:
            raised = max(numbers[id_] for id_ in (slot_id, *below) if id_ in numbers)
            fitted = min([raised, *(numbers[id_] for id_ in above if id_ in numbers)])
        set_turn_initiative(tx, slot_id, fitted)

    @staticmethod
    def _keep_main_turn_first(tx: FightTransaction, who: int) -> None:
        """If the combatant's turns have passed each other, swap their places and their initiatives."""
        fight, own = tx.fight, tx.fight.slots_of(who)
        as_placed = [slot_id for slot_id in fight.order.slot_ids if slot_id in own]
        if as_placed == own:
            return
        successors = dict(zip(as_placed, own, strict=True))
        initiatives = {successors[slot_id]: fight.participants[slot_id].initiative for slot_id in as_placed}
        leaders_first = sorted(fight.order.slot_ids, key=lambda id_: fight.participants[id_].leader == who)
        for slot_id, number in initiatives.items():
            set_turn_initiative(tx, slot_id, number)
        tx.set_order(successors.get(slot_id, slot_id) for slot_id in leaders_first)


def slots_to_pick_from(tx: FightTransaction) -> list[int]:
    """Return one slot for each turn that the GM may pick next: those left in this round, or else all of the next.

    A turn that was told to go next is the only choice. Those at the round's start or end are offered only there.
    """
    fight = tx.fight
    for slot_ids, round_ in ((waiting_slots(fight), fight.turn.round), (fight.order.slot_ids, fight.turn.round + 1)):
        if not (able := [id_ for id_ in slot_ids if _can_act_in(tx, combatant_of(id_), round_)]):
            continue
        if able[0] in fight.turn.goes_next:
            return able[:1]
        parts = {id_: _PARTS_OF_ROUND.get(fight.participants[id_].initiative, 0) for id_ in able}
        first_part = min(parts.values())
        offered = fight.split_by_turn(id_ for id_ in able if parts[id_] == first_part)
        picks = {combatant_of(turn[0]): turn[0] for turn in reversed(offered)}.values()
        return sorted(picks, key=fight.order.slot_ids.index)
    return []


def _can_act_in(tx: FightTransaction, who: int, round_: int) -> bool:
    fight = tx.fight
    if who not in fight.profiles or fight.participants[who].arrives > round_:
        return False
    return not status.loses_turn(tx.rulesets, fight, who)


class NextTurn(PassesTurn, stored_as="NextTurn"):
    to_slot: int | None = omitted_while(None)  # the GM's pick, which is one of `slots_to_pick_from`
    initiatives: dict[int, Initiatives] = omitted_while({})  # these apply only if a new round starts

    def pass_turn(self, tx: FightTransaction) -> str:
        if not tx.fight.profiles:
            return "next turn"
        tx.require_begun()
        recorded = tx.recorded_turns.turn_change if tx.recorded_turns else None
        if recorded and has_begun(tx, recorded):
            raise Refusal(f"The turn of {tx.name_of(combatant_of(recorded.to_slot))} has begun already.")
        if self.to_slot and not recorded and self.to_slot not in slots_to_pick_from(tx):
            raise Refusal(f"{tx.name_of(combatant_of(self.to_slot))} has no turn to take now.")
        turns.end_turn(tx)
        turns.start_next_turn(tx, self.to_slot, partial(self._reorder, tx) if self.initiatives else None)
        return f"next turn ({tx.name_of(tx.fight.active or 0)})"

    def _reorder(self, tx: FightTransaction) -> None:
        tx.update_turn(active_slot=None)  # so that the extra turn that has just ended can be dropped
        _sort_with(tx, self.initiatives)
        tx.log(None, "Initiative is rolled again")


class SetRound(Command, stored_as="SetRound"):
    """Give the present round another number. Nothing ticks, and every duration keeps the time that it had left."""

    round: Annotated[int, Field(strict=True, ge=1, le=MAX_ROUND)]

    def apply(self, tx: FightTransaction) -> str:
        tx.require_begun()
        fight, change = tx.fight, self.round - tx.fight.turn.round
        awaited = [who for who in fight.order.slot_ids if not fight.has_arrived(who)]
        for slot_id, participant in list(fight.participants.items()):
            arrives = participant.arrives if slot_id in awaited else min(participant.arrives, self.round)
            last_round = self.round if participant.last_round >= fight.turn.round else 0
            tx.update_participant(slot_id, arrives=arrives, last_round=last_round)
        for who in fight.lineup:
            tx.set_conditions(who, (self._shifted(condition, change) for condition in tx.conditions(who)))
        tx.update_turn(round=self.round)
        arrived = [slot_id for slot_id in awaited if fight.has_arrived(slot_id)]
        for slot_id in arrived:
            miss_round_if_passed(tx, slot_id)
        renumber_for_players(tx, newly_seen=set(arrived))
        tx.log(None, f"The round is set to {self.round}")
        return f"set the round to {self.round}"

    @staticmethod
    def _shifted(condition: Condition, rounds: int) -> Condition:
        return (
            condition
            if condition.last_round is None
            else copy_with(condition, last_round=condition.last_round + rounds)
        )


class Delay(PassesTurn, stored_as="Delay"):
    """Put off the rest of the active turn until the end of the round, or until an `ActNow`."""

    def pass_turn(self, tx: FightTransaction) -> str:
        tx.require_begun()
        turn = tx.fight.turn
        recorded = tx.recorded_turns.turn_change if tx.recorded_turns else None
        if recorded and recorded.from_slot not in turns.acting_slots(tx):
            raise Refusal("It is no longer their turn.")
        # A replay keeps the delay, even if the combatants that it waited for are now down.
        awaited = [
            who for who in waiting_slots(tx.fight) if tx.recorded_turns or not turns.cannot_act(tx, combatant_of(who))
        ]
        if turn.active_slot is None or not any(self._comes_first(tx, turn.active_slot, id_) for id_ in awaited):
            raise Refusal("Nobody is left to wait for in this round.")
        if turn.interrupting:
            raise Refusal("Go on with the interrupted turn first.")
        who = combatant_of(turn.active_slot)
        tx.log(who, "delays" + tx.group_suffix(who))
        tx.update_turn(delayed=(*turn.delayed, *turns.acting_slots(tx)))
        turns.start_next_turn(tx)
        return f"delay {tx.name_of(who)}"

    @staticmethod
    def _comes_first(tx: FightTransaction, delaying: int, other: int) -> bool:
        """Return whether the other slot would act before the delayed one. The round's end waits for a delayed turn."""
        mine, theirs = (tx.fight.participants[id_].initiative for id_ in (delaying, other))
        return theirs != "end" or mine == "end" or other in tx.fight.turn.goes_next


class ActNow(Command, stored_as="ActNow"):
    """Make a combatant the next to act. This changes the order for the present round only."""

    who: int

    def apply(self, tx: FightTransaction) -> str:
        go_next(tx, self.who)
        return f"{tx.name_of(self.who)} goes next"

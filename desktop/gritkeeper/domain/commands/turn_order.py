"""Commands that set the turn order and move through it."""

from itertools import chain, zip_longest

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.public_names import renumber_for_players
from gritkeeper.domain.fight.replay_turns import has_begun
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import waiting_slots
from gritkeeper.domain.values import Refusal, Signed


def place_by_initiative(tx: FightTransaction, who: int) -> None:
    """Move the combatant and its group to where its initiative belongs, after any ties. Nobody else moves."""
    participants, group = tx.fight.participants, tx.fight.group_of(who)
    others = [other for other in tx.fight.order.slot_ids if other not in group]
    mine = participants[who].initiative

    def is_slower(other: int) -> bool:
        theirs = participants[other].initiative
        return mine is not None and (theirs is None or theirs < mine)

    position = next((index for index, other in enumerate(others) if is_slower(other)), len(others))
    tx.set_order([*others[:position], *group, *others[position:]])


def miss_round_if_passed(tx: FightTransaction, who: int) -> None:
    """Make a combatant that joins above the active one, or in its group, wait for the next round."""
    turn, order = tx.fight.turn, tx.fight.order.slot_ids
    if turn.active_slot is None or not tx.fight.has_arrived(who):
        return
    if order.index(who) < order.index(turn.active_slot) or who in tx.fight.group_of(turn.active_slot):
        tx.update_participant(who, last_round=turn.round)


def _set_group_initiative(tx: FightTransaction, who: int, initiative: int | None) -> None:
    for member in tx.fight.group_of(who):
        tx.update_participant(member, initiative=initiative)


def _require_begun(tx: FightTransaction) -> None:
    if not tx.fight.has_begun:
        raise Refusal("The fight has not begun.")


class SetInitiative(Command, stored_as="SetInitiative"):
    who: int
    initiative: Signed | None

    def apply(self, tx: FightTransaction) -> str:
        name = tx.name_of(self.who)
        if tx.fight.participants[self.who].initiative != self.initiative:
            _set_group_initiative(tx, self.who, self.initiative)
            place_by_initiative(tx, self.who)
        tx.log(self.who, "no initiative" if self.initiative is None else f"initiative {self.initiative}")
        return f"initiative of {name}"


class SetTurnOrder(Command, stored_as="LineUp"):
    """Set the whole turn order, by initiative or by alternating sides, and begin the fight if `begin` is set."""

    initiatives: dict[int, Signed | None] = {}
    alternate: bool = False
    enemies_first: bool = False
    begin: bool = False

    def apply(self, tx: FightTransaction) -> str:
        fight = tx.fight
        if not fight.profiles:
            raise Refusal("Add a combatant first.")
        if self.alternate:
            self._alternate(tx)
        elif self.initiatives:
            self._sort_by_initiative(tx)
        if not self.begin:
            tx.log(None, "The turn order is set")
            return "set the turn order"
        if fight.has_begun:
            raise Refusal("The fight has already begun.")
        renumber_for_players(tx, fight_is_beginning=True)
        tx.log(None, "The fight begins")
        turns.start_next_turn(tx)
        return "begin the fight"

    def _alternate(self, tx: FightTransaction) -> None:
        fight = tx.fight
        friends = [who for who in fight.lineup if fight.profiles[who].side.is_friendly]
        foes = [who for who in fight.order.slot_ids if who not in friends]
        sides = (foes, friends) if self.enemies_first else (friends, foes)
        group_pairs = zip_longest(*map(fight.split_by_group, sides), fillvalue=list[int]())
        tx.set_order(who for first, second in group_pairs for who in first + second)
        for who in fight.order.slot_ids:
            tx.update_participant(who, initiative=None)

    def _sort_by_initiative(self, tx: FightTransaction) -> None:
        tx.require(list(self.initiatives))
        for who, initiative in self.initiatives.items():
            _set_group_initiative(tx, who, initiative)
        numbers = {who: tx.fight.participants[who].initiative for who in tx.fight.order.slot_ids}
        tx.set_order(sorted(numbers, key=lambda who: (numbers[who] is None, -(numbers[who] or 0))))


class MoveInTurnOrder(Command, stored_as="Move"):
    targets: tuple[int, ...]
    before: int | None  # the combatant that they go in front of; None moves them to the end

    def apply(self, tx: FightTransaction) -> str:
        names = tx.label_for(self.targets)
        order = tx.fight.order.slot_ids
        if self.before is not None:
            tx.require([self.before])
        position = len(order) if self.before is None else order.index(tx.fight.group_of(self.before)[0])
        groups = {who: tx.fight.group_of(who) for who, *_ in tx.fight.split_by_group(self.targets)}
        moving = set(chain.from_iterable(groups.values()))
        above = [who for who in order[:position] if who not in moving]
        below = [who for who in order[position:] if who not in moving]
        for who, group in groups.items():
            self._fit_initiative(tx, who, above, below)
            above += group
            tx.log(who, "moves in the turn order" + tx.group_suffix(who))
        tx.set_order([*above, *below])
        return f"move {names}"

    @staticmethod
    def _fit_initiative(tx: FightTransaction, who: int, above: list[int], below: list[int]) -> None:
        """Clamp the initiative between the new neighbours', so that later newcomers go where the GM expects."""
        participants = tx.fight.participants.items()
        numbers = {id_: other.initiative for id_, other in participants if other.initiative is not None}
        if who in numbers:
            raised = max(numbers[id_] for id_ in (who, *below) if id_ in numbers)
            _set_group_initiative(tx, who, min([raised, *(numbers[id_] for id_ in above if id_ in numbers)]))


class NextTurn(Command, stored_as="NextTurn"):
    def apply(self, tx: FightTransaction) -> str:
        if not tx.fight.profiles:
            return "next turn"
        _require_begun(tx)
        recorded = tx.recorded_turns.turn_change if tx.recorded_turns else None
        if recorded and has_begun(tx, recorded):
            raise Refusal(f"The turn of {tx.name_of(recorded.to_slot)} has begun already.")
        turns.end_turn(tx)
        turns.start_next_turn(tx)
        return f"next turn ({tx.name_of(tx.fight.turn.active_slot or 0)})"


class Delay(Command, stored_as="Delay"):
    """Put off the rest of the active turn until the end of the round, or until an `ActNow`."""

    def apply(self, tx: FightTransaction) -> str:
        _require_begun(tx)
        turn = tx.fight.turn
        recorded = tx.recorded_turns.turn_change if tx.recorded_turns else None
        if recorded and recorded.from_slot not in turns.acting_slots(tx):
            raise Refusal("It is no longer their turn.")
        # A replay keeps the delay, even if the combatants that it waited for are now down.
        awaited = [who for who in waiting_slots(tx.fight) if tx.recorded_turns or not turns.cannot_act(tx, who)]
        if turn.active_slot is None or not awaited:
            raise Refusal("Nobody is left to wait for in this round.")
        tx.log(turn.active_slot, "delays" + tx.group_suffix(turn.active_slot))
        tx.update_turn(delayed=(*turn.delayed, *turns.acting_slots(tx)))
        turns.start_next_turn(tx)
        return f"delay {tx.name_of(turn.active_slot)}"


class ActNow(Command, stored_as="ActNow"):
    """Make a combatant the next to act. This changes the order for the present round only."""

    who: int

    def apply(self, tx: FightTransaction) -> str:
        name = tx.name_of(self.who)
        _require_begun(tx)
        if not tx.fight.has_arrived(self.who):
            raise Refusal(f"{name} has not arrived yet.")
        if tx.fight.is_acting(self.who):
            raise Refusal(f"{name} is acting already.")
        if tx.fight.has_acted(self.who):
            raise Refusal(f"{name} has no turn left in this round.")
        tx.update_turn(goes_next=tuple(dict.fromkeys((self.who, *tx.fight.turn.goes_next))))
        tx.log(self.who, "goes next" + tx.group_suffix(self.who))
        return f"{name} goes next"

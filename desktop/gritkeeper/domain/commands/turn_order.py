"""Commands that set the turn order and move through it."""

from itertools import chain, zip_longest

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.public_names import number_as_seen
from gritkeeper.domain.fight.replay_turns import has_begun
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import waiting_slots
from gritkeeper.domain.values import Refusal, Signed


def take_seat(tx: FightTransaction, who: int) -> None:
    """Seats it and its group by its initiative, after any equals. Nobody else moves."""
    seats, group = tx.fight.participants, tx.fight.group_of(who)
    others = [other for other in tx.fight.order.slot_ids if other not in group]
    mine = seats[who].initiative

    def is_slower(other: int) -> bool:
        theirs = seats[other].initiative
        return mine is not None and (theirs is None or theirs < mine)

    cut = next((at for at, other in enumerate(others) if is_slower(other)), len(others))
    tx.set_order([*others[:cut], *group, *others[cut:]])


def wait_if_passed(tx: FightTransaction, who: int) -> None:
    """One who comes in above the active combatant has missed this round."""
    turn, seats = tx.fight.turn, tx.fight.order.slot_ids
    if turn.active_slot is None or not tx.fight.has_arrived(who):
        return
    if seats.index(who) < seats.index(turn.active_slot) or who in tx.fight.group_of(turn.active_slot):
        tx.update_participant(who, last_round=turn.round)


def _give_initiative(tx: FightTransaction, who: int, initiative: int | None) -> None:
    for member in tx.fight.group_of(who):
        tx.update_participant(member, initiative=initiative)


def _must_have_begun(tx: FightTransaction) -> None:
    if not tx.fight.begun:
        raise Refusal("The fight has not begun.")


class SetInitiative(Command, stored_as="SetInitiative"):
    who: int
    initiative: Signed | None

    def apply(self, tx: FightTransaction) -> str:
        name = tx.name(self.who)
        if tx.fight.participants[self.who].initiative != self.initiative:
            _give_initiative(tx, self.who, self.initiative)
            take_seat(tx, self.who)
        tx.log(self.who, "no initiative" if self.initiative is None else f"initiative {self.initiative}")
        return f"initiative of {name}"


class SetTurnOrder(Command, stored_as="LineUp"):
    """Sets the whole order, and begins the fight if asked to."""

    initiatives: dict[int, Signed | None] = {}
    alternate: bool = False  # the sides take turns
    enemies_first: bool = False
    begin: bool = False

    def apply(self, tx: FightTransaction) -> str:
        fight = tx.fight
        if not fight.profiles:
            raise Refusal("Add a combatant first.")
        if self.alternate:
            self._alternate(tx)
        elif self.initiatives:
            self._sort(tx)
        if not self.begin:
            tx.log(None, "The turn order is set")
            return "set the turn order"
        if fight.begun:
            raise Refusal("The fight has already begun.")
        number_as_seen(tx, begins=True)
        tx.log(None, "The fight begins")
        turns.start_next_turn(tx)
        return "begin the fight"

    def _alternate(self, tx: FightTransaction) -> None:
        fight = tx.fight
        friends = [who for who in fight.lineup if fight.profiles[who].side.is_friendly]
        foes = [who for who in fight.order.slot_ids if who not in friends]
        sides = (foes, friends) if self.enemies_first else (friends, foes)
        turns_about = chain.from_iterable(zip_longest(*map(fight.in_groups, sides)))
        tx.set_order(who for group in turns_about for who in group or ())
        for who in fight.order.slot_ids:
            tx.update_participant(who, initiative=None)

    def _sort(self, tx: FightTransaction) -> None:
        tx.names(list(self.initiatives))
        for who, initiative in self.initiatives.items():
            _give_initiative(tx, who, initiative)
        seats = tx.fight.participants
        tx.set_order(
            sorted(tx.fight.order.slot_ids, key=lambda w: (seats[w].initiative is None, -(seats[w].initiative or 0)))
        )


class MoveInTurnOrder(Command, stored_as="Move"):
    targets: tuple[int, ...]
    before: int | None  # to the end, if none

    def apply(self, tx: FightTransaction) -> str:
        names = tx.names(self.targets)
        seats = tx.fight.order.slot_ids
        if self.before is not None:
            tx.name(self.before)
        cut = len(seats) if self.before is None else seats.index(tx.fight.group_of(self.before)[0])
        moving = {who: tx.fight.group_of(who) for who, *_ in tx.fight.in_groups(self.targets)}
        moved = set(chain.from_iterable(moving.values()))
        above = [who for who in seats[:cut] if who not in moved]
        below = [who for who in seats[cut:] if who not in moved]
        for who, group in moving.items():
            self._fit_initiative(tx, who, above, below)
            above += group
            tx.log(who, "moves in the turn order" + tx.group_suffix(who))
        tx.set_order([*above, *below])
        return f"move {names}"

    @staticmethod
    def _fit_initiative(tx: FightTransaction, who: int, above: list[int], below: list[int]) -> None:
        """The numbers keep telling the order, so that a newcomer is seated where the GM expects."""
        seats = tx.fight.participants
        initiative = seats[who].initiative
        if initiative is not None:
            ceiling = [number for other in above if (number := seats[other].initiative) is not None]
            floor = [number for other in below if (number := seats[other].initiative) is not None]
            _give_initiative(tx, who, min([max([initiative, *floor]), *ceiling]))


class NextTurn(Command, stored_as="NextTurn"):
    def apply(self, tx: FightTransaction) -> str:
        if not tx.fight.profiles:
            return "next turn"
        _must_have_begun(tx)
        if tx.recorded_turns and tx.recorded_turns.turn_change and has_begun(tx, tx.recorded_turns.turn_change):
            raise Refusal(f"The turn of {tx.name(tx.recorded_turns.turn_change.to_slot)} has begun already.")
        turns.end_turn(tx)
        turns.start_next_turn(tx)
        return f"next turn ({tx.name(tx.fight.turn.active_slot or 0)})"


class Delay(Command, stored_as="Delay"):
    """The active combatant waits until the round's end, or until it is told to act now."""

    def apply(self, tx: FightTransaction) -> str:
        _must_have_begun(tx)
        turn = tx.fight.turn
        if (
            tx.recorded_turns
            and tx.recorded_turns.turn_change
            and tx.recorded_turns.turn_change.from_slot not in turns.acting(tx)
        ):
            raise Refusal("It is no longer their turn.")
        # In a replay it stands, even if those whom it waited for are now down.
        awaited = [who for who in waiting_slots(tx.fight) if tx.recorded_turns or not turns.cannot_act(tx, who)]
        if turn.active_slot is None or not awaited:
            raise Refusal("Nobody is left to wait for in this round.")
        tx.log(turn.active_slot, "delays" + tx.group_suffix(turn.active_slot))
        tx.update_turn(delayed=(*turn.delayed, *turns.acting(tx)))
        turns.start_next_turn(tx)
        return f"delay {tx.name(turn.active_slot)}"


class ActNow(Command, stored_as="ActNow"):
    who: int

    def apply(self, tx: FightTransaction) -> str:
        name = tx.name(self.who)
        _must_have_begun(tx)
        if not tx.fight.has_arrived(self.who):
            raise Refusal(f"{name} has not arrived yet.")
        if tx.fight.is_acting(self.who):
            raise Refusal(f"{name} is acting already.")
        if tx.fight.has_acted(self.who):
            raise Refusal(f"{name} has no turn left in this round.")
        tx.update_turn(goes_next=tuple(dict.fromkeys((self.who, *tx.fight.turn.goes_next))))
        tx.log(self.who, "goes next" + tx.group_suffix(self.who))
        return f"{name} goes next"

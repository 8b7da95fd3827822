"""Commands that set the turn order and move through it."""

from itertools import chain, zip_longest

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.public_names import number_as_seen
from gritkeeper.domain.fight.replay_turns import has_begun
from gritkeeper.domain.fight.transaction import Play
from gritkeeper.domain.values import Refusal, Signed


def take_seat(play: Play, who: int) -> None:
    """Seats it and its group by its initiative, after any equals. Nobody else moves."""
    seats, group = play.fight.seats, play.fight.group_of(who)
    others = [other for other in play.fight.order.seats if other not in group]
    mine = seats[who].initiative

    def is_slower(other: int) -> bool:
        theirs = seats[other].initiative
        return mine is not None and (theirs is None or theirs < mine)

    cut = next((at for at, other in enumerate(others) if is_slower(other)), len(others))
    play.set_order([*others[:cut], *group, *others[cut:]])


def wait_if_passed(play: Play, who: int) -> None:
    """One who comes in above the active combatant has missed this round."""
    turn, seats = play.fight.turn, play.fight.order.seats
    if turn.active is None or not play.fight.has_arrived(who):
        return
    if seats.index(who) < seats.index(turn.active) or who in play.fight.group_of(turn.active):
        play.set_seat(who, last_round=turn.round)


def _give_initiative(play: Play, who: int, initiative: int | None) -> None:
    for member in play.fight.group_of(who):
        play.set_seat(member, initiative=initiative)


def _must_have_begun(play: Play) -> None:
    if not play.fight.begun:
        raise Refusal("The fight has not begun.")


class SetInitiative(Command, stored_as="SetInitiative"):
    who: int
    initiative: Signed | None

    def play(self, play: Play) -> str:
        name = play.name(self.who)
        if play.fight.seats[self.who].initiative != self.initiative:
            _give_initiative(play, self.who, self.initiative)
            take_seat(play, self.who)
        play.log(self.who, "no initiative" if self.initiative is None else f"initiative {self.initiative}")
        return f"initiative of {name}"


class LineUp(Command, stored_as="LineUp"):
    """Sets the whole order, and begins the fight if asked to."""

    initiatives: dict[int, Signed | None] = {}
    alternate: bool = False  # the sides take turns
    enemies_first: bool = False
    begin: bool = False

    def play(self, play: Play) -> str:
        fight = play.fight
        if not fight.profiles:
            raise Refusal("Add a combatant first.")
        if self.alternate:
            self._alternate(play)
        elif self.initiatives:
            self._sort(play)
        if not self.begin:
            play.log(None, "The turn order is set")
            return "set the turn order"
        if fight.begun:
            raise Refusal("The fight has already begun.")
        number_as_seen(play, begins=True)
        play.log(None, "The fight begins")
        turns.move_on(play)
        return "begin the fight"

    def _alternate(self, play: Play) -> None:
        fight = play.fight
        friends = [who for who in fight.lineup if fight.profiles[who].side != "enemy"]
        foes = [who for who in fight.order.seats if who not in friends]
        sides = (foes, friends) if self.enemies_first else (friends, foes)
        turns_about = chain.from_iterable(zip_longest(*map(fight.in_groups, sides)))
        play.set_order(who for group in turns_about for who in group or ())
        for who in fight.order.seats:
            play.set_seat(who, initiative=None)

    def _sort(self, play: Play) -> None:
        play.names(list(self.initiatives))
        for who, initiative in self.initiatives.items():
            _give_initiative(play, who, initiative)
        seats = play.fight.seats
        play.set_order(
            sorted(play.fight.order.seats, key=lambda w: (seats[w].initiative is None, -(seats[w].initiative or 0)))
        )


class Move(Command, stored_as="Move"):
    targets: tuple[int, ...]
    before: int | None  # to the end, if none

    def play(self, play: Play) -> str:
        names = play.names(self.targets)
        seats = play.fight.order.seats
        if self.before is not None:
            play.name(self.before)
        cut = len(seats) if self.before is None else seats.index(play.fight.group_of(self.before)[0])
        moving = {who: play.fight.group_of(who) for who, *_ in play.fight.in_groups(self.targets)}
        moved = set(chain.from_iterable(moving.values()))
        above = [who for who in seats[:cut] if who not in moved]
        below = [who for who in seats[cut:] if who not in moved]
        for who, group in moving.items():
            self._fit_initiative(play, who, above, below)
            above += group
            play.log(who, "moves in the turn order" + play.and_group(who))
        play.set_order([*above, *below])
        return f"move {names}"

    @staticmethod
    def _fit_initiative(play: Play, who: int, above: list[int], below: list[int]) -> None:
        """The numbers keep telling the order, so that a newcomer is seated where the GM expects."""
        seats = play.fight.seats
        initiative = seats[who].initiative
        if initiative is not None:
            ceiling = [number for other in above if (number := seats[other].initiative) is not None]
            floor = [number for other in below if (number := seats[other].initiative) is not None]
            _give_initiative(play, who, min([max([initiative, *floor]), *ceiling]))


class NextTurn(Command, stored_as="NextTurn"):
    def play(self, play: Play) -> str:
        if not play.fight.profiles:
            return "next turn"
        _must_have_begun(play)
        if play.script and play.script.handover and has_begun(play, play.script.handover):
            raise Refusal(f"The turn of {play.name(play.script.handover.who)} has begun already.")
        turns.end_turn(play)
        turns.move_on(play)
        return f"next turn ({play.name(play.fight.turn.active or 0)})"


class Delay(Command, stored_as="Delay"):
    """The active combatant waits until the round's end, or until it is told to act now."""

    def play(self, play: Play) -> str:
        _must_have_begun(play)
        turn = play.fight.turn
        if play.script and play.script.handover and play.script.handover.left not in turns.acting(play):
            raise Refusal("It is no longer their turn.")
        # In a replay it stands, even if those whom it waited for are now down.
        awaited = [who for who in play.fight.waiting() if play.script or not turns.is_out(play, who)]
        if turn.active is None or not awaited:
            raise Refusal("Nobody is left to wait for in this round.")
        play.log(turn.active, "delays" + play.and_group(turn.active))
        play.set_turn(delayed=(*turn.delayed, *turns.acting(play)))
        turns.move_on(play)
        return f"delay {play.name(turn.active)}"


class ActNow(Command, stored_as="ActNow"):
    who: int

    def play(self, play: Play) -> str:
        name = play.name(self.who)
        _must_have_begun(play)
        if not play.fight.has_arrived(self.who):
            raise Refusal(f"{name} has not arrived yet.")
        if play.fight.is_acting(self.who):
            raise Refusal(f"{name} is acting already.")
        if play.fight.has_acted(self.who):
            raise Refusal(f"{name} has no turn left in this round.")
        play.set_turn(cutting_in=tuple(dict.fromkeys((self.who, *play.fight.turn.cutting_in))))
        play.log(self.who, "goes next" + play.and_group(self.who))
        return f"{name} goes next"

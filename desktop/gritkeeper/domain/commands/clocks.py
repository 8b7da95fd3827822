"""Commands that add, change, advance and remove clocks. `Clock` says how a campaign's clock is shared."""

from typing import ClassVar

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight.clocks import MAX_CLOCKS, Clock
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turns import advance_clock
from gritkeeper.domain.values import Refusal, Signed, copy_with


class SetClock(Command, stored_as="SetClock"):
    """Add the clock, or replace the one that has its id. One that `is_removed` is taken away."""

    allowed_after_end: ClassVar[bool] = True
    clock: Clock

    def apply(self, tx: FightTransaction) -> str:
        clock, clocks = self.clock, tx.fight.clocks
        if clock.filled > clock.size:
            raise Refusal(f"A clock of {clock.size} cannot have {clock.filled} filled.", "filled")
        if clock.of_campaign and clock.each_round:
            raise Refusal("Only a clock of this encounter can advance each round.", "each_round")
        is_new = clocks.find(clock.id) is None and not clock.is_removed
        if is_new and sum(not other.is_removed for other in clocks.clocks) >= MAX_CLOCKS:
            raise Refusal(f"An encounter has {MAX_CLOCKS} clocks at most.")
        tx.fight.clocks = clocks.with_clock(clock)
        text = f"{clock.name} is removed" if clock.is_removed else f"{clock.name}: {clock.filled} of {clock.size}"
        tx.log(None, text, event="clock", is_public=not (clock.secret or clock.is_removed))
        return f"{'remove' if clock.is_removed else 'set'} the clock {clock.name}"


class AdvanceClock(Command, stored_as="AdvanceClock"):
    allowed_after_end: ClassVar[bool] = True
    id: int
    steps: Signed = 1
    version: int = 0  # for a campaign's clock: higher than that of any copy
    latest: Clock | None = None  # the present copy of a campaign's clock, if another encounter has it

    def apply(self, tx: FightTransaction) -> str:
        clock = self.latest or tx.fight.clocks.find(self.id)
        if clock is None or clock.is_removed:
            raise Refusal("That clock is no longer there.")
        if clock.is_full if self.steps > 0 else not clock.filled:
            raise Refusal(f"{clock.name} is already {'full' if self.steps > 0 else 'empty'}.")
        advance_clock(tx, copy_with(clock, version=self.version), self.steps)
        return f"{'advance' if self.steps > 0 else 'turn back'} the clock {clock.name}"

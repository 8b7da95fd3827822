"""Clocks: rows of segments that fill, to count down to something such as a reactor's failure."""

from typing import Annotated

from pydantic import Field

from gritkeeper.domain.values import Flag, Name, NonNegative, Value

MAX_CLOCKS, MAX_SEGMENTS = 20, 100


class Clock(Value):
    """A clock of one encounter, or one encounter's copy of a clock of the whole campaign.

    Every fight that changes a campaign's clock keeps a copy of it, so that its own undo takes the change back.
    The copy with the highest `version` is the present one.
    """

    id: int  # unique within the campaign
    name: Name
    size: Annotated[int, Field(strict=True, ge=1, le=MAX_SEGMENTS)]
    filled: NonNegative = 0
    each_round: Flag = False  # it advances as each round ends; a campaign's clock never does
    secret: Flag = False
    of_campaign: Flag = False
    version: int = 0
    is_removed: Flag = False  # a campaign's clock leaves this behind, to outrank its copies in other encounters

    @property
    def is_full(self) -> bool:
        return self.filled >= self.size


class ClockList(Value):
    clocks: tuple[Clock, ...] = ()

    def find(self, id_: int) -> Clock | None:
        return next((clock for clock in self.clocks if clock.id == id_), None)

    def with_clock(self, new: Clock) -> "ClockList":
        """Return the list with the clock in place of the one that has its id, or else at the end."""
        clocks = {clock.id: clock for clock in (*self.clocks, new)}.values()
        return ClockList(clocks=tuple(clock for clock in clocks if clock.of_campaign or not clock.is_removed))

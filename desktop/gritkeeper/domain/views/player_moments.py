"""The events that the player display announces in a banner, and which of them wins when several come together."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from gritkeeper.domain.damage.receipt import LogLine


class MomentKind(IntEnum):
    """A higher kind wins over a lower one."""

    MINOR = 0  # it covers only the display's header
    BREAKTHROUGH = 1
    CLOCK = 2
    PHASE = 3


class Moment(NamedTuple):
    call_out: str  # such as "breakthrough", "enters Meltdown" or "is full"
    subject: str  # "Goblin", "Ana → Goblin", or the name of a clock
    reminder: str = ""
    kind: MomentKind = MomentKind.MINOR


def filled_clocks(lines: Sequence[LogLine], shown_names: Iterable[str]) -> Iterator[Moment]:
    """Yield a moment for each clock that these lines fill, if it is one of those that the players see."""
    filled = {line.offer.ability for line in lines if line.event == "clock" and line.is_public and line.offer}
    return (Moment("is full", name, kind=MomentKind.CLOCK) for name in shown_names if name in filled)


def best_moment(moments: Iterable[Moment]) -> Moment | None:
    """Return the last of the highest kind."""
    return max(reversed(list(moments)), key=lambda moment: moment.kind, default=None)

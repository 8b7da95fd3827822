"""What the log's later entries say of the turns, and of their dice. A replay keeps to both."""

from gritkeeper.campaign.log.entries import LogEntry
from gritkeeper.domain.commands.base import PassesTurn
from gritkeeper.domain.commands.turn_order import SetRound
from gritkeeper.domain.fight.replay_turns import is_still_due
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import RecordedTurns, TickRoll, TurnChange


class PlayedTurns:
    """Holds the turns that the old entries began, and gives them the round numbers that they have in the replay.

    `SetRound` only renames a round. So the rounds are kept here as if it had never been used, and each `SetRound`
    that the replay plays shifts those that follow.
    """

    def __init__(self) -> None:
        self._changes: dict[int, TurnChange] = {}
        # The turns that are still to come, each with the last entry that began it: a delayed turn begins twice.
        self._to_come: dict[tuple[int, int], int] = {}
        self._old_shift = self._shift = 0
        self._old_shifts: dict[int, int] = {}  # the rounds that each old `SetRound` added, by its number
        self._old_shift_so_far = 0
        self._current: TurnChange | None = None

    def add_turn(self, number: int, change: TurnChange) -> None:
        """Take in the turn that an old entry began. Do so for each, in order, before the replay begins."""
        self._changes[number] = change = _shifted(change, -self._old_shift)
        self._to_come[change.round, change.to_slot] = number

    def add_rounds(self, number: int, old: LogEntry) -> None:
        """Take in an old entry that may be a `SetRound`, in its order among the turns."""
        self._old_shifts[number] = _rounds_added(old)
        self._old_shift += self._old_shifts[number]

    @property
    def are_unchanged(self) -> bool:
        """Whether the turns after the current entry keep their round numbers."""
        return self._shift == self._old_shift_so_far

    @property
    def first_number(self) -> int | None:
        """The number of the first old entry that passed the turn."""
        return next(iter(self._changes), None)

    def __contains__(self, turn: object) -> bool:
        """Return whether an entry after the current one began this turn, which is a round and a slot."""
        return isinstance(turn, tuple) and (turn[0] - self._shift, turn[1]) in self._to_come

    def move_to(self, number: int) -> None:
        """Make the old entry with this number the current one."""
        self._old_shift_so_far += self._old_shifts.get(number, 0)
        self._current = change = self._changes.get(number)
        if change and self._to_come[change.round, change.to_slot] == number:
            del self._to_come[change.round, change.to_slot]

    @property
    def recorded(self) -> RecordedTurns:
        return RecordedTurns(self._current and _shifted(self._current, self._shift), self)

    def is_still_to_begin(self, fight: Fight) -> bool:
        """Return whether the current entry began a turn that the replay's fight has not reached."""
        change = self.recorded.turn_change
        return change is not None and is_still_due(fight, change)

    def follow(self, new: LogEntry) -> None:
        """Take account of an entry that the replay has just played."""
        self._shift += _rounds_added(new)


def tick_rolls_of(entry: LogEntry) -> list[TickRoll]:
    return list(entry.command.tick_rolls) if isinstance(entry.command, PassesTurn) else []


def _shifted(change: TurnChange, rounds: int) -> TurnChange:
    return change._replace(round=change.round + rounds) if rounds else change


def _rounds_added(entry: LogEntry) -> int:
    if not isinstance(entry.command, SetRound):
        return 0
    turn = next((change.before for change in entry.changes if change.kind == "turn"), None)
    return entry.command.round - int(turn["round"]) if turn else 0

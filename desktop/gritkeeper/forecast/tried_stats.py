"""Stats that the GM is only trying. A forecast applies them to a copy of the fight, and nothing stores them."""

from gritkeeper.forecast import tunable_stats
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tunable_stats import StatValues, tunable_stats_of, tuned_request, tuning_command


class TriedStats:
    """The values that are being tried in place of the encounter's own, with their own undo and redo."""

    def __init__(self) -> None:
        self.values: StatValues = {}
        self._undo_stack: list[StatValues] = []
        self._redo_stack: list[StatValues] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_stack)

    def try_values(self, request: ForecastRequest, new_values: StatValues) -> None:
        """Try these values too. Raise ValidationError, and change nothing, if the game does not allow them."""
        values = self.values | new_values
        tuning_command(request.fight, values)  # only to validate
        for stat, value in new_values.items():
            # Forget a value that the stat would have anyway.
            others = {other: values[other] for other in values if other != stat}
            if (
                tuned_request(request, others)
                and tunable_stats.derived_changes(request, others).get(stat, stat.value) == value
            ):
                values = others
        self._push(values)

    def discard(self) -> None:
        self._push({})

    def undo(self) -> None:
        self._redo_stack.append(self.values)
        self.values = self._undo_stack.pop()

    def redo(self) -> None:
        self._undo_stack.append(self.values)
        self.values = self._redo_stack.pop()

    def collapse_history(self) -> None:
        """Keep the values as one step, so that undo reaches the encounter's own history next."""
        self._undo_stack = [{}] if self.values else []
        self._redo_stack = []

    def drop_stale(self, request: ForecastRequest) -> None:
        """Drop each value whose stat has since changed or left the encounter. If the rest are not allowed, drop all."""
        if not self.values:
            return
        tried = {(who, stat.path, stat.value): value for stat, value in self.values.items() for who in stat.members}
        values = {
            stat: tried[who, stat.path, stat.value]
            for members in tunable_stats.statblock_groups(request.fight)
            for stat in tunable_stats_of(request, members)
            for who in members
            if (who, stat.path, stat.value) in tried
        }
        self.values = values if tuned_request(request, values) else {}

    def _push(self, values: StatValues) -> None:
        if values != self.values:
            self._undo_stack.append(self.values)
            self.values, self._redo_stack = values, []

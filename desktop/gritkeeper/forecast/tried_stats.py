"""Stats that the GM is only trying. They are laid over the fight for a forecast, and are stored nowhere."""

from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tunable_stats import TunableStat, following, kinds, knobs, tuned, tuning


class TriedStats:
    """Each knob holds the encounter's own value, and `values` has the one that is tried instead."""

    def __init__(self) -> None:
        self.values: dict[TunableStat, int] = {}
        self._earlier: list[dict[TunableStat, int]] = []
        self._later: list[dict[TunableStat, int]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    def turn(self, question: ForecastRequest, turns: dict[TunableStat, int]) -> None:
        """Try these values too. Raises ValidationError, and changes nothing, if the game does not allow them."""
        values = self.values | turns
        tuning(question.fight, values)
        for knob, value in turns.items():
            others = {other: its for other, its in values.items() if other != knob}
            if tuned(question, others) and following(question, others).get(knob, knob.value) == value:
                values = others
        self._step_to(values)

    def discard(self) -> None:
        self._step_to({})

    def undo(self) -> None:
        self._later.append(self.values)
        self.values = self._earlier.pop()

    def redo(self) -> None:
        self._earlier.append(self.values)
        self.values = self._later.pop()

    def forget_steps(self) -> None:
        """Keep the values as one step, so that undo reaches the encounter's own history next."""
        self._earlier, self._later = [{}] if self.values else [], []

    def follow(self, question: ForecastRequest) -> None:
        """Drop each value whose stat has left the encounter, or has been changed there, since it was tried."""
        if not self.values:
            return
        tried = {(who, knob.path, knob.value): value for knob, value in self.values.items() for who in knob.those}
        values = {
            knob: tried[who, knob.path, knob.value]
            for those in kinds(question.fight)
            for knob in knobs(question, those)
            for who in those
            if (who, knob.path, knob.value) in tried
        }
        self.values = values if tuned(question, values) else {}

    def _step_to(self, values: dict[TunableStat, int]) -> None:
        if values != self.values:
            self._earlier.append(self.values)
            self.values, self._later = values, []

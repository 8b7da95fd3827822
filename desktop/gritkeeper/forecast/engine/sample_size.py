"""How many fights One target simulates, when exact odds are too much work."""

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.solo_combatant import SoloCombatant

MAX_FIGHTS, MIN_FIGHTS = 20_000, 200
_RESOLVE_CALLS = 60_000  # for as many fights as they pay for; the last `MIN_FIGHTS` may go past them
_MAX_RESOLVE_CALLS = 300_000
_STEPS_AHEAD = 8  # no step may use more than one in this many of the calls that are left


class SampleSize:
    """Fights are cheap while they meet states that are known. The size falls only while the rules have to be run."""

    def __init__(self, solo: SoloCombatant) -> None:
        self.fights = MAX_FIGHTS
        self._solo, self._calls_at_start, self._spent = solo, solo.resolve_calls, 0

    def after_step(self) -> int:
        """Return how many fights the next step can afford."""
        before, self._spent = self._spent, self._solo.resolve_calls - self._calls_at_start
        if self._spent > _MAX_RESOLVE_CALLS:
            raise Refusal(
                f"{self._solo.name} cannot be forecast: even {MIN_FIGHTS} fights need more than "
                f"{_MAX_RESOLVE_CALLS:,} hits to be calculated. Try less health, fewer attackers or smaller dice."
            )
        cost, allowance = self._spent - before, max(0, _RESOLVE_CALLS - self._spent) // _STEPS_AHEAD
        if cost > allowance:
            self.fights = max(MIN_FIGHTS, self.fights * allowance // cost // 100 * 100)
        return self.fights

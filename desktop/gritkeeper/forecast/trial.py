"""Simulates a fight once with other stats, as one step of a sweep or of tuning."""

from collections.abc import Generator

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.dials.applying import tuned_request
from gritkeeper.forecast.dials.dial import DialValues
from gritkeeper.forecast.recent_simulations import RecentSimulations
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.results import Trial


def run_trial(
    request: ForecastRequest, values: DialValues, recent: RecentSimulations, fights: int = FIRST_BATCH_SIZE
) -> Generator[None, None, Trial]:
    """A trial that the rules refuse, as for a division by 0, has no result, unless they refuse the fight as it is."""
    result = None
    if changed_request := tuned_request(request, values):
        try:
            result = yield from recent.result(changed_request, fights)
        except Refusal:
            yield from recent.result(request, fights)
    return Trial(values, result)

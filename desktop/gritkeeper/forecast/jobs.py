"""The forecasts that the window runs in its worker process.

Each imports its engine only when it is called. The window only passes them on, so it never pays for numpy here.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.attack.question import Question
from gritkeeper.forecast.attack.report import Report
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.evening.plan import EveningPlan
from gritkeeper.forecast.evening.results import EveningForecast
from gritkeeper.forecast.report.outlook import Outlook
from gritkeeper.forecast.report.verdict import FULL_FORECAST_FIGHTS
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.results import Comparison, OneTargetResult, SimulationResult, Trial

if TYPE_CHECKING:
    from gritkeeper.forecast.compare import Comparer
    from gritkeeper.forecast.tuning.aim import Aim, Lock
    from gritkeeper.forecast.tuning.proposals import Findings

ResultT = TypeVar("ResultT")


class Refused(NamedTuple):
    """Takes the place of a result when no forecast can be made."""

    reason: str


WORKER_DIED = Refused("The forecast stopped early. It may be too large for this computer's memory.")


def simulate(request: ForecastRequest, fights: int) -> Iterator[SimulationResult | Refused | None]:
    from gritkeeper.forecast import simulation

    return _catch_refusal(simulation.simulate(request, fights, rough_first=True, second_core=True))


def against_one_target(request: ForecastRequest, target: int) -> Iterator[OneTargetResult | Refused | None]:
    from gritkeeper.forecast import exact

    return _catch_refusal(exact.against_one_target(request, target))


def analyse_attack(
    request: ForecastRequest, baseline: ForecastRequest | None, question: Question
) -> Iterator[Report | Refused | None]:
    from gritkeeper.forecast.attack import analysis

    return _catch_refusal(analysis.analyse(request, baseline, question))


def compare(a: ForecastRequest, b: ForecastRequest | None) -> Iterator[Comparison | Refused | None]:
    return _catch_refusal(_comparer().compare(a, b))


@cache
def _comparer() -> "Comparer":
    """Return the worker's only one, which lasts from one job to the next."""
    from gritkeeper.forecast.compare import Comparer

    return Comparer()


def sweep(
    request: ForecastRequest, ranges: Mapping[Dial, Sequence[int]], keeps_attacks: bool
) -> Iterator[Trial | Refused | None]:
    from gritkeeper.forecast import sweep

    return _catch_refusal(sweep.sweep(request, dict(ranges), keeps_attacks))


def propose(request: ForecastRequest, aim: "Aim", locks: Collection["Lock"]) -> Iterator["Findings | Refused | None"]:
    from gritkeeper.forecast.tuning import search

    return _catch_refusal(search.propose(request, aim, locks, second_core=True))


def outlooks(request: ForecastRequest) -> Iterator[Outlook | Refused | None]:
    """Simulate the fights of a full forecast, but stop once the rest could not change the verdict."""
    from gritkeeper.forecast import simulation

    for result in _catch_refusal(simulation.simulate(request, FULL_FORECAST_FIGHTS, rough_first=True)):
        if isinstance(result, SimulationResult):
            yield (outlook := Outlook.of(result))
            if outlook.is_settled and outlook.fights >= FIRST_BATCH_SIZE:
                return
        else:
            yield result


def evening(plan: EveningPlan, baseline: EveningPlan | None, count: int) -> Iterator[EveningForecast | Refused | None]:
    from gritkeeper.forecast.evening.simulation import simulate_evenings

    return _catch_refusal(simulate_evenings(plan, count, baseline))


def _catch_refusal(results: Iterator[ResultT]) -> Iterator[ResultT | Refused]:
    try:
        yield from results
    except Refusal as refusal:
        yield Refused(str(refusal))

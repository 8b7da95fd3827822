"""The names by which the pages reach `dials`."""

from typing import NamedTuple

from gritkeeper.forecast.dials import groups
from gritkeeper.forecast.dials.applying import derived_changes, tuned_request, tuning_command
from gritkeeper.forecast.dials.combatant_dials import combatant_dials, head_count, statblock_groups
from gritkeeper.forecast.dials.dial import Dial, DialValues
from gritkeeper.forecast.dials.rule_dials import games_in_play, rule_dials
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import SimulationResult

__all__ = ["derived_changes", "head_count", "statblock_groups", "tuned_request", "tuning_command"]
TunableStat = Dial
StatValues = DialValues
tunable_stats_of = combatant_dials


class Trial(NamedTuple):
    """A simulation of the fight with some dials set."""

    values: DialValues
    result: SimulationResult | None  # None if the game does not allow those values


def rule_stats_of(request: ForecastRequest) -> list[Dial]:
    return [dial for id_ in games_in_play(request) for dial in rule_dials(request, id_)]


def values_around(request: ForecastRequest, dial: Dial) -> range:
    return groups.values_around(dial)

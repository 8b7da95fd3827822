"""Searches for the stats that give a fight a wanted length."""

from collections.abc import Generator, Iterator

from gritkeeper.domain.fight import status
from gritkeeper.forecast import tunable_stats
from gritkeeper.forecast.engine.model import TableCache
from gritkeeper.forecast.request import MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.trial import run_trial
from gritkeeper.forecast.tunable_stats import StatValues, Trial, TunableStat, tunable_stats_of, tuned_request

Candidates = list[StatValues]  # one way to change the enemies, by degrees, from the weakest to the toughest

_ACCEPTABLE_ERROR = 0.5  # in rounds
_MAX_SINGLE_STATS = 4  # of the toughest enemy, each of which is searched alone
_MAX_REDUCTION_STEPS = 50
_MAX_VALIDATED = 100  # a longer list of candidates is not checked for illegal values before it is searched
_MAX_HEALTH_FACTOR, _MAX_HEALTH_DIVISOR = 10, 5  # health may rise tenfold; under a fifth is a last resort


def propose(request: ForecastRequest, rounds: int) -> Iterator[Trial | None]:
    """Yield each change that has the party win in about this round. If none is acceptable, yield the nearest."""
    trials, cache = [], TableCache()
    for candidates in _candidate_lists(request):
        trial = yield from _search(request, candidates, rounds, cache)
        trials.append(trial)
        if _is_acceptable(trial, rounds):
            yield trial
    if trials and not any(_is_acceptable(trial, rounds) for trial in trials):
        yield min(trials, key=lambda trial: _error(trial, rounds))


def _candidate_lists(request: ForecastRequest) -> list[Candidates]:
    """Return the ways to change the enemies, in the order that they are proposed."""
    rulesets, fight = request.rulesets(), request.fight
    standing = {}  # by group
    for members in tunable_stats.statblock_groups(fight):
        standing_members = tuple(who for who in members if status.is_standing(rulesets, fight, who))
        if standing_members and fight.profiles[members[0]].side.is_enemy:
            standing[members] = standing_members
    if not standing:
        return []
    defences = {members: [stat for stat in tunable_stats_of(request, members) if stat.layer] for members in standing}
    first_healths = (next((stat for stat in stats if stat.layer == "health"), None) for stats in defences.values())
    healths = [stat for stat in first_healths if stat and stat.value > 0]  # a game may fix the health

    def total_health(members: tuple[int, ...]) -> int:
        profile = fight.profiles[members[0]]
        return rulesets[profile.ruleset].full_health(profile) * len(standing[members])

    toughest = max([members for members in standing if defences[members]] or standing, key=total_health)
    head_counts = [tunable_stats.head_count(fight, members) for members in standing.values() if len(members) > 1]
    healths_of_singles = [stat for stat in healths if len(standing[stat.members]) == 1]

    lists = []
    if head_counts:  # smaller groups
        lists.append(_reduced_together(head_counts))
    if head_counts and healths_of_singles:  # smaller groups, and less health for the other enemies
        lists.append(_reduced_together(head_counts + healths_of_singles))
    if len(healths) > 1:  # more or less health for everyone
        greatest = max(healths, key=lambda stat: total_health(stat.members))
        lists.append(_scaled_together(healths, greatest.value, _default_range(greatest)))
    profile = fight.profiles[toughest[0]]
    advised_ranges = rulesets[profile.ruleset].forecast.tuning_ranges(profile.stats)
    health_first = sorted(defences[toughest], key=lambda stat: stat.layer != "health")
    for stat in health_first[:_MAX_SINGLE_STATS]:  # one stat of the toughest enemy
        _, field_name, *_ = stat.path
        lists.append([{stat: value} for value in advised_ranges.get(str(field_name), _default_range(stat))])
    return lists


def _scaled_together(stats: list[TunableStat], denominator: int, numerators: range) -> Candidates:
    return [{stat: max(1, round(stat.value * numerator / denominator)) for stat in stats} for numerator in numerators]


def _reduced_together(stats: list[TunableStat]) -> Candidates:
    steps = min(_MAX_REDUCTION_STEPS, max(stat.value for stat in stats))
    return _scaled_together(stats, steps, range(1, steps + 1))


def _default_range(stat: TunableStat) -> range:
    if stat.layer == "health":
        return range(min(1, stat.value), _MAX_HEALTH_FACTOR * max(1, stat.value) + 1)
    return range(min(0, stat.value), max(12, 3 * stat.value) + 1)


def _search(
    request: ForecastRequest, candidates: Candidates, rounds: int, cache: TableCache
) -> Generator[None, None, Trial]:
    """Return the trial whose length is nearest to `rounds`. This is a binary search: tougher is taken to be longer."""
    if len(candidates) < _MAX_VALIDATED:
        candidates = [values for values in candidates if tuned_request(request, values)]
    low, high = 0, len(candidates) - 1
    no_weaker = (i for i, values in enumerate(candidates) if all(values[stat] >= stat.value for stat in values))
    index = next(no_weaker, high)  # start from the stats as they are
    best = Trial({}, None)
    while low <= high and _error(best, rounds) > _ACCEPTABLE_ERROR / 5:
        trial = yield from run_trial(request, candidates[index], cache)
        best = min(best, trial, key=lambda trial: _error(trial, rounds))
        if _length(trial) < rounds:
            low = index + 1
        else:
            high = index - 1
        index = min((low + high) // 2, 2 * low + 1)  # at most double, since long fights are slow to simulate
    return best


def _length(trial: Trial) -> float:
    """Return the round in which the party wins. A fight that it mostly loses counts as very long, however short."""
    if trial.result is None:
        return float("inf")
    wins = trial.result.wins.value
    return trial.result.winning_round if wins >= 0.5 else 2 * MAX_ROUNDS - wins


def _error(trial: Trial, rounds: int) -> float:
    return abs(_length(trial) - rounds)


def _is_acceptable(trial: Trial, rounds: int) -> bool:
    healths = ((stat.value, value) for stat, value in trial.values.items() if stat.layer == "health")
    return _error(trial, rounds) <= _ACCEPTABLE_ERROR and all(new * _MAX_HEALTH_DIVISOR >= old for old, new in healths)

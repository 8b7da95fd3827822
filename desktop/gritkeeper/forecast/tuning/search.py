"""Searches for reasonable changes to the enemies that meet an aim.

A setting gives each of some adjustments a degree. Each is first tried in a few fights, which is enough to tell which
way to go. The nearer that it comes to the aim, the more fights it is tried in. All trials have one seed.
"""

from collections.abc import Callable, Collection, Generator, Hashable, Iterator
from contextlib import closing, suppress
from functools import partial
from time import monotonic
from typing import NamedTuple, TypeVar

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.dials.applying import derived_changes
from gritkeeper.forecast.dials.dial import Dial, DialValues
from gritkeeper.forecast.recent_simulations import MAX_SHARED_COMBATANTS, RecentSimulations
from gritkeeper.forecast.report.outlook import Outlook
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.second_core import Helper
from gritkeeper.forecast.trial import run_trial
from gritkeeper.forecast.tuning import limits
from gritkeeper.forecast.tuning.adjustments import (
    MAX_DEGREE,
    Adjustment,
    Adjustments,
    adjustments_of,
    enemy_kind,
    standing_enemies,
)
from gritkeeper.forecast.tuning.aim import FAR, Aim, Lock
from gritkeeper.forecast.tuning.proposals import Change, Findings, Proposal

_T = TypeVar("_T")
_Work = Generator[None, None, _T]  # yields wherever the worker may cancel it
_Setting = dict[Adjustment, int]  # the degree of each
_Gap = Callable[[Outlook], float]  # positive if the enemies are too tough

_FEW_FIGHTS, _MORE_FIGHTS = 80, 400
_WORTH_MORE_FIGHTS, _WORTH_ALL_FIGHTS = 4, 1.8  # a trial whose gap is smaller than this is played again
_CLOSE_ENOUGH = 0.6  # a search stops at this gap, which leaves room for luck
_NO_DIFFERENCE = 0.3  # between two misses
_MAX_PROPOSALS, _ENOUGH_PROPOSALS = 5, 2
_MAX_PASSES = 3  # over the two parts of a plan
_SAFE_WINS = 0.88  # the enemies' damage is lowered to give this, if a longer fight would be too tough


class _Plan(NamedTuple):
    """What one proposal may change. With a second part, the first sets the length and the second the chance to win."""

    first: tuple[Adjustment, ...]
    second: tuple[Adjustment, ...] = ()
    is_last_resort: bool = False  # it changes much at once


class _Trial(NamedTuple):
    setting: _Setting
    outlook: Outlook | None  # None if the game forbids the values, or they spoil the fight


def propose(
    request: ForecastRequest, aim: Aim, locks: Collection[Lock] = (), second_core: bool = False
) -> Iterator[Findings | None]:
    """Yield all that has been found, each time that there is more. `second_core` changes only how soon."""
    if aim.last_round is None and aim.wins is None:
        raise Refusal("Choose a length, a chance to win, or both.")
    began, recent = monotonic(), RecentSimulations()
    _, result = yield from run_trial(request, {}, recent)
    assert result is not None
    now = Outlook.of(result)
    aim = aim._replace(first_round=result.first_round)
    is_met = aim.is_met_by(now) and not limits.is_too_tough(aim, now, now)
    if now.is_decided or is_met:
        yield Findings(now, progress=1, is_finished=True, is_met_already=not now.is_decided)
        return
    yield Findings(now)
    kinds = []
    for members in standing_enemies(request):
        kinds.append(enemy_kind(request, members))
        yield None
    plans = _plans(aim, adjustments_of(request.fight, kinds, locks)) if kinds else []
    locked = {stat for kind in kinds for stat in kind.stats if Lock.of(request.fight, stat) in locks}
    with closing(Helper[Outlook | None]()) as helper:
        if second_core and len(request.fight.lineup) <= MAX_SHARED_COMBATANTS:
            job = partial(_search_ahead, request, aim, now, locked, plans)
            helper.start(job, seconds_left=len(plans) * (monotonic() - began))
        yield from _Search(request, aim, now, locked, recent, helper).run(plans)


def _search_ahead(
    request: ForecastRequest, aim: Aim, now: Outlook, locked: set[Dial], plans: list[_Plan]
) -> Iterator[tuple[Hashable, Outlook | None] | None]:
    """In a helper, yield the trials that the search is likely to want later. They change only how long it takes."""
    search = _Search(request, aim, now, locked, RecentSimulations(), Helper())
    usual = [plan for plan in plans if not plan.is_last_resort]
    with suppress(Refusal):
        for plan in (*reversed(usual[(len(usual) + 1) // 2 :]), *reversed(plans[len(usual) :])):
            for _ in search.follow(plan):
                yield search.simulated.popitem() if search.simulated else None
    yield from search.simulated.items()


def _plans(aim: Aim, adjustments: Adjustments) -> list[_Plan]:
    """Return the plans in the order that they are tried, which is the simplest first."""
    count, health, damage, toughest_health, toughest_damage, defences = adjustments
    toughness = (count, health, *defences)
    if aim.wins is None:
        plans = [_Plan((each,)) for each in (count, health, toughest_health, *defences)]
        plans += [_Plan((health,), (damage,), True), _Plan(toughness, (), True), _Plan(toughness, (damage,), True)]
        plans.append(_Plan((health, *defences), (damage,), True))  # more enemies may be too large a step
    elif aim.last_round is None:
        plans = [_Plan((each,)) for each in (count, health, damage, toughest_health, toughest_damage, *defences)]
        plans += [_Plan(each, (), True) for each in ((health, damage), (count, damage), (*toughness, damage))]
    else:
        plans = [_Plan((each,), (damage,)) for each in (health, count, toughest_health)]
        plans += [_Plan((health,), (count,), True), _Plan(toughness, (damage,), True)]
        plans.append(_Plan((health, *defences), (count, damage), True))
    usable: dict[tuple[object, ...], _Plan] = {}
    for plan in plans:
        first, second = tuple(filter(None, plan.first)), tuple(filter(None, plan.second))
        if first or second:
            usable.setdefault((first, second), _Plan(first, second, plan.is_last_resort))
    return list(usable.values())


def _values_of(setting: _Setting) -> DialValues:
    return {stat: value for each, degree in setting.items() for stat, value in each.values_at(degree).items()}


class _Search:
    def __init__(
        self,
        request: ForecastRequest,
        aim: Aim,
        now: Outlook,
        locked: set[Dial],
        recent: RecentSimulations,
        helper: Helper[Outlook | None],
    ) -> None:
        self._request, self._aim, self._now, self._locked, self._recent = request, aim, now, locked, recent
        self._outlooks: dict[frozenset[tuple[Dial, int]], Outlook | None] = {frozenset(): now}
        self._helper, self.simulated = helper, dict[Hashable, Outlook | None]()  # by the values and the fights
        self._trials: list[_Trial] = []
        self._too_weak: list[Adjustment] = []  # each falls short of the aim by itself, even at its limits

    def run(self, plans: list[_Plan]) -> Iterator[Findings | None]:
        proposals: list[Proposal] = []
        for number, plan in enumerate(plans, 1):
            if len(proposals) >= (_ENOUGH_PROPOSALS if plan.is_last_resort else _MAX_PROPOSALS):
                break
            if not plan.second and self._is_part_of_one_too_weak(plan.first):
                continue
            first_trial = len(self._trials)
            yield from self.follow(plan)
            best = min(self._trials[first_trial:], key=self._miss)
            if self._miss(best) <= 1:
                proposal = self._proposal((yield from self._simplified(best)))
                if all(_stats_in(proposal) != _stats_in(other) for other in proposals):
                    proposals.append(proposal)
            yield Findings(self._now, tuple(proposals), number / len(plans))
        nearest = None if proposals else (yield from self._nearest())
        if nearest and self._aim.is_met_by(nearest.outlook):  # its first few fights were unlucky
            proposals, nearest = [nearest], None
        best_wins = max((trial.outlook.wins for trial in self._trials if trial.outlook), default=self._now.wins)
        yield Findings(
            self._now, tuple(proposals), 1, True, has_stats=bool(plans), nearest=nearest, best_wins=best_wins
        )

    def _is_part_of_one_too_weak(self, adjustments: tuple[Adjustment, ...]) -> bool:
        stats = {stat for each in adjustments for stat in each.limits}
        return any(stats <= weak.limits.keys() for weak in self._too_weak)

    def _falls_short_at_its_limit(self, trial: _Trial) -> bool:
        if trial.outlook is None or self._miss(trial) <= 1 or MAX_DEGREE not in map(abs, trial.setting.values()):
            return False
        return self._only_gap(trial.outlook) * self._only_gap(self._now) > 0

    def follow(self, plan: _Plan) -> _Work[None]:
        aim = self._aim
        if not plan.second:
            trial = yield from self._solve({}, plan.first, self._only_gap)
            if len(plan.first) == 1 and self._falls_short_at_its_limit(trial):
                self._too_weak += plan.first
            return
        if aim.wins is None:
            win_gap, highest = Aim(wins=_SAFE_WINS).win_gap, 0
        else:
            win_gap, highest = aim.win_gap, MAX_DEGREE
        trial = _Trial({}, self._now)
        for _ in range(_MAX_PASSES):
            before = _values_of(trial.setting)
            for adjustments, gap, limit in ((plan.first, aim.length_gap, MAX_DEGREE), (plan.second, win_gap, highest)):
                trial = yield from self._solve(trial.setting, adjustments, gap, limit)
                if self._miss(trial) <= _CLOSE_ENOUGH:
                    return
            if _values_of(trial.setting) == before:
                return

    def _only_gap(self, outlook: Outlook) -> float:
        """Return the gap to follow when the adjustments must meet the whole aim by themselves."""
        if limits.is_too_tough(self._aim, self._now, outlook):
            return FAR
        return self._aim.win_gap(outlook) if self._aim.last_round is None else self._aim.length_gap(outlook)

    def _solve(
        self, setting: _Setting, adjustments: tuple[Adjustment, ...], gap: _Gap, highest: int = MAX_DEGREE
    ) -> _Work[_Trial]:
        """Move these adjustments together until the gap closes, and return the trial with the smallest gap."""
        tried: dict[int, tuple[float, _Trial]] = {}

        def gap_at(degree: int, if_unusable: float) -> _Work[float]:
            trial = yield from self._try(setting | dict.fromkeys(adjustments, degree), gap)
            tried[degree] = (gap(trial.outlook) if trial.outlook else if_unusable), trial
            return tried[degree][0]

        near = setting.get(adjustments[0], 0) if adjustments else 0
        near_gap = yield from gap_at(near, 0)
        if abs(near_gap) > _CLOSE_ENOUGH:
            overshoot = -FAR if near_gap > 0 else FAR
            far, other_end = (-MAX_DEGREE, highest) if near_gap > 0 else (highest, -MAX_DEGREE)
            far_gap = yield from gap_at(far, overshoot)
            if far_gap / near_gap > 1 and abs(far_gap - near_gap) > 1 and abs(far_gap) < FAR:
                far = other_end  # a lower number is the tougher one, as it is for some games' armor class
                far_gap = yield from gap_at(far, overshoot)
            while near_gap * far_gap < 0 and abs(far - near) > 1 and min(abs(near_gap), abs(far_gap)) > _CLOSE_ENOUGH:
                share = 0.5 if FAR in (abs(near_gap), abs(far_gap)) else near_gap / (near_gap - far_gap)
                middle = near + round((far - near) * min(0.7, max(0.3, share)))
                middle_gap = yield from gap_at(middle, overshoot)
                if middle_gap * near_gap > 0:
                    near, near_gap = middle, middle_gap
                else:
                    far, far_gap = middle, middle_gap
        usable = [each for each in tried.values() if each[1].outlook] or tried.values()
        _, best = min(usable, key=lambda each: (abs(each[0]), -each[1].outlook.wins if each[1].outlook else 0))
        return best

    def _try(self, setting: _Setting, gap: _Gap | None = None, is_final: bool = False) -> _Work[_Trial]:
        values = _values_of(setting)
        key = frozenset(values.items())
        if key not in self._outlooks:
            self._outlooks[key] = yield from self._simulate(values, _FEW_FIGHTS)
        outlook = self._outlooks[key]
        if outlook and outlook.fights == _FEW_FIGHTS and abs((gap or self._aim.miss)(outlook)) < _WORTH_MORE_FIGHTS:
            outlook = yield from self._simulate(values, _MORE_FIGHTS)
        if outlook and outlook.fights <= _MORE_FIGHTS and (is_final or self._aim.miss(outlook) < _WORTH_ALL_FIGHTS):
            outlook = yield from self._simulate(values, FIRST_BATCH_SIZE)
        self._outlooks[key] = outlook
        self._trials.append(_Trial(setting, outlook))
        return self._trials[-1]

    def _simulate(self, values: DialValues, fights: int) -> _Work[Outlook | None]:
        key = frozenset(values.items()), fights
        outlook = self.simulated[key] = yield from self._helper.result_of(key, self._simulate_here(values, fights))
        return outlook

    def _simulate_here(self, values: DialValues, fights: int) -> _Work[Outlook | None]:
        _, result = yield from run_trial(self._request, self._keeping_locks(values), self._recent, fights)
        outlook = Outlook.of(result) if result else None
        return None if outlook is None or limits.spoils_the_fight(self._now, outlook) else outlook

    def _keeping_locks(self, values: DialValues) -> DialValues:
        """Add each locked stat that would follow these values, such as a Grit worked out from HITS, as it is now."""
        followers = derived_changes(self._request, values) if self._locked else {}
        return values | {stat: stat.value for stat in followers if stat in self._locked}

    def _miss(self, trial: _Trial) -> float:
        if trial.outlook is None or limits.is_too_tough(self._aim, self._now, trial.outlook):
            return float("inf")
        return self._aim.miss(trial.outlook)

    def _simplified(self, trial: _Trial) -> _Work[_Trial]:
        """Leave out each adjustment that the trial does as well without."""
        good_enough = 1 if self._miss(trial) <= 1 else self._miss(trial) + _NO_DIFFERENCE
        for adjustment in reversed(list(trial.setting)):
            rest = {each: degree for each, degree in trial.setting.items() if each is not adjustment}
            if _values_of(rest) and self._miss((yield from self._try(rest))) <= good_enough + _WORTH_ALL_FIGHTS:
                simpler = yield from self._try(rest, is_final=True)
                trial = simpler if self._miss(simpler) <= good_enough else trial
        return trial

    def _nearest(self) -> _Work[Proposal | None]:
        """Return the reasonable change that misses the aim by least, if that is clearly nearer than no change."""
        miss_now = self._miss(_Trial({}, self._now))
        by_values = {frozenset(_values_of(trial.setting).items()): trial for trial in self._trials}
        for rough in sorted(by_values.values(), key=self._miss)[:3]:  # more fights may show one to be too tough
            trial = yield from self._try(rough.setting, is_final=True)
            if self._miss(trial) < miss_now - 2 * _NO_DIFFERENCE:
                return self._proposal((yield from self._simplified(trial)))
        return None

    def _proposal(self, trial: _Trial) -> Proposal:
        assert trial.outlook is not None
        fight, values = self._request.fight, self._keeping_locks(_values_of(trial.setting))
        shown = values | derived_changes(self._request, values)
        changes = [Change.of(fight, stat, value) for stat, value in shown.items() if value != stat.value]
        names = {name: place for place, name in enumerate(dict.fromkeys(change.lock.name for change in changes))}
        return Proposal(values, tuple(sorted(changes, key=lambda change: names[change.lock.name])), trial.outlook)


def _stats_in(proposal: Proposal) -> set[Lock]:
    return {change.lock for change in proposal.changes}

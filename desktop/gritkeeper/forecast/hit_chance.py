"""The exact chances of one action on one target, for the tray and the inspector."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf, prod
from typing import NamedTuple

from gritkeeper.dice.odds import MAX_RESULTS, TOO_MANY_RESULTS, estimate_result_count
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.actions import AnyTarget, AttackMade
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.gauges import BoxesGauge, PipsGauge, paired_gauges
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.attack_choice import make_sequence
from gritkeeper.forecast.engine.events import HitEvent, State
from gritkeeper.forecast.engine.solo_combatant import SoloCombatant
from gritkeeper.forecast.report.summary import CERTAIN, percent, short_percent
from gritkeeper.forecast.rolls.due_checks import check_odds
from gritkeeper.forecast.rolls.enumeration import enumerate_outcomes
from gritkeeper.forecast.rolls.known_odds import OutcomeCache
from gritkeeper.rulesets import rulesets_under

ChanceTexts = tuple[str, str]  # a brief text, such as "break 42% · drop 8%", and a full one
_ByState = defaultdict[tuple[State, bool], float]  # the chance of each state, with whether it had a breakthrough
_TYPICAL_EXPLOSIONS = 8  # how many times the odds of an exploding die are followed
_PAIRS_PER_BRANCH = 6  # adding up this many pairs of a critical hit's rolls takes as long as judging one roll


class _Limits(NamedTuple):
    damage_results: int
    branches: float  # see `_estimate_branches`
    outcomes: int
    resolve_calls: int  # for all the attacks of one action


# An attack's outcomes are listed in one step, so the first three of these keep that step short.
_QUICK = _Limits(damage_results=150, branches=250, outcomes=600, resolve_calls=3_000)
_FULL = _Limits(damage_results=MAX_RESULTS, branches=inf, outcomes=100_000, resolve_calls=100_000)


class TooSlowError(Exception):
    """The chances need the worker process."""


@dataclass
class _Chances:
    attack_count: int
    guess: str  # the GM's guess that they rest on
    to_break: float = 0
    to_drop: float = 0
    to_hurt: float = 0  # to cost it health, which may be temporary


def quick_steps(
    fight: Fight, rulesets: RulesetRegistry, by: int, attack: Attack, who: int
) -> Iterator[ChanceTexts | None]:
    """Work out the texts of `full_steps` in steps short enough for the window's thread, or raise TooSlowError.

    A step with nothing to show yields None. The last texts are the answer, and there may be none.
    """
    return _steps(fight, rulesets, by, attack, who, _QUICK)


def full_steps(fight: Fight, rules: CampaignRules, by: int, attack: Attack, who: int) -> Iterator[ChanceTexts | None]:
    """Yield the texts for the first attack of the action and then, unless that is too much work, for them all.

    There are none for healing or a ward, a target that is not standing, an input that nothing gives, too many dice,
    or a hit that is refused. This is a job for the worker process.
    """
    return _steps(fight, rulesets_under(rules), by, attack, who, _FULL)


def _steps(
    fight: Fight, rulesets: RulesetRegistry, by: int, attack: Attack, who: int, limits: _Limits
) -> Iterator[ChanceTexts | None]:
    if not attack.is_offensive or fight.profiles[who].side.is_hazard or not status.is_standing(rulesets, fight, who):
        return
    sequence = make_sequence(rulesets[fight.profiles[by].ruleset], fight.target(by), attack)
    try:
        for chances in _chances_of(fight, rulesets, by, sequence, who, limits):
            yield _describe(fight, rulesets, who, chances, len(sequence)) if chances else None
    except Refusal as refusal:
        if limits is _QUICK and str(refusal) == TOO_MANY_RESULTS:
            raise TooSlowError from refusal


def _describe(fight: Fight, rulesets: RulesetRegistry, who: int, chances: _Chances, attack_count: int) -> ChanceTexts:
    per_attack, scope = "", f", with all {attack_count} attacks" if attack_count > 1 else ""
    if chances.attack_count < attack_count:
        per_attack, scope = "1st: ", ", with the first attack"
    to_break, to_drop, to_hurt = chances.to_break, chances.to_drop, chances.to_hurt
    gauges = rulesets[fight.profiles[who].ruleset].display.gauges(fight.target(who))
    meter = next((gauge for gauge in gauges if isinstance(gauge, PipsGauge) and not gauge.broken), None)
    phrases = []
    if meter and not (to_break >= CERTAIN and to_drop):
        phrases.append(f"break {short_percent(to_break)}")
    if to_drop:
        phrases.append(f"drop {short_percent(to_drop)}")
    elif not meter:
        phrases.append(f"hurt {short_percent(to_hurt)}")
    brief = per_attack + " · ".join(phrases)
    first = f"{percent(to_break)} to break its {meter.label}" if meter else f"{percent(to_hurt)} to cost it health"
    full = f"On {fight.profiles[who].name}{scope}: {first}, and {percent(to_drop)} to drop it"
    return (f"~{brief}", f"{full}, on a guess at {chances.guess}") if chances.guess else (brief, full)


def _chances_of(
    fight: Fight, rulesets: RulesetRegistry, by: int, sequence: list[Attack], who: int, limits: _Limits
) -> Iterator[_Chances | None]:
    """Make the attacks one after another. Yield the chances after the first and the last, and None after each hit."""
    solo, attacker, start = SoloCombatant(fight.profiles[who], rulesets), fight.target(by), fight.target(who)
    ruleset, guess = solo.ruleset, ""
    by_state: _ByState = defaultdict(float, {(solo.state_of(start), False): 1.0})
    for count, attack in enumerate(sequence, 1):
        damage_results, incoming = (
            estimate_result_count(parse_formula(attack.formula)),
            IncomingHit(None, {}, attack, attacker),
        )
        _check_size(damage_results, limits.damage_results)
        _check_size(_estimate_branches(ruleset, start, incoming, damage_results), limits.branches)
        after: _ByState = defaultdict(float)
        cache = OutcomeCache()
        transition_of = functools.cache(solo.transition_function) if len(by_state) > 1 else solo.transition_function
        standing = [key for key in by_state if ruleset.is_standing(solo.as_target(key[0], who))]
        for index, (state, has_broken) in enumerate(standing):
            so_far, target = by_state.pop((state, has_broken)), solo.as_target(state, who)
            outcomes = enumerate_outcomes(ruleset, target, attack, attacker, cache=cache, limit=limits.outcomes)
            if outcomes.missing_input:
                return
            _check_size(solo.resolve_calls + (len(standing) - index) * len(outcomes.chances), limits.resolve_calls)
            guess = guess or outcomes.guess
            for outcome, chance in outcomes.chances.items():
                yield None
                next_state, breaks, _ = transition_of(HitEvent(outcome, attacker))(state)
                after[next_state, has_broken or breaks] += so_far * chance
        for key, so_far in by_state.items():  # in these it is down already
            after[key] += so_far
        yield from _roll_checks(solo, after, limits)
        by_state = after
        attacker = replace(attacker, pools=rulesets[fight.profiles[by].ruleset].resolve(attacker, AttackMade()).pools)
        if count in (1, len(sequence)):
            yield from _add_up(solo, start, by_state, _Chances(count, guess))


def _add_up(solo: SoloCombatant, start: AnyTarget, by_state: _ByState, chances: _Chances) -> Iterator[_Chances | None]:
    for (state, has_broken), chance in by_state.items():
        yield None
        target = solo.as_target(state, start.who)
        is_dropped = not solo.ruleset.is_standing(target)
        is_hurt = is_dropped or _has_lost_health(solo.ruleset, start, target)
        chances.to_break += chance if has_broken else 0
        chances.to_drop += chance if is_dropped else 0
        chances.to_hurt += chance if is_hurt else 0
    yield chances


def _check_size(size: int, limit: float) -> None:
    if size > limit:
        raise Refusal(TOO_MANY_RESULTS)


def _estimate_branches(ruleset: AnyRuleset, target: AnyTarget, incoming: IncomingHit, damage_results: int) -> int:
    """Return about how many rolls must be judged to list the hit's outcomes, without working out any odds."""
    plan = ruleset.plan(target, incoming)
    if plan.answers:
        answers = [answer for answer in plan.answers.values() if answer.is_default]
        answers = answers or [answer for answer in plan.answers.values() if answer.weight]
        answered = (incoming._replace(inputs=incoming.inputs | answer.inputs) for answer in answers)
        return sum(_estimate_branches(ruleset, target, hit, damage_results) for hit in answered)
    counts = [(_estimate_results(field.roll), field.pass_or_fail) for field in plan.fields if field.roll]
    passing = sum(count for count, pass_or_fail in counts if pass_or_fail)  # each of these is merged before the next
    rolls = prod(count for count, pass_or_fail in counts if not pass_or_fail) * max(1, passing)
    critical_pairs = damage_results**2 // _PAIRS_PER_BRANCH if plan.extra_dice_input else 0
    return rolls * (damage_results if ruleset.forecast.plan_reads_damage else 1) + critical_pairs


def _estimate_results(roll: RollSpec) -> int:
    return sum(
        part.dice * (1 if part.success_on else part.sides) * (_TYPICAL_EXPLOSIONS if part.explodes else 1) + 1
        for part in roll.parts
    )


def _roll_checks(solo: SoloCombatant, by_state: _ByState, limits: _Limits) -> Iterator[None]:
    """Replace each state in which a check is due with its results."""
    while due := [(state, has_broken) for state, has_broken in by_state if state[2]]:
        for state, has_broken in due:
            so_far, rolls = by_state.pop((state, has_broken)), check_odds(state[2][0])
            _check_size(solo.resolve_calls + len(rolls), limits.resolve_calls)
            for event, chance in rolls.items():
                yield None
                after, _, _ = solo.transition_function(event)(state)
                by_state[after, has_broken] += so_far * chance


def _has_lost_health(ruleset: AnyRuleset, before: AnyTarget, after: AnyTarget) -> bool:
    """The gauges have the last word, since a game may have a second health pool, or one that goes below 0."""
    display = ruleset.display
    if after.pools.temp < before.pools.temp or display.health_fraction(after) < display.health_fraction(before):
        return True
    return after.pools != before.pools and any(
        new.value > old.value if isinstance(new, BoxesGauge) and new.counts_harm else new.value < old.value
        for new, old in paired_gauges(display.gauges(after), display.gauges(before))
        if new.layer == "health"
    )

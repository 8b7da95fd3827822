"""The exact chances of one action on one target, for the tray. This is quick enough for the window's own process."""

import functools
from collections import defaultdict
from dataclasses import dataclass, replace

from gritkeeper.dice.odds import estimate_result_count
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.actions import AnyTarget, AttackMade
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import BoxesGauge, PipsGauge, paired_gauges
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.attack_choice import make_sequence
from gritkeeper.forecast.engine.attack_outcomes import AttackOutcomes, enumerate_outcomes
from gritkeeper.forecast.engine.due_checks import check_odds
from gritkeeper.forecast.engine.solo_combatant import HitEvent, SoloCombatant, State
from gritkeeper.forecast.report.summary import CERTAIN, percent

_MAX_DAMAGE_RESULTS, _MAX_OUTCOMES = 150, 400
_MAX_RESOLVE_CALLS = 1_200  # for all the attacks of one action


@dataclass
class _Chances:
    to_break: float = 0
    to_drop: float = 0
    to_hurt: float = 0  # to cost it health, which may be temporary
    guess: str = ""  # the GM's guess that they rest on


def describe_hit_chances(fight: Fight, rulesets: RulesetRegistry, by: int, attack: Attack, who: int) -> tuple[str, str]:
    """Return a brief text, such as "break 42% · drop 8%", and a full one.

    They are for all the attacks of the action or, if that is too much work, for the first. Both are empty for healing
    or a ward, a target that is not standing, an input that nothing gives, too many dice, or a hit that is refused.
    """
    ruleset, target, attacker = rulesets[fight.profiles[who].ruleset], fight.target(who), fight.target(by)
    if not attack.is_offensive or target.side.is_hazard or not status.is_standing(rulesets, fight, who):
        return "", ""
    sequence = make_sequence(rulesets[fight.profiles[by].ruleset], attacker, attack)
    chances = _chances_if_known(fight, rulesets, by, sequence, who)
    per_attack, scope = "", f", with all {len(sequence)} attacks" if len(sequence) > 1 else ""
    if chances is None and len(sequence) > 1:
        chances = _chances_if_known(fight, rulesets, by, [attack], who)
        per_attack, scope = "1st: ", ", with the first attack"
    if chances is None:
        return "", ""
    to_break, to_drop, to_hurt = chances.to_break, chances.to_drop, chances.to_hurt
    gauges = ruleset.display.gauges(target)
    meter = next((gauge for gauge in gauges if isinstance(gauge, PipsGauge) and not gauge.broken), None)
    phrases = []
    if meter and not (to_break >= CERTAIN and to_drop):
        phrases.append(f"break {percent(to_break)}")
    if to_drop:
        phrases.append(f"drop {percent(to_drop)}")
    elif not meter:
        phrases.append(f"hurt {percent(to_hurt)}")
    brief = per_attack + " · ".join(phrases).replace("under ", "<").replace("over ", ">")
    first = f"{percent(to_break)} to break its {meter.label}" if meter else f"{percent(to_hurt)} to cost it health"
    full = f"On {fight.profiles[who].name}{scope}: {first}, and {percent(to_drop)} to drop it"
    return (f"~{brief}", f"{full}, on a guess at {chances.guess}") if chances.guess else (brief, full)


def _chances_if_known(
    fight: Fight, rulesets: RulesetRegistry, by: int, sequence: list[Attack], who: int
) -> _Chances | None:
    try:
        return _chances_of(fight, rulesets, by, sequence, who)
    except Refusal:
        return None


def _chances_of(fight: Fight, rulesets: RulesetRegistry, by: int, sequence: list[Attack], who: int) -> _Chances | None:
    """Return the chances of the attacks, made one after another, or None if they cannot be worked out in time."""
    solo, attacker, start = SoloCombatant(fight.profiles[who], rulesets), fight.target(by), fight.target(who)
    ruleset, chances = solo.ruleset, _Chances()
    by_state = {(solo.state_of(start), False): 1.0}  # with whether there has been a breakthrough
    for attack in sequence:
        if estimate_result_count(parse_formula(attack.formula)) > _MAX_DAMAGE_RESULTS:
            return None
        after, cache = defaultdict[tuple[State, bool], float](float), dict[str, AttackOutcomes]()
        transition_of = functools.cache(solo.transition_function)
        for (state, has_broken), so_far in by_state.items():
            target = solo.as_target(state, who)
            if not ruleset.is_standing(target):
                after[state, has_broken] += so_far
                continue
            outcomes = enumerate_outcomes(ruleset, target, attack, attacker, cache=cache, limit=_MAX_OUTCOMES)
            if outcomes.missing_input or solo.resolve_calls + len(outcomes.chances) > _MAX_RESOLVE_CALLS:
                return None
            chances.guess = chances.guess or outcomes.guess
            for outcome, chance in outcomes.chances.items():
                next_state, breaks, _ = transition_of(HitEvent(outcome, attacker))(state)
                after[next_state, has_broken or breaks] += so_far * chance
        if not _roll_checks(solo, after):
            return None
        by_state = after
        attacker = replace(attacker, pools=rulesets[fight.profiles[by].ruleset].resolve(attacker, AttackMade()).pools)
    for (state, has_broken), chance in by_state.items():
        target = solo.as_target(state, who)
        is_dropped = not ruleset.is_standing(target)
        is_hurt = is_dropped or _has_lost_health(ruleset, start, target)
        chances.to_break += chance if has_broken else 0
        chances.to_drop += chance if is_dropped else 0
        chances.to_hurt += chance if is_hurt else 0
    return chances


def _roll_checks(solo: SoloCombatant, by_state: defaultdict[tuple[State, bool], float]) -> bool:
    """Replace each state in which a check is due with its results. Return False if that is too much work."""
    while due := [(state, has_broken) for state, has_broken in by_state if state[2]]:
        for state, has_broken in due:
            so_far, rolls = by_state.pop((state, has_broken)), check_odds(state[2][0])
            if solo.resolve_calls + len(rolls) > _MAX_RESOLVE_CALLS:
                return False
            for event, chance in rolls.items():
                after, _, _ = solo.transition_function(event)(state)
                by_state[after, has_broken] += so_far * chance
    return True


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

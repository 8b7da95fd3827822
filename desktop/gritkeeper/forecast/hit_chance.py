"""The exact chances of one attack on one target, for the tray. This is quick enough for the window's own process."""

from dataclasses import replace

from gritkeeper.dice.odds import estimate_result_count
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.damage.receipt import BREAKTHROUGH
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import PipsGauge
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.attack_outcomes import AnyTarget, AttackOutcomes, enumerate_outcomes
from gritkeeper.forecast.report.summary import CERTAIN, percent

_MAX_DAMAGE_RESULTS, _MAX_OUTCOMES = 150, 400


def describe_hit_chances(fight: Fight, rulesets: RulesetRegistry, by: int, attack: Attack, who: int) -> tuple[str, str]:
    """Return a brief text, such as "break 42% · drop 8%", and a full one.

    Both are empty for healing, a target that is not standing, an input that nothing gives, or too many dice.
    """
    ruleset, target, attacker = rulesets[fight.profiles[who].ruleset], fight.target(who), fight.target(by)
    if (
        attack.heals
        or not ruleset.is_standing(target)
        or estimate_result_count(parse_formula(attack.formula)) > _MAX_DAMAGE_RESULTS
    ):
        return "", ""
    try:
        outcomes = enumerate_outcomes(ruleset, target, attack, attacker, limit=_MAX_OUTCOMES)
    except Refusal:
        return "", ""
    if outcomes.missing_input:
        return "", ""
    to_break, to_drop, to_hurt = _sum_chances(ruleset, target, attacker, outcomes)
    gauges = ruleset.display.gauges(target)
    meter = next((gauge for gauge in gauges if isinstance(gauge, PipsGauge) and not gauge.broken), None)
    phrases = []
    if meter and not (to_break >= CERTAIN and to_drop):
        phrases.append(f"break {percent(to_break)}")
    if to_drop:
        phrases.append(f"drop {percent(to_drop)}")
    elif not meter:
        phrases.append(f"hurt {percent(to_hurt)}")
    brief = " · ".join(phrases).replace("under ", "<").replace("over ", ">")
    first = f"{percent(to_break)} to break its {meter.label}" if meter else f"{percent(to_hurt)} to cost it health"
    full = f"On {fight.profiles[who].name}: {first}, and {percent(to_drop)} to drop it"
    return (f"~{brief}", f"{full}, on a guess at {outcomes.guess}") if outcomes.guess else (brief, full)


def _sum_chances(
    ruleset: AnyRuleset, target: AnyTarget, attacker: AnyTarget, outcomes: AttackOutcomes
) -> tuple[float, float, float]:
    """Return the chances of a breakthrough, of dropping the target, and of costing it health."""
    to_break = to_drop = to_hurt = 0.0
    health = ruleset.display.health_fraction(target)
    for outcome, probability in outcomes.chances.items():
        resolved = ruleset.resolve(target, outcome.to_action(ruleset), attacker)
        after = replace(target, pools=resolved.pools)
        is_dropped = not ruleset.is_standing(after)
        if any(step.call_out == BREAKTHROUGH for step in resolved.receipt):
            to_break += probability
        if is_dropped:
            to_drop += probability
        if is_dropped or ruleset.display.health_fraction(after) < health:
            to_hurt += probability
    return to_break, to_drop, to_hurt

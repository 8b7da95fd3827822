"""One attack's exact chance against one target as it stands. It is small enough for the window's own process."""

from dataclasses import replace

from gritkeeper.dice.odds import results_of
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.damage.receipt import BREAKTHROUGH
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.gauges import Pips
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.attack_outcomes import blows
from gritkeeper.forecast.report.summary import percent

_MAX_RESULTS, _MAX_BLOWS = 150, 400


def chance(fight: Fight, rulesets: RulesetRegistry, by: int, attack: Attack, who: int) -> tuple[str, str]:
    """In brief and in full. Both are empty if there is nothing to say, or too many dice to say it at once."""
    ruleset, target, attacker = rulesets[fight.profiles[who].ruleset], fight.target(who), fight.target(by)
    if attack.heals or not ruleset.is_standing(target) or results_of(parse(attack.formula)) > _MAX_RESULTS:
        return "", ""
    try:
        found = blows(ruleset, target, attack, attacker, most=_MAX_BLOWS)
    except Refusal:
        return "", ""
    if found.lacks:
        return "", ""
    breaks = drops = hurts = 0.0
    health = ruleset.display.health_fraction(target)
    for blow, share in found.chances.items():
        outcome = ruleset.resolve(target, blow.value(ruleset), attacker)
        after = replace(target, pools=outcome.pools)
        if any(step.call_out == BREAKTHROUGH for step in outcome.receipt):
            breaks += share
        if not ruleset.is_standing(after):
            drops += share
        if not ruleset.is_standing(after) or ruleset.display.health_fraction(after) < health:
            hurts += share
    meter = next(
        (gauge for gauge in ruleset.display.gauges(target) if isinstance(gauge, Pips) and not gauge.broken), None
    )
    brief = [f"break {percent(breaks)}"] if meter and (breaks < 1 - 1e-9 or not drops) else []
    brief += [f"drop {percent(drops)}"] if drops else [] if meter else [f"hurt {percent(hurts)}"]
    full = f"{percent(breaks)} to break its {meter.label}" if meter else f"{percent(hurts)} to cost it health"
    guess = f", on a guess at {found.guess}" * bool(found.guess)
    in_brief = "~" * bool(guess) + " · ".join(brief).replace("under ", "<").replace("over ", ">")
    return in_brief, f"On {fight.profiles[who].name}: {full}, and {percent(drops)} to drop it{guess}"

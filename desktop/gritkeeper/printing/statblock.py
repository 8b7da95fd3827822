"""One combatant as rich text, from the template."""

from dataclasses import replace
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from gritkeeper.bundled import resource
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.gauge import Gauge, Pips
from gritkeeper.domain.ruleset import Fact, Section

_GAUGES_ACROSS = 4


@cache
def _template() -> Template:
    # Autoescape keeps users' text as text, and so no image or link can get in either.
    loader = FileSystemLoader(resource("print"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template("statblock.html")


def _now(gauge: Gauge, whole: Gauge) -> str:
    if gauge == whole:
        return ""
    return f"now {' '.join(gauge.reading)} filled" if isinstance(gauge, Pips) else f"now {gauge.value}"


def statblock(scene: Scene, who: int) -> str:
    """The stats as written, and beside them how the fight has left them."""
    fight, ruleset = scene.fight, scene.game(who).ruleset
    profile, target = fight.profiles[who], fight.target(who)
    unhurt = ruleset.gauges(replace(target, pools=ruleset.whole(profile.stats), conditions=()))
    gauges = [
        {"label": gauge.label, "full": whole.written, "now": _now(gauge, whole)}
        for gauge, whole in zip(ruleset.gauges(target), unhurt, strict=True)
    ]
    attacks = []
    for attack in profile.attacks:
        inflicts = attack.condition and f"inflicts {attack.condition}"
        attacks.append(
            Fact(
                attack.name,
                " · ".join(filter(None, (attack.formula, ruleset.attack_note(profile, attack), inflicts))),
            )
        )
    conditions = ", ".join([*ruleset.warnings(target), *(each.chip(fight.turn.round) for each in target.conditions)])
    sections = [
        *ruleset.sections(profile.stats),
        Section("Attacks", attacks),
        Section("Initiative", [Fact("", f"{profile.initiative_bonus:+}")] if profile.initiative_bonus else []),
        Section("Conditions", [Fact("", conditions)] if conditions else []),
        Section("Notes", [Fact("", profile.notes)] if profile.notes else []),
    ]
    return _template().render(
        profile=profile,
        ruleset=ruleset.name,
        gauge_rows=[gauges[at : at + _GAUGES_ACROSS] for at in range(0, len(gauges), _GAUGES_ACROSS)],
        sections=[section for section in sections if section.facts],
    )

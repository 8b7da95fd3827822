"""Renders the rows of the encounter sheet and the players' handout: one for each combatant, with boxes to tick."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.display import Fact
from gritkeeper.domain.ruleset.gauges import BandsGauge, BarGauge, BoxesGauge, Gauge, NumberGauge, PipsGauge
from gritkeeper.domain.views.player_view import VisibleCombatant
from gritkeeper.domain.views.statblock_sheet import attack_facts, status_notes
from gritkeeper.printing.templates import InlineImage, render

_MAX_BOXES, _MAX_ATTACKS, _ROUND_BOXES = 60, 6, 10
LEGEND = "Tick □ for each point lost or spent. ○ is a meter that resets: use pencil."


class Track(NamedTuple):
    label: str  # `HITS`
    reading: str  # `2/3`
    boxes: str  # `■□□`


class Row(NamedTuple):
    """The values that the template `row.html` reads."""

    order: str
    name: str
    subtitle: str
    fixed_values: str
    tracks: Sequence[Track]
    conditions: Sequence[str]
    facts: Sequence[Fact] = ()
    portrait: InlineImage | None = None


def _in_fives(boxes: str) -> str:
    return " ".join(boxes[start : start + 5] for start in range(0, len(boxes), 5))


def _track(gauge: Gauge) -> Track:
    counts_up = isinstance(gauge, PipsGauge) or (isinstance(gauge, BoxesGauge) and gauge.counts_harm)
    ticked = min(gauge.full, gauge.value if counts_up else gauge.full - gauge.value)
    reading = f"{gauge.value}/{gauge.full}" if ticked else str(gauge.full)
    if isinstance(gauge, PipsGauge) and gauge.next_full != gauge.full:
        reading += f" → {gauge.next_full}"
    if gauge.full > _MAX_BOXES:
        return Track(gauge.label, reading, "→ ____ " * 5)
    filled, empty = ("●", "○") if isinstance(gauge, PipsGauge) else ("■", "□")
    return Track(gauge.label, reading, _in_fives(filled * ticked + empty * (gauge.full - ticked)))


def _split_gauges(gauges: Iterable[Gauge]) -> tuple[str, list[Track]]:
    """Return one line of text for the values that hits do not change, and a track for each of the others."""
    fixed, tracks = [], []
    for gauge in gauges:
        if isinstance(gauge, BandsGauge) or (
            isinstance(gauge, NumberGauge) and (gauge.value or gauge.layer == "guard")
        ):
            fixed.append(str(gauge))
        elif gauge.full:
            tracks.append(_track(gauge))
        if isinstance(gauge, BarGauge) and gauge.notch is not None:
            fixed.append(f"{gauge.notch_label} {gauge.notch}")
    return " · ".join(text.replace(" ", "\N{NO-BREAK SPACE}") for text in fixed), tracks


def round_boxes(round_: int) -> str:
    return str(round_) if round_ > _ROUND_BOXES else _in_fives("■" * round_ + "□" * (_ROUND_BOXES - round_))


def _combat_facts(ruleset: AnyRuleset, profile: Profile, target: Target[Any, Any]) -> list[Fact]:
    attacks = attack_facts(ruleset, profile, target)
    if len(attacks) > _MAX_ATTACKS:
        attacks[_MAX_ATTACKS - 1 :] = [Fact("", f"and {len(attacks) - _MAX_ATTACKS + 1} more: see its statblock")]
    sections = ruleset.display.statblock_sections(target)
    return [*attacks, *(fact for section in sections for fact in section.facts if fact.affects_hits)]


def sheet_rows(scene: Scene, blank: bool) -> Iterator[str]:
    """Yield a row for each combatant. Attacks and resistances are left out where the last of its kind had the same."""
    fight, last_facts = scene.fight, dict[object, list[Fact]]()
    for who in fight.lineup:
        profile, participant = fight.profiles[who], fight.participants[who]
        ruleset, target = scene.ruleset_of(who), fight.target(who)
        if blank:
            target = replace(target, pools=ruleset.restored_pools(target), conditions=())
        kind, facts = (profile.stats, profile.attacks), _combat_facts(ruleset, profile, target)
        new_facts = [] if last_facts.get(kind) == facts else facts
        last_facts[kind] = facts
        arrives_later = participant.arrives > 1 and (blank or not fight.has_arrived(who))
        notes = (
            ruleset.display.down_state(target) if ruleset.is_down(target) else profile.role_or_side,
            *status_notes(ruleset, target),
            "hidden" if participant.hidden else "",
            f"known as {participant.alias}" if participant.alias else "",
            f"arrives in round {participant.arrives}" if arrives_later else "",
            *ruleset.display.extra_stats(profile.stats),
        )
        order = "___" if blank or participant.initiative is None else str(participant.initiative)
        name = f"▶ {profile.name}" if fight.is_acting(who) and not blank else profile.name
        fixed_values, tracks = _split_gauges(ruleset.display.gauges(target))
        conditions = [condition.chip_text(fight.turn.round) for condition in target.conditions]
        subtitle = " · ".join(filter(None, notes))
        yield render("row", row=Row(order, name, subtitle, fixed_values, tracks, conditions, new_facts))


def handout_row(order: str, combatant: VisibleCombatant, portrait: InlineImage | None) -> str:
    name = f"▶ {combatant.name}" if combatant.acting else combatant.name
    states = [badge.text for badge in combatant.badges if badge.is_warning and not badge.is_prediction]
    subtitle = " · ".join(filter(None, (combatant.side.capitalize(), combatant.state, *states, combatant.reminder)))
    fixed_values, tracks = _split_gauges(combatant.gauges)
    conditions = [badge.text for badge in combatant.badges if not badge.is_warning]
    return render("row", row=Row(order, name, subtitle, fixed_values, tracks, conditions, portrait=portrait))

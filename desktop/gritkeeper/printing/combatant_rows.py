"""The encounter sheet and the players' handout: a row for each combatant, with boxes to tick."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.display import Fact
from gritkeeper.domain.ruleset.gauges import Bands, Bar, Boxes, Figure, Gauge, Pips
from gritkeeper.domain.views.player_view import VisibleCombatant
from gritkeeper.domain.views.statblock_sheet import attack_facts, state_words
from gritkeeper.printing.templates import Portrait, rendered

MAX_BOXES, _MAX_ATTACKS, _ROUNDS = 60, 6, 10
KEY = "Tick □ for each point lost or spent. ○ is a meter that resets: use pencil."


class Track(NamedTuple):
    label: str
    reading: str
    boxes: str


class Row(NamedTuple):
    order: str
    name: str
    under: str
    figures: str
    tracks: Sequence[Track]
    conditions: Sequence[str]
    facts: Sequence[Fact] = ()
    portrait: Portrait | None = None


def _in_fives(marks: str) -> str:
    return " ".join(marks[at : at + 5] for at in range(0, len(marks), 5))


def _track(gauge: Gauge) -> Track:
    fills = isinstance(gauge, Pips) or (isinstance(gauge, Boxes) and gauge.harm)
    ticked = min(gauge.full, gauge.value if fills else gauge.full - gauge.value)
    count = f"{gauge.value}/{gauge.full}" if ticked else str(gauge.full)
    if isinstance(gauge, Pips) and gauge.next_full != gauge.full:
        count += f" → {gauge.next_full}"
    if gauge.full > MAX_BOXES:
        return Track(gauge.label, count, "→ ____ " * 5)
    done, to_do = "●○" if isinstance(gauge, Pips) else "■□"
    return Track(gauge.label, count, _in_fives(done * ticked + to_do * (gauge.full - ticked)))


def _parted(gauges: Iterable[Gauge]) -> tuple[str, list[Track]]:
    """Those that never move, in words, and those that do."""
    figures, tracks = [], []
    for gauge in gauges:
        if isinstance(gauge, Bands) or (isinstance(gauge, Figure) and (gauge.value or gauge.layer == "guard")):
            figures.append(str(gauge))
        elif gauge.full:
            tracks.append(_track(gauge))
        if isinstance(gauge, Bar) and gauge.notch is not None:
            figures.append(f"{gauge.notch_label} {gauge.notch}")
    return " · ".join(figure.replace(" ", "\u00a0") for figure in figures), tracks


def round_boxes(round_: int) -> str:
    return str(round_) if round_ > _ROUNDS else _in_fives("■" * round_ + "□" * (_ROUNDS - round_))


def _facts(ruleset: AnyRuleset, profile: Profile, target: Target[Any, Any]) -> list[Fact]:
    attacks = attack_facts(ruleset, profile, target)
    if len(attacks) > _MAX_ATTACKS:
        attacks[_MAX_ATTACKS - 1 :] = [Fact("", f"and {len(attacks) - _MAX_ATTACKS + 1} more: see its statblock")]
    sections = ruleset.display.statblock_sections(target)
    return [*attacks, *(fact for section in sections for fact in section.facts if fact.affects_hits)]


def sheet_rows(scene: Scene, blank: bool) -> Iterator[str]:
    """Yield a row for each combatant. Attacks and resistances are left out where the last of its kind had the same."""
    fight, last_described = scene.fight, dict[object, list[Fact]]()
    for who in fight.lineup:
        profile, seat, ruleset, target = (
            fight.profiles[who],
            fight.participants[who],
            scene.ruleset_of(who),
            fight.target(who),
        )
        if blank:
            target = replace(target, pools=ruleset.restored_pools(target), conditions=())
        kind, facts = (profile.stats, profile.attacks), _facts(ruleset, profile, target)
        is_repeat = last_described.get(kind) == facts
        last_described[kind] = facts
        notes = (
            ruleset.display.down_state(target) if ruleset.is_down(target) else profile.standing,
            *state_words(ruleset, target),
            "hidden" * seat.hidden,
            seat.alias and f"known as {seat.alias}",
            f"arrives in round {seat.arrives}" * (seat.arrives > 1 and (blank or not fight.has_arrived(who))),
            *ruleset.display.extra_stats(profile.stats),
        )
        order = "___" if blank or seat.initiative is None else str(seat.initiative)
        borne = [condition.chip(fight.turn.round) for condition in target.conditions]
        row = Row(
            order,
            "▶ " * (fight.is_acting(who) and not blank) + profile.name,
            " · ".join(filter(None, notes)),
            *_parted(ruleset.display.gauges(target)),
            borne,
            () if is_repeat else facts,
        )
        yield rendered("row", row=row)


def handout_row(place: str, seen: VisibleCombatant, portrait: Portrait | None) -> str:
    states = [badge.text for badge in seen.badges if badge.warns and not badge.predicts]
    under = " · ".join(filter(None, (seen.side.capitalize(), seen.state, *states, seen.reminder)))
    conditions = [badge.text for badge in seen.badges if not badge.warns]
    return rendered(
        "row",
        row=Row(place, "▶ " * seen.acting + seen.name, under, *_parted(seen.gauges), conditions, portrait=portrait),
    )

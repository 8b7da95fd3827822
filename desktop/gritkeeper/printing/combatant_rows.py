"""Renders the rows of the encounter sheet and the players' handout: one for each combatant, with boxes to tick."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gritkeeper.campaign.party import Party
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.character_level import describe_details
from gritkeeper.domain.effects.modifiers import signed
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.domain.fight.state import Fight, is_extra_slot
from gritkeeper.domain.names import join_nonempty, shortened
from gritkeeper.domain.profile import Profile, Side
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import BandsGauge, BarGauge, BoxesGauge, Gauge, NumberGauge, PipsGauge
from gritkeeper.domain.ruleset.parts.display import Fact
from gritkeeper.domain.values import Layer, copy_with
from gritkeeper.domain.views import ability_facts
from gritkeeper.domain.views.ability_facts import TraitRow, tick_boxes
from gritkeeper.domain.views.player_turns import turn_takers
from gritkeeper.domain.views.player_view import VisibleClock, VisibleCombatant
from gritkeeper.domain.views.statblock_sheet import condition_text, own_sections, status_notes
from gritkeeper.printing.templates import InlineImage, render

_MAX_BOXES, _MAX_ATTACKS, _ROUND_BOXES, _MAX_LABEL_LENGTH = 60, 6, 10, 30
LEGEND = "Tick □ for each point lost or spent. ○ is a meter that resets: use pencil."


class Track(NamedTuple):
    label: str  # `HITS`
    reading: str  # `2/3`
    boxes: str  # `■□□`
    layer: Layer


class StatblockReference(NamedTuple):
    page: int
    note: str  # such as "as Goblin" for one that was renamed, or "edited"


class Row(NamedTuple):
    """The values that the template `row.html` reads."""

    order: str
    name: str
    side: Side | None  # a clock has none
    subtitle: str
    fixed_values: str
    tracks: Sequence[Track]
    conditions: Sequence[str]
    facts: Sequence[Fact] = ()
    portrait: InlineImage | None = None
    traits: Sequence[TraitRow] = ()
    has_conditions: bool = True  # false of an extra turn and of a clock
    statblock_page: int | None = None


def _track(gauge: Gauge) -> Track:
    label = shortened(gauge.label, _MAX_LABEL_LENGTH)
    counts_up = isinstance(gauge, PipsGauge) or (isinstance(gauge, BoxesGauge) and gauge.counts_harm)
    ticked = min(gauge.full, gauge.value if counts_up else gauge.full - gauge.value)
    reading = f"{gauge.value}/{gauge.full}" if ticked else str(gauge.full)
    if isinstance(gauge, PipsGauge) and gauge.next_full != gauge.full:
        reading += f" → {gauge.next_full}"
    if gauge.modifier:
        reading += f" {signed(gauge.modifier)}"
    if gauge.full > _MAX_BOXES:
        return Track(label, reading, "→ ____ " * 5, gauge.layer)
    filled, empty = ("●", "○") if isinstance(gauge, PipsGauge) else ("■", "□")
    return Track(label, reading, tick_boxes(ticked, gauge.full, filled, empty), gauge.layer)


def _unbroken(text: str) -> str:
    """Keep a short text, such as a stat and its value, on one line."""
    return text.replace(" ", "\N{NO-BREAK SPACE}") if len(text) <= _MAX_LABEL_LENGTH else text


def _split_gauges(gauges: Iterable[Gauge]) -> tuple[str, list[Track]]:
    """Return one line of text for the values that hits do not change, and a track for each of the others."""
    fixed, tracks = [], []
    for gauge in gauges:
        if gauge.modifier and (isinstance(gauge, NumberGauge) or not gauge.full):
            fixed.append(f"{gauge.label} {gauge.statblock_text} {signed(gauge.modifier)}")
        elif isinstance(gauge, BandsGauge) or (
            isinstance(gauge, NumberGauge) and (gauge.value or gauge.layer == "guard")
        ):
            fixed.append(str(gauge))
        elif gauge.full:
            tracks.append(_track(gauge))
        if gauge.temp:
            tracks.append(_track(BarGauge("health", "Temp", gauge.temp, gauge.temp)))
        if isinstance(gauge, BarGauge) and gauge.notch is not None:
            fixed.append(f"{gauge.notch_label} {gauge.notch}")
    return " · ".join(map(_unbroken, fixed)), tracks


def round_boxes(round_: int) -> str:
    return str(round_) if round_ > _ROUND_BOXES else tick_boxes(round_, _ROUND_BOXES)


def _combat_facts(ruleset: AnyRuleset, profile: Profile, target: Target[Any, Any]) -> tuple[list[Fact], list[Fact]]:
    """Return the facts that a row shares with others of its kind, and then those that it has to track for itself."""
    attacks, tracked = list[Fact](), ability_facts.counter_facts(ruleset, target)
    for attack in ability_facts.not_set_aside(ruleset, target, profile.attacks):
        is_tracked = attack.is_limited or attack.trigger or attack.phase
        (tracked if is_tracked else attacks).append(ability_facts.attack_fact(ruleset, profile, target, attack))
    if len(attacks) > _MAX_ATTACKS:
        attacks[_MAX_ATTACKS - 1 :] = [Fact("", f"and {len(attacks) - _MAX_ATTACKS + 1} more: see its statblock")]
    for title, facts in own_sections(ruleset, target):
        (tracked if title == ability_facts.PHASES else attacks).extend(fact for fact in facts if fact.affects_hits)
    listed_items = {item.name for item in profile.stats.items}
    return attacks, [
        *tracked,
        *(fact for fact in ability_facts.item_facts(profile, target) if fact.name in listed_items),
    ]


def _unrepeated_abilities(
    ruleset: AnyRuleset, profile: Profile, target: Target[Any, Any], last_listed: dict[object, object]
) -> tuple[list[Fact], list[TraitRow]]:
    """Return a row's facts and traits. If the last of its kind had the same, return only those that need tracking."""
    facts, tracked = _combat_facts(ruleset, profile, target)
    traits = ability_facts.trait_rows(ruleset, profile, target)
    kind, listed = (profile.stats, profile.attacks, profile.traits), (facts, [trait.name for trait in traits])
    if last_listed.get(kind) == listed:
        return tracked, [trait._replace(text="") for trait in traits if trait.limits]
    last_listed[kind] = listed
    return [*facts, *tracked], traits


def _defence_facts(ruleset: AnyRuleset, target: Target[Any, Any]) -> list[Fact]:
    """Return only what a hit on the combatant needs: such facts as its resistances, and the game's own counters."""
    facts = [fact for _, facts in own_sections(ruleset, target) for fact in facts if fact.affects_hits]
    return [*facts, *ability_facts.counter_facts(ruleset, replace(target, profile=None))]


def _order_text(fight: Fight, slot_id: int, blank: bool) -> str:
    """Return the initiative. A blank sheet keeps only what no roll decides."""
    participant, profile = fight.participants[slot_id], fight.profiles.get(slot_id)
    if participant.leader in fight.profiles:
        return ""
    is_fixed = isinstance(participant.initiative, str) or (profile and profile.acts_at == participant.initiative)
    return "___" if participant.initiative is None or (blank and not is_fixed) else str(participant.initiative)


def _placement_notes(fight: Fight, who: int, blank: bool) -> list[str]:
    participant, leader = fight.participants[who], fight.profiles.get(fight.participants[who].leader or 0)
    arrives_later = participant.arrives > 1 and (blank or not fight.has_arrived(who))
    notes = [
        f"acts with {leader.name}" if leader else "",
        "hidden" if participant.hidden else "",
        f"known as {participant.alias}" if participant.alias else "",
        f"arrives in round {participant.arrives}" if arrives_later else "",
    ]
    if blank:
        return notes
    return [
        participant.withdrawn or "",
        "changed sides" if participant.first_side else "",
        "interrupts" if who in fight.turn.interrupting else "",
        "" if participant.readied is None else join_nonempty(": ", "readied", participant.readied),
        *notes,
    ]


def _marked(name: str, is_acting: bool, is_companion: bool = False) -> str:
    return join_nonempty(" ", "▶" if is_acting else "", "↳" if is_companion else "", name)


def sheet_rows(scene: Scene, blank: bool, references: Mapping[int, StatblockReference] | None) -> Iterator[str]:
    """Yield a row for each turn.

    `references` is None unless the sheet is part of a pack. A pack does not repeat the party's abilities on each sheet.
    """
    fight, last_listed = scene.fight, dict[object, object]()
    active = None if blank else fight.turn.active_slot
    acting = [] if active is None else [active] if is_extra_slot(active) else turn_takers(fight)
    for slot_id in fight.order.slot_ids:
        if (who := fight.owner_of(slot_id)) is None:
            continue
        profile, order = fight.profiles[who], _order_text(fight, slot_id, blank)
        name = _marked(profile.name, slot_id in acting, fight.participants[slot_id].leader in fight.profiles)
        if is_extra_slot(slot_id):
            slots = fight.slots_of(who)
            subtitle = f"turn {slots.index(slot_id) + 1} of {len(slots)}"
            yield render("row", row=Row(order, name, profile.side, subtitle, "", (), (), has_conditions=False))
            continue
        ruleset, target, reference = scene.ruleset_of(who), fight.target(who), (references or {}).get(who)
        if blank:
            target = replace(target, pools=ruleset.restored_pools(target), conditions=())
        if references is not None and profile.side.is_party:
            facts, traits = _defence_facts(ruleset, target), list[TraitRow]()
        else:
            facts, traits = _unrepeated_abilities(ruleset, profile, target, last_listed)
        # The phases have lines of their own.
        extra_stats = () if profile.side.is_hazard else ruleset.display.extra_stats(copy_with(profile.stats, phases=()))
        notes = (
            ruleset.display.down_state(target) if ruleset.is_down(target) else profile.role_or_side,
            reference.note if reference else "",
            *status_notes(ruleset, target),
            *_placement_notes(fight, who, blank),
            *map(_unbroken, extra_stats),
        )
        if isinstance(scene, Party) and (details := describe_details(scene.members[who])):
            facts = [Fact("Character", details), *facts]
        fixed_values, tracks = _split_gauges(ruleset.display.gauges(target))
        conditions = [condition_text(condition, profile, fight.turn.round) for condition in target.conditions]
        subtitle, page = join_nonempty(" · ", *notes), reference.page if reference else None
        row = Row(order, name, profile.side, subtitle, fixed_values, tracks, conditions, facts)
        yield render("row", row=row._replace(traits=traits, statblock_page=page))


def handout_row(order: str, combatant: VisibleCombatant, portrait: InlineImage | None) -> str:
    name = _marked(combatant.name, combatant.acting, bool(combatant.leader))
    states = [badge.text for badge in combatant.badges if badge.is_warning and not badge.is_prediction]
    notes = (*combatant.notes, f"acts with {combatant.leader}" if combatant.leader else "")
    subtitle = join_nonempty(" · ", combatant.side.capitalize(), combatant.state, *states, *notes, combatant.reminder)
    fixed_values, tracks = _split_gauges(combatant.gauges)
    conditions = [badge.text for badge in combatant.badges if not badge.is_warning]
    return render(
        "row", row=Row(order, name, combatant.side, subtitle, fixed_values, tracks, conditions, portrait=portrait)
    )


def sheet_clock_row(clock: Clock, blank: bool) -> str:
    """A blank sheet empties the encounter's own clocks. The campaign's do not start again with a fight."""
    filled = 0 if blank and not clock.of_campaign else clock.filled
    notes = {"each round": clock.each_round, "of the campaign": clock.of_campaign, "secret": clock.secret}
    return clock_row(VisibleClock(clock.name, filled, clock.size), [note for note, is_true in notes.items() if is_true])


def clock_row(clock: VisibleClock, notes: Sequence[str] = ()) -> str:
    track = _track(BoxesGauge("guard", "", clock.filled, clock.size, counts_harm=True))
    subtitle = join_nonempty(" · ", "Clock", *notes)
    return render("row", row=Row("", clock.name, None, subtitle, "", [track], (), has_conditions=False))

"""How a Grit combatant is shown: its gauges, hints and printed sections."""

from dataclasses import replace
from fractions import Fraction

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.gauges import BarGauge, ErodingGauge, Gauge, PipsGauge
from gritkeeper.domain.ruleset.parts.display import Display, Fact, Section
from gritkeeper.domain.views.ability_facts import phase_section
from gritkeeper.rulesets.grit import models
from gritkeeper.rulesets.grit.models import DR, GRIT, HITS, GritAttack, GritPhase, GritTarget, House, Pools, Stats


def _with_own_grit(stats: Stats) -> list[GritPhase]:
    return [phase for phase in stats.ordered_phases if phase.grit is not None]


def _phase_grit_text(phase: GritPhase) -> str:
    return "" if phase.grit is None else f"base Grit {phase.grit}"


def _public_meter(target: GritTarget, meter: PipsGauge) -> PipsGauge:
    """Return the meter as the players see it: with what erosion will do, but not what a new phase or modifier will.

    Its size leaves out secret modifiers. It is broken only if the real one is, since the players see that happen.
    """
    pools = target.pools
    base, full = models.present_base_grit(target) - pools.secret_bonus, max(0, meter.full - pools.secret_bonus)
    value = full if meter.broken else max(0, min(meter.value, full - 1))
    return replace(meter, value=value, full=full, next_full=max(0, base - pools.erosion), uneroded=base)


class GritDisplay(Display[House, Stats, Pools]):
    columns = {"guard": GRIT, "armor": DR, "health": HITS}
    column_shares = (43, 31, 35)

    def own_gauges(self, target: GritTarget) -> tuple[Gauge, ...]:
        stats, pools = target.stats, target.pools
        gauges: list[Gauge] = []
        modifier = target.modifier_to("dr")
        if not stats.is_player:
            next_ceiling, uneroded = models.next_ceiling(target), models.next_base_grit(target)
            gauges.append(PipsGauge("guard", GRIT, pools.filled, pools.ceiling, next_ceiling, uneroded))
        for id_, pool, value in zip(stats.dr_ids, stats.dr, pools.dr, strict=True):
            gauges.append(ErodingGauge("armor", id_, value, pool.value, pool.type or "", modifier=modifier))
        if modifier > 0 and not stats.dr:
            gauges.append(ErodingGauge("armor", DR, 0, 0, modifier=modifier))
        return (*gauges, BarGauge("health", HITS, pools.hits, target.effective("hits")))

    def public_gauges(self, target: GritTarget) -> tuple[Gauge, ...]:
        gauges = self.gauges(target)
        return tuple(_public_meter(target, gauge) if isinstance(gauge, PipsGauge) else gauge for gauge in gauges)

    def health_fraction(self, target: GritTarget) -> Fraction:
        return Fraction(target.pools.hits, max(1, target.effective("hits")))  # quicker than through the gauges

    def extra_stats(self, stats: Stats) -> tuple[str, ...]:
        if stats.is_player:
            return (f"AF {stats.af}", f"DF {stats.df}", f"EF {stats.ef}")
        return tuple(f"below {phase.below_percent}% HITS: base Grit {phase.grit}" for phase in _with_own_grit(stats))

    def next_hit_hint(self, target: GritTarget) -> Phrase:
        stats, pools = target.stats, target.pools
        if not pools.hits:
            return (Span("Down.", "strong"), Span(" Any healing brings them back up."))
        grit_left = pools.ceiling - pools.filled
        untyped_dr = max((value for pool, value in zip(stats.dr, pools.dr, strict=True) if not pool.type), default=0)
        to_hits = grit_left + target.effective("dr", untyped_dr)
        untyped = " untyped" if any(pool.type for pool in stats.dr) else ""
        to_drop = (Span(f"{to_hits + pools.temp + pools.hits}{untyped}", "strong"), Span(" in one hit drops them."))
        if grit_left:
            return (Span(f"{grit_left} more", "guard"), Span(" breaks Grit. "), *to_drop)
        if stats.is_player:
            return to_drop
        state = Span("Grit is broken", "alert") if pools.ceiling else Span("No Grit", "strong")
        return (state, Span(": any hit erodes DR. " if any(pools.dr) else ". "), *to_drop)

    def player_reminder(self, target: GritTarget) -> str:
        pools = target.pools
        if target.stats.is_player or not pools.ceiling or pools.filled < pools.ceiling:
            return ""
        return "Any hit now erodes DR" if any(pools.dr) else "Every hit now goes to HITS"

    def statblock_sections(self, target: GritTarget) -> tuple[Section, ...]:
        stats = target.effective_stats
        if stats.is_player:
            return (Section("Defences", [Fact.of_scores("", {"AF": stats.af, "DF": stats.df, "EF": stats.ef})]),)
        return (phase_section(target, HITS, _phase_grit_text),) if stats.phases else ()

    def attack_note(self, profile: Profile, attack: GritAttack) -> str:
        if profile.stats.is_player:
            return "crits erode Grit" if attack.erodes else ""
        return attack.defence if attack.tl is None else f"{attack.defence} against TL {attack.tl}"

"""How an Armor Points combatant is shown: its gauges, hints and printed sections."""

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.domain.ruleset.gauges import BarGauge, Gauge, NumberGauge
from gritkeeper.domain.ruleset.parts.display import Display, Fact, Section
from gritkeeper.domain.values import Value
from gritkeeper.rulesets.armor_points.models import AC, AP, DR, HP, PointsAttack, PointsTarget, Pools, Stats
from gritkeeper.rulesets.armor_points.upkeep import hourly_rate, smith_quote


class PointsDisplay(Display[Value, Stats, Pools]):
    columns = {"guard": AC, "armor": AP, "health": HP}
    column_shares = (2, 5, 5)
    down_label = "Incapacitated"
    secret_gauges = (AC,)

    def own_gauges(self, target: PointsTarget) -> tuple[Gauge, ...]:
        own, stats, pools = target.stats, target.effective_stats, target.pools
        return (
            NumberGauge.of("guard", AC, own.ac, effective=stats.ac),
            *([NumberGauge.of("armor", DR, own.dr, effective=stats.dr)] if own.dr or stats.dr else []),
            BarGauge("armor", AP, pools.ap, stats.total_ap),
            BarGauge("health", HP, pools.hp, stats.hp),
        )

    def next_hit_hint(self, target: PointsTarget) -> Phrase:
        stats, pools = target.effective_stats, target.pools
        if pools.fate != "unsettled":
            return (Span(f"{pools.fate.capitalize()}.", "strong"), Span(" At 0 HP, with no death saves due."))
        if pools.death_saves_due:
            rolls = f" Rolled so far: {', '.join(map(str, pools.death_rolls))}." if pools.death_rolls else ""
            return (Span("Death saves are due.", "alert"), Span(rolls))
        if not pools.hp:
            return (Span("Incapacitated.", "strong"), Span(" No death saves without a wound."))
        ac, to_drop = Span(str(stats.ac), "guard"), Span(str(stats.dr + pools.ap + pools.temp + pools.hp), "strong")
        return (Span("A roll of "), ac, Span(" hits. "), to_drop, Span(" in one hit drops them."))

    def states(self, target: PointsTarget) -> tuple[str, ...]:
        pools = target.pools
        wounds = (pluralize(pools.wounds, "wound"),) if pools.wounds else ()
        if pools.death_saves_due:
            return ("Death saves", *wounds)
        return ("Stable", *wounds) if pools.fate == "stable" else wounds

    def details(self, target: PointsTarget) -> tuple[Section, ...]:
        [section] = self.statblock_sections(target)
        smith = [Fact("A smith", smith_quote(target))] if target.pools.ap < target.effective_stats.total_ap else []
        return (Section(section.title, [*section.facts, *smith]),)

    def statblock_sections(self, target: PointsTarget) -> tuple[Section, ...]:
        stats = target.effective_stats
        facts = [
            Fact.of_scores("Saves", {ability: f"{stats.save_bonus(ability):+}" for ability in ABILITIES}),
            Fact("Resists", ", ".join(stats.resist), affects_hits=True),
            Fact("Shield", f"{stats.shield_ap} of the AP" if stats.shield_ap else ""),
            Fact("Each hour", f"rests {hourly_rate(stats.con)} HP, or mends {hourly_rate(stats.fine_motor)} AP"),
        ]
        return (Section(f"{stats.size.capitalize()} creature", [fact for fact in facts if fact.text]),)

    def down_state(self, target: PointsTarget) -> str:
        return "Dead" if target.pools.fate == "dead" else self.down_label

    def attack_note(self, profile: Profile, attack: PointsAttack) -> str:
        if attack.save is None:
            return f"{attack.to_hit:+} to hit"
        return f"{attack.save} save{'' if attack.dc is None else f' DC {attack.dc}'} for {attack.success}"

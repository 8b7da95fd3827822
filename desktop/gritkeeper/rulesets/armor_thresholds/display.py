"""How an Armor Thresholds combatant is shown: its gauges, hints and printed sections."""

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import BandsGauge, BoxesGauge, Gauge, NumberGauge
from gritkeeper.domain.ruleset.parts.display import Display, Fact, Section
from gritkeeper.rulesets.armor_thresholds import models
from gritkeeper.rulesets.armor_thresholds.models import EVASION, HP, THRESHOLDS, House, Pools, Stats, ThresholdsTarget


class ThresholdsDisplay(Display[House, Stats, Pools]):
    columns = {"guard": EVASION, "armor": THRESHOLDS, "health": HP}
    column_shares = (2, 5, 4)
    secret_gauges = (EVASION,)
    down_label = "Downed"

    def down_state(self, target: ThresholdsTarget) -> str:
        return "Dead" if target.pools.fate == "dead" else self.down_label

    def states(self, target: ThresholdsTarget) -> tuple[str, ...]:
        return ("Stable",) if target.pools.fate == "stable" else ()

    def own_gauges(self, target: ThresholdsTarget) -> tuple[Gauge, ...]:
        return (
            NumberGauge.of("guard", EVASION, target.stats.evasion, effective=target.effective("evasion")),
            BandsGauge("armor", THRESHOLDS, 0, 0, models.band_starts(target)),
            BoxesGauge("health", HP, target.pools.hp, target.effective("hp")),
        )

    def next_hit_hint(self, target: ThresholdsTarget) -> Phrase:
        if target.pools.fate == "dead":
            return (Span("Dead.", "strong"), Span(" Healing does nothing."))
        if target.pools.fate == "stable":
            return (Span("Stable.", "strong"), Span(" Any healing brings them back up."))
        if not target.pools.hp:
            return (Span("Downed.", "strong"), Span(" Nothing kills on its own: you may mark them stable or dead."))
        one, two, three = (str(target.effective("evasion") + start) for start in models.band_starts(target))
        light = (Span(one, "armor"), Span(" costs 1 HP, ")) if one != two else ()
        rest = (Span(two, "armor"), Span(" costs 2 HP, and "), Span(three, "armor"), Span(" costs 3."))
        return (Span("An attack roll of "), *light, *rest)

    def condition_note(self, target: ThresholdsTarget, condition: Condition) -> str:
        return "immune" if condition.tick and condition.tick.type in target.stats.immune else ""

    def details(self, target: ThresholdsTarget) -> tuple[Section, ...]:
        _bands, damage_types = self.statblock_sections(target)
        return (damage_types,)

    def statblock_sections(self, target: ThresholdsTarget) -> tuple[Section, ...]:
        stats = target.stats
        light, heavy, crushing = models.band_starts(target)
        scores = ((f"Light {light}", "1 HP"), (f"Heavy {heavy}", "2 HP"), (f"from {crushing}", "3 HP"))
        bands = " · ".join(f"{band}: {cost}" for band, cost in scores)
        traits = {"Resists": stats.resist, "Vulnerable to": stats.vulnerable, "Immune to": stats.immune}
        facts = [Fact(name, ", ".join(types), affects_hits=True) for name, types in traits.items() if types]
        return Section("Damage", [Fact("", bands, scores=scores)]), Section("Damage types", facts)

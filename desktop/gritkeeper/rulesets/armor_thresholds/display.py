"""Armor Thresholds in gauges and words."""

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.display import Display, Fact, Section
from gritkeeper.domain.ruleset.gauges import Bands, Boxes, Figure, Gauge
from gritkeeper.rulesets.armor_thresholds import damage
from gritkeeper.rulesets.armor_thresholds.models import House, Pools, Stats, ThresholdsTarget


class ThresholdsDisplay(Display[House, Stats, Pools]):
    columns = {"guard": "Evasion", "armor": damage.BANDS, "health": "HP"}
    column_shares = (2, 5, 4)
    secret_gauges = ("Evasion",)
    down_label = "Downed"

    def down_state(self, target: ThresholdsTarget) -> str:
        return "Dead" if target.pools.fate == "dead" else self.down_label

    def states(self, target: ThresholdsTarget) -> tuple[str, ...]:
        return ("Stable",) if target.pools.fate == "stable" else ()

    def gauges(self, target: ThresholdsTarget) -> tuple[Gauge, ...]:
        stats = target.stats
        return (
            Figure.of("guard", "Evasion", stats.evasion),
            Bands("armor", damage.BANDS, 0, 0, stats.band_starts()),
            Boxes("health", "HP", target.pools.hp, stats.hp),
        )

    def next_hit_hint(self, target: ThresholdsTarget) -> Phrase:
        if target.pools.fate == "dead":
            return (Span("Dead.", "strong"), Span(" Healing does nothing."))
        if target.pools.fate == "stable":
            return (Span("Stable.", "strong"), Span(" Any healing brings them back up."))
        if not target.pools.hp:
            return (Span("Downed.", "strong"), Span(" Nothing kills on its own: you may mark them stable or dead."))
        one, two, three = (str(target.stats.evasion + start) for start in target.stats.band_starts())
        light = (Span(one, "armor"), Span(" costs 1 HP, ")) if one != two else ()
        rest = (Span(two, "armor"), Span(" costs 2 HP, and "), Span(three, "armor"), Span(" costs 3."))
        return (Span("An attack roll of "), *light, *rest)

    def condition_note(self, target: ThresholdsTarget, condition: Condition) -> str:
        return "immune" if condition.tick and condition.tick.type in target.stats.immune else ""

    def details(self, target: ThresholdsTarget) -> tuple[Section, ...]:
        return self.statblock_sections(target)[1:]

    def statblock_sections(self, target: ThresholdsTarget) -> tuple[Section, ...]:
        stats = target.stats
        light, heavy, crushing = stats.band_starts()
        bands = f"Light {light}: 1 HP · Heavy {heavy}: 2 HP · from {crushing}: 3 HP"
        lists = {"Resists": stats.resist, "Vulnerable to": stats.vulnerable, "Immune to": stats.immune}
        return (
            Section("Damage", [Fact("", bands)]),
            Section(
                "Damage types",
                [Fact(name, ", ".join(types), affects_hits=True) for name, types in lists.items() if types],
            ),
        )

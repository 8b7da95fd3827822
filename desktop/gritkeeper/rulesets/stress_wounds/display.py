"""How a Stress & Wounds combatant is shown: its gauges, hints, buttons and printed sections."""

from dataclasses import replace
from fractions import Fraction

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import BarGauge, BoxesGauge, Gauge, NumberGauge
from gritkeeper.domain.ruleset.parts.display import Display, Fact, QuickAction, Section
from gritkeeper.rulesets.stress_wounds import harm, models, turn
from gritkeeper.rulesets.stress_wounds.condition_ids import WITHERED
from gritkeeper.rulesets.stress_wounds.dice_pool import defence_pool
from gritkeeper.rulesets.stress_wounds.models import House, Pools, Stats, StressAttack, StressTarget
from gritkeeper.rulesets.stress_wounds.stress import max_stress, stress_left
from gritkeeper.rulesets.stress_wounds.turn import STRAIN_COST
from gritkeeper.rulesets.stress_wounds.upkeep import RESTS_TO_END_WITHERED


class StressDisplay(Display[House, Stats, Pools]):
    columns = {"guard": "TN · Strain", "armor": "DR", "health": "Stress · Wounds"}
    column_shares = (4, 2, 5)
    secret_gauges = (models.STRAIN,)
    gauges_beside_stack = (models.STRAIN,)

    def extra_stats(self, stats: Stats) -> tuple[str, ...]:
        words = (
            f"Tier {stats.tier}" if stats.tier.isdecimal() else stats.tier,
            "" if stats.threat is None else f"Threat {stats.threat}",
            f"d{stats.die}" if stats.die else "",
            "shield" if stats.shield else "",
        )
        return tuple(filter(None, words))

    def health_fraction(self, target: StressTarget) -> Fraction:
        """Stress counts for a third, since only Wounds take anyone down."""
        stats, pools = target.effective_stats, target.pools
        stress, full_stress = stress_left(self.house, target), max(1, max_stress(self.house, target))
        wounds_left, max_wounds = stats.max_wounds - pools.wounds, stats.max_wounds
        return Fraction(stress * max_wounds + 2 * wounds_left * full_stress, 3 * full_stress * max_wounds)

    def states(self, target: StressTarget) -> tuple[str, ...]:
        return (
            ("Critical",) if target.pools.wounds == target.effective_stats.max_wounds and not target.pools.down else ()
        )

    def next_hit_hint(self, target: StressTarget) -> Phrase:
        stats, pools = target.effective_stats, target.pools
        if pools.down:
            return (Span("Down.", "strong"), Span(" Treating a Wound brings them back up."))
        to_wound = stats.dr + pools.temp + min(self.house.wound_threshold(stats), stress_left(self.house, target)) + 1
        if wounds_left := stats.max_wounds - pools.wounds:
            consequence = Span(f"{pluralize(wounds_left, 'more Wound')} and they are critical.")
        else:
            consequence = Span("It takes them down.", "alert")
        return (Span(str(to_wound), "strong"), Span(" in one hit is a Wound. "), consequence)

    def statblock_sections(self, target: StressTarget) -> tuple[Section, ...]:
        if not target.side.is_friendly:
            return (self._stats_section(target),)
        dice = dict.fromkeys(models.APPROACHES, "no shield")
        for approach in target.effective_stats.approaches:
            pool = defence_pool(self.house, target, approach)
            dice[approach] = f"{pool.dice}d{pool.sides}"
        pools = Fact.of_scores("", {approach.capitalize(): text for approach, text in dice.items()})
        return Section("Defence pools", [pools]), self._stats_section(target)

    def _stats_section(self, target: StressTarget) -> Section:
        stats = target.effective_stats
        facts = [
            Fact.of_scores("", {stat.capitalize(): getattr(stats, stat) for stat in models.STATS}),
            Fact("Skills", ", ".join(f"{skill.name} {skill.dice}" for skill in stats.skills)),
            Fact("Wound Threshold", str(self.house.wound_threshold(stats))),
            Fact("Armor dice", "" if stats.armor is None else str(stats.armor)),
        ]
        return Section(" · ".join(("Stats", *self.extra_stats(stats))), [fact for fact in facts if fact.text])

    def attack_note(self, profile: Profile, attack: StressAttack) -> str:
        roll = f"TN {attack.tn}" if attack.tn else ""
        if profile.side.is_friendly:
            roll = " + ".join(filter(None, (attack.stat.capitalize(), attack.skill)))
        riders = {"Success": attack.on_success, "Critical": attack.on_critical}
        return " · ".join(filter(None, (roll, *(f"{name} on {tier}" for tier, name in riders.items() if name))))

    def condition_note(self, target: StressTarget, condition: Condition) -> str:
        return f"{target.pools.rests} of {RESTS_TO_END_WITHERED} rests had" if condition.counts_as(WITHERED) else ""

    def turn_actions(self, target: StressTarget) -> tuple[QuickAction, ...]:
        if target.pools.down:
            return ()
        buttons = []
        for what in turn.BLOCKING_CONDITIONS:
            left, reason = turn.available(target, what)
            suffix = f" ×{left}" if left > 1 else ""
            label = what.capitalize() + (suffix if left else f": {reason}")
            buttons.append(QuickAction(label, "spend", {"what": what}, left > 0, "Click once it is spent"))
        if target.effective("strain"):
            label, can_afford = f"Extra Maneuver, {STRAIN_COST} Strain", target.pools.strain >= STRAIN_COST
            buttons.append(QuickAction(label, "strain", {"use": "maneuver"}, can_afford))
        return tuple(buttons)

    def details(self, target: StressTarget) -> tuple[Section, ...]:
        stats, pools = target.effective_stats, target.pools
        approaches = stats.approaches if target.side.is_friendly else []
        facts = [Fact(name.capitalize(), str(defence_pool(self.house, target, name))) for name in approaches]
        if pools.edge:
            facts.append(Fact("Next attack", "+1 die, from a critical Dodge"))
        if not pools.down:  # a Reaction is spent on the turns of others, so the inspector has its button too
            left, reason = turn.available(target, "reaction")
            spend = QuickAction("Spend", "spend", {"what": "reaction"}, left > 0)
            facts.append(Fact("Reaction", "ready" if left else reason, spend, only_in_fight=True))
        if stats.strain:
            seize = QuickAction("Seize", "strain", {"use": "seize"}, pools.strain >= STRAIN_COST and not pools.seized)
            text = "already seized" if pools.seized else f"{STRAIN_COST} Strain to act next"
            facts.append(Fact("Initiative", text, seize, only_in_fight=True))
        return Section("Rolls", facts), Section("Stats", self._stats_section(target).facts)

    def own_gauges(self, target: StressTarget) -> tuple[Gauge, ...]:
        stats, pools = target.effective_stats, target.pools
        stress, most = stress_left(self.house, target), max_stress(self.house, target)
        own_tn, tn = (self.house.defense_tn(each) for each in (target.unmodified, target))
        return (
            *([NumberGauge.of("guard", models.TN, own_tn, effective=tn)] if target.side.is_enemy else []),
            *([BoxesGauge("guard", models.STRAIN, pools.strain, stats.strain)] if stats.strain else []),
            NumberGauge.of("armor", models.DR, target.stats.dr, effective=stats.dr),
            BarGauge("health", models.STRESS, stress, most, self.house.wound_threshold(stats), "Wound Threshold"),
            BoxesGauge("health", models.WOUNDS, pools.wounds, stats.max_wounds, counts_harm=True),
        )

    def warnings(self, target: StressTarget) -> tuple[str, ...]:
        return tuple(filter(None, (_tick_warning(self.house, target), *self.states(target))))

    def house_rule_texts(self) -> dict[str, str]:
        tiers = {"partial": "a Partial or better", "success": "a Success or better", "critical": "a Critical"}
        threats = sorted(self.house.threats, key=lambda row: row.threat)
        tags = (f"{row.tag.capitalize()} inflicts {row.condition} on {tiers[row.tier]}." for row in self.house.tags)
        return {"threats": " ".join(f"Threat {row.threat} is TN {row.tn}." for row in threats), "tags": " ".join(tags)}


def _tick_warning(house: House, target: StressTarget) -> str:
    pools = target.pools
    for condition in target.conditions:
        if condition.tick and not pools.down:
            pools = harm.tick(house, replace(target, pools=pools), (condition.tick,)).pools
    if pools.down != target.pools.down:
        return "Tick will drop them"
    return "Tick will Wound" if pools.wounds > target.pools.wounds else ""

"""Stress & Wounds' defaults and advice for forms, and its hints for forecasts."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import count

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.ruleset.actions import AnyTarget, Outcome
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints, RollOutcome
from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.domain.values import Inputs, Value, copy_with
from gritkeeper.rulesets.stress_wounds import prompts
from gritkeeper.rulesets.stress_wounds.condition_ids import AFFECTING_DICE, FRIGHTENED, WEAKENED, WITHERED
from gritkeeper.rulesets.stress_wounds.models import (
    GUESSED_TAGS,
    GUESSED_THREATS,
    STRESS,
    TIERS,
    AttackRoll,
    Defend,
    House,
    Pools,
    Stats,
    StressAttack,
    StressTarget,
)
from gritkeeper.rulesets.stress_wounds.stress import stress_left

_WOUND, _OVER_THRESHOLD, _PAST_STRESS = "A Wound", "A Wound, over the Threshold", "A Wound, past 0 Stress"


class StressFormHints(FormHints[House, Stats, Pools]):
    example_health = 2

    def house_rules_note(self) -> str:
        levels = [str(row.threat) for row in self.house.threats if row in GUESSED_THREATS]
        tags = [row.tag for row in self.house.tags if row in GUESSED_TAGS]
        rows = [f"the TN of Threat {', '.join(levels)}"] if levels else []
        if tags:
            rows.append(f"the condition for {', '.join(tags)}")
        return f"The game publishes no tables, so these are our guesses: {'; '.join(rows)}." if rows else ""

    def stat_advice(self, stats: Stats) -> tuple[str, ...]:
        wounds = pluralize(stats.max_wounds, "Wound")
        stress, threshold = self.house.full_stress(stats), self.house.wound_threshold(stats)
        derived = f"Stress {stress}, Wound Threshold {threshold}, {wounds}."
        if stats.threat is None or stats.defense_tn is not None:
            return (derived,)
        row, threat = self.house.threat_row(stats.threat), f"Threat {stats.threat}"
        if row is None:
            return derived, f"{threat} is below every level in the Rules screen's table, so the Defense TN is 1."
        caveat = " That is our guess: the Rules screen can change it." if row in GUESSED_THREATS else ""
        return derived, f"{threat} gives Defense TN {row.tn}.{caveat}"

    def default_inputs(self, target: StressTarget, action: str) -> Inputs:
        if action != "rest":
            return {}
        stats = target.effective_stats
        lost_stress = self.house.full_stress(stats) - stress_left(self.house, target)
        return {"stress": lost_stress, "strain": stats.strain - target.pools.strain}


class StressForecastHints(ForecastHints[Stats, Pools]):
    attacks_change_attacker = True
    conditions_read = WEAKENED, WITHERED
    conditions_reacted_to = (WITHERED,)
    house: House
    usual_effects = (_WOUND, _OVER_THRESHOLD, _PAST_STRESS)
    assumptions = (
        "Nobody spends Strain or counter-attacks. Defenders use their best pool, with the skill that they used last. "
        "One who has all their Wounds still fights, and goes down at the next."
    )

    def pools_key(self, pools: Pools) -> Pools:
        """A forecast attacks once in each turn, without asking whether the Action is spent."""
        return pools if pools.actions == 1 else copy_with(pools, actions=1)

    def roll_state_key(self, target: StressTarget) -> Hashable:
        """An enemy rolls no defence, so only its TN can change."""
        return target.stat_modifiers if target.side.is_enemy else (_dice_state(target), target.pools.defence_skills)

    def attacker_key(self, attacker: StressTarget, roll_state_key: Hashable) -> Hashable:
        fear = attacker.find_condition(FRIGHTENED)
        return _dice_state(attacker), attacker.pools.edge, fear.by if fear else None

    def attack_state_key(self, attacker: AnyTarget, attack: Attack, target: StressTarget) -> Hashable:
        """An attacker only adds dice to a defence, and it does not matter why."""
        if target.side.is_enemy or attacker.side.is_hazard:
            return None
        terms = prompts.attackers_terms(target, IncomingHit(None, {}, attack, attacker))
        return sum(dice for _, dice in terms), attacker.stat_modifiers

    def simplest_inputs(self, inputs: Inputs) -> Inputs:
        """A defence that negates the hit does the same with any number of successes in its tier."""
        successes, tn = inputs.get("successes"), inputs.get("tn")
        if not ("approach" in inputs and isinstance(successes, int) and isinstance(tn, int) and successes > tn):
            return inputs
        tier = self.house.tier(successes, tn)
        return inputs | {"successes": next(each for each in count(tn) if self.house.tier(each, tn) == tier)}

    def roll_stats_key(self, target: StressTarget, attack: Attack) -> Hashable:
        return self.house.defense_tn(target) if target.side.is_enemy else None

    def conditions_inflicted(self, attacks: Sequence[Attack]) -> Iterator[str]:
        for attack in attacks:
            yield attack.condition
            if isinstance(attack, StressAttack):
                yield from (attack.on_success, attack.on_critical)
            tags = {word for part in parse_formula(attack.formula) for word in part.type_and_tags}
            yield from (row.condition for row in self.house.tags if row.tag in tags)

    def condition_key(self, condition: Condition) -> Condition:
        return copy_with(condition, source="", by=condition.by if condition.counts_as(FRIGHTENED) else None)

    def roll_outcome(self, target: StressTarget, action: Value, outcome: Outcome[Pools]) -> RollOutcome:
        if isinstance(action, AttackRoll):
            tier = self.house.tier(action.successes, self.house.defense_tn(target))
            return RollOutcome(TIERS.index(tier), tier.capitalize())
        if isinstance(action, Defend):
            tier = self.house.tier(action.successes, action.tn)
            return RollOutcome(-TIERS.index(tier), f"Defence: {tier.capitalize()}")
        return super().roll_outcome(target, action, outcome)

    def hit_effects(self, outcome: Outcome[Pools]) -> list[str]:
        """A hit that is over the Wound Threshold leaves Stress alone, so its receipt has no step for that."""
        rules = {step.rule for step in outcome.receipt}
        effects = [_WOUND, _PAST_STRESS if STRESS in rules else _OVER_THRESHOLD] if "Wound" in rules else []
        if "Consequence" in rules:  # those of the other approaches are conditions
            effects.append("Badly placed")
        if "Advantage" in rules and outcome.pools.edge:
            effects.append("+1 die to attack")
        return [*effects, "A counter-attack"] if outcome.offer else effects

    def pool_stat(self, attacker: StressTarget, attack: Attack) -> str:
        return attack.stat if attacker.side.is_friendly and isinstance(attack, StressAttack) else ""


def _dice_state(target: StressTarget) -> Hashable:
    """Return what `dice_pool.py` reads of a combatant's state both to attack and to defend."""
    conditions = tuple(filter(target.find_condition, AFFECTING_DICE)) if target.conditions else ()
    return target.pools.wounds, conditions, target.stat_modifiers

"""The Stress & Wounds ruleset: its actions, and how its pools are made, edited and reported."""

from typing import Any

from gritkeeper.domain.damage.arithmetic import resized_pool
from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.ruleset.actions import (
    ActionKind,
    AttackMade,
    ConditionApplied,
    DamageAction,
    EncounterEnd,
    HealAction,
    Outcome,
    SetByHand,
    Target,
    Tick,
    TurnStart,
)
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import Inputs, Refusal, Value, copy_with
from gritkeeper.rulesets.stress_wounds import contests, harm, models, prompts, turn, upkeep
from gritkeeper.rulesets.stress_wounds.checks import StressChecks
from gritkeeper.rulesets.stress_wounds.condition_ids import WITHERED
from gritkeeper.rulesets.stress_wounds.conversion import StressConversion
from gritkeeper.rulesets.stress_wounds.display import StressDisplay
from gritkeeper.rulesets.stress_wounds.hints import StressForecastHints, StressFormHints
from gritkeeper.rulesets.stress_wounds.models import STRAIN, STRESS, WOUNDS, House, Pools, Stats, StressTarget
from gritkeeper.rulesets.stress_wounds.stress import max_stress, stored_when_unhurt, stress_left, with_stress

# The ids of the editable values that are no gauges. Stored commands hold them.
_DOWN, _SEIZED = "Down", "Has Seized Initiative"


class StressWounds(Ruleset[House, Stats, Pools]):
    id = "stress-wounds"
    name = "Stress & Wounds"
    known_as = "Threshold"
    own_damage_types = (*models.GAME_TAGS, MAGICAL)
    profile_model = models.StressProfile
    pools_model = Pools
    house_model = House
    starting_house = {"tags": [row.model_dump() for row in models.GUESSED_TAGS]}
    display_class = StressDisplay
    forms_class = StressFormHints
    forecast_class = StressForecastHints
    checks_class = StressChecks
    conversion_class = StressConversion
    own_actions = {
        "damage": ActionKind(DamageAction, "Damage"),
        "attack": ActionKind(models.AttackRoll, "Attack"),
        "defend": ActionKind(models.Defend, "Defend", affects_attacker=True),
        "heal": ActionKind(HealAction, "Heal"),
        "spend": ActionKind(models.Spend, "Spent"),
        "strain": ActionKind(models.Strain, "Spend Strain", in_menu=True),
        "rest": ActionKind(models.Rest, "Rest", in_menu=True, is_party_action=True),
        "treat": ActionKind(models.Treat, "Treat Wounds", in_menu=True, is_party_action=True),
        "wound": ActionKind(models.Wound, "Add Wounds", in_menu=True),
    }

    def max_health(self, target: StressTarget) -> int:
        return max_stress(self.house, target)

    def initial_pools(self, stats: Stats) -> Pools:
        return Pools(stress=stored_when_unhurt(stats), strain=stats.equipped.strain)

    def own_pools_after_edit(self, target: StressTarget, stats: Stats) -> Pools:
        house, edited = self.house, target.with_stats(stats)
        stress = resized_pool(stress_left(house, target), max_stress(house, target), max_stress(house, edited))
        pools = with_stress(house, stats, target.pools, stress)
        old, stats = target.effective_stats, edited.effective_stats
        return copy_with(
            pools,
            strain=resized_pool(pools.strain, old.strain, stats.strain),
            wounds=stats.max_wounds if pools.down else min(pools.wounds, stats.max_wounds),
        )

    def own_editable_values(self, target: StressTarget) -> tuple[EditableValue, ...]:
        stats, pools = target.effective_stats, target.pools
        return (
            EditableValue(STRESS, stress_left(self.house, target), self.max_health(target), "health", "What remains"),
            EditableValue(WOUNDS, pools.wounds, stats.max_wounds, "health"),
            EditableValue(STRAIN, pools.strain, stats.strain, "guard", "What remains"),
            EditableValue.checkbox(_DOWN, pools.down),
            EditableValue.checkbox(_SEIZED, pools.seized),
        )

    def within_limits(self, target: StressTarget) -> Pools:
        """Also store the limit that `stress_left` applies, so that Stress above a lowered maximum does not return."""
        left = min(stress_left(self.house, target), self.max_health(target))
        return with_stress(self.house, target.stats, super().within_limits(target), left)

    def _set_by_hand(self, target: StressTarget, values: dict[str, int]) -> Outcome[Pools]:
        max_wounds = target.effective_stats.max_wounds
        has_all_wounds = values[WOUNDS] == max_wounds
        if values[_DOWN] and not (has_all_wounds or target.pools.down):
            raise Refusal(f"Only one with all {max_wounds} Wounds can be down.", WOUNDS)
        pools = copy_with(target.pools, strain=values[STRAIN], wounds=values[WOUNDS])
        pools = with_stress(self.house, target.stats, pools, values[STRESS])
        is_down = bool(values[_DOWN]) and (has_all_wounds or values[WOUNDS] == target.pools.wounds)
        return Outcome(copy_with(pools, down=is_down, seized=bool(values[_SEIZED])))

    def own_resolve(
        self, target: StressTarget, action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[Pools]:
        match action:
            case models.AttackRoll():
                return contests.attack(self.house, target, action)
            case models.Defend():
                return contests.defend(self.house, target, action, attacker)
            case DamageAction():
                return harm.hit(self.house, target, action.hit, action.pierce)
            case Tick():
                return harm.tick(self.house, target, action.hit)
            case models.Wound():
                return harm.add_wounds(target.effective_stats, target.pools, action.amount)
            case models.Treat():
                return harm.add_wounds(target.effective_stats, target.pools, -action.wounds)
            case TurnStart():
                return turn.start(target.pools)
            case EncounterEnd():
                return turn.start(copy_with(target.pools, edge=False, seized=False))
            case AttackMade():
                return Outcome(copy_with(target.pools, edge=False, actions=0))
            case models.Spend():
                return turn.spend(target, action.what)
            case models.Strain():
                return turn.spend_strain(target.pools, action)
            case HealAction():
                return upkeep.heal(self.house, target, action.amount)
            case models.Rest():
                return upkeep.rest(self.house, target, action)
            case ConditionApplied() if action.condition.counts_as(WITHERED):
                return upkeep.apply_withered(self.house, target, action)
            case SetByHand():
                return self._set_by_hand(target, action.values)
        return super().own_resolve(target, action, attacker)

    def is_down(self, target: StressTarget) -> bool:
        return target.pools.down

    def can_attack(self, target: StressTarget) -> bool:
        return not (target.pools.down or any(map(target.find_condition, turn.BLOCKING_CONDITIONS["action"])))

    def report(self, target: StressTarget) -> Inputs:
        return {"stress": stress_left(self.house, target), "strain": target.pools.strain, "wounds": target.pools.wounds}

    def own_plan(self, target: StressTarget, incoming: IncomingHit) -> Plan:
        plan = prompts.plan(self.house, target, incoming)
        roller = incoming.attacker if target.side.is_enemy else target
        has_own_die = roller and isinstance(roller.stats, Stats) and roller.stats.die
        if has_own_die or not plan.fields:
            return plan
        return plan._replace(guessed_rule=f"the size of the pool dice (d{self.house.die}, unless they have their own)")

"""The rules of Stress & Wounds: which function answers each action."""

from typing import Any

from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.ruleset.actions import (
    ActionKind,
    Attacked,
    ConditionApplied,
    Damage,
    EncounterEnd,
    Heal,
    Outcome,
    SetByHand,
    Target,
    Tick,
    TurnStart,
)
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import Inputs, Value, copy_with
from gritkeeper.rulesets.stress_wounds import contests, harm, prompts, turn, upkeep
from gritkeeper.rulesets.stress_wounds.conversion import StressConversion
from gritkeeper.rulesets.stress_wounds.display import StressDisplay
from gritkeeper.rulesets.stress_wounds.hints import StressForecastHints, StressFormHints
from gritkeeper.rulesets.stress_wounds.models import (
    GUESSED_TAGS,
    OWN_TAGS,
    AttackRoll,
    Defend,
    House,
    Pools,
    Rest,
    Spend,
    Stats,
    Strain,
    StressProfile,
    StressTarget,
    Treat,
    Wound,
)


class StressWounds(Ruleset[House, Stats, Pools]):
    id = "stress-wounds"
    name = "Stress & Wounds"
    own_damage_types = (*OWN_TAGS, MAGICAL)
    profile_model = StressProfile
    pools_model = Pools
    house_model = House
    starting_house = {"tags": [row.model_dump() for row in GUESSED_TAGS]}
    display_class = StressDisplay
    forms_class = StressFormHints
    forecast_class = StressForecastHints
    conversion_class = StressConversion
    actions = {
        "damage": ActionKind(Damage, "Damage"),
        "attack": ActionKind(AttackRoll, "Attack"),
        "defend": ActionKind(Defend, "Defend", names_attacker=True),
        "heal": ActionKind(Heal, "Heal"),
        "spend": ActionKind(Spend, "Spent"),
        "strain": ActionKind(Strain, "Spend Strain", in_menu=True),
        "rest": ActionKind(Rest, "Rest", in_menu=True, is_upkeep=True),
        "treat": ActionKind(Treat, "Treat Wounds", in_menu=True, is_upkeep=True),
        "wound": ActionKind(Wound, "Add Wounds", in_menu=True),
    }

    pools_after_edit = staticmethod(upkeep.refit)
    editable_values = staticmethod(upkeep.dials)
    can_attack = staticmethod(turn.can_attack)

    def initial_pools(self, stats: Stats) -> Pools:
        return Pools(stress=stats.stress, strain=stats.strain)

    def resolve(self, target: StressTarget, action: Value, attacker: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case AttackRoll():
                return contests.attack(self.house, target, action)
            case Defend():
                return contests.defend(self.house, target, action, attacker)
            case Damage():
                return harm.hit(self.house, target, action.hit)
            case Tick():
                return harm.tick(self.house, target, action.hit)
            case Wound():
                return harm.wound(target.stats, target.pools, action.amount)
            case Treat():
                return harm.wound(target.stats, target.pools, -action.wounds)
            case TurnStart():
                return turn.start(target.pools)
            case EncounterEnd():
                return turn.start(copy_with(target.pools, edge=False, seized=False))
            case Attacked():
                return Outcome(copy_with(target.pools, edge=False, actions=0))
            case Spend():
                return turn.spend(target, action.what)
            case Strain():
                return turn.strain(target.pools, action)
            case Heal():
                return upkeep.heal(target, action.amount)
            case Rest():
                return upkeep.rest(target, action)
            case ConditionApplied():
                return upkeep.afflicted(target, action)
            case SetByHand():
                return upkeep.set_by_hand(target, action.values)
        return super().resolve(target, action, attacker)

    def is_down(self, target: StressTarget) -> bool:
        return target.pools.down

    def report(self, target: StressTarget) -> Inputs:
        return {"stress": target.pools.stress, "strain": target.pools.strain, "wounds": target.pools.wounds}

    def plan(self, target: StressTarget, incoming: IncomingHit) -> Plan:
        plan = prompts.plan(self.house, target, incoming)
        roller = incoming.attacker if target.side.is_enemy else target
        if not plan.fields or (roller and isinstance(roller.stats, Stats) and roller.stats.die):
            return plan
        return plan._replace(guess=f"the size of the pool dice (d{self.house.die}, in Rules)")

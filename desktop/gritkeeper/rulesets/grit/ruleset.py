"""The rules of Grit: which function answers each action."""

from typing import Any

from gritkeeper.domain.ruleset.actions import (
    ActionKind,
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
from gritkeeper.domain.values import Inputs, Value
from gritkeeper.rulesets.grit import damage, prompts, upkeep
from gritkeeper.rulesets.grit.conversion import GritConversion
from gritkeeper.rulesets.grit.display import GritDisplay
from gritkeeper.rulesets.grit.hints import GritForecastHints, GritFormHints
from gritkeeper.rulesets.grit.models import (
    GritDamage,
    GritProfile,
    GritTarget,
    House,
    Pools,
    Repair,
    Stats,
    next_ceiling,
)


class Grit(Ruleset[House, Stats, Pools]):
    id = "grit"
    name = "Grit"
    damage_type_preset = "Science fiction"
    profile_model = GritProfile
    pools_model = Pools
    house_model = House
    display_class = GritDisplay
    forms_class = GritFormHints
    forecast_class = GritForecastHints
    conversion_class = GritConversion
    actions = {
        "damage": ActionKind(GritDamage, "Damage"),
        "heal": ActionKind(Heal, "Heal"),
        "repair": ActionKind(Repair, "Repair and heal", in_menu=True, is_upkeep=True),
    }

    initial_pools = staticmethod(upkeep.whole)
    pools_after_edit = staticmethod(upkeep.refit)
    editable_values = staticmethod(upkeep.dials)

    def resolve(self, target: GritTarget, action: Value, attacker: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case GritDamage():
                return damage.hit(self.house, target, action)
            case Tick():
                return damage.tick(target, action.hit)
            case TurnStart():
                return upkeep.reset(target)
            case EncounterEnd():
                return upkeep.after_the_fight(target)
            case Heal():
                return upkeep.heal(target, action.amount)
            case Repair():
                return upkeep.repair(target, action)
            case SetByHand():
                return upkeep.set_by_hand(target, action.values)
        return super().resolve(target, action, attacker)

    def plan(self, target: GritTarget, incoming: IncomingHit) -> Plan:
        return prompts.plan(self.house, target, incoming)

    def is_down(self, target: GritTarget) -> bool:
        return target.pools.hits == 0

    def report(self, target: GritTarget) -> Inputs:
        pools = target.pools
        state: Inputs = {"hits": pools.hits, "dr": list(pools.dr)}
        if target.stats.is_player:
            return state
        upcoming = next_ceiling(target.stats, pools)
        return state | {"grit_filled": pools.filled, "grit_ceiling": pools.ceiling, "grit_next": upcoming}

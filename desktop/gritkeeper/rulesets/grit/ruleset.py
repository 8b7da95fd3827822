"""The Grit ruleset: its actions, and how its pools are made, edited and reported."""

from dataclasses import replace
from typing import Any

from gritkeeper.domain.damage.arithmetic import resized_health
from gritkeeper.domain.ruleset.actions import (
    ActionKind,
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
from gritkeeper.domain.ruleset.shared_values import PHASES_REACHED
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Refusal, Value, copy_with
from gritkeeper.rulesets.grit import damage, models, prompts, upkeep
from gritkeeper.rulesets.grit.checks import GritChecks
from gritkeeper.rulesets.grit.conversion import GritConversion
from gritkeeper.rulesets.grit.display import GritDisplay
from gritkeeper.rulesets.grit.hints import GritForecastHints, GritFormHints
from gritkeeper.rulesets.grit.models import HITS, GritTarget, House, Pools, Stats

# The ids of the editable values that are no gauges. Stored commands hold them.
_FILLED, _CEILING, _EROSION = "Grit filled", "Grit ceiling", "Grit erosion"


class Grit(Ruleset[House, Stats, Pools]):
    id = "grit"
    name = "Grit"
    damage_type_preset = "Science fiction"
    profile_model = models.GritProfile
    pools_model = Pools
    house_model = House
    display_class = GritDisplay
    forms_class = GritFormHints
    forecast_class = GritForecastHints
    checks_class = GritChecks
    conversion_class = GritConversion
    own_actions = {
        "damage": ActionKind(models.GritDamage, "Damage"),
        "heal": ActionKind(HealAction, "Heal"),
        "repair": ActionKind(models.Repair, "Repair and heal", in_menu=True, is_party_action=True),
        "rest": ActionKind(models.Rest, "Rest", is_party_action=True),
    }

    def initial_pools(self, stats: Stats) -> Pools:
        pools = Pools(hits=stats.equipped.hits, dr=tuple(pool.value for pool in stats.dr), ceiling=stats.base_grit)
        return models.with_next_ceiling(Target(stats, pools)) if stats.items else pools

    def own_pools_after_edit(self, target: GritTarget, stats: Stats) -> Pools:
        old, pools = target.stats, target.pools
        lost = {id_: pool.value - value for id_, pool, value in zip(old.dr_ids, old.dr, pools.dr, strict=True)}
        pools = copy_with(
            pools,
            hits=resized_health(pools.hits, target.effective("hits"), target.with_stats(stats).effective("hits")),
            dr=tuple(max(0, pool.value - lost.get(id_, 0)) for id_, pool in zip(stats.dr_ids, stats.dr, strict=True)),
            erosion=0 if stats.is_mook else pools.erosion,
        )
        if stats.is_player or stats.base_grit != old.base_grit:
            pools = models.with_next_ceiling(replace(target, stats=stats, pools=pools))
        return damage.advance_phase(replace(target, stats=stats, pools=pools)).pools

    def own_editable_values(self, target: GritTarget) -> tuple[EditableValue, ...]:
        stats, pools = target.stats, target.pools
        values = [EditableValue(HITS, pools.hits, target.effective("hits"), "health")]
        for id_, pool, value in zip(stats.dr_ids, stats.dr, pools.dr, strict=True):
            values.append(EditableValue(id_, value, pool.value, "armor"))
        if not stats.is_player:
            max_erosion = max(MAX_NUMBER, pools.erosion)
            values += [
                EditableValue(_FILLED, pools.filled, MAX_NUMBER, "guard", "Up to the ceiling"),
                EditableValue(_CEILING, pools.ceiling, MAX_NUMBER, "guard", "Until the next reset"),
                EditableValue(_EROSION, pools.erosion, max_erosion, "guard", "Comes off the ceiling at each reset"),
            ]
        return tuple(values)

    def _set_by_hand(self, target: GritTarget, values: dict[str, int]) -> Outcome[Pools]:
        pools = copy_with(
            target.pools,
            hits=values[HITS],
            dr=tuple(values[id_] for id_ in target.stats.dr_ids),
            filled=values.get(_FILLED, 0),
            ceiling=values.get(_CEILING, 0),
            erosion=values.get(_EROSION, 0),
            phase=values.get(PHASES_REACHED, 0),
        )
        if pools.filled > pools.ceiling:
            raise Refusal(f"{_FILLED} cannot be above the ceiling of {pools.ceiling}.", _FILLED)
        if pools.phase != target.pools.phase:
            pools = copy_with(pools, base_until_reset=models.present_base_grit(target))
        return damage.advance_phase(replace(target, pools=pools)) if pools.hits < target.pools.hits else Outcome(pools)

    def own_resolve(
        self, target: GritTarget, action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[Pools]:
        match action:
            case models.GritDamage():
                return damage.hit(self.house, target, action)
            case Tick():
                return damage.tick(target, action.hit)
            case TurnStart():
                return upkeep.reset_grit(target)
            case EncounterEnd():
                pools = copy_with(target.pools, filled=0, erosion=0, phase=0)
                return Outcome(models.with_next_ceiling(Target(target.stats, pools)))
            case models.Rest():
                return Outcome(target.pools)
            case HealAction():
                return upkeep.heal(target, action.amount)
            case models.Repair():
                return upkeep.repair(target, action)
            case SetByHand():
                return self._set_by_hand(target, action.values)
        return super().own_resolve(target, action, attacker)

    def own_plan(self, target: GritTarget, incoming: IncomingHit) -> Plan:
        return prompts.plan(self.house, target, incoming)

    def is_down(self, target: GritTarget) -> bool:
        return target.pools.hits == 0

    def report(self, target: GritTarget) -> Inputs:
        pools = target.pools
        state: Inputs = {"hits": pools.hits, "dr": list(pools.dr)}
        if target.stats.is_player:
            return state
        upcoming = models.next_ceiling(target)
        return state | {"grit_filled": pools.filled, "grit_ceiling": pools.ceiling, "grit_next": upcoming}

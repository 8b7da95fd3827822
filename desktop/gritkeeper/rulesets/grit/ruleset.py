"""The Grit ruleset: its actions, and how its pools are made, edited and reported."""

from typing import Any

from gritkeeper.domain.damage.arithmetic import resized_health
from gritkeeper.domain.ruleset.actions import EncounterEnd, HealAction, Outcome, SetByHand, Target, Tick, TurnStart
from gritkeeper.domain.ruleset.base import ActionKind, Ruleset
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Refusal, Value, copy_with
from gritkeeper.rulesets.grit import damage, models, prompts, upkeep
from gritkeeper.rulesets.grit.conversion import GritConversion
from gritkeeper.rulesets.grit.display import GritDisplay
from gritkeeper.rulesets.grit.hints import GritForecastHints, GritFormHints
from gritkeeper.rulesets.grit.models import HITS, GritTarget, House, Pools, Stats

# The ids of the editable values that are no gauges. Stored commands hold them.
_FILLED, _CEILING, _EROSION, _PHASE = "Grit filled", "Grit ceiling", "Grit erosion", "Phases reached"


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
    conversion_class = GritConversion
    actions = {
        "damage": ActionKind(models.GritDamage, "Damage"),
        "heal": ActionKind(HealAction, "Heal"),
        "repair": ActionKind(models.Repair, "Repair and heal", in_menu=True, is_party_action=True),
    }

    def initial_pools(self, stats: Stats) -> Pools:
        return Pools(hits=stats.hits, dr=tuple(pool.value for pool in stats.dr), ceiling=stats.base_grit)

    def pools_after_edit(self, target: GritTarget, stats: Stats) -> Pools:
        old, pools = target.stats, target.pools
        lost = {id_: pool.value - value for id_, pool, value in zip(old.dr_ids, old.dr, pools.dr, strict=True)}
        pools = copy_with(
            pools,
            hits=resized_health(pools.hits, old.hits, stats.hits),
            dr=tuple(max(0, pool.value - lost.get(id_, 0)) for id_, pool in zip(stats.dr_ids, stats.dr, strict=True)),
            erosion=0 if stats.is_mook else pools.erosion,
            phase=pools.phase if stats.ordered_phases == old.ordered_phases else 0,
        )
        if stats.is_player or stats.base_grit != old.base_grit:
            ceiling = models.next_ceiling(stats, pools)
            pools = copy_with(pools, ceiling=ceiling, filled=min(pools.filled, ceiling), base_until_reset=None)
        return damage.advance_phase(stats, pools).pools

    def editable_values(self, target: GritTarget) -> tuple[EditableValue, ...]:
        stats, pools = target.stats, target.pools
        values = [EditableValue(HITS, pools.hits, stats.hits, "health")]
        for id_, pool, value in zip(stats.dr_ids, stats.dr, pools.dr, strict=True):
            values.append(EditableValue(id_, value, pool.value, "armor"))
        if not stats.is_player:
            max_erosion = max(MAX_NUMBER, pools.erosion)
            values += [
                EditableValue(_FILLED, pools.filled, MAX_NUMBER, "guard", "Up to the ceiling"),
                EditableValue(_CEILING, pools.ceiling, MAX_NUMBER, "guard", "Until the next reset"),
                EditableValue(_EROSION, pools.erosion, max_erosion, "guard", "Comes off the ceiling at each reset"),
            ]
        if stats.ordered_phases:
            values.append(EditableValue(_PHASE, pools.phase, len(stats.phases), "guard"))
        return tuple(values)

    def _set_by_hand(self, target: GritTarget, values: dict[str, int]) -> Outcome[Pools]:
        pools = Pools(
            hits=values[HITS],
            dr=tuple(values[id_] for id_ in target.stats.dr_ids),
            filled=values.get(_FILLED, 0),
            ceiling=values.get(_CEILING, 0),
            erosion=values.get(_EROSION, 0),
            phase=values.get(_PHASE, 0),
        )
        if pools.filled > pools.ceiling:
            raise Refusal(f"{_FILLED} cannot be above the ceiling of {pools.ceiling}.", _FILLED)
        if pools.phase != target.pools.phase or target.pools.base_until_reset is not None:
            pools = copy_with(pools, base_until_reset=models.present_base_grit(target.stats, target.pools))
        return damage.advance_phase(target.stats, pools) if pools.hits < target.pools.hits else Outcome(pools)

    def resolve(self, target: GritTarget, action: Value, attacker: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case models.GritDamage():
                return damage.hit(self.house, target, action)
            case Tick():
                return damage.tick(target, action.hit)
            case TurnStart():
                return upkeep.reset_grit(target)
            case EncounterEnd():
                return Outcome(copy_with(self.initial_pools(target.stats), hits=target.pools.hits, dr=target.pools.dr))
            case HealAction():
                return upkeep.heal(target, action.amount)
            case models.Repair():
                return upkeep.repair(target, action)
            case SetByHand():
                return self._set_by_hand(target, action.values)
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
        upcoming = models.next_ceiling(target.stats, pools)
        return state | {"grit_filled": pools.filled, "grit_ceiling": pools.ceiling, "grit_next": upcoming}

"""Grit, as the domain sees it."""

from collections.abc import Mapping
from typing import Any, get_args

from gritkeeper.domain.profile import Attack, Profile, Side
from gritkeeper.domain.ruleset import ActionKind, Heal, Inputs, Outcome, Question, SetByHand, Target, Tick, TurnStart
from gritkeeper.domain.values import Layer, Value
from gritkeeper.rulesets.grit import damage, display, upkeep
from gritkeeper.rulesets.grit.models import (
    BandName,
    GritAttack,
    GritDamage,
    GritProfile,
    GritTarget,
    House,
    Pools,
    Repair,
    Stats,
    next_ceiling,
)


class Grit:
    id = "grit"
    name = "Grit"
    columns: Mapping[Layer, str] = {"guard": "Grit", "armor": "DR", "health": "HITS"}
    profile_model: type[Profile] = GritProfile
    pools_model = Pools
    house_model = House
    actions: Mapping[str, ActionKind] = {
        "damage": ActionKind(GritDamage, "Damage"),
        "heal": ActionKind(Heal, "Heal"),
        "repair": ActionKind(Repair, "Repair and heal", in_menu=True),
    }

    whole = staticmethod(upkeep.whole)
    refit = staticmethod(upkeep.refit)
    dials = staticmethod(upkeep.dials)
    gauges = staticmethod(display.gauges)
    traits = staticmethod(display.traits)
    outlook = staticmethod(display.outlook)
    advice = staticmethod(display.advice)
    sections = staticmethod(display.sections)

    def resolve(
        self, house: House, target: GritTarget, action: Value, other: Target[Any, Any] | None = None
    ) -> Outcome[Pools]:
        match action:
            case GritDamage():
                return damage.hit(house, target, action)
            case Tick():
                return damage.tick(target, action.hit)
            case TurnStart():
                return upkeep.reset(target)
            case Heal():
                return upkeep.heal(target, action.amount)
            case Repair():
                return upkeep.repair(target, action)
            case SetByHand():
                return upkeep.set_by_hand(target, action.dials)
        raise TypeError(f"Grit has no action {action!r}")

    def question(self, target: GritTarget, inputs: Inputs, attack: Attack | None) -> Question | None:
        if not target.stats.is_player or inputs.get("outcome"):
            return None
        if defence := inputs.get("defence"):
            roll = str(defence)
        elif isinstance(attack, GritAttack):
            defence, roll = attack.defence, display.roll_against(attack)
        else:
            return None
        bands = get_args(BandName)
        return Question(f"roll {roll}", {band.capitalize(): {"defence": defence, "outcome": band} for band in bands})

    def is_down(self, target: GritTarget) -> bool:
        return target.pools.hits == 0

    def report(self, target: GritTarget) -> Inputs:
        pools = target.pools
        state: Inputs = {"hits": pools.hits, "dr": list(pools.dr)}
        if target.stats.is_player:
            return state
        upcoming = next_ceiling(target.stats, pools)
        return state | {"grit_filled": pools.filled, "grit_ceiling": pools.ceiling, "grit_next": upcoming}

    def usual_stats(self, side: Side) -> Inputs:
        return {"kind": "player" if side == "party" else "creature"}

    def attack_note(self, stats: Stats, attack: GritAttack) -> str:
        return "" if stats.is_player else display.roll_against(attack)

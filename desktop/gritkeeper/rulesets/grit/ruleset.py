"""Grit, as the domain sees it."""

from typing import Any

from gritkeeper.domain.profile import Profile, Side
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
from gritkeeper.rulesets.grit import conversion, damage, display, prompts, upkeep
from gritkeeper.rulesets.grit.models import (
    AUTO_GRIT_CAP,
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


class Grit(Ruleset[House, Stats, Pools]):
    id = "grit"
    name = "Grit"
    columns = {"guard": "Grit", "armor": "DR", "health": "HITS"}
    column_shares = (43, 31, 35)
    guesses = "odds"
    setting = "Science fiction"
    profile_model = GritProfile
    pools_model = Pools
    house_model = House
    actions = {
        "damage": ActionKind(GritDamage, "Damage"),
        "heal": ActionKind(Heal, "Heal"),
        "repair": ActionKind(Repair, "Repair and heal", in_menu=True, is_upkeep=True),
    }

    whole = staticmethod(upkeep.whole)
    refit = staticmethod(upkeep.refit)
    dials = staticmethod(upkeep.dials)
    gauges = staticmethod(display.gauges)
    public_gauges = staticmethod(display.public_gauges)
    particulars = staticmethod(display.particulars)
    outlook = staticmethod(display.outlook)
    reminder = staticmethod(display.reminder)
    advice = staticmethod(display.advice)
    sections = staticmethod(display.sections)
    adopt = staticmethod(conversion.adopt)
    split_attack = staticmethod(conversion.split_attack)
    adopt_attack = staticmethod(conversion.adopt_attack)

    def resolve(self, target: GritTarget, action: Value, other: Target[Any, Any] | None = None) -> Outcome[Pools]:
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
                return upkeep.set_by_hand(target, action.dials)
        return super().resolve(target, action, other)

    def plan(self, target: GritTarget, incoming: IncomingHit) -> Plan:
        return prompts.plan(self.house, target, incoming)

    def advised(self, stats: Stats) -> dict[str, range]:
        """It stays a mook, or stays more than one."""
        return {"Grit": range(2) if stats.base_grit <= 1 else range(2, AUTO_GRIT_CAP + 1)}

    def is_down(self, target: GritTarget) -> bool:
        return target.pools.hits == 0

    def report(self, target: GritTarget) -> Inputs:
        pools = target.pools
        state: Inputs = {"hits": pools.hits, "dr": list(pools.dr)}
        if target.stats.is_player:
            return state
        upcoming = next_ceiling(target.stats, pools)
        return state | {"grit_filled": pools.filled, "grit_ceiling": pools.ceiling, "grit_next": upcoming}

    def idle_inputs(self, target: GritTarget) -> tuple[str, ...]:
        return ("explosions",) if target.stats.is_player else ("defence", "outcome")

    def usual_stats(self, side: Side) -> Inputs:
        return {"kind": "player" if side == "party" else "creature"}

    def usual_inputs(self, target: GritTarget, action: str) -> Inputs:
        lost = target.stats.hits - target.pools.hits
        return {"hits": lost} if action == "repair" and lost and target.stats.is_player else {}

    def attack_note(self, profile: Profile, attack: GritAttack) -> str:
        return "crits erode Grit" * attack.erodes if profile.stats.is_player else display.roll_against(attack)

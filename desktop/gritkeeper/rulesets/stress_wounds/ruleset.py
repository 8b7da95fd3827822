"""Stress & Wounds, as the domain sees it."""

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
from gritkeeper.domain.ruleset.base import Ruleset, Section
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import Inputs, Value, copy_with
from gritkeeper.rulesets.stress_wounds import contests, conversion, dice_pool, display, harm, prompts, turn, upkeep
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
    columns = {"guard": "TN · Strain", "armor": "DR", "health": "Stress · Wounds"}
    column_shares = (4, 2, 5)
    own_types = (*OWN_TAGS, MAGICAL)
    short_labels = {"TN": "Defense TN"}
    slight_health = 2
    unseen = ("Strain",)
    forecast_assumes = (
        "Nobody spends Strain, counter-attacks or acts to end a condition. "
        "Defenders use their best pool, with the skill that they used last."
    )
    profile_model = StressProfile
    pools_model = Pools
    house_model = House
    starting_house = {"tags": [row.model_dump() for row in GUESSED_TAGS]}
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

    refit = staticmethod(upkeep.refit)
    dials = staticmethod(upkeep.dials)
    condition_note = staticmethod(upkeep.rests_had)
    can_attack = staticmethod(turn.can_attack)
    turn = staticmethod(turn.deeds)
    particulars = staticmethod(display.particulars)
    health_left = staticmethod(display.health_left)
    states = staticmethod(display.states)
    outlook = staticmethod(display.outlook)
    footing = staticmethod(dice_pool.footing)
    sections = staticmethod(display.sections)
    attack_note = staticmethod(display.attack_note)
    adopt = staticmethod(conversion.adopt)
    split_attack = staticmethod(conversion.split_attack)
    adopt_attack = staticmethod(conversion.adopt_attack)
    neutral = staticmethod(conversion.neutral)

    def whole(self, stats: Stats) -> Pools:
        return Pools(stress=stats.stress, strain=stats.strain)

    def resolve(self, target: StressTarget, action: Value, other: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case AttackRoll():
                return contests.attack(self.house, target, action)
            case Defend():
                return contests.defend(self.house, target, action, other)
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
                return upkeep.set_by_hand(target, action.dials)
        return super().resolve(target, action, other)

    def is_down(self, target: StressTarget) -> bool:
        return target.pools.down

    def report(self, target: StressTarget) -> Inputs:
        return {"stress": target.pools.stress, "strain": target.pools.strain, "wounds": target.pools.wounds}

    def plan(self, target: StressTarget, incoming: IncomingHit) -> Plan:
        plan = prompts.plan(self.house, target, incoming)
        roller = incoming.other if target.side == "enemy" else target
        if not plan.blanks or (roller and isinstance(roller.stats, Stats) and roller.stats.die):
            return plan
        return plan._replace(guess=f"the size of the pool dice (d{self.house.die}, in Rules)")

    def heeded(self, condition: Condition) -> Condition:
        return copy_with(condition, source="", by=condition.by if condition.counts_as("Frightened") else None)

    def details(self, target: StressTarget) -> tuple[Section, ...]:
        return display.details(self.house, target)

    def gauges(self, target: StressTarget) -> tuple[Gauge, ...]:
        return display.gauges(self.house, target)

    def warnings(self, target: StressTarget) -> tuple[str, ...]:
        return display.warnings(self.house, target)

    def house_words(self) -> dict[str, str]:
        return display.tables_in_words(self.house)

    def house_note(self) -> str:
        return display.guesses_note(self.house)

    def advice(self, stats: Stats) -> tuple[str, ...]:
        return display.advice(self.house, stats)

    def usual_inputs(self, target: StressTarget, action: str) -> Inputs:
        stats, pools = target.stats, target.pools
        return (
            {"stress": stats.stress - pools.stress, "strain": stats.strain - pools.strain} if action == "rest" else {}
        )

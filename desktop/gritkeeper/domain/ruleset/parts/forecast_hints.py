"""The part of a ruleset that tells a forecast what matters, and what it may tune."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.effects.effect import NO_EFFECT
from gritkeeper.domain.ruleset.actions import Outcome, PoolsT, StatsT, Target
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import Inputs, Layer, Value, copy_with


class SimplestHit(NamedTuple):
    action: str
    inputs: Inputs
    damage: Literal["all", "half", "none"] = "all"  # how much of the rolled damage the action is given


class RollOutcome(NamedTuple):
    """What the rolls of an attack come to, in the game's own word."""

    rank: int  # a higher one is better for the attacker
    name: str


class ForecastHints(Generic[StatsT, PoolsT]):
    guessed_odds_field = ""  # the house rule that holds the GM's guesses at odds that the game does not publish
    assumptions = ""  # a sentence on how a forecast makes the choices that the game leaves to the table
    attacker_conditions: tuple[str, ...] = ()  # those that its plans read of an attacker, who may be of another game
    # The ids of the only conditions that a hit, a tick, `TurnStart` or `AttackMade` reads of its target, and of the
    # only ones whose `ConditionApplied` does anything. None stands for any.
    conditions_read: tuple[str, ...] | None = None
    conditions_reacted_to: tuple[str, ...] | None = None
    attacks_change_attacker = False  # `AttackMade` may change its pools
    down_can_change = False  # as turns pass, one who is down may come back or die
    tracks_deaths = False  # the forecast reports who dies, besides who goes down
    gives_conditions_before_ticks = False  # the start of a turn may give a condition, which then ticks at once
    plan_reads_damage = False  # what the GM is asked depends on the damage, so each roll needs its own plan
    # A hit with no damage shows what the rolls decide, on the target as it is. Otherwise the largest hit is tried, on
    # an unhurt target.
    judges_rolls_before_damage = False
    roll_bonus_name = "Margin"  # of the damage that a good roll to hit adds
    usual_effects: tuple[str, ...] = ()  # those of `hit_effects` that a breakdown lists even if they cannot happen

    def __init__(self, house: Any) -> None:
        self.house = house

    def condition_key(self, condition: Condition) -> Condition | None:
        """Return the part of a condition that affects play, if any. The forecast merges states whose keys are equal.

        The rules are then given only the key. So a game that reads other conditions must override this.
        """
        return (
            copy_with(condition, source="", by=None)
            if condition.tick or condition.effect != NO_EFFECT or not condition.is_ordinary
            else None
        )

    def is_read(self, condition: Condition) -> bool:
        """Return whether the condition may change what happens to the pools. If not, that is worked out without it."""
        ids = self.conditions_read
        is_listed = ids is None or any(map(condition.counts_as, ids))
        return is_listed or bool(condition.effect.modifiers) or not condition.is_ordinary

    def reacts_to(self, condition: Condition) -> bool:
        return self.conditions_reacted_to is None or any(map(condition.counts_as, self.conditions_reacted_to))

    def conditions_inflicted(self, attacks: Sequence[Attack]) -> Iterable[str]:
        """Return each condition that its combatants may get in a fight with these attacks, as an attack names it."""
        return (attack.condition for attack in attacks)

    def pools_key(self, pools: PoolsT) -> PoolsT:
        """Return equal pools for all those that play alike, and that agree in each gauge that a fight uses up.

        The first such state that a forecast meets stands for the others. The rules are never given this key.
        """
        return pools

    def roll_state_key(self, target: Target[StatsT, PoolsT]) -> Hashable:
        """Return all of a standing combatant's state that the rolls of an attack on it depend on.

        A forecast works out an attack's odds once for each pair of this key and an `attacker_key`. None stands for
        the stats as written.
        """
        return target.stat_modifiers or None

    def roll_stats_key(self, target: Target[StatsT, PoolsT], attack: Attack) -> Hashable:
        """Return all of its stats that this attack's rolls depend on, and that decide whether a roll lands.

        Targets that agree in this and in their `roll_state_key` share the attack's odds. None stands for all stats.
        """
        return None

    def attacker_key(self, attacker: Target[StatsT, PoolsT], roll_state_key: Hashable) -> Hashable:
        """Return all of its state that the rolls of its own attacks depend on, besides any `attacker_conditions`."""
        return roll_state_key

    def attack_state_key(self, attacker: Target[Any, Any], attack: Attack, target: Target[StatsT, PoolsT]) -> Hashable:
        """Return all of the attacker's stats and state that the odds of this attack on this target depend on.

        Attackers that agree in it share the attack's odds. None stands for all their stats and their `attacker_key`.
        """
        return None

    def reads_attacker(self, target: Target[StatsT, PoolsT]) -> bool:
        """Return whether `resolve` needs the attacker. It is then given the attacker as it was at the start."""
        return self.roll_state_key(target) is not None

    def simplest_hit(self, action: str, inputs: Inputs, outcome: Outcome[PoolsT]) -> SimplestHit:
        """Return a hit that does what this one does, and that as many other attacks as possible share.

        It is called if the game `judges_rolls_before_damage`, with the outcome of the rolls alone.
        """
        return SimplestHit(action, inputs, "all" if outcome.landed else "none")

    def simplest_inputs(self, inputs: Inputs) -> Inputs:
        """Return inputs that do what these do to any target, and that as many other hits as possible share.

        It is called unless the game `judges_rolls_before_damage`.
        """
        return inputs

    def reads_only_total(self, target: Target[StatsT, PoolsT], parts: Hit) -> bool:
        """Return whether any hit with parts of these types does what one untyped part of the same total does."""
        return False

    def roll_outcome(self, target: Target[StatsT, PoolsT], action: Value, outcome: Outcome[PoolsT]) -> RollOutcome:
        """Return what the rolls of a hit have come to. Each hit has exactly one such outcome."""
        if getattr(action, "save", None):
            return RollOutcome(1, "Failed save") if outcome.landed else RollOutcome(0, "Successful save")
        if not outcome.landed:
            return RollOutcome(0, "Miss")
        return RollOutcome(2, "Critical hit") if outcome.is_critical else RollOutcome(1, "Hit")

    def hit_effects(self, outcome: Outcome[PoolsT]) -> list[str]:
        """Return the names of what a hit has done, besides damage, conditions, a breakthrough and a fall."""
        return []

    def pool_stat(self, attacker: Target[StatsT, PoolsT], attack: Attack) -> str:
        """Return the name of the attacker's stat that gives the attack its dice, if one does."""
        return ""

    def lasting_values(self, target: Target[StatsT, PoolsT]) -> Hashable:
        """Return all that stays the same while a fight is at a standstill, or None if the gauges show that."""
        return None

    def tunable_layers(self, attacks: Sequence[Attack]) -> Mapping[str, Layer | None] | None:
        """Return the stats that matter against these attacks, each with its layer, or None to go by the forms.

        The one that decides the maximum health comes before any other of the health layer.
        """
        return None

    def tuning_ranges(self, stats: StatsT) -> Mapping[str, range]:
        """Return the values that tuning may propose, by the name of each stat on which the game gives advice."""
        return {}

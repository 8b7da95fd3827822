"""The arguments and the result of `Ruleset.resolve`: a target and an action go in, and an outcome comes out."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.receipt import Offer, Receipt
from gritkeeper.domain.profile import Attack, Side
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.modifiers import Modifier, StatModifier, lowest_value
from gritkeeper.domain.values import FormField, NonNegative, Value

HouseT = TypeVar("HouseT", bound=Value)
StatsT = TypeVar("StatsT", bound=Value)
PoolsT = TypeVar("PoolsT", bound=Value)


class DamageAction(Value):
    """The combatant takes a hit. A ruleset subclasses this to add its own inputs, such as a saving throw."""

    hit: Hit


class HealAction(Value):
    amount: Annotated[NonNegative, FormField("Amount", layer="health", width=2)]


class Tick(Value):
    """One of the combatant's conditions, such as Burning, deals its damage."""

    hit: Hit


class TurnStart(Value):
    """The combatant's turn is starting, even if it is down and will be skipped. A delayed turn starts only once."""


class EncounterEnd(Value):
    """The fight is ending, and with it whatever lasts only for one fight."""


class AttackMade(Value):
    """The combatant is making an attack of its own. This comes before the hits, and only its new pools are used."""


class ConditionApplied(Value):
    """The combatant is about to get or change a condition. An outcome that has not `landed` blocks a new one."""

    condition: Condition
    is_new: bool = True


Notification = TurnStart | EncounterEnd | AttackMade | ConditionApplied  # the actions that a ruleset may ignore


class SetByHand(Value):
    values: dict[str, int]  # every editable value, by its id, each within its range


# Treat this and Outcome as immutable. They are not frozen, since that would be a tenth of a hit's cost.
@dataclass(slots=True, unsafe_hash=True)
class Target(Generic[StatsT, PoolsT]):
    """One combatant as its ruleset sees it, whether it is being hit, attacking or only being displayed."""

    stats: StatsT  # as its statblock has them, such as its maximum HP
    pools: PoolsT  # all that a hit can change, such as its current HP
    conditions: tuple[Condition, ...] = ()
    side: Side = Side.ENEMY
    who: int = 0  # 0 outside a fight
    attacks: tuple[Attack, ...] = field(default=(), compare=False)  # not hashed; empty in a forecast's states

    def find_condition(self, id_: str) -> Condition | None:
        """Return the first condition that has the effects of the game's own condition with this id."""
        return next((condition for condition in self.conditions if condition.counts_as(id_)), None)

    @property
    def modifiers(self) -> list[Modifier]:
        return [modifier for condition in self.conditions if (modifier := condition.modifier)]

    @property
    def stat_modifiers(self) -> tuple[StatModifier, ...]:
        return tuple(modifier for modifier in self.modifiers if isinstance(modifier, StatModifier))

    def effective(self, stat: str, own_value: int | None = None) -> int:
        """Return a stat as the rules must read it: with its modifiers, and never below its lowest legal value.

        Pass `own_value` where the field does not hold the value to start from, as for armor that has eroded.
        """
        value: int = getattr(self.stats, stat) if own_value is None else own_value
        if not self.conditions:
            return value
        amounts = [modifier.amount for modifier in self.stat_modifiers if modifier.stat == stat]
        return max(lowest_value(type(self.stats), stat), value + sum(amounts)) if amounts else value


AnyTarget = Target[Any, Any]


class InflictCondition(NamedTuple):
    name: str  # as an attack names it: "Prone" or "Bleeding 3"
    on_attacker: bool = False


class AddCondition(NamedTuple):
    condition: Condition  # it is added as it is, and replaces no other
    rounds: int | None


class RemoveConditions(NamedTuple):
    conditions: tuple[Condition, ...]
    log_text: str  # follows each condition's name in the log: "ends"


class ReplaceStats(NamedTuple):
    stats: Value


class GoNext(NamedTuple):
    """The combatant takes the next turn."""


Effect = InflictCondition | AddCondition | RemoveConditions | ReplaceStats | GoNext


@dataclass(slots=True)
class Outcome(Generic[PoolsT]):
    """What an action does to its target. The ruleset only returns this, and the command applies it to the fight."""

    pools: PoolsT
    receipt: Receipt = ()
    # It is false after a miss or a successful save. The attack then inflicts nothing, though damage may get through.
    # Prompts and corrections count it as a complete miss only if the first step's `points` equal the hit's total.
    landed: bool = True
    effects: tuple[Effect, ...] = ()  # changes to anything but the pools; applied only for one of `Ruleset.actions`
    offer: Offer | None = None

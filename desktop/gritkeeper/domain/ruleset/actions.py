"""What is asked of a ruleset, and what it answers."""

from dataclasses import dataclass, field
from typing import Annotated, Generic, NamedTuple, TypeVar

from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.receipt import Offer, Receipt
from gritkeeper.domain.profile import Attack, Side
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.modifiers import Modifier, StatModifier, lowest_value
from gritkeeper.domain.values import FormField, NonNegative, Refusal, Value, form_field_of

HouseT = TypeVar("HouseT", bound=Value)
StatsT = TypeVar("StatsT", bound=Value)
PoolsT = TypeVar("PoolsT", bound=Value)


class Damage(Value):
    """A ruleset subclasses this to add what else its hits need to know."""

    hit: Hit


class Heal(Value):
    amount: Annotated[NonNegative, FormField("Amount", layer="health", width=2)]


class Tick(Value):
    hit: Hit


class TurnStart(Value):
    pass


class EncounterEnd(Value):
    """What lasts only for a fight ends."""


class Attacked(Value):
    """The combatant has just made an attack of its own."""


class ConditionApplied(Value):
    """A condition is about to be borne, or to change. A new one that does not land is not applied."""

    condition: Condition
    is_new: bool = True


class SetByHand(Value):
    values: dict[str, int]  # every editable value, by its id, each within its range


class ActionKind(NamedTuple):
    model: type[Value]
    label: str
    in_menu: bool = False
    is_upkeep: bool = False  # it is what the whole party does between fights
    is_total: bool = False  # its hit is a roll, of which damage is what is left: its model has `half`
    names_attacker: bool = False  # it can affect the attacker, so a scenario never assumes one
    needs_one_of: tuple[str, ...] = ()  # inputs with no usual answer: its form waits until one of them is given

    def check_answered(self, answer: Value) -> None:
        if self.needs_one_of and all(getattr(answer, name) is None for name in self.needs_one_of):
            asks = (form_field_of(self.model.model_fields[name]) for name in self.needs_one_of)
            raise Refusal(f"Choose {' or '.join(f'“{ask.label}”' for ask in asks if ask)}.")


# Neither this nor Outcome is ever changed. They are not frozen since that would be a tenth of a hit's cost.
@dataclass(slots=True, unsafe_hash=True)
class Target(Generic[StatsT, PoolsT]):
    stats: StatsT
    pools: PoolsT
    conditions: tuple[Condition, ...] = ()
    side: Side = Side.ENEMY
    who: int = 0
    attacks: tuple[Attack, ...] = field(default=(), compare=False)  # not hashed, since no hit changes them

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
        if self.conditions and (amounts := [each.amount for each in self.stat_modifiers if each.stat == stat]):
            return max(lowest_value(type(self.stats), stat), value + sum(amounts))
        return value


class Inflict(NamedTuple):
    name: str
    on_attacker: bool = False


class AddCondition(NamedTuple):
    condition: Condition
    rounds: int | None


class RemoveConditions(NamedTuple):
    conditions: tuple[Condition, ...]
    how: str  # reads on from each one's name


class ReplaceStats(NamedTuple):
    stats: Value


class GoNext(NamedTuple):
    pass


Effect = Inflict | AddCondition | RemoveConditions | ReplaceStats | GoNext


@dataclass(slots=True)
class Outcome(Generic[PoolsT]):
    pools: PoolsT
    receipt: Receipt = ()
    landed: bool = True  # false when the hit was turned aside, so that nothing rides on it
    effects: tuple[Effect, ...] = ()
    offer: Offer | None = None

"""The arguments and the result of `Ruleset.resolve`: a target and an action go in, and an outcome comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from gritkeeper.domain.abilities import Ability, AbilityCounter, Attack
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.receipt import Offer, Receipt
from gritkeeper.domain.effects.modifiers import ActiveModifier, Resistance, ResistanceKind, StatModifier
from gritkeeper.domain.profile import Profile, Side
from gritkeeper.domain.ruleset.conditions import Condition, Duration
from gritkeeper.domain.ruleset.stats import BasePools, BaseStats, lowest_value
from gritkeeper.domain.values import FormField, NonNegative, Refusal, Value, copy_with, form_field_of

HouseT = TypeVar("HouseT", bound=Value)
StatsT = TypeVar("StatsT", bound=BaseStats)
PoolsT = TypeVar("PoolsT", bound=BasePools)


class ActionKind(NamedTuple):
    """An entry of `Ruleset.actions`: the model of an action's inputs, and how the app offers the action."""

    model: type[Value]
    label: str
    in_menu: bool = False
    is_party_action: bool = False  # the Party screen offers it for the whole party, as it does a rest
    hit_is_roll_total: bool = False  # the ruleset derives the damage from it, so its model needs a `half` field
    affects_attacker: bool = False  # it can affect the attacker, so a scenario never assumes one
    needs_one_of: tuple[str, ...] = ()  # optional inputs, of which a dialog needs at least one; scenarios need none

    def check_required_inputs(self, action: Value) -> None:
        """Raise Refusal if the action has none of the inputs in `needs_one_of`."""
        if self.needs_one_of and all(getattr(action, name) is None for name in self.needs_one_of):
            form_fields = filter(None, (form_field_of(self.model.model_fields[name]) for name in self.needs_one_of))
            raise Refusal(f"Choose {' or '.join(f'“{form_field.label}”' for form_field in form_fields)}.")


class DamageAction(Value):
    """The combatant takes a hit. A ruleset subclasses this to add its own inputs, such as a saving throw."""

    hit: Hit
    pierce: Annotated[NonNegative, FormField("Pierce", "Armor counts this much less", "0", in_tray=True)] = 0


class HealAction(Value):
    amount: Annotated[NonNegative, FormField("Amount", layer="health", width=2)]


class Tick(Value):
    """One of the combatant's conditions, such as Burning, deals its damage."""

    hit: Hit


class TurnStart(Value):
    """The combatant's turn is starting, even if it is down and will be skipped. A delayed turn starts only once."""


class TurnEnd(Value):
    """The combatant's turn is ending, even if it was skipped. This comes before any duration ends."""


class RoundStart(Value):
    """A new round is starting."""


class EncounterEnd(Value):
    """The fight is ending, and with it whatever lasts only for one fight."""


class AttackMade(Value):
    """The combatant is making an attack of its own. This comes before the hits, and only its new pools are used."""


class ConditionApplied(Value):
    """The combatant is about to get or change a condition. An outcome that has not `landed` blocks a new one."""

    condition: Condition
    is_new: bool = True


# A ruleset may ignore these.
Notification = TurnStart | TurnEnd | RoundStart | EncounterEnd | AttackMade | ConditionApplied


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
    profile: Profile | None = field(default=None, compare=False)  # read its abilities and counters, and not its stats
    # A forecast turns this off. The rules may then leave out any step of the receipt that is not a breakthrough, and
    # must leave all the rest of the outcome as it is.
    needs_receipt: bool = field(default=True, compare=False)
    _modifiers: Sequence[ActiveModifier] | None = field(default=None, init=False, compare=False, repr=False)
    _by_rule_id: dict[str | None, Condition] | None = field(default=None, init=False, compare=False, repr=False)

    @property
    def attacks(self) -> tuple[Attack, ...]:
        return self.profile.attacks if self.profile else ()

    @property
    def abilities(self) -> tuple[Ability, ...]:
        return self.profile.abilities if self.profile else ()

    @property
    def counters(self) -> tuple[AbilityCounter, ...]:
        return self.profile.counters if self.profile else ()

    def find_condition(self, id_: str) -> Condition | None:
        """Return the first condition that has the effects of the game's own condition with this id."""
        if not self.conditions:
            return None
        if self._by_rule_id is None:  # one roll asks a dozen times
            self._by_rule_id = {condition.rule_id: condition for condition in reversed(self.conditions)}
        return self._by_rule_id.get(id_.lower())

    @property
    def modifiers(self) -> Sequence[ActiveModifier]:
        """The modifiers of its items, its phases and its conditions."""
        if self._modifiers is None:  # one hit asks several times
            stats, pools = self.stats, self.pools
            active = stats.standing_modifiers(pools.phase, pools.set_aside) if stats.items or pools.phase else []
            if self.conditions:
                active += [ActiveModifier(one.name, each) for one in self.conditions for each in one.effect.modifiers]
            self._modifiers = active
        return self._modifiers

    @property
    def stat_modifiers(self) -> tuple[StatModifier, ...]:
        modifiers = self.modifiers
        return tuple(modifier for _, modifier in modifiers if isinstance(modifier, StatModifier)) if modifiers else ()

    def modifier_to(self, stat: str) -> int:
        """Return the sum of the modifiers to the stat with this id."""
        if not (modifiers := self.modifiers):
            return 0
        return sum(each.amount for _, each in modifiers if isinstance(each, StatModifier) and each.stat == stat)

    def effective(self, stat: str, own_value: int | None = None) -> int:
        """Return a stat as the rules must read it: with its modifiers, and never below its lowest legal value.

        Pass `own_value` where the field does not hold the value to start from, as for armor that has eroded.
        """
        value: int = getattr(self.stats, stat) if own_value is None else own_value
        amount = self.modifier_to(stat)
        return max(lowest_value(type(self.stats), stat), value + amount) if amount else value

    @property
    def effective_stats(self) -> StatsT:
        """The stats with every number made `effective`. Read from these whatever a game derives from its stats."""
        modifiers = self.modifiers
        return self.stats.with_modifiers(modifiers) if modifiers else self.stats

    def with_stats(self, stats: StatsT) -> "Target[StatsT, PoolsT]":
        return replace(self, stats=stats)

    def with_pools(self, pools: PoolsT) -> "Target[StatsT, PoolsT]":
        """Return a copy with these pools. It takes a fifth of the time of `replace`."""
        copy = Target(self.stats, pools, self.conditions, self.side, self.who, self.profile, self.needs_receipt)
        if pools.phase == self.pools.phase and pools.set_aside == self.pools.set_aside:
            copy._modifiers = self._modifiers
        return copy

    @property
    def unmodified(self) -> "Target[StatsT, PoolsT]":
        """The combatant without its modifiers."""
        if not self.modifiers:
            return self
        return replace(self, stats=copy_with(self.stats, items=(), phases=()), conditions=())

    def damage_types_with(self, kind: ResistanceKind) -> list[str]:
        """Return the types that a modifier makes it resist, vulnerable to or immune to."""
        return [each.type for _, each in self.modifiers if isinstance(each, Resistance) and each.kind == kind]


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
    stats: BaseStats


class GoNext(NamedTuple):
    """The combatant takes the next turn."""


class TimeTemp(NamedTuple):
    """The combatant's temporary health now lasts this long."""

    duration: Duration


class EndConcentration(NamedTuple):
    """Every condition that the combatant is concentrating on ends."""


class Remind(NamedTuple):
    """The GM is reminded of something, such as a check that is due."""

    summary: str  # for the log
    offer: Offer
    needs_concentration: bool = False  # there is no reminder unless the combatant is concentrating on a condition


Consequence = (
    InflictCondition | AddCondition | RemoveConditions | ReplaceStats | GoNext | TimeTemp | EndConcentration | Remind
)


@dataclass(slots=True)
class Outcome(Generic[PoolsT]):
    """What an action does to its target. The ruleset only returns this, and the command applies it to the fight."""

    pools: PoolsT
    receipt: Receipt = ()
    # It is false after a miss or a successful save. The attack then inflicts nothing, though damage may get through.
    landed: bool = True
    consequences: tuple[Consequence, ...] = ()  # changes outside the pools; ignored for AttackMade and ConditionApplied
    offer: Offer | None = None
    ability: str = ""  # the `ability` of the offer that the action answers
    is_critical: bool = False  # the hit takes the dice of its plan's `extra_dice_input`

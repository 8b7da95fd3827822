"""The core of what a game must supply. Every method is pure: the same arguments give the same answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, cast

from gritkeeper.domain.profile import Attack, Profile
from gritkeeper.domain.ruleset.actions import HouseT, Notification, Outcome, PoolsT, StatsT, Target
from gritkeeper.domain.ruleset.catalogue import ConditionCatalogue
from gritkeeper.domain.ruleset.conversion import Conversion
from gritkeeper.domain.ruleset.display import Display
from gritkeeper.domain.ruleset.forecast_hints import ForecastHints
from gritkeeper.domain.ruleset.form_hints import FormHints
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import Inputs, Refusal, Value, form_field_of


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


class Ruleset(ABC, Generic[HouseT, StatsT, PoolsT]):
    """A game's rules as one campaign plays them, with that campaign's house rules and conditions.

    A subclass gives the attributes below their values. Other code reads them only from an instance, so a ruleset
    may also work them out in `__init__`. All that is not a rule is in four parts: `display`, `forms`, `conversion`
    and `forecast`. Only the display has no default.
    """

    id: str
    name: str  # exported files hold it
    known_as: str = ""  # the title of the published game, where `name` is our own
    profile_model: type[Profile]
    pools_model: type[Value]  # all that a hit can change; a forecast hashes its fields, so use no lists or dicts
    house_model: type[Value] = Value
    starting_house: Inputs = {}  # a new campaign's house rules, where they are not the model's defaults
    # The keys are stored, and are the verbs of scenarios. "damage" is required, and so is "heal", with an `amount`.
    # "attack" lets the GM mark amounts as attacks, and "rest" also ends the conditions that are `ends_on_rest`.
    actions: Mapping[str, ActionKind]
    ticks_at: Literal["turn", "round"] = "turn"  # conditions deal their damage at the start of this
    damage_type_preset: str = "Fantasy"  # a key of TYPE_PRESETS, for a new campaign
    own_damage_types: tuple[str, ...] = ()  # the types and tags to which the rules give a meaning

    display_class: type[Display[HouseT, StatsT, PoolsT]]
    forms_class: type[FormHints[HouseT, StatsT, PoolsT]] = FormHints
    conversion_class: type[Conversion[StatsT]] = Conversion
    forecast_class: type[ForecastHints[StatsT, PoolsT]] = ForecastHints

    def __init__(self, house: Inputs, catalogue: ConditionCatalogue) -> None:
        self.house = cast(HouseT, self.house_model.model_validate(house))
        self.catalogue = catalogue
        self.display = self.display_class(self.house)
        self.forms = self.forms_class(self.house)
        self.conversion = self.conversion_class(self.health_stat)
        self.forecast = self.forecast_class()

    @abstractmethod
    def initial_pools(self, stats: StatsT) -> PoolsT:
        """Return the pools of a combatant that has lost nothing."""

    def restored_pools(self, target: Target[StatsT, PoolsT]) -> PoolsT:
        """Return the pools for a blank encounter sheet: nothing is lost or spent, but what is unequipped stays so."""
        return self.initial_pools(target.stats)

    @abstractmethod
    def pools_after_edit(self, target: Target[StatsT, PoolsT], stats: StatsT) -> PoolsT:
        """Return the combatant's pools once its stats are replaced with these. What it has lost stays lost."""

    def pools_without_deleted_items(self, target: Target[StatsT, PoolsT]) -> PoolsT:
        """Return the pools after any edit, with nothing left in them about an item that the combatant no longer has."""
        return target.pools

    @abstractmethod
    def editable_values(self, target: Target[StatsT, PoolsT]) -> tuple[EditableValue, ...]:
        """Return the numbers that the GM may set by hand. `resolve` gets them back in a `SetByHand`."""

    def plan(self, target: Target[StatsT, PoolsT], incoming: IncomingHit) -> Plan:
        """Return which action a hit from the window becomes, and what the GM must be asked before it lands."""
        return Plan()

    @abstractmethod
    def resolve(
        self, target: Target[StatsT, PoolsT], action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[PoolsT]:
        """Return the target's pools after the action, with a receipt.

        A subclass must handle each of its `actions`, `Tick` and `SetByHand`. It passes the others on to this method.
        """
        if isinstance(action, Notification):
            return Outcome(target.pools)
        raise TypeError(f"{self.name} has no action {action!r}")

    @abstractmethod
    def is_down(self, target: Target[StatsT, PoolsT]) -> bool: ...

    def is_dead(self, target: Target[StatsT, PoolsT]) -> bool:
        """Return whether no rest or healing can bring the combatant back. Most games leave that to the GM."""
        return False

    def is_standing(self, target: Target[StatsT, PoolsT]) -> bool:
        """Return whether the combatant is neither down nor unconscious."""
        return not self.is_down(target)

    def can_attack(self, target: Target[StatsT, PoolsT]) -> bool:
        """Return whether nothing keeps the combatant from attacking. The GM can still deal its attacks."""
        return self.is_standing(target)

    def can_use(self, target: Target[StatsT, PoolsT], attack: Attack) -> bool:
        """Return whether the combatant has this attack of its statblock now. An unequipped weapon gives False."""
        return True

    @abstractmethod
    def report(self, target: Target[StatsT, PoolsT]) -> Inputs:
        """Return the combatant's state as `gritkeeper resolve --json` prints it."""

    @property
    def full_name(self) -> str:
        """The name to show wherever the GM chooses a game."""
        return f"{self.name} ({self.known_as})" if self.known_as else self.name

    @property
    def stats_model(self) -> type[Value]:
        return cast(type[Value], self.profile_model.model_fields["stats"].annotation)

    @cached_property
    def health_stat(self) -> str:
        """The name of the first field of the stats that is in the health layer."""
        form_fields = {name: form_field_of(field) for name, field in self.stats_model.model_fields.items()}
        return next(name for name, form_field in form_fields.items() if form_field and form_field.layer == "health")

    @property
    def damage_types(self) -> tuple[str, ...]:
        """The damage types that the game's rules or its conditions name."""
        return (*self.own_damage_types, *(kind.type for kind in self.catalogue if kind.type))


AnyRuleset = Ruleset[Any, Any, Any]

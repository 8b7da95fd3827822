"""The core of what a game must supply. Every method is pure: the same arguments give the same answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, Literal, cast

from gritkeeper.domain.abilities import Ability
from gritkeeper.domain.damage.receipt import Offer, Receipt, ReceiptStep
from gritkeeper.domain.effects.text import parse_condition_text
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset import phases, shared_actions, shared_values, uses
from gritkeeper.domain.ruleset.actions import (
    ActionKind,
    DamageAction,
    EncounterEnd,
    HouseT,
    Notification,
    Outcome,
    PoolsT,
    SetByHand,
    StatsT,
    Target,
    Tick,
)
from gritkeeper.domain.ruleset.catalogue import ConditionCatalogue
from gritkeeper.domain.ruleset.defences import modifier_steps
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.parts.checks import Checks
from gritkeeper.domain.ruleset.parts.conversion import Conversion
from gritkeeper.domain.ruleset.parts.display import Display
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints
from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.ruleset.shared_actions import SHARED_ACTIONS
from gritkeeper.domain.ruleset.stats import BasePools, BaseStats, fitted_modifier
from gritkeeper.domain.values import Inputs, Value, copy_with, form_field_of

_HITS = (DamageAction, Tick)


class Ruleset(ABC, Generic[HouseT, StatsT, PoolsT]):
    """A game's rules as one campaign plays them, with that campaign's house rules and conditions.

    A subclass gives the attributes below their values. Other code reads them only from an instance, so a ruleset
    may also work them out in `__init__`. All that is not about a hit is in five parts: `display`, `forms`, `checks`,
    `conversion` and `forecast`. Only the display has no default.

    Where a method has a partner whose name starts with `own_`, a subclass defines the partner. The method itself adds
    what all games share, such as phases and temporary health.
    """

    id: str
    name: str  # exported files hold it
    known_as: str = ""  # the title of the published game, where `name` is our own
    profile_model: type[Profile]
    pools_model: type[BasePools]  # all that a hit can change; a forecast hashes its fields, so use no lists or dicts
    house_model: type[Value] = Value
    starting_house: Inputs = {}  # a new campaign's house rules, where they are not the model's defaults
    # The keys are stored, and are the verbs of scenarios. "damage" is required, and so is "heal", with an `amount`.
    # "attack" lets the GM mark amounts as attacks, and "rest" also gives back uses, and ends some conditions.
    own_actions: Mapping[str, ActionKind]
    ticks_at: Literal["turn", "round"] = "turn"  # conditions deal their damage at the start of this
    # TurnEnd and RoundStart are sent only if they are here. If any other is, its outcome is logged like an action's.
    notifications: frozenset[type[Value]] = frozenset()
    replaces_concentration_reminder = False  # its own rules call for a check when one who concentrates is hurt
    limits_read_conditions = False  # a condition with no modifier can change a pool's maximum
    damage_type_preset: str = "Fantasy"  # a key of TYPE_PRESETS, for a new campaign
    own_damage_types: tuple[str, ...] = ()  # the types and tags to which the rules give a meaning

    display_class: type[Display[HouseT, StatsT, PoolsT]]
    forms_class: type[FormHints[HouseT, StatsT, PoolsT]] = FormHints
    conversion_class: type[Conversion[StatsT]] = Conversion
    forecast_class: type[ForecastHints[StatsT, PoolsT]] = ForecastHints
    checks_class: type[Checks[HouseT, StatsT, PoolsT]] = Checks

    def __init__(self, house: Inputs, catalogue: ConditionCatalogue) -> None:
        self.house = cast(HouseT, self.house_model.model_validate(house))
        self.catalogue = catalogue
        self.actions = {**self.own_actions, **SHARED_ACTIONS}
        self.make_parts()

    def make_parts(self) -> None:
        self.display = self.display_class(self.house)
        self.forms = self.forms_class(self.house)
        self.checks = self.checks_class(self.house)
        self.conversion = self.conversion_class(self.health_stat)
        self.forecast = self.forecast_class(self.house)

    def load_profile(self, data: dict[str, Any]) -> Profile:
        """Read a profile that a campaign has stored. What a user gives is read with `profile_model` itself."""
        return self.profile_model.model_validate(data)

    def input_field_name(self, input_id: str) -> str:
        """Return the field of an action that holds the input which a scenario's `inputs` calls by this id."""
        return input_id

    def full_health(self, profile: Profile) -> int:
        health: int = getattr(profile.stats, self.health_stat)
        return health

    def max_health(self, target: Target[StatsT, PoolsT]) -> int:
        """Return the most that healing can bring the combatant to now, with its modifiers."""
        return target.effective(self.health_stat)

    @abstractmethod
    def initial_pools(self, stats: StatsT) -> PoolsT:
        """Return the pools of a combatant that has lost nothing. Their maximums are those of `stats.equipped`."""

    def restored_pools(self, target: Target[StatsT, PoolsT]) -> PoolsT:
        """Return the pools for a blank encounter sheet: nothing is lost or spent, but what is unequipped stays so."""
        return copy_with(self.initial_pools(target.stats), set_aside=target.pools.set_aside)

    @abstractmethod
    def own_pools_after_edit(self, target: Target[StatsT, PoolsT], stats: StatsT) -> PoolsT:
        """Return the pools once the stats are replaced with these. What is lost of an effective maximum stays lost."""

    def pools_after_edit(self, target: Target[StatsT, PoolsT], stats: StatsT) -> PoolsT:
        if phases.thresholds(stats) != phases.thresholds(target.stats):
            target = replace(target, pools=copy_with(target.pools, phase=0))
        edited = replace(target, stats=stats, pools=self.own_pools_after_edit(target, stats))
        return self._with_phases_reached(edited)

    def pools_without_deleted_items(self, target: Target[StatsT, PoolsT]) -> PoolsT:
        """Return the pools after any edit, with nothing left in them about an item that the combatant no longer has."""
        names = self.item_names(target)
        return copy_with(target.pools, set_aside=tuple(key for key in target.pools.set_aside if key in names))

    @abstractmethod
    def own_editable_values(self, target: Target[StatsT, PoolsT]) -> tuple[EditableValue, ...]:
        """Return the game's numbers that the GM may set by hand. Each one's maximum is the effective one."""

    def editable_values(self, target: Target[StatsT, PoolsT]) -> tuple[EditableValue, ...]:
        """Return all the numbers that the GM may set by hand. `resolve` gets them back in a `SetByHand`."""
        own = () if target.side.is_hazard else self.own_editable_values(target)
        return (*own, *shared_values.editable_values(target))

    def within_limits(self, target: Target[StatsT, PoolsT]) -> PoolsT:
        """Return the pools with none above its maximum, which a change of modifiers may have lowered."""
        values = self.editable_values(target)
        if all(each.value <= each.maximum for each in values):
            return target.pools
        limited = SetByHand(values={each.id: min(each.value, each.maximum) for each in values})
        return self.own_resolve(target, limited).pools

    def own_plan(self, target: Target[StatsT, PoolsT], incoming: IncomingHit) -> Plan:
        """Return which action a hit from the window becomes, and what the GM must be asked before it lands."""
        return Plan()

    def plan(self, target: Target[StatsT, PoolsT], incoming: IncomingHit) -> Plan:
        """Return `own_plan`, with the attack's pierce and area. A hazard counts as the environment."""
        attack = incoming.attack
        if incoming.attacker and incoming.attacker.side.is_hazard:
            incoming = incoming._replace(attacker=None)
        if attack and attack.aim in ("friend", "self"):
            incoming = incoming._replace(direct=True)
        plan = self.own_plan(target, incoming)
        if attack and attack.pierce:
            plan = plan._replace(inputs={"pierce": attack.pierce} | plan.inputs)
        return plan._replace(is_area=True) if attack and attack.aim == "area" else plan

    @abstractmethod
    def own_resolve(
        self, target: Target[StatsT, PoolsT], action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[PoolsT]:
        """Return the target's pools after the action, with a receipt if the target `needs_receipt`.

        A subclass must handle each of its `own_actions`, `Tick` and `SetByHand`. It passes others on to this method.
        """
        match action:
            case shared_actions.GiveTemp():
                return shared_actions.give_temp(target, action, self.is_dead(target))
            case shared_actions.ChangeCounter():
                return uses.change_counter(target, action.name, action.change)
            case shared_actions.RechargeAbility():
                return uses.recharge(target, action.name, action.roll)
            case shared_actions.SaveAgainst():
                return shared_actions.save_against(target, action)
            case shared_actions.StopConcentrating():
                return shared_actions.stop_concentrating(target)
            case shared_actions.EquipItem():
                return shared_actions.equip_item(target, action, self.item_names(target))
        if isinstance(action, Notification):
            return Outcome(target.pools)
        raise TypeError(f"{self.name} has no action {action!r}")

    def resolve(
        self, target: Target[StatsT, PoolsT], action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[PoolsT]:
        """Return the outcome of any action: that of `own_resolve`, with what all games share."""
        is_hit = isinstance(action, _HITS)
        has_no_pools = not is_hit and target.side.is_hazard and isinstance(action, SetByHand | Notification)
        outcome = Outcome(target.pools) if has_no_pools else self.own_resolve(target, action, attacker)
        if is_hit:
            if target.needs_receipt:
                outcome.receipt += _closing_steps(target, action, outcome.landed)
        elif isinstance(action, SetByHand):
            outcome.pools = shared_values.with_values(target, outcome.pools, action.values)
        elif isinstance(action, Notification):
            outcome = shared_values.after_notification(target, action, outcome)
        before, pools = target.pools, outcome.pools
        if pools is before:
            return outcome
        if pools.set_aside != before.set_aside or pools.phase != before.phase:
            after = target.with_pools(pools)
            if after.modifiers != target.modifiers:
                pools = outcome.pools = self.within_limits(after)
        if pools.phase < len(target.stats.phases) and not isinstance(action, EncounterEnd):
            after = target.with_pools(pools)
            health = self.display.health_fraction(after)
            is_in_new_phase = phases.count_reached(after.stats, *health.as_integer_ratio()) > pools.phase
            if is_in_new_phase and health < self.display.health_fraction(target):
                outcome.pools = self._with_phases_reached(after)
        return outcome

    def _with_phases_reached(self, target: Target[StatsT, PoolsT]) -> PoolsT:
        reached = phases.count_reached(target.stats, *self.display.health_fraction(target).as_integer_ratio())
        pools = copy_with(target.pools, phase=max(reached, target.pools.phase))
        return self.within_limits(target.with_pools(pools))

    @abstractmethod
    def is_down(self, target: Target[StatsT, PoolsT]) -> bool: ...

    def is_dead(self, target: Target[StatsT, PoolsT]) -> bool:
        """Return whether no rest or healing can bring the combatant back. Most games leave that to the GM."""
        return False

    def is_standing(self, target: Target[StatsT, PoolsT]) -> bool:
        """Return whether the combatant is neither down nor unconscious."""
        return not self.is_down(target)

    def takes_ticks(self, target: Target[StatsT, PoolsT]) -> bool:
        return not self.is_down(target)

    def is_long_rest(self, action: Value) -> bool:
        """Return whether this "rest" action gives back all that any rest can."""
        return True

    def is_offer_open(self, target: Target[StatsT, PoolsT], offer: Offer) -> bool:
        """Return whether an offer of one of its own actions still applies."""
        return True

    def can_attack(self, target: Target[StatsT, PoolsT]) -> bool:
        """Return whether nothing keeps the combatant from attacking. The GM can still deal its attacks."""
        return self.is_standing(target)

    def can_use(self, target: Target[StatsT, PoolsT], ability: Ability) -> bool:
        """Return whether the combatant has this ability now: its item is equipped, and its phase has been reached."""
        return ability.item.lower() not in target.pools.set_aside and phases.has_reached(target, ability.phase)

    def item_names(self, target: Target[StatsT, PoolsT]) -> dict[str, str]:
        """Return the names of the combatant's items, by their lower case."""
        names = [*(item.name for item in target.stats.items), *(ability.item for ability in target.abilities)]
        return {key: next(name for name in names if name.lower() == key) for key in map(str.lower, names) if key}

    def check_condition_text(self, text: str) -> None:
        """Raise EffectError if a condition's details cannot be read, or modify something that this game lacks."""
        for modifier in parse_condition_text(text).details.effect.modifiers:
            fitted_modifier(self.stats_model, modifier)

    @abstractmethod
    def report(self, target: Target[StatsT, PoolsT]) -> Inputs:
        """Return the combatant's state as `gritkeeper resolve --json` prints it."""

    @property
    def full_name(self) -> str:
        """The name to show wherever the GM chooses a game."""
        return f"{self.name} ({self.known_as})" if self.known_as else self.name

    @property
    def stats_model(self) -> type[BaseStats]:
        return cast(type[BaseStats], self.profile_model.model_fields["stats"].annotation)

    @cached_property
    def health_stat(self) -> str:
        """The name of the first field of the stats that is in the health layer. A defined game may have none: ""."""
        form_fields = {name: form_field_of(field) for name, field in self.stats_model.model_fields.items()}
        return next(name for name, form_field in form_fields.items() if form_field and form_field.layer == "health")

    @property
    def damage_types(self) -> tuple[str, ...]:
        """The damage types that the game's rules or its conditions name."""
        return (*self.own_damage_types, *(kind.type for kind in self.catalogue if kind.type))


def _closing_steps(target: Target[Any, Any], action: Value, has_landed: bool) -> Receipt:
    """Return the steps that end the receipt of a hit in any game: the target's modifiers, and any pierce."""
    steps = modifier_steps(target) if target.modifiers else ()
    if has_landed and isinstance(action, DamageAction) and (pierce := action.pierce):
        steps += (ReceiptStep("Pierce", f"armor counts {pierce} less", f"pierce {pierce}"),)
    return steps


AnyRuleset = Ruleset[Any, Any, Any]

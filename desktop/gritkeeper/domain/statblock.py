"""What a campaign keeps of a creature or a character between fights."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Flag, Inputs, Value, copy_with, stored_as

MAX_STATBLOCKS = 100_000


class State(Value):
    """How one who is not whole has been left. Its conditions name nobody, and count rounds from 0."""

    pools: Inputs
    conditions: tuple[Condition, ...] = ()


def state_of(ruleset: AnyRuleset, target: Target[Any, Any]) -> State | None:
    if not target.conditions and target.pools == ruleset.initial_pools(target.stats):
        return None
    conditions = tuple(copy_with(condition, by=None, anchor=None) for condition in target.conditions)
    return State(pools=target.pools.model_dump(mode="json"), conditions=conditions)


def target_from_state(
    ruleset: AnyRuleset, profile: Profile, state: State | None, who: int = 0, round_: int = 0
) -> Target[Any, Any]:
    """As it would enter a fight in that round."""
    if state is None:
        return Target(profile.stats, ruleset.initial_pools(profile.stats), (), profile.side, who, profile.attacks)
    conditions = tuple(
        copy_with(
            condition,
            anchor=None if condition.turns_left is None else who,
            last_round=None if condition.last_round is None else condition.last_round + round_,
        )
        for condition in state.conditions
    )
    return Target(
        profile.stats, ruleset.pools_model.model_validate(state.pools), conditions, profile.side, who, profile.attacks
    )


def with_stats(ruleset: AnyRuleset, target: Target[Any, Any], stats: Value) -> Target[Any, Any]:
    return (
        target if stats == target.stats else replace(target, stats=stats, pools=ruleset.pools_after_edit(target, stats))
    )


def describe_state(ruleset: AnyRuleset, target: Target[Any, Any]) -> str:
    """What is not as it would be if they were whole."""
    whole = ruleset.display.gauges(replace(target, pools=ruleset.initial_pools(target.stats), conditions=()))
    worn = [str(gauge) for gauge, unhurt in zip(ruleset.display.gauges(target), whole, strict=True) if gauge != unhurt]
    down = [ruleset.display.down_state(target)] * ruleset.is_down(target)
    return " · ".join(
        [
            *down,
            *worn,
            *ruleset.display.warnings(target),
            *ruleset.display.hidden_losses(target),
            *(condition.caption for condition in target.conditions),
        ]
    )


def in_figures(ruleset: AnyRuleset, target: Target[Any, Any]) -> str:
    """Its chief stats on one line, as they stand."""
    whole = ruleset.display.gauges(replace(target, pools=ruleset.initial_pools(target.stats), conditions=()))
    shown = (
        f"{gauge.label} {gauge.written}" if gauge == unhurt else str(gauge)
        for gauge, unhurt in zip(ruleset.display.gauges(target), whole, strict=True)
        if gauge.written.rstrip("%") != "0"
    )
    return " · ".join(shown)


class _Beside(Value):
    state: State | None = None
    absent: Flag = False


@dataclass(frozen=True)
class Statblock:
    """Those on the party's side are the party. The rest are the bestiary."""

    profile: Profile
    state: State | None = None
    absent: bool = False

    @property
    def in_party(self) -> bool:
        return self.profile.side.is_party

    def target(self, ruleset: AnyRuleset) -> Target[Any, Any]:
        return target_from_state(ruleset, self.profile, self.state)

    def is_present(self, ruleset: AnyRuleset) -> bool:
        """Whether they go where the party goes."""
        return self.in_party and not (self.absent or ruleset.is_dead(self.target(ruleset)))

    def left_as(self, ruleset: AnyRuleset, target: Target[Any, Any]) -> "Statblock":
        return replace(self, state=state_of(ruleset, with_stats(ruleset, target, self.profile.stats)))

    def back_from(self, ruleset: AnyRuleset, target: Target[Any, Any]) -> "Statblock":
        """Return it as a fight leaves it. Pools that the fight has not moved stay exact, even if it had other stats."""
        own = self.target(ruleset)
        if with_stats(ruleset, own, target.stats).pools == target.pools:
            target = replace(own, conditions=target.conditions)
        return self.left_as(ruleset, target)

    def rewritten(self, ruleset: AnyRuleset, profile: Profile) -> "Statblock":
        """What it has lost stays lost."""
        return replace(self, profile=profile).left_as(ruleset, self.target(ruleset))

    def as_json(self) -> dict[str, Any]:
        beside = _Beside(state=self.state, absent=self.absent).model_dump(mode="json", exclude_defaults=True)
        return self.profile.model_dump(mode="json", exclude_none=True) | beside

    @classmethod
    def from_json(cls, data: dict[str, Any], rulesets: RulesetRegistry) -> "Statblock":
        fields = dict(data)
        beside = _Beside.model_validate({key: fields.pop(key) for key in _Beside.model_fields if key in fields})
        return cls(rulesets[fields["ruleset"]].profile_model.model_validate(fields), beside.state, beside.absent)


class Origin(Value):
    """Ties a combatant to the statblock that it was made from, and says what that was then."""

    key: int
    name: str
    state: State | None = None
    in_party: bool = False
    is_synced: Annotated[bool, stored_as("follows")] = True  # until the combatant is edited

    @classmethod
    def of(cls, key: int, statblock: Statblock) -> "Origin":
        return cls(key=key, name=statblock.profile.name, state=statblock.state, in_party=statblock.in_party)

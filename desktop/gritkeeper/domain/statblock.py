"""Statblocks, which keep a creature or a character between fights, and their conversion to and from a `Target`."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import AnyTarget, Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import Gauge, paired_gauges
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Flag, Inputs, Value, copy_with, stored_as

MAX_STATBLOCKS = 100_000


class SavedState(Value):
    """The pools and conditions that a statblock keeps between fights. It is None if there is nothing to keep."""

    pools: Inputs
    conditions: tuple[Condition, ...] = ()  # these refer to no combatant's id. Any rounds count from the next joining.


def state_from_target(ruleset: AnyRuleset, target: AnyTarget) -> SavedState | None:
    """Return the state to keep. Durations are copied as they are: `end_fight_for` removes those of a played fight."""
    if not target.conditions and target.pools == ruleset.initial_pools(target.stats):
        return None
    conditions = tuple(condition.without_ids() for condition in target.conditions)
    return SavedState(pools=target.pools.model_dump(mode="json"), conditions=conditions)


def target_from_state(
    ruleset: AnyRuleset, profile: Profile, state: SavedState | None, who: int = 0, round_: int = 0
) -> AnyTarget:
    """Return the combatant as it would join a fight, with the id `who`, in the given round."""
    if state is None:
        return Target(profile.stats, ruleset.initial_pools(profile.stats), (), profile.side, who, profile)
    conditions = []
    for condition in state.conditions:
        last_round = None if condition.last_round is None else condition.last_round + round_
        anchor = None if condition.turns_left is None else who
        sustainer = who if condition.effect.sustained and not condition.source else None
        conditions.append(copy_with(condition, anchor=anchor, last_round=last_round, sustainer=sustainer))
    pools = ruleset.pools_model.model_validate(state.pools)
    return Target(profile.stats, pools, tuple(conditions), profile.side, who, profile)


def with_stats_of(ruleset: AnyRuleset, target: AnyTarget, source: Profile | AnyTarget) -> AnyTarget:
    """Return the target with the source's stats and abilities. Its pools are adjusted: what it has lost stays lost."""
    target = replace(target, profile=source if isinstance(source, Profile) else source.profile)
    if source.stats != target.stats:
        target = replace(target, stats=source.stats, pools=ruleset.pools_after_edit(target, source.stats))
    return replace(target, pools=ruleset.pools_without_deleted_items(target))


def unhurt_target(ruleset: AnyRuleset, target: AnyTarget) -> AnyTarget:
    return replace(target, pools=ruleset.initial_pools(target.stats), conditions=())


def gauges_now_and_unhurt(ruleset: AnyRuleset, target: AnyTarget) -> list[tuple[Gauge, Gauge]]:
    gauges = ruleset.display.gauges(target)
    is_unhurt = not target.conditions and target.pools == ruleset.initial_pools(target.stats)
    return paired_gauges(gauges, gauges if is_unhurt else ruleset.display.gauges(unhurt_target(ruleset, target)))


def describe_spent(target: AnyTarget) -> list[str]:
    """Return a few words for each ability that has spent a use, and each counter that has moved."""
    left = {ability.uses_name: (uses.uses_left(target, ability), ability.max_uses) for ability in target.abilities}
    texts = [f"{name} {now} of {full}" for name, (now, full) in left.items() if now != full]
    values = ((counter, uses.counter_value(target, counter)) for counter in target.counters)
    return texts + [f"{one.name} {value} of {one.maximum}" for one, value in values if value != one.initial]


def describe_state(ruleset: AnyRuleset, target: AnyTarget) -> str:
    """Return one line on how the combatant differs from an unhurt one, such as "HP 3 of 9 · Prone"."""
    display = ruleset.display
    texts = [display.down_state(target)] if ruleset.is_down(target) else []
    texts += [str(gauge) for gauge, unhurt in gauges_now_and_unhurt(ruleset, target) if gauge != unhurt]
    texts += [*display.warnings(target), *display.hidden_losses(target), *describe_spent(target)]
    texts += [condition.caption for condition in target.conditions]
    return " · ".join(texts)


def gauge_texts(ruleset: AnyRuleset, target: AnyTarget) -> list[tuple[Gauge, str]]:
    """Return each gauge with its text, such as "AC 12" or "HP 3 of 9". Stats of 0 are left out."""
    return [
        (gauge, f"{gauge.label} {gauge.statblock_text}" if gauge == unhurt else str(gauge))
        for gauge, unhurt in gauges_now_and_unhurt(ruleset, target)
        if gauge.statblock_text.rstrip("%") != "0" or gauge.modifier
    ]


def describe_gauges(ruleset: AnyRuleset, target: AnyTarget) -> str:
    return " · ".join(text for _, text in gauge_texts(ruleset, target))


class _StatblockExtras(Value):
    """The keys that a statblock's JSON has besides those of its profile."""

    state: SavedState | None = None
    absent: Flag = False
    character: CharacterDetails | None = None


EXTRA_KEYS = tuple(_StatblockExtras.model_fields)


@dataclass(frozen=True)
class Statblock:
    """A saved creature or character. Those on the party's side make up the party, and the rest the bestiary."""

    profile: Profile
    state: SavedState | None = None
    absent: bool = False  # a party member who is left out of new encounters
    character: CharacterDetails | None = None  # None while they are blank

    @property
    def details(self) -> CharacterDetails:
        return self.character or CharacterDetails()

    def with_details(self, details: CharacterDetails) -> "Statblock":
        return replace(self, character=None if details.is_blank else details)

    @property
    def in_party(self) -> bool:
        return self.profile.side.is_party

    def target(self, ruleset: AnyRuleset) -> AnyTarget:
        return target_from_state(ruleset, self.profile, self.state)

    def is_present(self, ruleset: AnyRuleset) -> bool:
        """Return whether this is a party member who joins the party's encounters."""
        return self.in_party and not (self.absent or ruleset.is_dead(self.target(ruleset)))

    def with_state_of(self, ruleset: AnyRuleset, target: AnyTarget) -> "Statblock":
        """Return a copy with the target's losses and conditions. It keeps its own stats."""
        return replace(self, state=state_from_target(ruleset, with_stats_of(ruleset, target, self.profile)))

    def after_fight(self, ruleset: AnyRuleset, target: AnyTarget) -> "Statblock":
        """Return a copy as a fight leaves it. Pools that the fight did not change stay exact, even if stats differ."""
        before = self.target(ruleset)
        if with_stats_of(ruleset, before, target).pools == target.pools:
            target = replace(before, conditions=target.conditions)
        return self.with_state_of(ruleset, target)

    def with_profile(self, ruleset: AnyRuleset, profile: Profile) -> "Statblock":
        """Return a copy with a new profile. What it has lost stays lost."""
        return replace(self, profile=profile).with_state_of(ruleset, self.target(ruleset))

    def to_json(self) -> dict[str, Any]:
        data = self.profile.model_dump(mode="json", exclude_none=True)
        if self.state is None and not self.absent and self.character is None:
            return data
        extras = _StatblockExtras(state=self.state, absent=self.absent, character=self.character)
        return data | extras.model_dump(mode="json", exclude_defaults=True)

    @classmethod
    def from_json(cls, data: dict[str, Any], rulesets: RulesetRegistry, is_stored: bool = True) -> "Statblock":
        """Read a statblock. One that a campaign has stored may have stats that its game has since lost."""
        fields = dict(data)
        extra_fields = {key: fields.pop(key) for key in EXTRA_KEYS if key in fields}
        extras = _StatblockExtras.model_validate(extra_fields)
        ruleset = rulesets[fields["ruleset"]]
        profile = ruleset.load_profile(fields) if is_stored else ruleset.profile_model.model_validate(fields)
        statblock = cls(profile, extras.state, extras.absent)
        return statblock.with_details(extras.character) if extras.character else statblock


class Origin(Value):
    """A combatant's link to its statblock, with that statblock's name and state as the fight last took them in."""

    key: int  # the statblock's
    name: str
    state: SavedState | None = None
    in_party: bool = False
    # Before the fight, the combatant follows its statblock. Editing the combatant, except its name or side, stops that.
    is_synced: Annotated[bool, stored_as("follows")] = True

    @classmethod
    def of(cls, key: int, statblock: Statblock) -> "Origin":
        return cls(key=key, name=statblock.profile.name, state=statblock.state, in_party=statblock.in_party)

"""Finds the numbers in a statblock that tuning can change, and applies new values for them to a fight."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError

from gritkeeper.domain.commands.roster import ApplyTuning, EditCombatant
from gritkeeper.domain.damage.notation import flat_bonus_of, with_flat_bonus
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import base_name, name_of_group
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.stats import STORED
from gritkeeper.domain.values import Layer, form_field_of, unwrap_type
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import SimulationResult

ProfilePath = tuple[str | int, ...]  # keys and indexes into a profile's JSON, such as ("stats", "dr", 0, "value")
_HEAD_COUNT: ProfilePath = ()  # the number of combatants is tunable too, but is in no profile


class TunableStat(NamedTuple):
    """A number that tuning can change. It changes for all the combatants that share the statblock."""

    members: tuple[int, ...]
    group_name: str
    label: str
    path: ProfilePath  # the path of an attack's damage stands for the bonus that is added to its dice
    value: int  # before any tuning
    layer: Layer | None = None

    def allows(self, fight: Fight, value: int) -> bool:
        with suppress(ValidationError):
            return bool(_changed_profile(fight.profiles[self.members[0]], [(self.path, value)]))
        return False

    def __str__(self) -> str:
        return f"{self.group_name}: {self.label}"


StatValues = dict[TunableStat, int]  # new values


class Trial(NamedTuple):
    """A simulation of the fight with some stats changed."""

    values: StatValues
    result: SimulationResult | None  # None if the game does not allow those values


def statblock_groups(fight: Fight) -> list[tuple[int, ...]]:
    """Return the combatants in groups that share a statblock, the enemies first and the hazards last."""
    groups: dict[object, list[int]] = {}
    sides = {who: fight.profiles[who].side for who in fight.lineup}
    for who in sorted(sides, key=lambda who: (sides[who].is_hazard, sides[who].is_friendly)):
        profile = fight.profiles[who]
        groups.setdefault((base_name(profile.name), profile.side, profile.stats, profile.attacks), []).append(who)
    return [tuple(members) for members in groups.values()]


def tunable_stats_of(request: ForecastRequest, members: tuple[int, ...]) -> list[TunableStat]:
    """Return the tunable stats of combatants that share a statblock: their defences, then their attacks' bonuses."""
    fight, first = request.fight, members[0]
    profile, group_name = fight.profiles[first], name_of_group([fight.profiles[who].name for who in members])
    ruleset = request.rulesets()[profile.ruleset]
    unmodified = fight.target(first).unmodified
    gauges = ruleset.display.gauges(replace(unmodified, pools=ruleset.initial_pools(unmodified.stats)))
    attacks = [attack for choice in request.attack_choices.values() for attack in choice.used.values()]
    layers = ruleset.forecast.tunable_layers(attacks)
    defences = _defences(profile) if layers is None else _named_stats(profile, layers)
    stats = []
    for label, path, value, layer in () if profile.side.is_hazard else defences:
        if value is None:  # the ruleset works it out, and shows it as the first gauge of its layer
            value = next((gauge.full for gauge in gauges if gauge.layer == layer), 0)
        stats.append(TunableStat(members, group_name, label, path, value, layer))
    for index, attack in request.attack_choices[first].used.items():
        path, bonus = ("attacks", index, "damage"), flat_bonus_of(attack.damage)
        stats.append(TunableStat(members, group_name, f"{attack.name}, added damage", path, bonus))
    return stats


def head_count(fight: Fight, members: tuple[int, ...]) -> TunableStat:
    """Return the group's size as a stat. It can only be lowered, which removes the last members."""
    # The active combatant goes first, since to remove it would pass the turn.
    members = tuple(sorted(members, key=lambda who: who != fight.active))
    return TunableStat(members, base_name(fight.profiles[members[0]].name), "how many", _HEAD_COUNT, len(members))


def _defences(profile: Profile) -> Iterator[tuple[str, ProfilePath, int | None, Layer]]:
    """Yield the label, path, value and layer of each stat that has a layer. A list of pools gives one for each pool."""
    for name, field in type(profile.stats).model_fields.items():
        form_field, type_, value = form_field_of(field), unwrap_type(field.annotation), getattr(profile.stats, name)
        if not (form_field and form_field.layer and form_field.is_tunable and _applies(profile, form_field.only_if)):
            continue
        if type_ is int:
            yield form_field.label, ("stats", name), value, form_field.layer
        elif pool_model := _pool_model(type_):
            for index, pool in enumerate(value or [pool_model()]):  # with no pools, tuning may add the first
                number = index + 1 if index else ""
                pool_name = getattr(pool, "type", None) or getattr(pool, "name", None) or number
                label = f"{form_field.label} ({pool_name})" if pool_name else form_field.label
                yield label, ("stats", name, index, "value"), pool.value, form_field.layer


def _named_stats(
    profile: Profile, layers: Mapping[str, Layer | None]
) -> Iterator[tuple[str, ProfilePath, int | None, Layer | None]]:
    fields = type(profile.stats).model_fields
    for name, layer in layers.items():
        if name in fields and (form_field := form_field_of(fields[name])):
            yield form_field.label, ("stats", name), getattr(profile.stats, name), layer


def _pool_model(type_: Any) -> type[BaseModel] | None:
    """Return the model of the items, if the type is a tuple of models that have a `value`."""
    item: Any = get_args(type_)[0] if get_origin(type_) is tuple else object
    return item if issubclass(item, BaseModel) and "value" in item.model_fields else None


def _applies(profile: Profile, only_if: tuple[str, object] | None) -> bool:
    if only_if is None:
        return True
    dotted_path, wanted = only_if
    return bool(attrgetter(dotted_path)(profile) == wanted)


def tuning_command(fight: Fight, *value_sets: StatValues) -> ApplyTuning:
    """Return the command that sets these values, or raise ValidationError. A later value overrides an earlier one."""
    changes = defaultdict[int, list[tuple[ProfilePath, int]]](list)
    removed: list[int] = []
    for values in value_sets:
        for stat, value in values.items():
            if stat.path == _HEAD_COUNT:
                removed += stat.members[value:]
            else:
                for who in stat.members:
                    changes[who].append((stat.path, value))
    edits = (EditCombatant(who=who, profile=_changed_profile(fight.profiles[who], changes[who])) for who in changes)
    return ApplyTuning(edits=tuple(edits), removed=tuple(removed))


def _changed_profile(profile: Profile, changes: list[tuple[ProfilePath, int]]) -> Profile:
    """Make all the changes and only then validate, since a higher Light may be legal only with a higher Heavy."""
    fields = profile.model_dump(mode="json")
    for (*outer_keys, key), value in changes:
        inner: Any = fields
        for outer_key in outer_keys:
            if inner[outer_key] == []:
                inner[outer_key].append({})
            inner = inner[outer_key]
        inner[key] = with_flat_bonus(inner[key], value) if key == "damage" else value
    return type(profile).model_validate(fields, context=STORED)


def tuned_request(request: ForecastRequest, values: StatValues) -> ForecastRequest | None:
    """Return the request with these values set, or None if the game does not allow them."""
    with suppress(ValidationError):
        command, tx = tuning_command(request.fight, values), FightTransaction(request.fight, request.rulesets())
        if command.edits or command.removed:
            command.apply(tx)
        return replace(request, fight=tx.fight)
    return None


def derived_changes(request: ForecastRequest, values: StatValues) -> StatValues:
    """Return the other stats that change with these values, such as a Grit that is worked out from HITS."""
    edits = {stat: value for stat, value in values.items() if stat.path != _HEAD_COUNT}
    if not (after := tuned_request(request, edits)):
        return {}
    return {
        old: new.value
        for members in dict.fromkeys(stat.members for stat in edits)
        for old, new in product(tunable_stats_of(request, members), tunable_stats_of(after, members))
        if new.path == old.path and old not in values and new.value != old.value
    }

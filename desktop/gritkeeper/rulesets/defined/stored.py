"""Reads stats and attacks that were stored under another version of their game.

A change to a game rewrites no fight and no log. A stored value for which the game now has no place is moved into
`retired`, and moves back if the game regains that place: after an undo, or when a correction replays an old entry.
"""

import json
from typing import Any

from pydantic import JsonValue, TypeAdapter, ValidationError

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.stats import STORED, BaseStats
from gritkeeper.domain.values import Value
from gritkeeper.rulesets.defined.models import DefinedProfile, DefinedStats, GameModels

_RETIRED = TypeAdapter(dict[str, list[JsonValue]])  # a key has several values if its stat has been of several kinds


def load_profile(models: GameModels, stored: JsonObject) -> DefinedProfile:
    parts = [stored.get("stats", {}), *stored.get("attacks", ())]
    if not any("retired" in part for part in parts):
        try:
            return models.profile.model_validate(stored, context=STORED)
        except ValidationError:
            pass
    stats = _fitted(models.stats, BaseStats, stored["stats"])
    attacks = [_fitted(models.attack, Attack, attack) for attack in stored.get("attacks", ())]
    return models.profile.model_validate(stored | {"stats": stats, "attacks": attacks}, context=STORED)


def own_stats(models: GameModels, stats: DefinedStats) -> DefinedStats:
    """Return the stats as this version of the game reads them."""
    if type(stats) is models.stats:
        return stats
    fields = _fitted(models.stats, BaseStats, stats.model_dump(mode="json"))
    return models.stats.model_validate(fields, context=STORED)


def _fitted(model: type[Value], shared: type[Value], stored: JsonObject) -> JsonObject:
    """Return the fields with those that do not fit the model in `retired`. Those of `shared` must fit as they are.

    The result does not depend on the versions that the fields have been through, so a log stays consistent.
    """
    fields = {key: value for key, value in stored.items() if key != "retired"}
    retired = _RETIRED.validate_json(stored.get("retired", "{}"))
    for key in _unfit_keys(model, fields) - shared.model_fields.keys():
        value = fields.pop(key)
        if value or shared is not Attack:  # an attack stores a field that it was never given, as 0
            retired[key] = [value, *retired.get(key, ())]
    for key in (retired.keys() & model.model_fields.keys()) - fields.keys() - {"retired"}:
        fitting = (index for index, value in enumerate(retired[key]) if not _unfit_keys(model, {key: value}))
        if (index := next(fitting, None)) is not None:
            fields[key] = retired[key].pop(index)
    in_order = {key: sorted(retired[key], key=_kind_of) for key in sorted(retired) if retired[key]}
    return fields | {"retired": json.dumps(in_order)} if in_order else fields


def _kind_of(value: JsonValue) -> tuple[str, bool]:
    """Dice and a table are both text, but only dice start with a digit."""
    return type(value).__name__, isinstance(value, str) and value[:1].isdigit()


def _unfit_keys(model: type[Value], fields: JsonObject) -> set[Any]:
    try:
        model.model_validate(fields, context=STORED)
    except ValidationError as error:
        return {detail["loc"][0] for detail in error.errors() if detail["loc"] and detail["loc"][0] in fields}
    return set()

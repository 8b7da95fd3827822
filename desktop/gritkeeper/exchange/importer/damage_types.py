"""Finds the damage types that a statblock names, so that a campaign can add those that it lacks."""

from collections.abc import Iterator
from functools import cache
from typing import get_args, get_origin

from pydantic import BaseModel

from gritkeeper.domain.damage.hit import ALL_TYPES, MAGICAL, NONMAGICAL_PREFIX
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import form_field_of, unwrap_type


@cache
def _fields_to_search(model: type[BaseModel]) -> list[str]:
    """Return the fields that hold damage types, and those that hold a list of models, which may have some."""
    names = []
    for name, field in model.model_fields.items():
        form_field, type_ = form_field_of(field), unwrap_type(field.annotation)
        holds_models = get_origin(type_) is tuple and hasattr(unwrap_type(get_args(type_)[0]), "model_fields")
        if holds_models or (form_field and form_field.suggest == "damage types"):
            names.append(name)
    return names


def _types_in(value: BaseModel | tuple[BaseModel | str, ...] | str | None) -> Iterator[str]:
    if isinstance(value, BaseModel):
        value = tuple(getattr(value, name) for name in _fields_to_search(type(value)))
    if isinstance(value, tuple):
        yield from (type_ for item in value for type_ in _types_in(item))
    elif value:
        yield value


def damage_types_in(statblock: Statblock) -> tuple[str, ...]:
    parts = (part for attack in statblock.profile.attacks for part in parse_formula(attack.damage))
    in_attacks = (word for part in parts for word in part.type_and_tags if word != MAGICAL or word == part.type)
    in_stats = (word.removeprefix(NONMAGICAL_PREFIX) for word in _types_in(statblock.profile.stats))
    return tuple(dict.fromkeys((*in_attacks, *(word for word in in_stats if word != ALL_TYPES))))

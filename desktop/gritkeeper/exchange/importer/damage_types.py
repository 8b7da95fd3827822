"""The damage types that a statblock names, which its new campaign must know."""

from collections.abc import Iterator
from functools import cache
from typing import get_args, get_origin

from pydantic import BaseModel

from gritkeeper.domain.damage.notation import parse, words_in
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import form_field_of, unwrap_type


@cache
def _typed_fields(model: type[BaseModel]) -> list[tuple[str, bool]]:
    """Those that hold damage types, and those that hold rows which may."""
    found = []
    for name, field in model.model_fields.items():
        ask, kind = form_field_of(field), unwrap_type(field.annotation)
        if ask and ask.suggest == "damage types":
            found.append((name, False))
        elif get_origin(kind) is tuple and hasattr(unwrap_type(get_args(kind)[0]), "model_fields"):
            found.append((name, True))
    return found


def _types_in(value: BaseModel) -> Iterator[str]:
    for name, has_rows in _typed_fields(type(value)):
        held = getattr(value, name) or ()
        if has_rows:
            yield from (type_ for row in held for type_ in _types_in(row))
        else:
            yield from (held,) if isinstance(held, str) else held


def damage_types(statblock: Statblock) -> tuple[str, ...]:
    dealt = (word for attack in statblock.profile.attacks for word in words_in(parse(attack.damage)))
    return tuple(dict.fromkeys((*dealt, *_types_in(statblock.profile.stats))))

"""Finds the dials in a model, by the fields that its form shows, and in a text, such as dice or a formula.

Each dial that is found here belongs to nobody yet, and its path starts at the model or the text.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from gritkeeper.domain.damage.formula import MAX_DICE, MAX_SIDES
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import MAX_NUMBER, FormField, form_field_of, unwrap_type
from gritkeeper.forecast.dials.dial import PATTERNS, Dial, NumberInText, Path

_CONTEXT = 16  # how many characters of a formula are shown on each side of a number
_SWITCH = (("No", False), ("Yes", True))


def within(path: Path, prefix: str, dial: Dial) -> Dial:
    """Return the dial as it is seen from further out."""
    return dial._replace(path=(*path, *dial.path), label=join_nonempty(", ", prefix, dial.label))


def dice_in(text: str) -> Iterator[Dial]:
    """Yield how many dice the text rolls, their sides, and what counts as a success."""
    kinds: dict[Any, tuple[str, int]] = {
        "dice": ("dice", MAX_DICE),
        "sides": ("sides of a die", MAX_SIDES),
        "successes": ("a success from", MAX_SIDES),
    }
    for kind, (label, maximum) in kinds.items():
        for place, match in enumerate(PATTERNS[kind].finditer(text)):
            numbered, path = f"{label} ({place + 1})" if place else label, (NumberInText(kind, place),)
            yield Dial((), "", numbered, path, int(match[0] or 1), minimum=1, maximum=maximum)


def numbers_in(text: str) -> Iterator[Dial]:
    """Yield each number of a formula or an effect. Its label is the text around it: `hp - [2]`."""
    matches = list(PATTERNS["number"].finditer(text))
    for place, match in enumerate(matches):
        before, after = text[: match.start()], text[match.end() :]
        if int(match[0]) > MAX_NUMBER or (match[0] == "0" and before.rstrip().endswith(("=", "<", ">"))):
            continue  # a comparison with 0 asks whether there is any, and so is no number to change
        if len(before) > _CONTEXT:
            before = "…" + re.sub(r"^\w*", "", before[-_CONTEXT:])
        if len(after) > _CONTEXT:
            after = re.sub(r"\w*$", "", after[:_CONTEXT]) + "…"
        label = before.rstrip() if len(matches) == 1 and not after else f"{before}[{match[0]}]{after}"
        yield Dial((), "", label, (NumberInText("number", place),), int(match[0]), minimum=0)


def dials_in(model: BaseModel, root: BaseModel, with_choices: bool = False) -> Iterator[Dial]:
    """Yield a dial for each number and switch. `root` is the model that a field's `only_if` reads."""
    for name, field in type(model).model_fields.items():
        form_field, value = form_field_of(field), getattr(model, name)
        if not (form_field and applies(form_field, root)):
            continue
        path, label = (field.alias or name,), form_field.label
        if isinstance(value, BaseModel):
            yield from (within(path, label, dial) for dial in dials_in(value, root, with_choices))
        elif isinstance(value, tuple):
            for index, row in enumerate(row for row in value if isinstance(row, BaseModel)):
                row_name = getattr(row, "name", "") or getattr(row, "tag", "") or f"{label} {index + 1}"
                yield from (within((*path, index), row_name, dial) for dial in dials_in(row, root))
        else:
            yield from _dials_of_field(path, form_field, field, value, with_choices)


def _dials_of_field(
    path: Path, form_field: FormField, field: FieldInfo, value: object, with_choices: bool
) -> Iterator[Dial]:
    label, type_ = form_field.label, unwrap_type(field.annotation)
    if get_origin(type_) is Literal:
        if with_choices or all(isinstance(choice, int) for choice in get_args(type_)):
            yield _choice(path, form_field, field, value)
    elif isinstance(value, bool):
        yield Dial((), "", label, path, int(value), minimum=0, maximum=1, choices=_SWITCH)
    elif isinstance(value, int):
        yield Dial((), "", label, path, value, None, *limits_of(field))
    elif isinstance(value, str) and path != ("name",):
        yield from (within(path, "" if form_field.is_damage else label, dial) for dial in dice_in(value))
        if path == ("modifiers",) or form_field.suggest in ("conditions", "type table"):
            yield from (within(path, "", dial) for dial in numbers_in(value))


def applies(form_field: FormField, root: BaseModel) -> bool:
    with suppress(AttributeError):  # the path starts at a row, and not at the root
        if form_field.only_if and attrgetter(form_field.only_if[0])(root) != form_field.only_if[1]:
            return False
    return True


def _choice(path: Path, form_field: FormField, field: FieldInfo, value: object) -> Dial:
    values = get_args(unwrap_type(field.annotation))
    choices = tuple(zip(form_field.choices or map(str, values), values, strict=True))
    if field.default is None:
        choices = ((form_field.placeholder.capitalize() or "None", None), *choices)
    index = [choice for _, choice in choices].index(value)
    return Dial((), "", form_field.label, path, index, minimum=0, maximum=len(choices) - 1, choices=choices)


@lru_cache(1024)
def limits_of(field: FieldInfo) -> tuple[int, int]:
    constraints = list(_constraints([*field.metadata, field.annotation]))
    minimums, maximums = ([getattr(each, key) for each in constraints if hasattr(each, key)] for key in ("ge", "le"))
    return max(minimums, default=-MAX_NUMBER), min(maximums, default=MAX_NUMBER)


def _constraints(annotations: list[Any]) -> Iterator[object]:
    for each in annotations:
        yield each
        yield from _constraints(each.metadata if isinstance(each, FieldInfo) else list(get_args(each)))

"""Converts a field of a ruleset's model to the text of a spreadsheet's cell, and back."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from gritkeeper.domain.abilities import AbilityCounter
from gritkeeper.domain.ruleset.stats import Item, Phase
from gritkeeper.domain.values import form_field_of, unwrap_type
from gritkeeper.exchange.parsing.game_terms import ABILITY_WORDS
from gritkeeper.exchange.parsing.json_text import load_json
from gritkeeper.exchange.parsing.numbers import parse_number
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import is_blank, lookup_key, quoted

_YES, _NO = {"yes", "y", "true", "1", "x", "✓"}, {"no", "n", "false", "0"}
# Text that a spreadsheet would run as a formula (`=1+1`), or that looks escaped already (`'=1+1`).
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_FILLER = re.compile(r"[():%]|\b(?:vs\.?|against) |(?<= )(?:all|any|untyped)$")  # all but the 3 in `3 against all`
_STARTS_AS_NUMBER = re.compile(r"[-+]?\d")


def escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def field_label(name: str, field: FieldInfo) -> str:
    return form_field.label if (form_field := form_field_of(field)) else name


def parse_flag(text: str, label: str) -> bool:
    if text.lower() not in _YES | _NO:
        raise Unreadable(f"{label} is {quoted(text)}, and must be yes or no.")
    return text.lower() in _YES


def is_unset(text: str, field: FieldInfo) -> bool:
    """Return whether the cell leaves the field at its default. `none` does, unless it is a valid value there."""
    type_, form_field = unwrap_type(field.annotation), form_field_of(field)
    if type_ is str and field.default is not None:
        return not text
    if get_origin(type_) is Literal and text.lower() in get_args(type_):
        return False
    return is_blank(text) or (
        form_field is not None and text.isalpha() and text.lower() == form_field.placeholder.lower()
    )


def parse_cell(text: str, annotation: Any, label: str) -> Any:
    """Return the value for a field of this type. A list may be written as JSON, or as in `6; 2 fire`."""
    type_ = unwrap_type(annotation)
    if type_ is int:
        return parse_number(text, label).value
    if type_ is bool or (get_origin(type_) is Literal and set(get_args(type_)) == {False, True}):
        return parse_flag(text, label)
    if get_origin(type_) is Literal:
        return _parse_option(text, get_args(type_), label)
    if get_origin(type_) is not tuple:
        return text
    if text.startswith("["):
        return load_json(text)
    if (item_type := unwrap_type(get_args(type_)[0])) is str:
        return [item.strip() for item in re.split("[,;/\n]", text) if item.strip()]
    if item_type is Item:  # `Shield: DR +1, resist fire; Rope`
        rows = (row.partition(":") for row in re.split("[;\n]", text) if row.strip())
        return [{"name": name.strip(), "modifiers": modifiers.strip()} for name, _, modifiers in rows]
    items = re.split(r"[;\n]|,(?!0+\b)", text)  # not at a decimal comma, as in `3,0`
    models = [dict(_parse_model(item.strip(), item_type, label)) for item in items if item.strip()]
    return [fields for fields in models if list(fields.values()) != [0]]  # DR 0 is no DR


def _parse_option(text: str, options: tuple[str | int, ...], label: str) -> str | int:
    """Return the option that the text names. `Strength` names STR, and `d8` names the number 8."""
    key = lookup_key(text)
    key = {"nodamage": "none", "negates": "none", "halfdamage": "half"}.get(key, key)
    ability = ABILITY_WORDS.get(text.lower(), "").lower()
    for option in options:
        if isinstance(option, int):
            if key.removeprefix("d") == str(option):
                return option
        elif lookup_key(option) in (key, f"{key}save", f"{ability}save") or (
            option.isupper() and key[:3] == option.lower()
        ):
            return option
    raise Unreadable(f"{label} is {quoted(text)}, and must be one of {', '.join(map(str, options))}.")


@lru_cache(1024)  # a column has the same few values over and over
def _parse_model(text: str, model: type[BaseModel], label: str) -> dict[str, Any]:
    """Parse `3 fire` or `50 4`. The numbers fill the model's int fields in order, and the words its first str field."""
    int_fields = [name for name, field in model.model_fields.items() if unwrap_type(field.annotation) is int]
    str_fields = [name for name, field in model.model_fields.items() if unwrap_type(field.annotation) is str]
    if is_phase := issubclass(model, Phase):  # its name and modifiers need JSON
        str_fields = []
    tokens = _FILLER.sub(" ", text).split()
    numbers = [parse_number(token, label).value for token in tokens if _STARTS_AS_NUMBER.match(token)]
    words = [token for token in tokens if not _STARTS_AS_NUMBER.match(token)]
    if not str_fields:  # the only words allowed are those of the fields' labels, and a few that link them
        labels = " ".join(field_label(name, field) for name, field in model.model_fields.items())
        words = [word for word in words if word.lower() not in f"{labels} hits hp at under -> →".lower().split()]
        if "%" in labels and re.search(r"\d ?%\D*$", text[-20:]):  # the percentage is last: `Grit 6 below 50%`
            numbers.reverse()
    is_only_a_count = is_phase and len(numbers) == 1 and "%" not in text  # as in a column of how many phases it has
    if not numbers or is_only_a_count or len(numbers) > len(int_fields) or (words and not str_fields):
        raise Unreadable(f"{label} is {quoted(text)}, which is not {'understood' if numbers else 'a number'}.")
    fields: dict[str, Any] = dict(zip(int_fields, numbers, strict=False))
    if words:
        fields[str_fields[0]] = " ".join(words)
    try:
        model.model_validate(fields)
    except ValidationError:
        raise Unreadable(f"{label} is {quoted(text)}, which is not understood.") from None
    return fields


def format_cell(value: Any, annotation: Any) -> str | int:
    """Return a field's value as a cell. A list is written as in `6; 2 fire` if that reads back, and as JSON if not."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return value
    if not isinstance(value, tuple):
        return "" if value is None else str(value)
    items = [item if isinstance(item, str) else item.model_dump(mode="json", exclude_none=True) for item in value]
    short = "; ".join(item if isinstance(item, str) else _format_model(item) for item in value)
    with suppress(Unreadable, ValueError):
        pairs = zip(value, parse_cell(short, annotation, ""), strict=True)
        reads_back = all(old == (new if isinstance(new, str) else old.model_validate(new)) for old, new in pairs)
        if reads_back and not (value and (is_blank(short) or short == "nothing")):  # `is_unset` would drop these
            return int(short) if short.isdecimal() else short
    return json.dumps(items, ensure_ascii=False)


def _format_model(model: BaseModel) -> str:
    if isinstance(model, Item):
        return f"{model.name}: {model.modifiers}" if model.modifiers else model.name
    fields = model.model_dump(mode="json", exclude_none=True, exclude_defaults=isinstance(model, AbilityCounter))
    return " ".join(str(value) for value in fields.values() if value not in ("", None) and value is not True)

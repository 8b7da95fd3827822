"""A ruleset's own fields as the text of a spreadsheet's cell, and back."""

import json
import re
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from gritkeeper.domain.values import form_field_of, unwrap_type
from gritkeeper.exchange.parsing.numbers import is_blank, number_in
from gritkeeper.exchange.parsing.read_result import Unreadable, key_of, quoted
from gritkeeper.exchange.readers.documents import loaded

_YES, _NO = {"yes", "y", "true", "1", "x", "✓"}, {"no", "n", "false", "0"}
# What a spreadsheet would take for a formula. An apostrophe before it keeps it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def label_of(name: str, field: FieldInfo) -> str:
    return ask.label if (ask := form_field_of(field)) else name


def flag_in(text: str, label: str) -> bool:
    if text.lower() not in _YES | _NO:
        raise Unreadable(f"{label} is {quoted(text)}, and must be yes or no.")
    return text.lower() in _YES


def is_unset(text: str, field: FieldInfo) -> bool:
    kind, ask = unwrap_type(field.annotation), form_field_of(field)
    if kind is str and field.default is not None:
        return not text
    if get_origin(kind) is Literal and text.lower() in get_args(kind):
        return False
    return is_blank(text) or (ask is not None and text.isalpha() and text.lower() == ask.blank.lower())


def value_in(text: str, kind: Any, label: str) -> Any:
    kind = unwrap_type(kind)
    if kind is int:
        return number_in(text, label).value
    if kind is bool or (get_origin(kind) is Literal and set(get_args(kind)) == {False, True}):
        return flag_in(text, label)
    if get_origin(kind) is Literal:
        return _option_in(text, get_args(kind), label)
    if get_origin(kind) is not tuple:
        return text
    if text.startswith("["):
        return loaded(text)
    item = unwrap_type(get_args(kind)[0])
    listed = [each.strip() for each in re.split(r"[;\n]|,(?!0+\b)" if item is not str else "[,;/\n]", text)]
    rows = [each if item is str else _row_in(each, item, label) for each in listed if each]
    return [row for row in rows if isinstance(row, str) or list(row.values()) != [0]]  # DR 0 is no DR


def _option_in(text: str, options: tuple[str | int, ...], label: str) -> str | int:
    """Return the option that the text names. `Strength` names STR, and `d8` names the number 8."""
    key = key_of(text)
    for option in options:
        if isinstance(option, int):
            if key.removeprefix("d") == str(option):
                return option
        elif key == key_of(option) or (option.isupper() and key[:3] == option.lower()):
            return option
    raise Unreadable(f"{label} is {quoted(text)}, and must be one of {', '.join(map(str, options))}.")


def _row_in(text: str, model: type[BaseModel], label: str) -> dict[str, Any]:
    """`3 fire`, `Dodge 2`, `50 4`: numbers go to its number fields in order, and the words to its first text."""
    kinds = {name: unwrap_type(field.annotation) for name, field in model.model_fields.items()}
    tokens = re.sub(r"[():%]|\b(?:vs\.?|against) |(?<= )(?:all|any|untyped)$", " ", text).split()
    numbers = [number_in(token, label).value for token in tokens if re.match(r"[-+]?\d", token)]
    if str not in kinds.values():
        labels = " ".join(label_of(name, field) for name, field in model.model_fields.items())
        tokens = [token for token in tokens if token.lower() not in f"{labels} at under -> →".lower().split()]
        if "%" in labels and re.search(r"\d ?%\D*$", text[-20:]):
            numbers.reverse()  # `Grit 6 below 50%`
    words = " ".join(token for token in tokens if not re.match(r"[-+]?\d", token))
    counts, texts = ([name for name in kinds if kinds[name] is kind] for kind in (int, str))
    if not numbers or len(numbers) > len(counts) or (words and not texts):
        raise Unreadable(f"{label} is {quoted(text)}, which is not {'a number' if not numbers else 'understood'}.")
    row: dict[str, Any] = dict(zip(counts, numbers, strict=False)) | ({texts[0]: words} if words else {})
    try:
        model.model_validate(row)
    except ValidationError:
        raise Unreadable(f"{label} is {quoted(text)}, which is not understood.") from None
    return row


def cell_of(value: Any, kind: Any) -> str | int:
    """A list is written as people write it if that reads back the same, and as JSON if not."""
    if value is None or isinstance(value, bool):
        return "" if value is None else "yes" if value else "no"
    if not isinstance(value, tuple):
        return value if isinstance(value, int) else str(value)
    rows = [each if isinstance(each, str) else each.model_dump(mode="json", exclude_none=True) for each in value]
    brief = "; ".join(map(_in_brief, rows))
    with suppress(Unreadable, ValueError):
        read = zip(value_in(brief, kind, ""), value, strict=True)
        same = all(each == (row if isinstance(row, str) else each.model_validate(row)) for row, each in read)
        if same and not (value and (is_blank(brief) or brief == "nothing")):
            return int(brief) if brief.isdecimal() else brief
    return json.dumps(rows, ensure_ascii=False)


def _in_brief(row: str | dict[str, Any]) -> str:
    return (
        row
        if isinstance(row, str)
        else " ".join(str(each) for each in row.values() if each not in ("", None) and each is not True)
    )

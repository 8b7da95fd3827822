"""Failed validation, in words for a GM."""

from typing import NamedTuple

from pydantic import ValidationError

_WORDING = {
    "missing": "is needed",
    "extra_forbidden": "is not a known field",
    "int_type": "must be a whole number",
    "bool_type": "must be true or false",
    "string_type": "must be text",
    "tuple_type": "must be a list",
    "list_type": "must be a list",
    "dict_type": "must be an object",
    "model_type": "must be an object",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "string_too_long": "must be at most {max_length:,} characters",
    "too_long": "must have at most {max_length:,} entries",
    "too_short": "must have at least {min_length}",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "value_error": "{error}",
}


class ValidationMessage(NamedTuple):
    path: tuple[str | int, ...]
    text: str  # reads on from the field's name

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.path))} {self.text}".strip()


def validation_messages(error: ValidationError) -> list[ValidationMessage]:
    return [
        ValidationMessage(
            fault["loc"],
            _WORDING[fault["type"]].format(**fault.get("ctx", {}))
            if fault["type"] in _WORDING
            else f"is not valid ({fault['msg']})",
        )
        for fault in error.errors()
    ]

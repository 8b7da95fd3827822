"""Turns pydantic's validation errors into messages for a GM."""

from typing import NamedTuple

from pydantic import ValidationError

_MESSAGE_BY_ERROR_TYPE = {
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
    text: str  # follows the field's name: "must be text"

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.path))} {self.text}".strip()


def validation_messages(error: ValidationError) -> list[ValidationMessage]:
    messages = []
    for detail in error.errors():
        template = _MESSAGE_BY_ERROR_TYPE.get(detail["type"])
        text = template.format(**detail.get("ctx", {})) if template else f"is not valid ({detail['msg']})"
        messages.append(ValidationMessage(detail["loc"], text))
    return messages

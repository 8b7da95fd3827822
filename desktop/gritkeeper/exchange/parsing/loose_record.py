"""Reads another tool's JSON or YAML, in which any field may be missing or of any type."""

import re
from typing import Any

from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.exchange.parsing.numbers import parse_number
from gritkeeper.exchange.parsing.read_result import MAX_DEPTH, TOO_DEEP, Unreadable
from gritkeeper.exchange.parsing.text import is_blank, lookup_key


def as_text(value: object, depth: int = 0) -> str:
    """Return any value as readable text. `{"walk": 30, "hover": True}` gives `walk 30, hover yes`."""
    if depth > MAX_DEPTH:
        raise Unreadable(TOO_DEEP)
    if isinstance(value, list):
        return ", ".join(filter(None, (as_text(item, depth + 1) for item in value)))
    if isinstance(value, dict):
        texts = {str(key): as_text(item, depth + 1) for key, item in value.items() if key not in ("url", "index")}
        if len(texts) <= 2 and "name" in map(lookup_key, texts):  # a name and its number need no labels: `Stealth 6`
            return " ".join(filter(None, texts.values()))
        return ", ".join(f"{key.replace('_', ' ')} {text}" for key, text in texts.items() if text)
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    return str(value).strip()


def as_list(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value in (None, "") else [value]


def field_title(key: str) -> str:
    """Return a key as a label for the notes: `hit_dice` and `HitDice` give `Hit dice`."""
    label = re.sub("_|(?<=[a-z])(?=[A-Z])", " ", key)
    return label.upper() if len(label) == 2 or (key.isupper() and len(key) < 6) else label.capitalize()


def merge_fields(fields: dict[str, str], others: dict[str, str]) -> None:
    """Add `others` to `fields`. Two texts under one label are joined, unless the later one includes the earlier."""
    for label, text in others.items():
        earlier = fields.get(label, "")
        fields[label] = text if earlier in text else join_nonempty("; ", earlier, text)


def read_number(creature: Creature, label: str, value: object, required: bool = False) -> int | None:
    """Return the number, and keep other text for the notes. If `required`, text that is no number is an error."""
    if is_blank(text := as_text(value)):
        return None
    try:
        number = parse_number(text, label)
    except Unreadable:
        if required:
            raise
        creature.add_unmapped_field(label, text)
        return None
    if number.has_extra_text:
        creature.add_unmapped_field(label, text)
    if number.guess:
        creature.guesses.append(number.guess)
    return number.value


def read_bonus(creature: Creature, label: str, value: object) -> int | None:
    """Read a number that may be written as a roll: `1d20+5` gives 5."""
    return read_number(creature, label, re.sub(r"^1?d20\s*(?=[-+])", "", as_text(value), flags=re.IGNORECASE))


class LooseRecord:
    """A record whose fields are removed as they are read, so that what remains is what the reader does not know."""

    def __init__(self, data: object) -> None:
        fields = data.items() if isinstance(data, dict) else ()
        self._fields = {lookup_key(str(name)): (str(name), value) for name, value in fields}

    def take(self, *names: str) -> Any:
        """Remove these fields in turn until one is not empty, and return its value. Case and spacing do not count."""
        removed = (self._fields.pop(lookup_key(name), (name, None)) for name in names)
        return next((value for _, value in removed if value not in (None, "", [], {})), None)

    def take_text(self, *names: str) -> str:
        return as_text(self.take(*names))

    def take_list(self, *names: str) -> list[Any]:
        return as_list(self.take(*names))

    def drop(self, spaced_names: str) -> None:
        for name in spaced_names.split():
            self.take(name)

    def remaining_values(self) -> dict[str, Any]:
        """Return the fields that were not taken, as the source has them."""
        return dict(self._fields.values())

    def remaining_fields(self) -> dict[str, str]:
        """Return the fields that were not taken, as text by label."""
        remaining = {}
        for _, (name, value) in sorted(self._fields.items()):
            if text := as_text(value):
                remaining[field_title(name)] = text
        return remaining

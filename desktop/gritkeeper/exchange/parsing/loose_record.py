"""One record of somebody else's JSON or YAML, in which any field may be missing or of any kind."""

import re
from typing import Any

from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.exchange.parsing.numbers import is_blank, number_in
from gritkeeper.exchange.parsing.read_result import DEEPEST, TOO_DEEP, Unreadable, key_of

_PLUMBING = {"url", "index"}
_ESCAPES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


def whole_characters(json_text: str) -> str:
    """JavaScript can cut an emoji in two. Half of one is not Unicode, and could be neither saved nor shown."""
    return _ESCAPES.sub(lambda found: found[1] or r"\ufffd", json_text)


def in_words(value: object, depth: int = 0) -> str:
    if depth > DEEPEST:
        raise Unreadable(TOO_DEEP)
    if isinstance(value, list):
        return ", ".join(filter(None, (in_words(each, depth + 1) for each in value)))
    if isinstance(value, dict):
        said = {str(key): in_words(each, depth + 1) for key, each in value.items() if key not in _PLUMBING}
        # A name and its figure need no labels.
        bare = "name" in map(key_of, said) and len(said) <= 2
        parts = [text if bare else f"{key.replace('_', ' ')} {text}" for key, text in said.items() if text]
        return (" " if bare else ", ").join(parts)
    return "" if value is None or value is False else "yes" if value is True else str(value).strip()


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def figure(creature: Creature, label: str, value: object, needed: bool = False) -> int | None:
    """What is written beside it, or in its place, goes to the notes."""
    if is_blank(text := in_words(value)):
        return None
    try:
        number = number_in(text, label)
    except Unreadable:
        if needed:
            raise
        creature.unmapped_fields[label] = text
        return None
    if number.has_more:
        creature.unmapped_fields[label] = text
    if number.guess:
        creature.guesses.append(number.guess)
    return number.value


def bonus(creature: Creature, label: str, value: object) -> int | None:
    """`1d20+5` is +5."""
    return figure(creature, label, re.sub(r"^1?d20\s*(?=[-+])", "", in_words(value), flags=re.IGNORECASE))


class LooseRecord:
    """Each field is taken once. What is left at the end is what the reader did not understand."""

    def __init__(self, data: object) -> None:
        fields = data.items() if isinstance(data, dict) else ()
        self._left = {key_of(str(name)): (str(name), value) for name, value in fields}

    def take(self, *names: str) -> Any:
        """The first of these that holds anything."""
        found = (self._left.pop(key_of(name), (name, None))[1] for name in names)
        return next((value for value in found if value not in (None, "", [], {})), None)

    def drop(self, names: str) -> None:
        for name in names.split():
            self.take(name)

    def text(self, *names: str) -> str:
        return in_words(self.take(*names))

    def items(self, *names: str) -> list[Any]:
        return as_list(self.take(*names))

    def rest(self) -> dict[str, str]:
        said = (
            (re.sub("_|(?<=[a-z])(?=[A-Z])", " ", name), in_words(value))
            for name, value in map(self._left.__getitem__, sorted(self._left))
        )
        return {name.upper() if len(name) == 2 else name.capitalize(): text for name, text in said if text}

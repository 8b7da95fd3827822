"""A dial, and how its value is written into the JSON that its path leads through."""

import re
from typing import Any, Literal, NamedTuple

from pydantic import JsonValue

from gritkeeper.domain.damage.notation import with_flat_bonus, with_pierce
from gritkeeper.domain.values import MAX_NUMBER, Layer

PATTERNS = {
    "dice": re.compile(r"(?<![\w.])\d*(?=d\d)"),  # it is empty in "d8"
    "sides": re.compile(r"(?<=d)(?<![^\W\d]d)\d+"),
    "successes": re.compile(r"(?<=\d>=)\d+"),
    "number": re.compile(r"(?<![\w.])\d+(?!\w)"),
}


class NumberInText(NamedTuple):
    """The last step of a path that leads to a text, such as a formula. It says which of the text's numbers is meant."""

    kind: Literal["dice", "sides", "successes", "number", "bonus", "pierce"]
    place: int = 0  # among the numbers of that kind

    def written_in(self, text: str, value: int) -> str:
        if self.kind == "bonus":
            return with_flat_bonus(text, value)
        if self.kind == "pierce":
            return with_pierce(text, value)
        match = list(PATTERNS[self.kind].finditer(text))[self.place]
        return f"{text[: match.start()]}{value}{text[match.end() :]}"


Path = tuple[str | int | NumberInText, ...]  # such as ("stats", "dr", 0, "value") or ("house", "grit", "odds", "solid")
HEAD_COUNT: Path = ("head count",)  # the number of combatants, which is in no statblock
SHIFT_SUFFIX = " (+/−)"  # ends the label of a dial that shifts others
ADDED_DAMAGE: Path = ("damage", NumberInText("bonus"))  # the end of the path of what an attack adds to its dice


class Dial(NamedTuple):
    """A number of the combatants that share a statblock, or with no `members`, a number of the rules."""

    members: tuple[int, ...]
    group_name: str
    label: str
    path: Path
    value: int  # as it is saved
    layer: Layer | None = None  # set for a defence that tuning may change
    minimum: int = -MAX_NUMBER
    maximum: int = MAX_NUMBER
    is_main: bool = False  # it is listed before the GM asks for more
    choices: tuple[tuple[str, JsonValue], ...] = ()  # if it is a choice, its value is an index of these labelled values
    shifts: tuple["Dial", ...] = ()  # if it has these, its value is added to each of them

    @property
    def is_added_damage(self) -> bool:
        return self.path[-2:] == ADDED_DAMAGE

    @property
    def plain_label(self) -> str:
        """The label as it reads within a sentence."""
        if self.shifts and self.shifts[0].is_added_damage:
            return "damage"
        return self.label.removesuffix(SHIFT_SUFFIX)

    def with_value(self, value: int) -> str:
        """Return words such as "DR 3", or "damage +2"."""
        return f"{self.plain_label} {'as it is' if self.shifts and not value else self.text_of(value)}"

    def text_of(self, value: int) -> str:
        if self.choices:
            return self.choices[value][0]
        return f"{value:+}".replace("-", "−") if self.shifts and value else str(value)

    def describe_change(self, value: int) -> str:
        """Return words such as "HITS 30 → 20"."""
        if self.shifts:
            return f"{self.label.removesuffix(SHIFT_SUFFIX)} {value:+}"
        return f"{self.label} → {self.text_of(value)}" if self.choices else f"{self.label} {self.value} → {value}"

    def within_limits(self, value: int) -> int:
        return max(self.minimum, min(self.maximum, value))

    def write(self, data: dict[str, Any], value: int) -> None:
        """Change the JSON of a statblock, or of the rules."""
        *keys, last = self.path
        *outer_keys, key = keys if isinstance(last, NumberInText) else self.path
        inner: Any = data
        for outer_key in outer_keys:
            if inner[outer_key] == []:  # a dial may stand for the first pool of one who has none
                inner[outer_key].append({})
            inner = inner[outer_key]
        if isinstance(last, NumberInText):
            inner[key] = last.written_in(inner[key], value)
        else:
            inner[key] = self.choices[value][1] if self.choices else value

    def __str__(self) -> str:
        return f"{self.group_name}: {self.label}"


DialValues = dict[Dial, int]  # new values

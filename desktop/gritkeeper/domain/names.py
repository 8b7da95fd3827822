"""Numbering namesakes, and finding a name from a few typed letters."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

KeyT = TypeVar("KeyT")
_MAX_LISTED = 8


def stem(name: str) -> str:
    return re.sub(r" [0-9]{1,6}$", "", name)


def numbered(name: str, count: int, taken: Collection[str]) -> tuple[list[str], str | None]:
    """Names for newcomers, and the new name of the lone namesake that they join, if there is one."""
    base = stem(name) if name in taken else name
    root = base[:90].rstrip()  # so that a number fits within a name's limit
    numbers = [int(other[len(root) :]) for other in taken if other != root and stem(other) == root]
    joins_lone = name == base and name in taken and not numbers
    if count == 1 and not numbers and not joins_lone:
        return [name], None
    first = max(numbers, default=int(joins_lone)) + 1
    return [f"{root} {number}" for number in range(first, first + count)], f"{root} 1" if joins_lone else None


def matching(typed: str, names: Mapping[KeyT, str]) -> list[KeyT]:
    """Those that fit best: the whole name, else the starts of its words (`s2`, `que`), else any run of it."""
    wanted = "".join(typed.casefold().split())
    tests: tuple[Callable[[list[str]], bool], ...] = (
        lambda words: "".join(words) == wanted,
        lambda words: _starts_words(wanted, words),
        lambda words: wanted in "".join(words),
    )
    for fits in tests:
        if found := [key for key, name in names.items() if fits(name.casefold().split())]:
            return found
    return []


def _starts_words(wanted: str, words: list[str]) -> bool:
    reached = {0}
    for word in words:
        # A number counts only whole, or `g1` would also mean Goblin 10.
        lengths = [len(word)] if word.isdigit() else range(1, len(word) + 1)
        reached |= {at + length for at in reached for length in lengths if wanted.startswith(word[:length], at)}
    return len(wanted) in reached


def name_of_group(names: Sequence[str]) -> str:
    kinds = list(dict.fromkeys(map(stem, names)))
    if len(names) == 1:
        return names[0]
    return f"{kinds[0]} × {len(names)}" if len(kinds) == 1 else f"{kinds[0]} and {len(names) - 1} more"


def short_codes(names: Sequence[str]) -> dict[str, str]:
    """Two letters for each name: its first two if no earlier name has them, else its first and a later one."""
    codes: dict[str, str] = {}
    for name in names:
        codes.setdefault(name[:2].casefold(), name)
    for name in (name for name in names if name not in codes.values()):
        pairs = ((name[0] + letter).casefold() for letter in name[2:] if letter.isalnum())
        if free := [code for code in pairs if code not in codes]:
            codes[free[0]] = name
    return codes


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def listed(names: Sequence[str]) -> str:
    """Join names as a sentence would. A long list is cut short."""
    if len(names) > _MAX_LISTED:
        names = [*names[: _MAX_LISTED - 1], f"{len(names) - _MAX_LISTED + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)

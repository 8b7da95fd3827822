"""Helpers for names: numbering those that repeat, finding one from a few typed letters, and putting them in text."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

_MAX_JOINED = 8
_MAX_BASE_LENGTH = 90  # leaves room for a number within the limit on a name


def base_name(name: str) -> str:
    """Return the name without the number at its end: "Goblin 2" gives "Goblin"."""
    return re.sub(r" [0-9]{1,6}$", "", name)


def numbered_names(name: str, count: int, taken: Collection[str]) -> tuple[list[str], str | None]:
    """Return names for `count` new combatants, and a new name for the one that has `name` now, if it needs one.

    Adding two of "Goblin" beside a "Goblin" gives (["Goblin 2", "Goblin 3"], "Goblin 1").
    """
    base = base_name(name) if name in taken else name
    prefix = base[:_MAX_BASE_LENGTH].rstrip()
    numbers = [int(other[len(prefix) :]) for other in taken if other != prefix and base_name(other) == prefix]
    renames_first = name == base and name in taken and not numbers
    if count == 1 and not numbers and not renames_first:
        return [name], None
    first = 2 if renames_first else max(numbers, default=0) + 1
    return [f"{prefix} {number}" for number in range(first, first + count)], f"{prefix} 1" if renames_first else None


def best_matches(typed: str, names: Mapping[int, str]) -> list[int]:
    """Return the keys of the names that equal the text, else that it abbreviates, else that hold it. "" fits all."""
    wanted = "".join(typed.casefold().split())
    tests: tuple[Callable[[list[str]], bool], ...] = (
        lambda words: "".join(words) == wanted,
        lambda words: _abbreviates(wanted, words),
        lambda words: wanted in "".join(words),
    )
    for fits in tests:
        if found := [key for key, name in names.items() if fits(name.casefold().split())]:
            return found
    return []


def _abbreviates(text: str, words: list[str]) -> bool:
    """Return whether the text is made of the starts of some of the words, in order, as "s2" is of "slag hound 2"."""
    matched = {0}  # the lengths of the starts of the text that the words so far can make
    for word in words:
        # A number must match in full, or "g1" would also mean Goblin 10.
        lengths = [len(word)] if word.isdigit() else range(1, len(word) + 1)
        matched |= {start + length for start in matched for length in lengths if text.startswith(word[:length], start)}
    return len(text) in matched


def name_of_group(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    bases = list(dict.fromkeys(map(base_name, names)))
    return f"{bases[0]} × {len(names)}" if len(bases) == 1 else f"{bases[0]} and {len(names) - 1} more"


def namesakes(names: Iterable[str]) -> list[list[str]]:
    """Group the names that differ only in their numbers, in the order met."""
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(base_name(name), []).append(name)
    return list(groups.values())


def counted_names(names: Iterable[str]) -> list[str]:
    """Return ["Rat × 2", "Orla"] for Rat 1, Orla and Rat 2."""
    return [name_of_group(group) for group in namesakes(names)]


def short_codes(names: Sequence[str]) -> dict[str, str]:
    """Return the names by two-letter codes: the first two letters, or if those are taken, the first and a later one."""
    codes: dict[str, str] = {}
    for name in names:
        codes.setdefault(name[:2].casefold(), name)
    for name in names:
        candidates = ((name[0] + letter).casefold() for letter in name[2:] if letter.isalnum())
        free = [code for code in candidates if code not in codes]
        if free and name not in codes.values():
            codes[free[0]] = name
    return codes


def pluralize(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def join_names(names: Sequence[str]) -> str:
    """Return the names as "A, B and C". A long list ends in "and 5 more"."""
    if len(names) > _MAX_JOINED:
        names = [*names[: _MAX_JOINED - 1], f"{len(names) - _MAX_JOINED + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def shortened(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else f"{text[: max_length - 1].rstrip()}…"


def join_nonempty(separator: str, *texts: str) -> str:
    return separator.join(filter(None, texts))

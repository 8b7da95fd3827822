"""Reads what limits an ability from the brackets in its name: `(Recharge 5-6)`, `(3/Day)`, `(Costs 2 Actions)`."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from gritkeeper.domain.abilities import Period

Limits = dict[str, Any]  # fields of `Ability`

_PERIODS: Mapping[str, Period] = {
    "day": "long_rest",
    "long rest": "long_rest",
    "short rest": "rest",
    "short or long rest": "rest",
    "rest": "rest",
    "turn": "turn",
    "round": "round",
    "encounter": "fight",
    "fight": "fight",
}
_PERIOD = "|".join(_PERIODS)
_USES = rf"([1-9]\d?) ?(?:/|per ) ?({_PERIOD})"
_LIMITS: Mapping[str, Callable[[re.Match[str]], Limits]] = {
    r"recharge:? ([2-6])(?: ?[-–—] ?6)?": lambda match: {"recharge": int(match[1])},
    rf"recharges? (?:after|on) a ({_PERIOD})": lambda match: {"uses": 1, "per": _PERIODS[match[1]]},
    _USES: lambda match: {"uses": int(match[1]), "per": _PERIODS[match[2]]},
    r"(?:costs )?([1-9]) actions?": lambda match: {"cost": int(match[1])},
}
_BRACKETS = re.compile(r" ?\(([^()]{1,100})\)")


def _read_clause(clause: str) -> Limits:
    matches = ((re.fullmatch(pattern, clause.strip().lower()), read) for pattern, read in _LIMITS.items())
    return next((read(match) for match, read in matches if match), {})


def split_limits(name: str) -> tuple[str, Limits]:
    """Return the name without the brackets that are wholly understood, and the limits that all its brackets give."""
    limits: Limits = {}

    def take(brackets: re.Match[str]) -> str:
        found = [_read_clause(clause) for clause in re.split("[,;]", brackets[1])]
        for each in found:
            limits.update(each | limits)
        return "" if all(found) else brackets[0]

    return _BRACKETS.sub(take, name).strip() or name, limits


def base_name(name: str) -> str:
    """Return the name as a sentence would use it: in lower case, and with nothing in brackets."""
    return _BRACKETS.sub("", name).strip(" .").lower()

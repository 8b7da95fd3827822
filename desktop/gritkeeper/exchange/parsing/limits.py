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
    "battle": "fight",
    "combat": "fight",
    "scene": "fight",
    **dict.fromkeys(("jour", "tag", "día"), "long_rest"),
    **dict.fromkeys(("tour", "zug", "turno"), "turn"),
}
_PERIOD = "|".join(_PERIODS)
_USES = rf"([1-9]\d?|once|twice)(?: ?[x×]|-mal| times?)? ?(?:/|per |an? |par |pro ) ?({_PERIOD})(?: each)?"
_LIMITS: Mapping[str, Callable[[re.Match[str]], Limits]] = {
    r"(?:recharges?(?: on(?: a)?)?|aufladung|recarga):? ([2-6])(?: ?[-–—] ?6|\+)?": lambda match: {
        "recharge": int(match[1])
    },
    rf"recharges? (?:after|on) (?:a )?({_PERIOD})": lambda match: {"uses": 1, "per": _PERIODS[match[1]]},
    _USES: lambda match: {"uses": {"once": 1, "twice": 2}.get(match[1]) or int(match[1]), "per": _PERIODS[match[2]]},
    r"(?:costs? |coûte |kostet |cuesta )?([1-9]) (?:actions?|aktionen|acciones)": lambda match: {"cost": int(match[1])},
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


def limits_at_start(text: str) -> Limits:
    """Return the limit of a text that starts with one: `3/day, it heals a friend`."""
    match = re.match(r"\(?([^,.;:()]{3,30})[,.;:)]", text)
    limits = _read_clause(match[1]) if match else {}
    return {} if "cost" in limits else limits

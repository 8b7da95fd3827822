"""Loads JSON from a user's file or from one cell of a spreadsheet, within the import's limits."""

import json
import re
from typing import Any

from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.read_result import MAX_DEPTH, TOO_DEEP, TOO_MANY, TOO_MANY_DIGITS, Unreadable

# A valid escape (`\\`, or a whole surrogate pair such as `\ud83d\udc00`), or else half a pair, such as `\ud83d`.
_ESCAPE = re.compile(r"(?P<valid>\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


def replace_lone_surrogates(json_text: str) -> str:
    """Replace each half of an emoji with U+FFFD. JavaScript can write one, and it can be neither saved nor shown."""
    return _ESCAPE.sub(lambda match: match["valid"] or r"\ufffd", json_text)


def _int_if_whole(text: str) -> int | float:
    return int(value) if (value := float(text)).is_integer() else value


def is_json_lines(text: str) -> bool:
    """Return whether the text begins with an object on a line of its own, and then another."""
    first, _, rest = text.lstrip().partition("\n")
    return first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{")


def load_json(text: str, first_line: int = 1) -> Any:
    try:
        data = json.loads(replace_lone_surrogates(text), parse_float=_int_if_whole)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise Unreadable(f"Line {line}, column {error.colno} is not valid JSON: {error.msg}.") from None
    except ValueError:
        raise Unreadable(TOO_MANY_DIGITS) from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    if isinstance(data, list) and len(data) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    containers = [data] if isinstance(data, dict | list) else []  # those at one depth
    for _ in range(MAX_DEPTH + 1):
        contents = (container.values() if isinstance(container, dict) else container for container in containers)
        containers = [value for values in contents for value in values if isinstance(value, dict | list)]
        if not containers:
            return data
    raise Unreadable(TOO_DEEP)

"""Reads a definition from JSON or from its TOML file, and writes that file. A bad one is refused with the place."""

import json
import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gritkeeper.definitions import names
from gritkeeper.definitions.checking import Problem, find_problems
from gritkeeper.definitions.model import FILE_FORMAT, MAX_LAYERS, MAX_RULES, MAX_STATS, Game
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Refusal

MAX_FILE_BYTES = 200 * 1024
GAME_SUFFIX = ".toml"
_TOO_LARGE = f"A game has {MAX_FILE_BYTES // 1024} KB at most."
_MAX_JSON_BYTES = MAX_FILE_BYTES * 5 // 4  # JSON quotes its keys, and so is a little longer than the file
_TOO_DEEP = "It is nested too deeply."
# The time and the memory that tomllib takes over a key such as a.b.c grow with the square of its length.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")
_SINGULARS = {"stats": "stat", "inputs": "input", "layers": "layer", "rules": "rule", "checks": "check"}
_SINGULARS |= {"rests": "rest", "conditions": "condition", "states": "state"}


class GameError(Refusal):
    """A definition is not valid. The message names the first place that is wrong, and the cause."""

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = problems  # empty if the fault is with the file as a whole


def read_game(data: object) -> Game:
    """Return the definition that this JSON gives, or raise GameError."""
    if not isinstance(data, dict):
        raise GameError("A game must be a table of keys and values.")
    _check_as_a_whole(data)
    problems = _problems_of_size(data)
    if not problems:
        try:
            game = Game.model_validate(data, by_name=False)
        except ValidationError as error:
            problems = [Problem(_without_markers(path), text) for path, text in validation_messages(error)]
        else:
            problems = find_problems(game)
    if problems:
        path, text = problems[0]
        ending = "" if text.endswith((".", "?")) else "."
        raise GameError(f"{describe_place(data, path)} {text}{ending}", problems)
    if len(game_text(game.to_json()).encode()) > _MAX_JSON_BYTES:  # it must be read again from this
        raise GameError(_TOO_LARGE)
    return game


def _check_as_a_whole(data: dict[str, Any]) -> None:
    """Refuse what is too large, too deep or not text, before any time goes into its formulas."""
    try:
        size = len(json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str).encode())
    except RecursionError:
        raise GameError(_TOO_DEEP) from None
    except UnicodeEncodeError:
        raise GameError("It has a character that is not Unicode text.") from None
    except ValueError:
        raise GameError("It has a number with thousands of digits.") from None
    if size > _MAX_JSON_BYTES:
        raise GameError(_TOO_LARGE)


def game_text(data: dict[str, Any]) -> str:
    """Return a definition's JSON as text, which can be a key, and be sent to a worker process."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


@lru_cache(32)
def game_from_text(text: str) -> Game:
    return read_game(json.loads(text))


def _problems_of_size(data: dict[str, Any]) -> list[Problem]:
    """Return what can be refused without reading the parts."""
    if isinstance(given := data.get("format"), int) and given != FILE_FORMAT:
        advice = ", so it may need a newer Gritkeeper" if given > FILE_FORMAT else ""
        return [Problem(("format",), f"must be {FILE_FORMAT}{advice}")]
    limits = {"stats": MAX_STATS, "layers": MAX_LAYERS, "rules": MAX_RULES}
    sized = ((key, limit) for key, limit in limits.items() if isinstance(data.get(key), dict | list))
    return [Problem((key,), f"must have at most {limit} entries") for key, limit in sized if len(data[key]) > limit]


def _without_markers(path: names.Path) -> names.Path:
    """Drop what pydantic adds to a path: the mark of a wrong key, and what lies inside a default."""
    inside_default = len(path) > 2 and "default" in path[2:]
    return tuple(step for step in (path[: path.index("default", 2) + 1] if inside_default else path) if step != "[key]")


def describe_place(data: dict[str, Any], path: names.Path) -> str:
    """Return a path in words, such as "In layer 3 (Plating), wear.pool". Lists are counted from 1."""
    steps = [str(step + 1) if isinstance(step, int) else step[:60] for step in path]
    if len(path) < 2 or path[0] not in _SINGULARS:
        return f"The key {'.'.join(steps)}"
    part = f"{_SINGULARS[str(path[0])]} {steps[1]}"
    if isinstance(path[1], int) and isinstance(entry := data[str(path[0])][path[1]], dict):
        label = entry.get("label") or entry.get("name")
        part += f" ({label[:60]})" if isinstance(label, str) else ""
    return f"In {part}, {'.'.join(steps[2:])}" if path[2:] else part[:1].upper() + part[1:]


def read_game_file(path: Path) -> Game:
    try:
        with path.open("rb") as file:
            return game_from_toml(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise GameError(f"It cannot be read: {error.strerror}.") from None


def game_from_toml(content: bytes) -> Game:
    if len(content) > MAX_FILE_BYTES:
        raise GameError(_TOO_LARGE)
    try:
        text = content.decode("utf-8-sig")
        if _DEEP_KEY.search(text):
            raise GameError(_TOO_DEEP)
        data = tomllib.loads(text)
    except UnicodeDecodeError:
        raise GameError("It is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise GameError(_TOO_DEEP) from None
    except ValueError as error:
        raise GameError(f"It is not valid TOML: {error}.") from None
    return read_game(data)


def game_to_toml(game: Game) -> str:
    from gritkeeper.definitions.toml_layout import toml_text  # late, since only an export needs it

    return toml_text(game.to_json())

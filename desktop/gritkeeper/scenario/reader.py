"""Reads a scenario file, and checks all of it before any step is played."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, StrictStr, ValidationError

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import MAX_COMBATANTS
from gritkeeper.domain.ruleset.campaign_rules import MAX_GAMES, CampaignRules, TurnOrderMode
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Inputs, Name, Value
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.cast import RESERVED_NAMES, Cast, InvalidField
from gritkeeper.scenario.reminders import OpenReminders
from gritkeeper.scenario.steps.base import RunStep
from gritkeeper.scenario.steps.verbs import step_model

MAX_BYTES = 20_000_000
RESULT_KEYS = (*RESERVED_NAMES, "clocks", "order")  # `expect` may name these, or a combatant


class ScenarioError(Exception):
    """The file is no valid scenario. If a field is wrong, the message names it and where it is."""


class _FileModel(Value):
    note: StrictStr = ""
    name: Name = "Scenario"
    games: list[Any] = Field([], max_length=MAX_GAMES)
    house_rules: dict[str, JsonObject] = {}
    turn_order: TurnOrderMode = "initiative"
    combatants: list[Any] = Field(max_length=MAX_COMBATANTS)
    steps: list[Any]


class _VerbModel(Value):
    model_config = ConfigDict(extra="allow")  # the verb's own model checks the other fields

    do: StrictStr


@dataclass(frozen=True)
class ScenarioStep:
    verb: str
    run: RunStep
    expect: Inputs
    reminders: OpenReminders  # the steps of one scenario share this


@dataclass(frozen=True)
class Scenario:
    name: str
    rules: CampaignRules
    cast: Cast
    setup: list[Command]  # these add the combatants and begin the fight
    steps: list[ScenarioStep]


@contextmanager
def _errors_at(location: str) -> Iterator[None]:
    try:
        yield
    except (ValidationError, InvalidField) as error:
        message = validation_messages(error)[0] if isinstance(error, ValidationError) else error
        text = re.sub(r"^[\w-]+:(?=\S)", "inputs.", str(message))  # an action names an input after its game
        raise ScenarioError(f"{location}: {text}") from None


def read_scenario(path: Path) -> Scenario:
    with _errors_at("the scenario"):
        file = _FileModel.model_validate(_load_json(path))
    cast, house_rules = Cast(_read_games(file.games)), {}
    for id_, house in file.house_rules.items():
        with _errors_at(f"house_rules.{id_}"):
            house_rules[id_] = cast.ruleset_with_id(id_).house_model.model_validate(house).model_dump(mode="json")
    setup: list[Command] = []
    for who, data in enumerate(file.combatants, 1):
        name = data.get("name") if isinstance(data, dict) else None
        with _errors_at(f"combatant {who} ({name})" if name else f"combatant {who}"):
            setup.append(cast.enter(data))
    if setup:
        enemies_first = not next(iter(cast.values())).profile.side.is_friendly
        by_side = file.turn_order == "sides"
        setup.append(SetTurnOrder(begin=True, by_side=by_side, enemies_first=by_side and enemies_first))
    steps = []
    for number, data in enumerate(file.steps, 1):
        with _errors_at(f"step {number}"):
            steps.append(_read_step(data, cast))
    rules = rules_with_defaults({"house": house_rules, "turn_order": file.turn_order, "games": cast.games})
    return Scenario(file.name, rules, cast, setup, steps)


def _read_games(definitions: list[Any]) -> dict[str, JsonObject]:
    games: dict[str, JsonObject] = {}
    for number, data in enumerate(definitions, 1):
        from gritkeeper.definitions.reading import GameError, read_game  # late, so that the demo does not load it

        try:
            game = read_game(data)
        except GameError as error:
            raise ScenarioError(f"game {number}: {error}") from None
        if game.id in games or game.id in built_in_rulesets():
            raise ScenarioError(f"game {number}: id “{game.id}” is already another game's")
        games[game.id] = game.to_json()
    return games


def _load_json(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ScenarioError(f"larger than {MAX_BYTES // 1_000_000} MB")
        return json.loads(content, object_pairs_hook=_refuse_repeated_keys)
    except OSError as error:
        raise ScenarioError(error.strerror) from None
    except UnicodeDecodeError:
        raise ScenarioError("not Unicode text: save it as UTF-8") from None
    except RecursionError:
        raise ScenarioError("nested too deeply") from None
    except ValueError as error:
        raise ScenarioError(f"not valid JSON: {error}") from None


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> JsonObject:
    fields: JsonObject = {}
    for key, value in pairs:
        if key in fields:
            raise ScenarioError(f"the field {key} is given twice in one object")
        fields[key] = value
    return fields


def _read_step(data: object, cast: Cast) -> ScenarioStep:
    verb = _VerbModel.model_validate(data).do
    step = step_model(verb, cast).model_validate(data, context=cast)
    run = step.prepare(cast)  # first, since a step that adds a combatant may expect something of it
    for key, expected in step.expect.items():
        if key not in cast and key not in RESULT_KEYS:
            raise InvalidField(f"expect names “{key}”, who is not among the combatants")
        if key in cast and not isinstance(expected, dict):
            raise InvalidField(f"expect.{key} must be an object")
    return ScenarioStep(verb, run, step.expect, cast.reminders)

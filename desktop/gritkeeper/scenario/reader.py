"""Reads a scenario file, and checks all of it before any step is played."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, StrictStr, ValidationError

from gritkeeper.campaign.default_rules import completed
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Placement
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Flag, Inputs, Name, Signed, Value
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.steps import Cast, Member, Move, Unfit, step_model

MAX_BYTES = 20_000_000
ENTRY_KEYS = ("round", "active", "refused", "receipt", "combatants")


class ScenarioError(Exception):
    """One line that names the step or combatant, and the field."""


class _File(Value):
    note: StrictStr = ""
    name: Name = "Scenario"
    house_rules: dict[str, Json] = {}
    combatants: list[Any] = Field(max_length=MAX_COMBATANTS)
    steps: list[Any]


class _Entrant(Value):
    model_config = ConfigDict(extra="allow")  # the rest is its profile

    ruleset: StrictStr
    initiative: Signed | None = None
    hidden: Flag = False
    group: Name | None = None
    note: StrictStr = ""


class _Verb(Value):
    model_config = ConfigDict(extra="allow")

    do: StrictStr


@dataclass(frozen=True)
class ReadStep:
    do: str
    move: Move
    expect: Inputs


@dataclass(frozen=True)
class Scenario:
    name: str
    rules: Rules
    cast: Cast
    setup: list[Command]
    steps: list[ReadStep]


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except (ValidationError, Unfit) as error:
        fault = validation_messages(error)[0] if isinstance(error, ValidationError) else error
        raise ScenarioError(f"{place}: {fault}") from None


def read_scenario(path: Path) -> Scenario:
    with _at("the scenario"):
        file = _File.model_validate(_json_of(path))
    houses = {}
    for id_, house in file.house_rules.items():
        with _at(f"house_rules.{id_}"):
            houses[id_] = _ruleset(id_).house_model.model_validate(house).model_dump(mode="json")
    cast: Cast = {}
    setup: list[Command] = []
    groups: dict[str, Newcomer] = {}  # the first of each
    for who, written in enumerate(file.combatants, 1):
        named = isinstance(written, dict) and written.get("name")
        with _at(f"combatant {who}" + f" ({named})" * bool(named)):
            setup.append(_entrant(who, written, cast, groups))
    if setup:
        setup.append(SetTurnOrder(begin=True))
    steps = []
    for number, written in enumerate(file.steps, 1):
        with _at(f"step {number}"):
            steps.append(_step(written, cast))
    return Scenario(file.name, completed({"house": houses}), cast, setup, steps)


def _json_of(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ScenarioError(f"larger than {MAX_BYTES // 1_000_000} MB")
        return json.loads(content, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise ScenarioError(error.strerror) from None
    except UnicodeDecodeError:
        raise ScenarioError("not Unicode text: save it as UTF-8") from None
    except RecursionError:
        raise ScenarioError("nested too deeply") from None
    except ValueError as error:
        raise ScenarioError(f"not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """Left alone, the last of two equal keys would silently win."""
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise ScenarioError(f"the field {key} is given twice in one object")
        found[key] = value
    return found


def _ruleset(id_: str) -> AnyRuleset:
    if id_ not in built_in_rulesets():
        raise Unfit(f"ruleset “{id_}” is unknown (known: {', '.join(built_in_rulesets())})")
    return built_in_rulesets()[id_]


def _entrant(who: int, written: object, cast: Cast, groups: dict[str, Newcomer]) -> AddCombatants:
    entrant = _Entrant.model_validate(written)
    ruleset = _ruleset(entrant.ruleset)
    fields: Json = {"stats": {}, **(entrant.model_extra or {}), "ruleset": ruleset.id}
    profile = ruleset.profile_model.model_validate(fields)
    if profile.name != fields["name"]:
        raise Unfit("name has stray spaces")
    if profile.portrait:
        raise Unfit("portrait has no place in a scenario")
    if profile.name in cast:
        raise Unfit("name is already another combatant's")
    if profile.name in ENTRY_KEYS:
        raise Unfit(f"name cannot be any of {', '.join(ENTRY_KEYS)}")
    cast[profile.name] = Member(who, ruleset)
    newcomer = Newcomer(who=who, initiative=entrant.initiative)
    first = groups.setdefault(entrant.group, newcomer) if entrant.group else newcomer
    if entrant.initiative not in (None, first.initiative):
        raise Unfit("initiative is not that of the first of its group")
    placing = Placement(hidden=entrant.hidden, group=first.who if entrant.group else None)
    return AddCombatants(profile=profile, newcomers=(newcomer,), number_namesakes=False, placement=placing)


def _step(written: object, cast: Cast) -> ReadStep:
    verb = _Verb.model_validate(written).do
    step = step_model(verb).model_validate(written, context=cast)
    for key, wanted in step.expect.items():
        if key not in cast and key not in ENTRY_KEYS:
            raise Unfit(f"expect names “{key}”, who is not among the combatants")
        if key in cast and not isinstance(wanted, dict):
            raise Unfit(f"expect.{key} must be an object")
    return ReadStep(verb, step.move(cast), step.expect)

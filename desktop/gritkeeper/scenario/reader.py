"""Reads a scenario file, checks all of it, and rolls the damage of every step, before any step is played."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, StrictStr, ValidationError

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.fight.initiative import Initiatives
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Placement
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Flag, Inputs, Name, Value
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.steps import Cast, CastMember, InvalidField, RunStep, step_model

MAX_BYTES = 20_000_000
RESULT_KEYS = ("round", "active", "refused", "receipt", "combatants")  # `expect` may name these, or a combatant


class ScenarioError(Exception):
    """The file is no valid scenario. If a field is wrong, the message names it and where it is."""


class _FileModel(Value):
    note: StrictStr = ""
    name: Name = "Scenario"
    house_rules: dict[str, JsonObject] = {}
    combatants: list[Any] = Field(max_length=MAX_COMBATANTS)
    steps: list[Any]


class _CombatantModel(Value):
    model_config = ConfigDict(extra="allow")  # the other fields are its profile

    ruleset: StrictStr
    initiative: Initiatives = None
    hidden: Flag = False
    group: Name | None = None
    note: StrictStr = ""


class _VerbModel(Value):
    model_config = ConfigDict(extra="allow")  # the verb's own model checks the other fields

    do: StrictStr


@dataclass(frozen=True)
class ScenarioStep:
    verb: str
    run: RunStep
    expect: Inputs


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
        raise ScenarioError(f"{location}: {message}") from None


def read_scenario(path: Path) -> Scenario:
    with _errors_at("the scenario"):
        file = _FileModel.model_validate(_load_json(path))
    house_rules = {}
    for id_, house in file.house_rules.items():
        with _errors_at(f"house_rules.{id_}"):
            house_rules[id_] = _ruleset(id_).house_model.model_validate(house).model_dump(mode="json")
    cast: Cast = {}
    setup: list[Command] = []
    group_leaders: dict[str, Newcomer] = {}
    for who, data in enumerate(file.combatants, 1):
        name = data.get("name") if isinstance(data, dict) else None
        with _errors_at(f"combatant {who} ({name})" if name else f"combatant {who}"):
            setup.append(_read_combatant(who, data, cast, group_leaders))
    if setup:
        setup.append(SetTurnOrder(begin=True))
    steps = []
    for number, data in enumerate(file.steps, 1):
        with _errors_at(f"step {number}"):
            steps.append(_read_step(data, cast))
    return Scenario(file.name, rules_with_defaults({"house": house_rules}), cast, setup, steps)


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


def _ruleset(id_: str) -> AnyRuleset:
    if id_ not in built_in_rulesets():
        raise InvalidField(f"ruleset “{id_}” is unknown (known: {', '.join(built_in_rulesets())})")
    return built_in_rulesets()[id_]


def _read_combatant(who: int, data: object, cast: Cast, group_leaders: dict[str, Newcomer]) -> AddCombatants:
    """Return the command that adds the combatant. Enter it in `cast`, and in `group_leaders` if it starts a group."""
    combatant = _CombatantModel.model_validate(data)
    ruleset = _ruleset(combatant.ruleset)
    fields: JsonObject = {"stats": {}, **(combatant.model_extra or {}), "ruleset": ruleset.id}
    profile = ruleset.profile_model.model_validate(fields)
    if profile.name != fields["name"]:
        raise InvalidField("name has stray spaces")
    if profile.portrait:
        raise InvalidField("portrait has no place in a scenario")
    if profile.name in cast:
        raise InvalidField("name is already another combatant's")
    if profile.name in RESULT_KEYS:
        raise InvalidField(f"name cannot be any of {', '.join(RESULT_KEYS)}")
    cast[profile.name] = CastMember(who, ruleset)
    newcomer = Newcomer(who=who, initiative=combatant.initiative)
    leader = group_leaders.setdefault(combatant.group, newcomer) if combatant.group else newcomer
    if combatant.initiative not in (None, leader.initiative):
        raise InvalidField("initiative is not that of the first of its group")
    placement = Placement(hidden=combatant.hidden, group=leader.who if combatant.group else None)
    return AddCombatants(profile=profile, newcomers=(newcomer,), number_namesakes=False, placement=placement)


def _read_step(data: object, cast: Cast) -> ScenarioStep:
    verb = _VerbModel.model_validate(data).do
    step = step_model(verb).model_validate(data, context=cast)
    for key, expected in step.expect.items():
        if key not in cast and key not in RESULT_KEYS:
            raise InvalidField(f"expect names “{key}”, who is not among the combatants")
        if key in cast and not isinstance(expected, dict):
            raise InvalidField(f"expect.{key} must be an object")
    return ScenarioStep(verb, step.prepare(cast), step.expect)

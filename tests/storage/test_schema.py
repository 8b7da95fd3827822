"""Nothing that a campaign file holds can be added, renamed or changed without a change of format."""

import importlib
import pkgutil
from pathlib import Path
from typing import get_args

from pydantic import create_model

import gritkeeper.definitions
import gritkeeper.domain
import gritkeeper.rulesets
from gritkeeper.domain.commands.codec import COMMAND_CLASSES
from gritkeeper.domain.effects.text import Details
from gritkeeper.domain.fight.state import Participant
from gritkeeper.domain.ruleset.actions import (
    AttackMade,
    ConditionApplied,
    EncounterEnd,
    RoundStart,
    SetByHand,
    Tick,
    TurnEnd,
    TurnStart,
)
from gritkeeper.domain.values import Value
from gritkeeper.storage.migrations.runner import latest_format
from tests.storage.formats import RELEASED
from tests.storage.formats.schema import model_lines, schema_lines, stored_models

FORMATS = Path(__file__).with_name("formats")
NEVER_STORED = {ConditionApplied, AttackMade, Details, EncounterEnd, RoundStart, SetByHand, Tick, TurnEnd, TurnStart}


def committed(version):
    return (FORMATS / f"{version}.schema.txt").read_text("utf-8").splitlines()


def names_in(lines):
    return {line.partition(": ")[0] for line in lines}


def test_every_stored_model_and_table_is_as_the_latest_format_says():
    """If this fails, read "Changing the format" in desktop/README.md."""
    assert schema_lines() == committed(latest_format())


def test_every_name_of_a_released_format_is_still_read():
    for version in RELEASED:
        assert names_in(committed(version)) - names_in(schema_lines()) == set()


def test_a_new_field_with_a_default_changes_the_schema_and_a_new_class_name_does_not():
    lines = model_lines("seat", Participant)
    assert model_lines("seat", create_model("Renamed", __base__=Participant)) == lines
    with_field = model_lines("seat", create_model("Seat", __base__=Participant, colour=(str, "")))
    assert set(with_field) - set(lines) == {'seat.colour: default="" type="string"'}


def test_each_command_states_its_own_stored_name():
    assert "" not in COMMAND_CLASSES
    assert create_model("_Renamed", __base__=COMMAND_CLASSES["Strike"]).stored_name == ""


def test_the_schema_covers_every_model_of_the_domain_the_definitions_and_the_rulesets():
    covered = set()

    def cover(annotation):
        if isinstance(annotation, type) and issubclass(annotation, Value) and annotation not in covered:
            covered.update(annotation.__mro__)
            for field in annotation.model_fields.values():
                cover(field.annotation)
        for inner in get_args(annotation):
            cover(inner)

    for model in sorted(stored_models().values(), key=lambda model: len(model.__mro__)):
        cover(model)
    modules = [
        importlib.import_module(found.name)
        for package in (gritkeeper.domain, gritkeeper.definitions, gritkeeper.rulesets)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]
    defined = {each for module in modules for each in vars(module).values() if isinstance(each, type(Value))}
    assert {model for model in defined if issubclass(model, Value)} - covered == NEVER_STORED

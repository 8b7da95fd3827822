"""The rules that a new campaign starts with."""

import json

from gritkeeper.bundled import resource
from gritkeeper.domain.records import Json
from gritkeeper.domain.rules import Rules
from gritkeeper.rulesets import RULESETS

_SCIENCE_FICTION = ("kinetic", "plasma", "radiation", "emp", "cryo", "corrosive", "sonic")


def completed(stored: Json) -> Rules:
    """The stored rules, with defaults for the rest: a ruleset may be newer than the file."""
    house, conditions = stored.get("house", {}), stored.get("conditions", {})
    return Rules.model_validate(
        {"ruleset": next(iter(RULESETS)), "initiative": "1d20", "damage_types": (*_SCIENCE_FICTION, "fire")}
        | stored
        | {
            "house": {
                id_: ruleset.house_model.model_validate(house.get(id_, {})).model_dump(mode="json")
                for id_, ruleset in RULESETS.items()
            },
            "conditions": {id_: conditions[id_] if id_ in conditions else _catalogue(id_) for id_ in RULESETS},
        }
    )


def _catalogue(ruleset: str) -> object:
    return json.loads(resource("rulesets", ruleset, "conditions.json").read_bytes())

"""The rules that a new campaign starts with."""

import json

from gritkeeper.bundled import resource
from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS, Rules
from gritkeeper.rulesets import built_in_rulesets


def completed(stored: Json) -> Rules:
    """The stored rules, with defaults for the rest: a ruleset may be newer than the file."""
    rules = {"ruleset": next(iter(built_in_rulesets())), "initiative": "1d20", **stored}
    if rules["ruleset"] not in built_in_rulesets():
        raise KeyError(rules["ruleset"])
    if "damage_types" not in rules:
        ruleset = built_in_rulesets()[rules["ruleset"]]
        rules["damage_types"] = tuple(
            dict.fromkeys((*ruleset.own_damage_types, *TYPE_PRESETS[ruleset.damage_type_preset]))
        )
    # A scenario names its house rules, even if it has none, and so gets none of a new campaign's extras.
    house = usual_house if "house" in stored else starting_house
    for key, usual in (("house", house), ("conditions", usual_catalogue)):
        had = stored.get(key, {})
        rules[key] = had | {id_: usual(id_) for id_ in built_in_rulesets() if id_ not in had}
    return Rules.model_validate(rules)


def usual_house(ruleset: str) -> object:
    return built_in_rulesets()[ruleset].house_model().model_dump(mode="json")


def starting_house(ruleset: str) -> object:
    game = built_in_rulesets()[ruleset]
    return game.house_model.model_validate(game.starting_house).model_dump(mode="json")


def usual_catalogue(ruleset: str) -> list[Json]:
    """A game that publishes no conditions gets the common reminders."""
    own = resource("rulesets", ruleset, "conditions.json")
    return list(json.loads((own if own.exists() else resource("conditions.json")).read_bytes()))

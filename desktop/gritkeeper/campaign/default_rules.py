"""The rules that a new campaign starts with. They also fill the gaps in stored rules and in a scenario's."""

import json

from gritkeeper.bundled import resource
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS, CampaignRules
from gritkeeper.rulesets import built_in_rulesets


def rules_with_defaults(given: JsonObject) -> CampaignRules:
    """Return the given rules, with defaults for whatever they lack. A ruleset may be newer than the file, say."""
    rulesets = built_in_rulesets()
    rules = {"ruleset": next(iter(rulesets)), "initiative": "1d20", **given}
    if rules["ruleset"] not in rulesets:
        raise KeyError(rules["ruleset"])
    if "damage_types" not in rules:
        ruleset = rulesets[rules["ruleset"]]
        damage_types = (*ruleset.own_damage_types, *TYPE_PRESETS[ruleset.damage_type_preset])
        rules["damage_types"] = tuple(dict.fromkeys(damage_types))
    # A scenario always gives "house", even if it is empty, and so gets none of a new campaign's extras.
    house, is_new = given.get("house", {}), "house" not in given
    rules["house"] = house | {id_: _default_house(id_, is_new) for id_ in rulesets if id_ not in house}
    conditions = given.get("conditions", {})
    rules["conditions"] = conditions | {id_: default_conditions(id_) for id_ in rulesets if id_ not in conditions}
    return CampaignRules.model_validate(rules)


def _default_house(ruleset_id: str, is_new_campaign: bool) -> object:
    ruleset = built_in_rulesets()[ruleset_id]
    return ruleset.house_model.model_validate(ruleset.starting_house if is_new_campaign else {}).model_dump(mode="json")


def default_conditions(ruleset_id: str) -> list[JsonObject]:
    """Return the conditions that the ruleset ships, or the common ones if it has none of its own."""
    own = resource("rulesets", ruleset_id, "conditions.json")
    return list(json.loads((own if own.exists() else resource("conditions.json")).read_bytes()))

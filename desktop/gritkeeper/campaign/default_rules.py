"""The rules that a new campaign starts with. They also fill the gaps in stored rules and in a scenario's."""

import json
from collections.abc import Mapping

from gritkeeper.bundled import resource
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS, CampaignRules
from gritkeeper.rulesets import built_in_rulesets


def rules_with_defaults(given: JsonObject) -> CampaignRules:
    """Return the given rules, with defaults for whatever they lack. A ruleset may be newer than the file, say."""
    rulesets = built_in_rulesets()
    rules = {"ruleset": next(iter(rulesets)), "initiative": "1d20", **given}
    games = rules["games"] = {**given.get("games", {})}
    if rules["ruleset"] in SHIPPED_GAMES:
        games.setdefault(rules["ruleset"], shipped_definition(rules["ruleset"]))
    if (game := games.get(rules["ruleset"])) is not None:
        rules["initiative"] = given.get("initiative") or game.get("initiative") or rules["initiative"]
        rules.setdefault("damage_types", game.get("damage_types") or TYPE_PRESETS["Fantasy"])
    elif rules["ruleset"] not in rulesets:
        raise KeyError(rules["ruleset"])
    elif "damage_types" not in rules:
        ruleset = rulesets[rules["ruleset"]]
        damage_types = (*ruleset.own_damage_types, *TYPE_PRESETS[ruleset.damage_type_preset])
        rules["damage_types"] = tuple(dict.fromkeys(damage_types))
    # A scenario always gives "house", even if it is empty, and so gets none of a new campaign's extras.
    house, is_new = given.get("house", {}), "house" not in given
    rules["house"] = house | {id_: _default_house(id_, is_new) for id_ in rulesets if id_ not in house}
    rules["house"] |= {id_: {} for id_ in games}
    conditions = given.get("conditions", {})
    missing = [id_ for id_ in (*rulesets, *games) if id_ not in conditions]
    rules["conditions"] = conditions | {id_: default_conditions(id_, games) for id_ in missing}
    return CampaignRules.model_validate(rules)


def _default_house(ruleset_id: str, is_new_campaign: bool) -> object:
    ruleset = built_in_rulesets()[ruleset_id]
    return ruleset.house_model.model_validate(ruleset.starting_house if is_new_campaign else {}).model_dump(mode="json")


def default_conditions(ruleset_id: str, games: Mapping[str, JsonObject]) -> list[JsonObject]:
    """Return the conditions that the ruleset ships, or the common ones if it has none of its own."""
    if (defined := games.get(ruleset_id, {}).get("conditions")) is not None:
        return list(defined)
    own = resource("rulesets", ruleset_id, "conditions.json")
    return list(
        json.loads((own if own.exists() and ruleset_id not in games else resource("conditions.json")).read_bytes())
    )

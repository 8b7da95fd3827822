"""The demo campaign: a fight in progress for each ruleset that ships one."""

from gritkeeper.bundled import resource
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.defaults import completed
from gritkeeper.campaign.opening import unsaved_campaign
from gritkeeper.domain.rules import TYPE_PRESETS
from gritkeeper.rulesets import RULESETS
from gritkeeper.scenario.reading import read_scenario


def demo_campaign() -> Campaign:
    files = {id_: resource("rulesets", id_, "demo.json") for id_ in RULESETS}
    scenarios = {id_: read_scenario(file) for id_, file in files.items() if file.exists()}
    types = dict.fromkeys(type_ for id_ in scenarios for type_ in TYPE_PRESETS[RULESETS[id_].setting])
    house = {id_: scenario.rules.house[id_] for id_, scenario in scenarios.items()}
    first = next(iter(scenarios.values()))
    rules = completed({"house": house, "damage_types": tuple(types)})
    campaign = unsaved_campaign("Derelict Nine", first.name, first.setup, rules, demo=True)
    encounter, opening = campaign.encounter, campaign.encounter.id
    for scenario in scenarios.values():
        if scenario is not first:
            encounter.turn_to(campaign.new_encounter(scenario.name, scenario.setup))
        for step in scenario.steps:
            step.move(encounter)
    encounter.turn_to(opening)
    return campaign

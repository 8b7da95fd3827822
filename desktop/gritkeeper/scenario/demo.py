"""The demo campaign: a fight in progress for each ruleset that ships one."""

from gritkeeper.bundled import resource
from gritkeeper.campaign.bestiary.starters import starters
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import completed
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.reader import read_scenario


def demo_campaign() -> Campaign:
    files = {id_: resource("rulesets", id_, "demo.json") for id_ in built_in_rulesets()}
    scenarios = {id_: read_scenario(file) for id_, file in files.items() if file.exists()}
    types = dict.fromkeys(
        type_ for id_ in scenarios for type_ in TYPE_PRESETS[built_in_rulesets()[id_].damage_type_preset]
    )
    house = {id_: scenario.rules.house[id_] for id_, scenario in scenarios.items()}
    first = next(iter(scenarios.values()))
    rules = completed({"house": house, "damage_types": tuple(types)})
    # The party is the first fight's. The other games' fights have characters of their own.
    statblocks = [each for id_ in scenarios for each in starters(id_) if not each.in_party or scenarios[id_] is first]
    statblocks = [each for each in statblocks if not each.in_party or each.profile.name in first.cast]
    origins = {each.profile.name: Origin.of(key, each) for key, each in enumerate(statblocks, 1) if each.in_party}
    setup = [
        copy_with(each, origin=origins.get(each.profile.name)) if isinstance(each, AddCombatants) else each
        for each in first.setup
    ]
    campaign = unsaved_campaign("Derelict Nine", first.name, setup, rules, statblocks, demo=True)
    encounter, opening = campaign.encounter, campaign.encounter.id
    for scenario in scenarios.values():
        if scenario is not first:
            encounter.turn_to(campaign.new_encounter(scenario.name, scenario.setup, with_party=False))
        for step in scenario.steps:
            step.move(encounter)
    encounter.turn_to(opening)
    return campaign

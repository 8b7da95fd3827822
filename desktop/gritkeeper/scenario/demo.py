"""Builds the demo campaign, which has a fight in progress for each ruleset that ships a `demo.json`."""

import time
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from gritkeeper.bundled import resource
from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.reader import read_scenario
from gritkeeper.storage.values import JournalRecord, night_ids

# By how many weeks ago it was: a night's name and its notes.
_NIGHTS = {
    0: ("Aboard the Derelict Nine", "Next time: the way to the bridge is open, but the lift has no power."),
    1: ("A night of other games", "We tried two other sets of rules, and stopped both fights for pizza."),
    2: ("", "A night forms by itself when you begin a fight. Write here whatever you want to remember."),
}


def demo_campaign(folder: Path | None = None) -> Campaign:
    """Return a new demo. The folder, which by default is the one that ships, has a subfolder for each ruleset."""
    folder = folder or resource("rulesets")
    files = {id_: folder / id_ / "demo.json" for id_ in built_in_rulesets()}
    scenarios = {id_: read_scenario(file) for id_, file in files.items() if file.exists()}
    types = (type_ for id_ in scenarios for type_ in TYPE_PRESETS[built_in_rulesets()[id_].damage_type_preset])
    house = {id_: scenario.rules.house[id_] for id_, scenario in scenarios.items()}
    rules = rules_with_defaults({"house": house, "damage_types": tuple(dict.fromkeys(types))})
    first = next(iter(scenarios.values()))
    statblocks = [  # the party is the first fight's, and the other fights have characters of their own
        starter
        for id_, scenario in scenarios.items()
        for starter in starter_statblocks(id_, folder)
        if not starter.in_party or (scenario is first and starter.profile.name in first.cast)
    ]
    party = {member.profile.name: Origin.of(key, member) for key, member in enumerate(statblocks, 1) if member.in_party}
    setup = [
        copy_with(command, origin=party.get(command.profile.name)) if isinstance(command, AddCombatants) else command
        for command in first.setup
    ]
    campaign = unsaved_campaign("Derelict Nine", first.name, setup, rules, statblocks, demo=True)
    encounter, first_id = campaign.encounter, campaign.encounter.id
    for scenario in scenarios.values():
        if scenario is not first:
            encounter.switch_to(campaign.new_encounter(scenario.name, scenario.setup, with_party=False))
        for step in scenario.steps:
            step.run(encounter)
    encounter.switch_to(first_id)
    _write_journal(campaign, [id_ for id_ in campaign.file.done_by_encounter() if id_ != first_id])
    return campaign


def _write_journal(campaign: Campaign, earlier_fights: Sequence[int]) -> None:
    """Spread those fights over the last two weeks. The records are plain JSON, so that no model has to be built."""
    store = campaign.file.journal
    today = date.fromisoformat(store.game_day(int(time.time())))
    days = {weeks: today - timedelta(weeks=weeks) for weeks in _NIGHTS}
    nights = [
        JournalRecord("night", next(night_ids(days[weeks])), {"date": str(days[weeks]), "name": name, "notes": notes})
        for weeks, (name, notes) in _NIGHTS.items()
    ]
    weeks_ago = {id_: 1 if index < 2 else 2 for index, id_ in enumerate(earlier_fights)}
    store.set_outside_history(nights, {id_: str(days[weeks]) for id_, weeks in weeks_ago.items()})

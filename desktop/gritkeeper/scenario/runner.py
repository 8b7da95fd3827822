"""Plays a scenario through the commands that the window uses, and checks what it expects."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import completed
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal
from gritkeeper.scenario.reader import ENTRY_KEYS, ReadStep, Scenario
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_missing


def staged(scenario: Scenario) -> Campaign:
    return unsaved_campaign(scenario.name, scenario.name, scenario.setup, scenario.rules)


def staged_in(path: Path, scenario: Scenario) -> Encounter:
    """As the open encounter of that campaign, which is made if need be. One that was there keeps its own rules."""
    if is_missing(path):
        rulesets = (member.ruleset.id for member in scenario.cast.values())
        rules = completed({"ruleset": next(rulesets, scenario.rules.ruleset), "house": scenario.rules.house})
        with closing(unsaved_campaign(path.stem[:MAX_NAME_LENGTH], scenario.name, scenario.setup, rules)) as unsaved:
            save_as(path, unsaved)
        return open_campaign(path).encounter
    campaign = open_campaign(path)
    try:
        encounter = campaign.under_own_rules(scenario.name, scenario.setup, scenario.rules)
        campaign.encounter.turn_to(encounter.id)
    except StorageError:
        campaign.close()
        raise
    return encounter


def play_step(encounter: Encounter, step: ReadStep) -> Json:
    """The entry that `--json` prints for it."""
    try:
        update = step.move(encounter)
    except Refusal as refusal:
        refused, receipt = True, [f"Refused: {refusal}"]
    else:
        told = [text for line in update.lines for text in line.in_full()]
        refused, receipt = False, told if update.how == "done" else [f"{update.how.capitalize()}: {update.label}"]
    fight = encounter.fight
    return {
        "round": fight.turn.round,
        "active": None if fight.active is None else fight.profiles[fight.active].name,
        "refused": refused,
        "receipt": receipt,
        "combatants": {fight.profiles[who].name: _state(encounter, who) for who in fight.lineup},
    }


def _state(encounter: Encounter, who: int) -> Json:
    ruleset, target = encounter.ruleset_of(who), encounter.fight.target(who)
    conditions = sorted(condition.name.lower() for condition in target.conditions if not condition.modifier)
    return {**ruleset.report(target), "down": ruleset.is_down(target), "conditions": conditions}


def differences(expect: Json, entry: Json) -> Iterator[str]:
    for key, wanted in expect.items():
        yield from _differences(key, wanted, entry if key in ENTRY_KEYS else entry["combatants"], key)


def _differences(key: str, wanted: object, found: Json, path: str) -> Iterator[str]:
    if key not in found:
        yield f"{path} is not there"
    elif isinstance(wanted, dict) and isinstance(found[key], dict):
        for inner, value in wanted.items():
            yield from _differences(inner, value, found[key], f"{path}.{inner}")
    # Compared as JSON, where true is not 1.
    elif (got := json.dumps(found[key], ensure_ascii=False)) != (asked := json.dumps(wanted, ensure_ascii=False)):
        yield f"{path} is {got}, expected {asked}"

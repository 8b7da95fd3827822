"""Plays a scenario through the commands that the window uses, and checks what it expects."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.clocks import current_clocks
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from gritkeeper.campaign.own_games import revising
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset import phases, uses
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal
from gritkeeper.scenario.reader import RESULT_KEYS, Scenario, ScenarioStep
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_missing


def set_up_in_memory(scenario: Scenario) -> Campaign:
    return unsaved_campaign(scenario.name, scenario.name, scenario.setup, scenario.rules)


def set_up_in_file(path: Path, scenario: Scenario, warn: Callable[[str], object]) -> Encounter:
    """Make the scenario a campaign's open encounter, played by its own rules.

    An existing campaign gets the games that it lacks, and its other rules do not change.
    """
    if is_missing(path):
        first_ruleset = next((member.ruleset.id for member in scenario.cast.values()), scenario.rules.ruleset)
        own_rules = {"house": scenario.rules.house, "turn_order": scenario.rules.turn_order}
        rules = rules_with_defaults({"ruleset": first_ruleset, "games": scenario.rules.games, **own_rules})
        with closing(unsaved_campaign(path.stem[:MAX_NAME_LENGTH], scenario.name, scenario.setup, rules)) as unsaved:
            save_as(path, unsaved)
        return open_campaign(path).encounter
    campaign = open_campaign(path)
    try:
        _add_games(campaign, scenario, warn)
        encounter = campaign.new_encounter_with_rules(scenario.name, scenario.setup, scenario.rules)
        campaign.encounter.switch_to(encounter.id)
    except (Refusal, StorageError):
        campaign.close()
        raise
    return encounter


def _add_games(campaign: Campaign, scenario: Scenario, warn: Callable[[str], object]) -> None:
    rules = campaign.games.sound_rules
    for id_ in scenario.rules.games:
        game = revising.definition_in(scenario.rules, id_)
        if id_ not in rules.games:
            rules = revising.rules_with_game(rules, revising.with_free_name(rules, game))
        elif not revising.has_game(rules, game):
            warn(f"The campaign keeps its own version of {game.title}, by which the fight will go on.")
    campaign.games.change_to(rules).save()


def play_step(encounter: Encounter, step: ScenarioStep) -> JsonObject:
    """Run the step, and return its result as `gritkeeper resolve --json` prints it."""
    entry, turn = encounter.done, encounter.fight.turn
    try:
        update = step.run(encounter)
    except Refusal as refusal:
        refused, receipt = True, [f"Refused: {refusal}"]
    else:
        lines = [text for line in update.lines for text in line.text_lines()]
        refused, receipt = False, lines if update.how == "done" else [f"{update.how.capitalize()}: {update.label}"]
        if update.how == "done":
            now = encounter.fight.turn
            turn_passed = (now.round, now.active_slot, now.ended) != (turn.round, turn.active_slot, turn.ended)
            step.reminders.record(entry, encounter.done, update.lines, turn_passed)
    fight = encounter.fight
    states = {who: _combatant_state(encounter, who, step.reminders.names(encounter, who)) for who in fight.lineup}
    return {
        "round": fight.turn.round,
        "active": None if fight.active is None else fight.profiles[fight.active].name,
        "refused": refused,
        "receipt": receipt,
        "combatants": {fight.profiles[who].name: state for who, state in states.items()},
        "order": [fight.profiles[who].name for who in map(fight.owner_of, fight.order.slot_ids) if who is not None],
        "clocks": {clock.name: clock.filled for clock in current_clocks(encounter)},
    }


def _combatant_state(encounter: Encounter, who: int, reminders: list[str]) -> JsonObject:
    ruleset, target = encounter.ruleset_of(who), encounter.fight.target(who)
    conditions = sorted(condition.name.lower() for condition in target.conditions if condition.is_ordinary)
    report = {} if target.side.is_hazard else ruleset.report(target)
    participant, reached = encounter.fight.participants[who], phases.reached_phases(target)
    shared = {
        "temp": target.pools.temp,
        "down": ruleset.is_down(target),
        "conditions": conditions,
        "side": target.side.value,
        "hidden": participant.hidden,
        "withdrawn": participant.withdrawn,
        "readied": participant.readied,
        "phase": len(reached),
        "phase_name": reached[-1].name if reached else "",
        "uses": {each.name: uses.uses_left(target, each) for each in target.abilities if each.max_uses},
        "counters": {each.name: uses.counter_value(target, each) for each in target.counters},
        "items": {name: key not in target.pools.set_aside for key, name in ruleset.item_names(target).items()},
        "reminders": reminders,
    }
    return report | shared | report  # its keys come first, and a pool of a defined game wins over a newer key


def unmet_expectations(expect: JsonObject, result: JsonObject) -> Iterator[str]:
    for key, expected in expect.items():
        is_combatant = key in result["combatants"] or key not in RESULT_KEYS
        yield from _differences(key, expected, result["combatants"] if is_combatant else result, path=key)


def _differences(key: str, expected: object, actual: JsonObject, path: str) -> Iterator[str]:
    """Yield how `actual[key]` differs from what is expected. Keys that are not expected are not compared."""
    if key not in actual:
        yield f"{path} is not there"
    elif isinstance(expected, dict) and isinstance(actual[key], dict):
        for inner_key, value in expected.items():
            yield from _differences(inner_key, value, actual[key], f"{path}.{inner_key}")
    else:  # compared as JSON, where true is not 1
        actual_json, expected_json = (json.dumps(value, ensure_ascii=False) for value in (actual[key], expected))
        if actual_json != expected_json:
            yield f"{path} is {actual_json}, expected {expected_json}"

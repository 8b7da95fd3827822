"""`gritkeeper forecast` plays a scenario's steps, and then forecasts the rest of the fight."""

import json
import sys
from collections import deque
from contextlib import closing
from pathlib import Path

from gritkeeper.dice.rolling import DEFAULT_RNG
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.commands.roster import AddCombatants
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.report import assumptions, summary, tables
from gritkeeper.forecast.report.verdict import verdict_of
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.scenario.reader import Scenario, ScenarioError, read_scenario
from gritkeeper.scenario.runner import set_up_in_memory


def forecast(path: Path, target: str | None, as_json: bool, fights: int, seed: int, tactics: Tactics) -> int:
    try:
        request, refusals = build_request(path, seed, tactics)
        if target is None:  # both jobs yield None as they work, and a simulation also yields its results so far
            [result] = deque(filter(None, simulate(request, fights, second_core=True)), maxlen=1)
            report, table = tables.simulation_json(result, seed), tables.simulation_table(result)
            method = f"From {result.fights:,} simulated fights."
            sentence = join_nonempty(
                " ", str(verdict_of(result) or ""), report["sentence"], summary.describe_costs(result)
            )
        else:
            [odds] = filter(None, against_one_target(request, _find_combatant(request, target)))
            report, table, method = (
                tables.one_target_json(odds),
                tables.one_target_table(odds),
                summary.describe_method(odds),
            )
            sentence = join_nonempty(" ", report["sentence"], summary.describe_first_round(odds))
    except (ScenarioError, Refusal) as error:
        print(" ".join(f"{path}: {error}".splitlines()), file=sys.stderr)
        return 2
    for refusal in refusals:
        print(" ".join(f"{path}: {refusal}".splitlines()), file=sys.stderr)
    if as_json:
        print(json.dumps(report, ensure_ascii=False))
    else:
        tactic = assumptions.describe_tactic(request, is_whole_fight=target is None)
        method = join_nonempty(" ", method, tactic, assumptions.describe_games(request))
        print(sentence, *report["warnings"], method, "", *table_lines(table), sep="\n")
    return 0


def build_request(path: Path, seed: int, tactics: Tactics) -> tuple[ForecastRequest, list[str]]:
    """Return the request, and a message for each step that the rules refused."""
    DEFAULT_RNG.seed(seed)  # first, since reading the scenario rolls the dice of its steps
    scenario, refusals = read_scenario(path), []
    with closing(set_up_in_memory(scenario)) as campaign:
        for number, step in enumerate(scenario.steps, 1):
            try:
                step.run(campaign.encounter)
            except Refusal as refusal:
                refusals.append(f"step {number} was refused: {refusal}")
        fight = campaign.encounter.fight
    always_hit = _attacks_that_always_hit(scenario)
    return ForecastRequest(fight, scenario.rules, tactics, seed, always_hit=always_hit), refusals


def _attacks_that_always_hit(scenario: Scenario) -> frozenset[tuple[int, str]]:
    """Return the attacks that have none of their ruleset's own fields, such as `to_hit`."""
    # The scenario is read and not the fight, where a field that was left out looks like one set to its default.
    return frozenset(
        (newcomer.who, attack.name)
        for command in scenario.setup
        if isinstance(command, AddCombatants)
        for newcomer in command.newcomers
        for attack in command.profile.attacks
        if attack.model_fields_set <= set(Attack.model_fields)
    )


def _find_combatant(request: ForecastRequest, name: str) -> int:
    who_by_name = {profile.name: who for who, profile in request.fight.profiles.items()}
    if name not in who_by_name:
        raise Refusal(f"--target names “{name}”, who is not among the combatants at the end of its steps.")
    return who_by_name[name]


def table_lines(table: tables.ResultTable) -> list[str]:
    rows = [
        [f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in (table.headings, *table.rows)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]

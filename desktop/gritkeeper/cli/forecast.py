"""`gritkeeper forecast`."""

import json
import sys
from contextlib import closing, suppress
from pathlib import Path

from gritkeeper.dice.rolling import DICE
from gritkeeper.domain.commands.roster import AddCombatants
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.exact import duel
from gritkeeper.forecast.report import summary, tables
from gritkeeper.forecast.request import ForecastRequest, Tactic
from gritkeeper.forecast.simulation import simulate
from gritkeeper.scenario.reader import ScenarioError, read_scenario
from gritkeeper.scenario.runner import staged


def forecast(
    path: Path, target: str | None, as_json: bool, fights: int, seed: int, tactics: tuple[Tactic, Tactic]
) -> int:
    try:
        question = _question(path, seed, tactics)
        if target is None:
            *_, outlook = filter(None, simulate(question, fights))
            report, table = tables.outlook_as_json(outlook, seed), tables.of_outlook(outlook)
            method = f"From {outlook.fights:,} simulated fights."
        else:
            [found] = filter(None, duel(question, _named(question, target)))
            report, table, method = tables.duel_as_json(found), tables.of_duel(found), summary.method_of(found)
    except (ScenarioError, Refusal) as error:
        print(" ".join(f"{path}: {error}".splitlines()), file=sys.stderr)
        return 2
    if as_json:
        print(json.dumps(report, ensure_ascii=False))
    else:
        print(report["sentence"], *report["warnings"], method, "", *_aligned(table), sep="\n")
    return 0


def _question(path: Path, seed: int, tactics: tuple[Tactic, Tactic]) -> ForecastRequest:
    DICE.seed(seed)  # for any dice in its steps
    scenario = read_scenario(path)
    with closing(staged(scenario)) as campaign:
        for step in scenario.steps:
            with suppress(Refusal):
                step.move(campaign.encounter)
        fight = campaign.encounter.fight
    # Only as they were written can attacks be told from those that give the usual values.
    written = (
        (each.newcomers[0].who, each.profile.attacks) for each in scenario.setup if isinstance(each, AddCombatants)
    )
    used = {who: next((each for each in attacks if not each.heals), None) for who, attacks in written}
    sure = frozenset(who for who, each in used.items() if each and each.model_fields_set <= set(Attack.model_fields))
    return ForecastRequest(fight, scenario.rules, *tactics, seed, sure=sure)


def _named(question: ForecastRequest, name: str) -> int:
    names = {profile.name: who for who, profile in question.fight.profiles.items()}
    if name not in names:
        raise Refusal(f"--target names “{name}”, who is not among the combatants at the end of its steps.")
    return names[name]


def _aligned(table: tables.Figures) -> list[str]:
    rows = [
        [f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in (table.headings, *table.rows)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]

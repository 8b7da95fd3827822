"""`gritkeeper attack` plays a scenario's steps, and then gives the exact odds of one attack."""

import csv
import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping
from typing import TypeVar

from gritkeeper.cli.forecast import build_request, table_lines
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.parsing.cells import escape_formula
from gritkeeper.forecast.attack import rows, sentences
from gritkeeper.forecast.attack.analysis import analyse
from gritkeeper.forecast.attack.axes import axes_of
from gritkeeper.forecast.attack.matchup import Matchup
from gritkeeper.forecast.attack.question import (
    ComparisonKind,
    Question,
    attacks_of,
    possible_attackers,
    possible_targets,
)
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.scenario.reader import ScenarioError

KeyT = TypeVar("KeyT")
_MAX_LISTED = 60


def attack(options: Namespace) -> int:
    try:
        request, refusals = build_request(options.file, options.seed, Tactics())
        *_, report = filter(None, analyse(request, None, _question(request, options)))
    except (ScenarioError, Refusal) as error:
        _print_errors([f"{options.file}: {error}"])
        return 2
    _print_errors(f"{options.file}: {each}" for each in refusals)
    table = rows.curve_table(report) if report.axis else rows.figures_table(report)
    if options.json:
        print(json.dumps(rows.report_json(report), ensure_ascii=False))
    elif options.csv:
        _print_errors(report.warnings)
        writer = csv.writer(sys.stdout, lineterminator="\n")
        for row in (table.headings, *table.rows):
            writer.writerow(escape_formula(cell) if isinstance(cell, str) else cell for cell in row)
    else:
        sentence, notes = sentences.describe(report)
        defence = f"{report.target}'s defence: {report.defence}." if report.defence else ""
        defence = "" if options.compare == "defences" else defence
        print(*filter(None, (sentence, *notes, defence, *report.warnings, sentences.describe_method(report))), sep="\n")
        print("", *table_lines(rows.figures_table(report)), sep="\n")
        if report.axis:
            print("", *table_lines(rows.curve_table(report, is_brief=True)), sep="\n")
        elif len(report.columns) == 1:
            print("", *table_lines(rows.spread_table(report)), sep="\n")
    return 0


def _print_errors(messages: Iterable[str]) -> None:
    for message in messages:
        print(" ".join(message.splitlines()), file=sys.stderr)


def _question(request: ForecastRequest, options: Namespace) -> Question:
    fight = request.fight
    attackers = {who: fight.profiles[who].name for who in possible_attackers(fight)}
    attacker = _named("--attacker", options.attacker, attackers)
    attacks = {index: each.name for index, each in attacks_of(fight, attacker).items()}
    index = next(iter(attacks)) if options.attack is None else _named("--attack", options.attack, attacks)
    targets = {who: fight.profiles[who].name for who in possible_targets(fight, attacker)}
    matchup = Matchup(request, attacker, index, _named("--target", options.target, targets))
    defence, axis = "", None
    if options.defence is not None:
        defence = _named("--defence", options.defence, {label: label for label in matchup.defences()})
    if options.by is not None:
        axis = _named("--by", options.by, {key: key for key in axes_of(matchup)})
    comparison: ComparisonKind | None = "hits" if options.hits else options.compare
    span = options.range and tuple(options.range)
    return Question(attacker, index, matchup.target, defence, comparison, options.hits or 2, axis, span)


def _named(option: str, wanted: str, names: Mapping[KeyT, str]) -> KeyT:
    """Return the key of the name. Letter case counts only where two names differ in nothing else."""
    matches = [key for key, name in names.items() if name.casefold() == wanted.casefold()]
    if not matches:
        listed = [f"“{name}”" for name in names.values()]
        listed[_MAX_LISTED:] = ["and more"] if listed[_MAX_LISTED:] else []
        choices = f"It may be {', '.join(listed)}." if listed else "There is nothing that it may be."
        raise Refusal(f"{option} cannot be “{wanted}”. {choices}")
    return max(matches, key=lambda key: names[key] == wanted)

"""Writes an encounter's log as CSV or Markdown: in full for the GM, or without its secrets for the players."""

from collections.abc import Iterator
from pathlib import Path

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.players.feed import player_log
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.domain.views.summary import attacker_summary, describe_departures
from gritkeeper.exchange.writers.atomic import atomic_write
from gritkeeper.exchange.writers.markdown import escape_markdown, markdown_table
from gritkeeper.exchange.writers.spreadsheet import Cell, write_csv_rows

_PLAYER_HEADINGS = ("Round", "From", "To", "What")
_GM_HEADINGS = (*_PLAYER_HEADINGS, "Rolled", "Rule", "Points", "Before", "After", "Reason")


def write_log_csv(encounter: Encounter, path: Path) -> Iterator[int]:
    """Write a row for each step of each receipt, and one for each line of the log that has no receipt."""

    def rows() -> Iterator[list[Cell]]:
        yield list(_GM_HEADINGS)
        for line in encounter.log.lines():
            event: list[Cell] = [line.round, line.by, line.name, line.summary, line.rolled]
            if not line.receipt:
                yield event
            for step in line.receipt:
                numbers = ("" if number is None else number for number in (step.points, step.before, step.after))
                yield [*event, step.rule, *numbers, ", ".join(filter(None, (step.text, step.call_out)))]

    return write_csv_rows(rows(), path)


def write_log_markdown(encounter: Encounter, path: Path) -> Iterator[int]:
    fight, round_, log_lines, body = encounter.fight, None, [], []
    for line in encounter.log.lines():
        log_lines.append(line)
        if line.round != round_:
            round_ = line.round
            body += ["", f"## Round {round_}" if round_ else "## Before it began", ""]
        headline, *steps = map(escape_markdown, line.text_lines())
        body += [f"- {headline}", *(f"    - {step}" for step in steps)]
        yield len(log_lines)
    summary = [f"# {escape_markdown(fight.info.name)}", "", f"{pluralize(fight.turn.round, 'round')}.", ""]
    if fight.info.notes:
        summary += [escape_markdown(fight.info.notes), ""]
    if departures := describe_departures(fight):
        summary += [escape_markdown(" ".join(departures)), ""]
    summary += markdown_table(attacker_summary(log_lines, encounter.rulesets_in_play()))
    with atomic_write(path) as temporary:
        temporary.write_text("\n".join((*summary, *body, "")), "utf-8")


def write_player_log_csv(encounter: Encounter, disclosure: Disclosure, path: Path) -> Iterator[int]:
    rows: list[list[Cell]] = [list(_PLAYER_HEADINGS)]
    for done, log_lines in enumerate(player_log(encounter, disclosure)):
        rows += map(list, log_lines)
        yield done
    list(write_csv_rows(rows, path))  # writing is quick, so its progress is not passed on


def write_player_log_markdown(encounter: Encounter, disclosure: Disclosure, path: Path) -> Iterator[int]:
    round_, body = 0, ["# The fight"]  # the encounter's name may be a secret
    for done, log_lines in enumerate(player_log(encounter, disclosure)):
        for line in log_lines:
            if line.round != round_:
                round_ = line.round
                body += ["", f"## Round {round_}", ""]
            body.append(f"- {escape_markdown(str(line))}")
        yield done
    with atomic_write(path) as temporary:
        temporary.write_text("\n".join((*body, "")), "utf-8")

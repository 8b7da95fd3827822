"""An encounter's log, to read or to add up: the GM's in full, and the players' without its secrets."""

from collections.abc import Iterator
from pathlib import Path

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.players.feed import player_log
from gritkeeper.domain.names import counted
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.domain.views.summary import tally_table
from gritkeeper.exchange.writers.atomic import replacing
from gritkeeper.exchange.writers.markdown import escaped, table
from gritkeeper.exchange.writers.spreadsheet import Cell, csv_rows

_HEADINGS = ("Round", "From", "To", "What", "Rolled", "Rule", "Points", "Before", "After", "Reason")


def write_log_csv(encounter: Encounter, path: Path) -> Iterator[int]:
    """A row for each rule that a hit met."""

    def rows() -> Iterator[list[Cell]]:
        yield list(_HEADINGS)
        for line in encounter.log.lines():
            event: list[Cell] = [line.round, line.by, line.name, line.summary, line.rolled]
            if not line.receipt:
                yield event
            for step in line.receipt:
                figures = ("" if each is None else each for each in (step.points, step.before, step.after))
                yield [*event, step.rule, *figures, ", ".join(filter(None, (step.text, step.call_out)))]

    return csv_rows(rows(), path)


def write_log_markdown(encounter: Encounter, path: Path) -> Iterator[int]:
    fight, round_, lines, body = encounter.fight, None, [], []
    for line in encounter.log.lines():
        lines.append(line)
        if line.round != round_:
            round_ = line.round
            body += ["", f"## Round {round_}" if round_ else "## Before it began", ""]
        headline, *steps = line.in_full()
        body += [f"- {escaped(headline)}", *(f"    - {escaped(step)}" for step in steps)]
        yield len(lines)
    head = [f"# {escaped(fight.info.name)}", "", f"{counted(fight.turn.round, 'round')}.", ""]
    head += [escaped(fight.info.notes), ""] * bool(fight.info.notes)
    head += table(tally_table(lines, encounter.rulesets_in_play()))
    with replacing(path) as draft:
        draft.write_text("\n".join((*head, *body, "")), "utf-8")


def write_player_log_csv(encounter: Encounter, disclosure: Disclosure, path: Path) -> Iterator[int]:
    rows: list[list[Cell]] = [list(_HEADINGS[:4])]
    for count, lines in enumerate(player_log(encounter, disclosure)):
        rows += map(list, lines)
        yield count
    for _ in csv_rows(iter(rows), path):
        pass


def write_player_log_markdown(encounter: Encounter, disclosure: Disclosure, path: Path) -> Iterator[int]:
    """Its title is not the encounter's name, which may be a secret."""
    round_, text = 0, ["# The fight"]
    for count, lines in enumerate(player_log(encounter, disclosure)):
        for line in lines:
            if line.round != round_:
                round_ = line.round
                text += ["", f"## Round {round_}", ""]
            text.append(f"- {escaped(str(line))}")
        yield count
    with replacing(path) as draft:
        draft.write_text("\n".join((*text, "")), "utf-8")

"""What tuning finds, and the words and the table for it."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.damage.notation import with_flat_bonus
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import join_nonempty, pluralize
from gritkeeper.forecast.dials.dial import Dial, DialValues
from gritkeeper.forecast.report.outlook import Outlook
from gritkeeper.forecast.report.summary import percent
from gritkeeper.forecast.report.tables import Cell, ResultTable
from gritkeeper.forecast.tuning.adjustments import attack_of
from gritkeeper.forecast.tuning.aim import Aim, Lock


class Change(NamedTuple):
    lock: Lock  # the one that would forbid this change
    text: str  # such as "HITS 30 → 20"

    @classmethod
    def of(cls, fight: Fight, stat: Dial, value: int) -> "Change":
        if attack := attack_of(fight, stat):
            text = f"{attack.name} {attack.damage} → {with_flat_bonus(attack.damage, value)}"
        else:
            text = stat.describe_change(value)
        return cls(Lock.of(fight, stat), text)

    def __str__(self) -> str:
        return f"{self.lock.name}: {self.text}"


class Proposal(NamedTuple):
    values: DialValues  # to apply. A locked stat that would follow another is here too, with the value that it has.
    changes: tuple[Change, ...]  # to show. A stat that follows another is here too.
    outlook: Outlook


class Findings(NamedTuple):
    """All that a search has found so far."""

    now: Outlook  # of the fight as it is
    proposals: tuple[Proposal, ...] = ()  # each meets the aim
    progress: float = 0
    is_finished: bool = False
    is_met_already: bool = False
    has_stats: bool = True  # some enemy has a stat that may change
    nearest: Proposal | None = None  # only at the end, and only if none meets the aim
    best_wins: float = 0  # the highest chance to win of any reasonable change that was tried


def describe_findings(aim: Aim, findings: Findings) -> str:
    now, count = findings.now, len(findings.proposals)
    if now.is_decided:
        return "There is nothing left to tune."
    if findings.is_met_already:
        return "The fight already meets that aim. Nothing needs to change."
    if not findings.has_stats:
        return "No enemy has a stat that tuning may change."
    if not findings.is_finished:
        return "Looking for more ways…" if count else "Looking for a way to get there…"
    if count:
        return "One way to get there:" if count == 1 else f"{count} ways to get there:"
    if findings.nearest:
        return f"No reasonable change gets there. The nearest is {_reached(aim, findings.nearest.outlook)}:"
    if aim.wins is None and findings.best_wins <= 0.5:
        best = percent(findings.best_wins)
        return f"No reasonable change lets the party win more often than not. At best it wins {best}."
    return "No reasonable change gets any nearer than the fight is now."


def describe_outlook(outlook: Outlook) -> str:
    """Return the length, the chance to win and who is at risk, and any other verdict that a full forecast may give."""
    others = [level for level in outlook.possible_levels if outlook.verdict and level != outlook.verdict.level]
    return join_nonempty(" ", outlook.sentence, f"It is close to {' and to '.join(others)}." if others else "")


def proposals_table(now: Outlook, proposals: Sequence[Proposal]) -> ResultTable:
    def row(title: str, outlook: Outlook) -> list[Cell]:
        level = outlook.verdict.level if outlook.verdict else ""
        return [title, level, round(outlook.winning_round, 2) or "", round(outlook.wins, 4), outlook.fights]

    rows = [row("; ".join(map(str, proposal.changes)), proposal.outlook) for proposal in proposals]
    return ResultTable(("Change", "Verdict", "Won in round", "Party wins", "Fights"), [row("As it is", now), *rows])


def _reached(aim: Aim, outlook: Outlook) -> str:
    """Return the figures that the aim is about, such as "a win in about 5.5 rounds"."""
    rounds = round(outlook.winning_round * 2) / 2
    length = f"about {rounds:g} rounds" if rounds % 1 else f"about {pluralize(int(rounds), 'round')}"
    parts = []
    if aim.last_round is not None and outlook.wins:
        parts.append(f"a win in {length}" if aim.first_round == 1 else f"a win in about round {rounds:g}")
    if aim.wins is not None:
        parts.append(f"a chance to win of {percent(outlook.wins)}")
    return ", with ".join(parts)

"""Names the cause of each step in a career's chart, and totals the steps that are damage or recovery."""

import re
from collections.abc import Iterable, Sequence

from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.domain.commands.damage import FullRestore, RunAction, SetValues
from gritkeeper.domain.commands.encounter import EndFight, ResolvePartyConflict
from gritkeeper.domain.commands.roster import ApplyTuning, EditCombatant
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.gauges import BoxesGauge, Gauge

AFRESH = "Starts afresh"  # a creature comes to each fight as its statblock has it
OVERLAP = "Fights overlap"  # the next fight began before this one ended, and so without its damage
UNEXPLAINED = "Cause not recorded"  # no edit accounts for it, as when a fight has been deleted
EDIT_NOT_KEPT = "Fight ends, edit not kept"
EDITED = "Stats edited"
_FROM_PARTY, _BY_HAND, _RESTORED = "Taken from the party", "Set by hand", "Restored fully"
ADJUSTMENTS = frozenset((AFRESH, OVERLAP, UNEXPLAINED, EDIT_NOT_KEPT, EDITED, _FROM_PARTY))  # not damage or recovery

_BY_COMMAND = {
    EditCombatant.stored_name: EDITED,
    ApplyTuning.stored_name: EDITED,
    SetValues.stored_name: _BY_HAND,
    FullRestore.stored_name: _RESTORED,
    ResolvePartyConflict.stored_name: _FROM_PARTY,
    EndFight.stored_name: "The fight ends",
}
# A campaign edit has only its label. "make … whole" is format 1's.
_BY_LABEL = {"edit .*": EDITED, "set .* by hand": _BY_HAND, "restore .* fully|make .* whole": _RESTORED}


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def cause_in_fight(command: str, label: str, line: LogLine | None) -> str:
    """`command` is the stored name of the entry's command, and `line` is the one that tells of the change."""
    if line and line.event == "hit":
        return f"Hit by {line.by}" if line.attacker is not None else _capitalized(line.by) or "A hit"
    if command in _BY_COMMAND:
        return _BY_COMMAND[command]
    if line and command == RunAction.stored_name:
        return _capitalized(join_nonempty(" by ", line.summary, line.by))
    return _capitalized(line.by or line.summary if line else label)


def cause_of_edit(label: str | None) -> str:
    if not label:
        return UNEXPLAINED
    known = (cause for pattern, cause in _BY_LABEL.items() if re.fullmatch(pattern, label))
    return next(known, _capitalized(label.partition(":")[0]))  # the rest names the targets


def gain_of(step: ErosionStep, gauge: Gauge) -> int:
    """Return how much better off the step leaves the gauge. A loss is negative."""
    change = step.after - step.before
    return -change if isinstance(gauge, BoxesGauge) and gauge.counts_harm else change


def lost_and_regained(steps: Iterable[ErosionStep], gauges: Sequence[Gauge]) -> tuple[int, int]:
    by_id = {gauge.id: gauge for gauge in gauges}
    counted = (step for step in steps if step.gauge in by_id and step.cause not in ADJUSTMENTS)
    gains = [gain_of(step, by_id[step.gauge]) for step in counted]
    return -sum(gain for gain in gains if gain < 0), sum(gain for gain in gains if gain > 0)

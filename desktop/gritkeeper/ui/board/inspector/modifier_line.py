"""Works out what modifies a combatant's armor, and since when, for the erosion chart's dashed line."""

from typing import NamedTuple

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.effects.modifiers import StatModifier
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.gauges import Gauge

_PAGE_SIZE, _MAX_PAGES = 25, 8


class Moment(NamedTuple):
    entry: int  # the number of a log entry
    round: int


FIGHT_START = Moment(0, 0)


def modifier_sources(target: AnyTarget, pools: list[Gauge]) -> tuple[str, ...]:
    """Return the names of the conditions, items and phases that modify any of these pools."""
    modified = [pool.label.lower() for pool in pools if pool.modifier]
    if not modified:
        return ()
    labels = target.stats.modifier_labels()
    stats = ((source, each.stat) for source, each in target.modifiers if isinstance(each, StatModifier))
    names = (source for source, stat in stats if any(labels.get(stat, stat).lower() in label for label in modified))
    return tuple(dict.fromkeys(names))


def latest_start(encounter: Encounter, who: int, sources: tuple[str, ...]) -> Moment | None:
    """Return when the latest of the sources began, or None if the recent log does not say. This reads the file."""

    def begins_one(line: LogLine) -> bool:
        if line.event == "phase":
            return any(name in line.summary for name in sources)
        return line.summary.startswith(sources) and any(step.rule == "Effect" for step in line.receipt)

    last = encounter.done
    for _ in range(_MAX_PAGES):
        page = encounter.log.page(last, _PAGE_SIZE)
        for number, lines in page:
            if line := next((line for line in lines if line.who == who and begins_one(line)), None):
                return Moment(number, line.round)
        if len(page) < _PAGE_SIZE:
            break
        last = page[-1][0] - 1
    return None

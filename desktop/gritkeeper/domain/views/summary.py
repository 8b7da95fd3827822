"""What each attacker did over a fight: a view of the log."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from gritkeeper.domain.damage.receipt import BREAKTHROUGH, LogLine
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import Layer

_MIXED: Mapping[Layer, str] = {"guard": "Guard", "armor": "Armor"}
_ALWAYS = ("Landed", "Damage")  # the most that a hit came to, on its way through


def _done_by(line: LogLine, names: Mapping[Layer, str]) -> Counter[str]:
    """By the heading of its column."""
    done = Counter[str]()
    for step in line.receipt:
        lost = (step.before or 0) - (step.after or 0)
        done["Breakthroughs"] += step.call_out == BREAKTHROUGH
        if step.layer == "health" and lost < 0 and step.call_out:  # healing is not called out
            done[f"{step.rule} dealt"] -= lost
        elif step.layer and lost > 0:
            done[f"{step.rule} removed" if step.layer == "health" else f"{names[step.layer]} stripped"] += lost
    if line.landed or +done:  # half of it may get past a save
        done.update(Landed=1, Damage=max(accumulate((step.points or 0 for step in reversed(line.receipt)), initial=0)))
    return +done


def tally_table(lines: Iterable[LogLine], rulesets: Sequence[AnyRuleset]) -> list[tuple[str, ...]]:
    """The headings, then the most damage first. A condition that ticks is an attacker, and so is the environment."""
    layers = rulesets[0].display.columns if len(rulesets) == 1 else _MIXED
    names: dict[int | str, str] = {}
    tallies: dict[int | str, Counter[str]] = {}
    for line in lines:
        if line.event == "hit" and (done := _done_by(line, layers)):
            names[line.attacker or line.by] = line.by
            tallies.setdefault(line.attacker or line.by, Counter()).update(done)
    more = {heading for tally in tallies.values() for heading in tally} - set(_ALWAYS)
    order = ("Breakthroughs", "stripped", "removed", "dealt")
    headings = (*_ALWAYS, *sorted(more, key=lambda heading: (order.index(heading.split()[-1]), heading)))
    ranked = sorted(tallies.items(), key=lambda each: -each[1]["Damage"])
    return [("Attacker", *headings), *((names[who], *(str(tally[each]) for each in headings)) for who, tally in ranked)]

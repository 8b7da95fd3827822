"""Sums a fight up: who was in it, who left it or changed sides, and a table of what each attacker did."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from gritkeeper.domain.damage.receipt import DEAD_RULE, OVERKILL_RULE, LogLine
from gritkeeper.domain.fight.state import Fight, TurnState
from gritkeeper.domain.names import join_names, join_nonempty, pluralize, shortened
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.defences import TEMP
from gritkeeper.domain.values import Layer

_MIXED_RULESET_LAYER_NAMES: Mapping[Layer, str] = {"guard": "Guard", "armor": "Armor"}
_MAX_NAME_LENGTH = 24  # of a pool, in a heading
_FIRST_HEADINGS = ("Landed", "Damage")
_LATER_HEADING_ENDINGS = ("Breakthroughs", "stripped", "removed", "dealt")  # in the order of their columns


def describe_progress(turn: TurnState) -> str:
    if turn.ended:
        return f"Finished · {pluralize(turn.round, 'round')}"
    return f"Running · round {turn.round}" if turn.round else "Prepared"


def describe_sides(fight: Fight) -> str:
    """Return a text such as "5 against 4 · 1 companion · 1 hazard". The party's companions are not among the 4."""
    profiles = fight.profiles.values()
    enemies, hazards = sum(each.side.is_enemy for each in profiles), sum(each.side.is_hazard for each in profiles)
    companions = sum(each.side.is_friendly and bool(each.companion_of) for each in profiles)
    friends = len(profiles) - enemies - hazards - companions
    return join_nonempty(
        " · ",
        f"{enemies} against {friends}" if enemies or friends else "",
        pluralize(companions, "companion") if companions else "",
        pluralize(hazards, "hazard") if hazards else "",
    )


def describe_departures(fight: Fight) -> list[str]:
    """Return a sentence each for those who fled, who surrendered, and who changed to either side."""
    names: dict[str, list[str]] = {
        "fled": [],
        "surrendered": [],
        "changed sides, to the party's": [],
        "changed sides, to the enemy's": [],
    }
    for who in fight.lineup:
        profile, participant = fight.profiles[who], fight.participants[who]
        if participant.withdrawn:
            names[participant.withdrawn].append(profile.name)
        if participant.first_side and participant.first_side.opposes(profile.side):
            names[f"changed sides, to the {'enemy' if profile.side.is_enemy else 'party'}'s"].append(profile.name)
    return [f"{join_names(each)} {what}." for what, each in names.items() if each]


def _damage_of(line: LogLine) -> int:
    """Return a hit's damage. Rules may add to a hit or take from it, so that is the largest that it was at any step."""
    return max(accumulate((step.points or 0 for step in reversed(line.receipt)), initial=0))


def _is_wasted(line: LogLine) -> bool:
    """Return whether the target was already down or dead, and had nothing left for the hit to take."""
    steps = line.receipt
    is_spent = any(step.rule in (OVERKILL_RULE, DEAD_RULE) for step in steps)
    return is_spent and all(step.before == step.after and not step.call_out for step in steps)


def _totals_of(line: LogLine, layer_names: Mapping[Layer, str]) -> Counter[str]:
    """Return what one hit adds to each column, by heading."""
    totals = Counter[str]()
    for step in line.receipt:
        lost = (step.before or 0) - (step.after or 0)
        if step.is_breakthrough:
            totals["Breakthroughs"] += 1
        if step.layer == "health" and lost < 0 and step.call_out:  # such as a wound; healing has no call-out
            totals[f"{step.rule} dealt"] -= lost
        elif step.layer and lost > 0:
            has_own_column = step.layer == "health" or (step.gauge and layer_names is not _MIXED_RULESET_LAYER_NAMES)
            name = shortened(step.rule, _MAX_NAME_LENGTH) if has_own_column else layer_names[step.layer]
            totals[f"{name} {'removed' if step.layer == 'health' else 'stripped'}"] += lost
    if totals or (line.landed and not _is_wasted(line)):  # half of a hit may get past a save
        totals.update(Landed=1, Damage=_damage_of(line))
    return totals


def hit_figures(line: LogLine) -> tuple[int, int]:
    """Return the damage and the breakthroughs that this line adds to its attacker's row, a recap and a career."""
    if line.event != "hit":
        return 0, 0
    totals = _totals_of(line, _MIXED_RULESET_LAYER_NAMES)
    return totals["Damage"], totals["Breakthroughs"]


def healing_of(line: LogLine) -> int:
    """Return the health that this line gives back. Temporary health, and a value that is set by hand, do not count."""
    steps = (step for step in line.receipt if step.layer == "health" and step.points and step.gauge_id != TEMP)
    return 0 if line.event == "hit" else sum(max(0, (step.after or 0) - (step.before or 0)) for step in steps)


class AttackerTally:
    """Adds up what each attacker did. A condition counts as an attacker."""

    def __init__(self, rulesets: Sequence[AnyRuleset]) -> None:
        self._layer_names = rulesets[0].display.columns if len(rulesets) == 1 else _MIXED_RULESET_LAYER_NAMES
        self._names: dict[int | str, str] = {}  # by the attacker's id, or by its name if it is not a combatant
        self._totals: dict[int | str, Counter[str]] = {}

    def add(self, lines: Iterable[LogLine]) -> None:
        for line in lines:
            if line.event == "hit" and (line_totals := _totals_of(line, self._layer_names)):
                self._names[line.attacker or line.by] = line.by
                self._totals.setdefault(line.attacker or line.by, Counter()).update(line_totals)

    def table(self) -> list[tuple[str, ...]]:
        """Return the headings, then a row for each attacker, most damage first."""
        totals = self._totals
        later = sorted(set().union(*totals.values()) - set(_FIRST_HEADINGS))
        later.sort(key=lambda heading: _LATER_HEADING_ENDINGS.index(heading.split()[-1]))
        headings = (*_FIRST_HEADINGS, *later)
        ranked = sorted(totals, key=lambda key: -totals[key]["Damage"])
        rows = ((self._names[key], *(str(totals[key][name]) for name in headings)) for key in ranked)
        return [("Attacker", *headings), *rows]


def attacker_summary(lines: Iterable[LogLine], rulesets: Sequence[AnyRuleset]) -> list[tuple[str, ...]]:
    tally = AttackerTally(rulesets)
    tally.add(lines)
    return tally.table()

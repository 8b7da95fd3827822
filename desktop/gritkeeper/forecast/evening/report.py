"""Puts the forecast of an evening into plain sentences and tables."""

from gritkeeper.domain.names import join_names
from gritkeeper.forecast.evening.results import EncounterResult, EveningResult, MemberResult
from gritkeeper.forecast.report.summary import RARE, percent, with_interval
from gritkeeper.forecast.report.tables import Cell, ResultTable, estimate_cells
from gritkeeper.forecast.results import Estimate

AT_THE_END = "At the end"
_ALL_OF = ("both", "all three", "all four", "all five", "all six", "all seven", "all eight", "all nine", "all ten")
_CHANCES = ("Gets there", "Wins it", "Wins it if fresh", "Gets through")
_NEARLY_ALWAYS, _AT_RISK = 0.99, 0.05


def encounter_names(result: EveningResult) -> list[str]:
    """Return each encounter's name. Those that share one also have their place in the evening."""
    names = [encounter.name for encounter in result.encounters]
    return [name if names.count(name) == 1 else f"{name} (fight {place})" for place, name in enumerate(names, 1)]


def is_nearly_certain(result: EveningResult) -> bool:
    return result.gets_through.value >= _NEARLY_ALWAYS


def describe_evening(result: EveningResult) -> str:
    names, chance = encounter_names(result), result.gets_through.value
    if len(names) == 1:
        return f"The party wins {names[0]} {'every time' if chance == 1 else f'{percent(chance)} of the time'}."
    all_of_them = _ALL_OF[len(names) - 2]
    if result.runs_out_in is None:
        return f"The party gets through {all_of_them} every time."
    if chance:
        headline = f"The party gets through {all_of_them} {percent(chance)} of the time."
    else:
        headline = f"The party never gets through {all_of_them}."
    if is_nearly_certain(result):
        return headline
    encounter, name = result.encounters[result.runs_out_in], names[result.runs_out_in]
    if encounter.lost * 2 < encounter.ends_evening:
        return f"{headline} It most often stops in {name}, which nobody can finish."
    return f"{headline} It most often runs out in {name}."


def describe_cost_of_earlier_fights(result: EveningResult) -> str:
    """Say this for the fight where the party runs out, or else for the one where the cost is highest, if any."""
    costs = {
        index: cost
        for index, encounter in enumerate(result.encounters)
        if index and (wins := encounter.wins) and (cost := result.chance_of(encounter.won_fresh).low - wins.high) > 0
    }
    if not costs:
        return ""
    index = max(costs, key=lambda index: (index == result.runs_out_in, costs[index]))
    encounter, name = result.encounters[index], encounter_names(result)[index]
    fresh, tired = percent(encounter.won_fresh / result.evenings), percent(encounter.won / encounter.reached)
    if fresh == tired or encounter.won >= _NEARLY_ALWAYS * encounter.reached:
        return ""
    return f"Fresh, the party would win {name} {fresh} of the time. After the earlier fights, it wins {tired}."


def describe_worst_off(result: EveningResult) -> str:
    """Name the member who most often ends a finished evening down, if that happens often enough to matter."""
    members = [member for member in result.members_at_end if member.evenings]
    worst = max(members, key=lambda member: member.times_down / member.evenings, default=None)
    if not worst or worst.times_down < _AT_RISK * worst.evenings:
        return ""
    chance = percent(worst.times_down / worst.evenings)
    return f"Even when the party gets through, {worst.name} ends up down {chance} of the time."


def describe_unspent(result: EveningResult) -> str:
    names = join_names(result.never_spent) if result.never_spent else ""
    return names and f"Nobody spends {names} in these fights, so the party carries what it has."


def chances_with_intervals(result: EveningResult) -> list[list[str]]:
    """Return a row for each chance: the encounter, what the chance is of, and its figure."""
    rows = []
    for name, each in zip(encounter_names(result), result.encounters, strict=True):
        estimates = zip(_CHANCES, _chances_in(result, each), strict=True)
        rows += [[name, what, with_interval(estimate, True)] for what, estimate in estimates if estimate]
    return rows


def _chances_in(result: EveningResult, encounter: EncounterResult) -> tuple[Estimate | None, ...]:
    reached, fresh, won = map(result.chance_of, (encounter.reached, encounter.won_fresh, encounter.won))
    return reached, encounter.wins, fresh, won


def describe_supplies(member: MemberResult) -> list[str]:
    """Return the member's average of each supply, such as "HP 7.5 of 12"."""
    return [f"{each.label} {round(left.mean.value, 1):g} of {each.full}" for each, left in member.supplies.items()]


def describe_troubles(member: MemberResult) -> list[str]:
    """Return how often the member is dead, is down or has each condition, such as "down 12%"."""
    counts = [("dead", member.times_dead), ("down", member.times_down - member.times_dead)]
    counts += sorted(member.conditions.items(), key=lambda item: -item[1])
    return [f"{name} {percent(count / member.evenings)}" for name, count in counts if count >= RARE * member.evenings]


def members_by_moment(result: EveningResult) -> list[tuple[str, list[MemberResult]]]:
    """Return the members as they go into each encounter, and at the end. None is listed where no evening gets."""
    moments = [*(encounter.members for encounter in result.encounters), result.members_at_end]
    names = [*encounter_names(result), AT_THE_END]
    return [(name, [each for each in members if each.evenings]) for name, members in zip(names, moments, strict=True)]


def supply_labels(result: EveningResult) -> list[str]:
    members = (member for _, members in members_by_moment(result) for member in members)
    return list(dict.fromkeys(supply.label for member in members for supply in member.supplies))


def left_by_member(result: EveningResult, label: str | None) -> dict[str, list[float]]:
    """Return each member's average of a supply, or with None their health, at each moment. NaN is no figure."""
    moments, series = members_by_moment(result), dict[str, list[float]]()
    for index, (_, members) in enumerate(moments):
        for member in members:
            means = {None: member.health} | {supply.label: left for supply, left in member.supplies.items()}
            if label in means:
                series.setdefault(member.name, [float("nan")] * len(moments))[index] = means[label].mean.value
    return series


def chances_table(result: EveningResult) -> ResultTable:
    headings = [heading for each in _CHANCES for heading in (each, f"{each}, low", f"{each}, high")]
    rows: list[list[Cell]] = [
        [place, each.name, *(cell for estimate in _chances_in(result, each) for cell in estimate_cells(estimate))]
        for place, each in enumerate(result.encounters, 1)
    ]
    return ResultTable(("Fight", "Encounter", *headings), rows)


def members_table(result: EveningResult) -> ResultTable:
    rows: list[list[Cell]] = []
    for moment, members in members_by_moment(result):
        for member in members:
            figures: list[tuple[str, Cell, Estimate]] = [("share of health", "", member.health.mean)]
            figures += [(supply.label, supply.full, left.mean) for supply, left in member.supplies.items()]
            counts = [("down or dead", member.times_down), ("dead", member.times_dead), *member.conditions.items()]
            figures += [
                (f"chance to be {name}", "", Estimate.of_chance(count, member.evenings)) for name, count in counts
            ]
            rows += [[moment, member.name, what, full, *estimate_cells(estimate)] for what, full, estimate in figures]
    return ResultTable(("Going into", "Who", "What", "Out of", "Value", "Low (95%)", "High (95%)"), rows)

"""Says which of several attacks does the most damage at each value of an axis."""

from itertools import pairwise

from gritkeeper.domain.names import join_names
from gritkeeper.forecast.attack.report import AxisChoice, Lead, Report


def describe_leads(axis: AxisChoice, leads: list[Lead], names: list[str]) -> str:
    """Return words such as "Maul does the most at DR 0 to 1, and Spell at 2 to 9". `names` are the columns'."""
    clauses, has_verb = list[str](), False
    for first, last, columns in leads:
        where = f"at {'' if clauses else f'{axis.label} '}{first}{f' to {last}' if last > first else ''}"
        leaders = join_names([names[column] for column in columns])
        if not columns:
            clauses.append(f"nothing gets through {where}")
        elif len(columns) > 1:
            clauses.append(f"{'they' if len(columns) == len(names) else leaders} tie {where}")
        else:
            clauses.append(f"{leaders} {where}" if has_verb else f"{leaders} does the most {where}")
        has_verb = len(columns) == 1
    *earlier, final = clauses
    text = f"{', '.join(earlier)}, and {final}." if earlier else f"{final}."
    return text[0].upper() + text[1:]


def first_crossing(report: Report) -> float | None:
    """Return the first place on the axis at which one attack takes the lead from another, if one does."""
    alone = (lead for lead in report.leads if len(lead.columns) == 1)
    for before, after in pairwise(alone):
        if before.columns != after.columns:
            old, new = (report.columns[lead.columns[0]].curve for lead in (before, after))
            ends = [(old.get(value), new.get(value)) for value in (before.last, after.first)]
            gaps = [abs(a.mean_through - b.mean_through) for a, b in ends if a and b]
            are_next_on_chart = len(gaps) == 2 and after.first == before.last + 1
            return before.last + gaps[0] / sum(gaps) if are_next_on_chart else (before.last + after.first) / 2
    return None

"""Says which of several attacks does the most damage at each value of an axis."""

from itertools import pairwise

from gritkeeper.domain.names import join_names
from gritkeeper.forecast.attack.report import AxisChoice, Lead


def describe_leads(axis: AxisChoice, leads: list[Lead], names: list[str]) -> str:
    """Return words such as "Maul does the most at DR 0 to 1, and Spell at 2 to 9". `names` are the columns'."""
    clauses, has_verb = [], False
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


def crossings(leads: list[Lead]) -> list[float]:
    """Return each place on the axis at which one attack takes the lead from another."""
    alone = [lead for lead in leads if len(lead.columns) == 1]
    return [(a.last + b.first) / 2 for a, b in pairwise(alone) if a.columns != b.columns]

"""Renders a statblock as HTML, for paper, for the preview on screen, and for a picture on the clipboard."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.ruleset.parts.display import Fact
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.views.ability_facts import PHASES, AttackRow
from gritkeeper.domain.views.statblock_sheet import (
    ATTACKS,
    INITIATIVE,
    TRAITS,
    SheetGauge,
    StatblockSheet,
    make_sheet,
    with_details,
)
from gritkeeper.printing.colours import PAPER_COLOURS, SheetColours
from gritkeeper.printing.templates import inline_image, render

_JOINT_PERCENT = 5  # the share of a line that an arrow or a gap takes
_MAX_WRAPPING = 1.3  # how much longer than a line the columns of attacks may be together


class _StackCell(NamedTuple):
    gauge: SheetGauge
    percent: float  # its share of the line
    joint: str


def combatant_sheet(scene: Scene, who: int) -> StatblockSheet:
    fight = scene.fight
    sheet = make_sheet(scene.ruleset_of(who), fight.profiles[who], fight.target(who), fight.turn.round)
    return with_details(sheet, scene.member(who))


def stored_sheet(campaign: BaseCampaign, statblock: Statblock) -> StatblockSheet:
    ruleset = campaign.rulesets[statblock.profile.ruleset]
    return with_details(make_sheet(ruleset, statblock.profile, statblock.target(ruleset)), statblock)


def _joint(before: SheetGauge | None, gauge: SheetGauge) -> str:
    """Return what leads to a gauge's box: an arrow from the layer before it, or a gap if no hit comes to it."""
    if before is None:
        return ""
    if not gauge.meets_hits:
        return "gap" if before.meets_hits else ""
    return "arrow" if before.layer != gauge.layer else ""


def _percents(widths: Sequence[float], total: float = 100) -> list[float]:
    return [round(total * width / sum(widths), 2) for width in widths]


def _in_lines(widths: Sequence[int], line_width: float) -> list[slice]:
    """Divide items of these widths among as few lines as hold them, with about as many on each."""
    per_line = ceil(len(widths) / ceil(sum(widths) / line_width)) if widths else 1
    return [slice(start, start + per_line) for start in range(0, len(widths), per_line)]


def _stack(gauges: Sequence[SheetGauge], line_width: int) -> list[list[_StackCell]]:
    joints = [_joint(before, gauge) for before, gauge in zip((None, *gauges), gauges, strict=False)]
    widths, lines = [gauge.width for gauge in gauges], []
    for line in _in_lines(widths, line_width):
        spare = max(0, line_width - sum(widths[line])) / len(widths[line])
        percents = _percents(
            [width + spare for width in widths[line]], 100 - _JOINT_PERCENT * sum(map(bool, joints[line]))
        )
        lines.append(list(map(_StackCell, gauges[line], percents, joints[line])))
    return lines


def _score_lines(line_width: int, fact: Fact) -> list[list[tuple[tuple[str, str], float]]]:
    """Return each score with its share of its line. The fact's name comes first, as a score with no value."""
    scores = [(fact.name, ""), *fact.scores] if fact.name else list(fact.scores)
    widths = [1 + max(5, len(label), len(value)) for label, value in scores]
    lines = _in_lines(widths, line_width * 1.1)  # the labels are in small print
    return [list(zip(scores[line], _percents(widths[line]), strict=True)) for line in lines]


def _attack_columns(attacks: Sequence[AttackRow], line_width: int) -> list[float]:
    """Return the shares of the name, the damage and the roll. With too little room, the roll goes under the others."""
    columns = [[row.name for row in attacks], [row.amount for row in attacks], [row.roll for row in attacks]]
    wanted = [min(24, max([8, *map(len, texts)])) + 1 for texts in columns]
    # No word should be broken, and the letters of a bold one are wider.
    least = [min(16, max([5, *map(len, " ".join(texts).split())])) * 1.3 + 1 for texts in columns]
    has_room = sum(wanted) <= line_width * _MAX_WRAPPING and sum(least) <= line_width
    if not (has_room and any(columns[2])):
        wanted, least = wanted[:2], least[:2]
    spare, wishes = (
        max(0, line_width - sum(least)),
        [max(2, each - low) for each, low in zip(wanted, least, strict=True)],
    )
    return _percents([low + spare * wish / sum(wishes) for low, wish in zip(least, wishes, strict=True)])


def statblock_html(
    campaign: BaseCampaign,
    content: StatblockSheet,
    font_size: int,
    line_width: int = 54,
    colours: SheetColours = PAPER_COLOURS,
) -> str:
    """Return the HTML. `line_width` is the room for one line of gauges, in characters."""
    return render(
        "statblock",
        sheet=content,
        font_size=font_size,
        line_width=line_width,
        colours=colours,
        stack=_stack(content.gauges, line_width),
        score_lines=partial(_score_lines, line_width),
        attack_columns=_attack_columns(content.attacks, line_width),
        portrait=inline_image(campaign.statblocks.portrait(content.profile.portrait), font_size * 5),
        ATTACKS=ATTACKS,
        TRAITS=TRAITS,
        PHASES=PHASES,
        INITIATIVE=INITIATIVE,
        JOINT_PERCENT=_JOINT_PERCENT,
    )

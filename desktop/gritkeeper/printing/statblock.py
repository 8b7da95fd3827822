"""Renders a statblock as HTML, for paper and for the preview on screen."""

from math import ceil

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.views.statblock_sheet import Sheet, sheet
from gritkeeper.printing.templates import portrait, render


def of_combatant(scene: Scene, who: int) -> Sheet:
    fight = scene.fight
    return sheet(scene.ruleset_of(who), fight.profiles[who], fight.target(who), fight.turn.round)


def of_stored(campaign: Campaign, statblock: Statblock) -> Sheet:
    ruleset = campaign.rulesets[statblock.profile.ruleset]
    return sheet(ruleset, statblock.profile, statblock.target(ruleset))


def statblock_html(campaign: Campaign, content: Sheet, font_size: int, line_width: int = 54) -> str:
    """Return the HTML. `line_width` is the room for one line of gauges, in characters."""
    line_count = ceil(sum(reading.breadth for reading in content.readings) / line_width)
    gauges_per_line = ceil(len(content.readings) / line_count)
    image = portrait(campaign.statblocks.portrait(content.profile.portrait), font_size * 5)
    return render("statblock", sheet=content, font_size=font_size, gauges_per_line=gauges_per_line, portrait=image)

"""Renders a statblock as HTML, for paper, for the preview on screen, and for a picture on the clipboard."""

from math import ceil

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.views.statblock_sheet import StatblockSheet, make_sheet
from gritkeeper.printing.templates import inline_image, render


def combatant_sheet(scene: Scene, who: int) -> StatblockSheet:
    fight = scene.fight
    return make_sheet(scene.ruleset_of(who), fight.profiles[who], fight.target(who), fight.turn.round)


def stored_sheet(campaign: BaseCampaign, statblock: Statblock) -> StatblockSheet:
    ruleset = campaign.rulesets[statblock.profile.ruleset]
    return make_sheet(ruleset, statblock.profile, statblock.target(ruleset))


def statblock_html(campaign: BaseCampaign, content: StatblockSheet, font_size: int, line_width: int = 54) -> str:
    """Return the HTML. `line_width` is the room for one line of gauges, in characters."""
    line_count = ceil(sum(reading.width for reading in content.gauges) / line_width)
    gauges_per_line = ceil(len(content.gauges) / line_count) if line_count else 1  # a hazard has none
    image = inline_image(campaign.statblocks.portrait(content.profile.portrait), font_size * 5)
    return render("statblock", sheet=content, font_size=font_size, gauges_per_line=gauges_per_line, portrait=image)

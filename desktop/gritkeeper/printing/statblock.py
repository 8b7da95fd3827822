"""A statblock as rich text."""

from math import ceil

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.views.statblock_sheet import Sheet, sheet
from gritkeeper.printing.templates import portrait, rendered


def of_combatant(scene: Scene, who: int) -> Sheet:
    fight = scene.fight
    return sheet(scene.ruleset_of(who), fight.profiles[who], fight.target(who), fight.turn.round)


def of_stored(campaign: Campaign, statblock: Statblock) -> Sheet:
    ruleset = campaign.rulesets[statblock.profile.ruleset]
    return sheet(ruleset, statblock.profile, statblock.target(ruleset))


def statblock_html(campaign: Campaign, shown: Sheet, pixels: int, room: int = 54) -> str:
    """`room` is the breadth of a line of gauges."""
    lines = ceil(sum(each.breadth for each in shown.readings) / room)
    picture = portrait(campaign.statblocks.portrait(shown.profile.portrait), pixels * 5)
    return rendered("statblock", sheet=shown, px=pixels, across=ceil(len(shown.readings) / lines), portrait=picture)

"""A statblock as rich text, from the template."""

from base64 import b64encode
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from gritkeeper.bundled import resource
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.sheet import Sheet, sheet
from gritkeeper.domain.statblock import Statblock

_PORTRAIT = QSize(88, 88)


@cache
def _template() -> Template:
    # Autoescape keeps users' text as text, and so no image or link can get in either.
    loader = FileSystemLoader(resource("print"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template("statblock.html")


def _rendered(campaign: Campaign, shown: Sheet, across: int) -> str:
    picture = campaign.statblocks.portrait(shown.profile.portrait) or b""
    size = QImage.fromData(picture).size() if picture else QSize()
    return _template().render(
        sheet=shown,
        across=across,
        portrait="" if size.isEmpty() else b64encode(picture).decode(),
        size=size.scaled(_PORTRAIT, Qt.AspectRatioMode.KeepAspectRatio),
    )


def combatant(scene: Scene, who: int) -> str:
    fight = scene.fight
    shown = sheet(scene.game(who).ruleset, fight.profiles[who], fight.target(who), fight.turn.round)
    return _rendered(scene.campaign, shown, 4)


def stored(campaign: Campaign, statblock: Statblock, across: int = 4) -> str:
    """`across` is how many gauges share a line."""
    ruleset = campaign.games[statblock.profile.ruleset].ruleset
    return _rendered(campaign, sheet(ruleset, statblock.profile, statblock.target(ruleset)), across)

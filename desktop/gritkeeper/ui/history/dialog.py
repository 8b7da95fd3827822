"""The page of a character or a recurring enemy."""

from PySide6.QtWidgets import QWidget

from gritkeeper.domain.statblock import describe_gauges
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import vbox


def open_history(parent: QWidget, context: ScreenContext, key: int) -> None:
    statblock = context.campaign.statblocks.get(key)
    ruleset = context.campaign.rulesets[statblock.profile.ruleset]
    dialog = Dialog(parent, statblock.profile.name)
    dialog.setLayout(vbox(label(describe_gauges(ruleset, statblock.target(ruleset))), margins=(20, 16)))
    dialog.open()

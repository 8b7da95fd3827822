"""Lists the encounters in the menu of the Fight or the Forecast screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.ui.widgets.controls import add_checkable, button_text


def add_encounters(
    menu: QMenu, campaign: Campaign, current: int, choose: Callable[[int], object], with_rounds: bool = False
) -> None:
    """Add those that can be played, in the list's order and under their chapters' names. The current one is ticked."""
    chapter = None
    for each in campaign.encounter_list.offered([current]):
        if (heading := "Archived" if each.is_archived else each.chapter and each.chapter.name) != chapter:
            chapter = heading
            menu.addSeparator()
            menu.addAction(button_text(heading or "")).setEnabled(False)
        suffix = f"\tround {each.turn.round}" if with_rounds and each.turn.round and not each.turn.ended else ""
        add_checkable(menu, button_text(each.name) + suffix, partial(choose, each.id), each.id == current)

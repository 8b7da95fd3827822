"""The Party screen's own menu actions. Most of those that work there are in `board/actions.py`."""

from typing import TYPE_CHECKING

from gritkeeper.ui.actions.menu_action import PARTY, MenuAction
from gritkeeper.ui.board.actions import has_selection

if TYPE_CHECKING:
    from gritkeeper.ui.party.screen import PartyScreen


def _absent_label(screen: "PartyScreen") -> str:
    is_absent = screen.has_selection and screen.scene.fight.participants[screen.inspected].absent
    return "Mark present" if is_absent else "Mark absent"


# fmt: off
PARTY_ACTIONS: list[MenuAction["PartyScreen"]] = [
    MenuAction("absent", "Mark absent", "H", PARTY, lambda screen: screen.toggle_absent(), enabled=has_selection,
               current_label=_absent_label),
]

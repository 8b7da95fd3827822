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
    MenuAction("character_page", "Character page", "P", PARTY, lambda screen: screen.open_character_page(),
               enabled=has_selection, keywords="history record portrait player level xp money balance",
               opens_screen=True),
    MenuAction("absent", "Mark absent", "H", PARTY, lambda screen: screen.toggle_absent(), enabled=has_selection,
               current_label=_absent_label),
]

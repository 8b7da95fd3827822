"""The Journal screen's menu actions."""

from typing import TYPE_CHECKING

from gritkeeper.ui.actions.menu_action import JOURNAL, MenuAction

if TYPE_CHECKING:
    from gritkeeper.ui.journal.screen import JournalScreen


def _has_night(screen: "JournalScreen") -> bool:
    return screen.night is not None


# fmt: off
JOURNAL_ACTIONS: list[MenuAction["JournalScreen"]] = [
    MenuAction("search_journal", "Search the campaign", "Ctrl+F", JOURNAL, lambda screen: screen.focus_search()),
    MenuAction("tonight", "Write tonight's notes", "Ctrl+N", JOURNAL, lambda screen: screen.write_tonight(),
               keywords="journal session diary", opens_screen=True),
    MenuAction("open_fight", "Open the fight", "Ctrl+R", JOURNAL, lambda screen: screen.open_fight(),
               enabled=lambda screen: screen.page.fight_id),
    MenuAction("name_night", "Name the night…", "F2", JOURNAL, lambda screen: screen.ask_name(), enabled=_has_night,
               keywords="rename session"),
    MenuAction("date_night", "Change the night's date…", "", JOURNAL, lambda screen: screen.ask_date(),
               enabled=_has_night),
    MenuAction("merge_earlier", "Merge with the night before", "", JOURNAL, lambda screen: screen.merge(True),
               enabled=lambda screen: screen.neighbour(True), keywords="join"),
    MenuAction("merge_later", "Merge with the night after", "", JOURNAL, lambda screen: screen.merge(False),
               enabled=lambda screen: screen.neighbour(False), keywords="join"),
    MenuAction("split_night", "Split the night before a fight…", "", JOURNAL, lambda screen: screen.ask_split(),
               enabled=lambda screen: screen.night and len(screen.night.encounters) > 1),
]

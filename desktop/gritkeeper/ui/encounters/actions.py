"""The menu actions on an encounter as a whole. Most of them work on the Fight screen too."""

from typing import TYPE_CHECKING

from gritkeeper.ui.actions.menu_action import BOARDS, ENCOUNTERS, FIGHT, MenuAction
from gritkeeper.ui.screen import EncounterScreen

if TYPE_CHECKING:
    from gritkeeper.ui.board.board import Board
    from gritkeeper.ui.encounters.dialogs import EncounterDialogs
    from gritkeeper.ui.encounters.screen import EncountersScreen


def _dialogs(screen: EncounterScreen) -> "EncounterDialogs":
    from gritkeeper.ui.encounters.dialogs import EncounterDialogs  # late, to save start-up time

    return EncounterDialogs(screen)


def _has_begun(screen: EncounterScreen) -> bool:
    return screen.encounter.fight.has_begun


def _run_label(screen: EncounterScreen) -> str:
    if screen.encounter.fight.turn.ended:
        return "Show the fight"
    return "Resume it" if _has_begun(screen) else "Run it"


def _archive_label(screen: "EncountersScreen") -> str:
    shown = screen.list_pane.shown
    return "Bring back from the archive" if shown and shown.is_archived else "Archive encounter"


def _is_in_chapter(screen: "EncountersScreen") -> bool:
    return screen.chapter is not None


# fmt: off
ENCOUNTER_ACTIONS: list[MenuAction[EncounterScreen]] = [
    MenuAction("new_encounter", "New encounter…", "Ctrl+N", FIGHT + ENCOUNTERS, lambda screen: _dialogs(screen).new(),
               opens_screen=True),
    MenuAction("rename_encounter", "Rename encounter…", "Shift+F2", FIGHT + ENCOUNTERS,
               lambda screen: _dialogs(screen).rename()),
    MenuAction("notes", "Notes…", "", FIGHT, lambda screen: _dialogs(screen).edit_notes()),
    MenuAction("duplicate_encounter", "Duplicate encounter…", "Ctrl+Shift+D", FIGHT + ENCOUNTERS,
               lambda screen: _dialogs(screen).duplicate()),
    MenuAction("player_log_markdown", "Export the players' log as Markdown…", "", FIGHT + ENCOUNTERS,
               lambda screen: _dialogs(screen).export_player_log(".md"), enabled=_has_begun),
    MenuAction("player_log_csv", "Export the players' log as CSV…", "", FIGHT + ENCOUNTERS,
               lambda screen: _dialogs(screen).export_player_log(".csv"), enabled=_has_begun),
    MenuAction("log_markdown", "Export the GM's log as Markdown…", "", FIGHT + ENCOUNTERS,
               lambda screen: _dialogs(screen).export_log(".md")),
    MenuAction("log_csv", "Export the GM's log as CSV…", "", FIGHT + ENCOUNTERS,
               lambda screen: _dialogs(screen).export_log(".csv")),
]

ENCOUNTERS_SCREEN_ACTIONS: list[MenuAction["EncountersScreen"]] = [
    MenuAction("run", "Run it", "Ctrl+R", ENCOUNTERS, lambda screen: screen.run(), current_label=_run_label),
    MenuAction("reset_encounter", "Reset encounter", "", ENCOUNTERS, lambda screen: screen.reset(),
               enabled=lambda screen: not screen.encounter.fight.is_prepared),
    MenuAction("delete_encounter", "Delete encounter", "", ENCOUNTERS, lambda screen: screen.delete()),
    MenuAction("archive_encounter", "Archive encounter", "", ENCOUNTERS,
               lambda screen: screen.list_pane.toggle_archived(), current_label=_archive_label,
               keywords="unarchive bring back hide"),
    MenuAction("archive_finished", "Archive all that are finished", "", ENCOUNTERS,
               lambda screen: screen.list_pane.archive_finished(), enabled=lambda screen: screen.list_pane.finished()),
    MenuAction("sort_encounters", "Sort the encounters…", "", ENCOUNTERS,
               lambda screen: screen.list_pane.choose_order(), keywords="order", opens_screen=True),
    MenuAction("move_row_up", "Move up in the list", "Alt+Up", ENCOUNTERS,
               lambda screen: screen.list_pane.move_by(-1), repeats=True),
    MenuAction("move_row_down", "Move down in the list", "Alt+Down", ENCOUNTERS,
               lambda screen: screen.list_pane.move_by(1), repeats=True),
    MenuAction("move_to_chapter", "Move to chapter…", "Ctrl+Shift+M", ENCOUNTERS,
               lambda screen: screen.list_pane.choose_chapter()),
    MenuAction("new_chapter", "New chapter…", "", ENCOUNTERS, lambda screen: screen.list_pane.new_chapter(),
               keywords="folder group", opens_screen=True),
    MenuAction("rename_chapter", "Rename chapter…", "", ENCOUNTERS, lambda screen: screen.list_pane.rename_chapter(),
               enabled=_is_in_chapter),
    MenuAction("remove_chapter", "Remove chapter", "", ENCOUNTERS, lambda screen: screen.list_pane.remove_chapter(),
               enabled=_is_in_chapter),
]

ADD_COMBATANT: MenuAction["Board | EncountersScreen"] = MenuAction(
    "add", "Add combatant…", "Ins; Shift+A", BOARDS + ENCOUNTERS, lambda screen: screen.add_combatant(),
    enabled=lambda screen: not screen.scene.fight.turn.ended,
)

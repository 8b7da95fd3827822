"""The order of the menus, and the list of the features that have actions. Each declares them in its `actions.py`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu, QMenuBar

from gritkeeper.ui.actions.menu_action import SCREENS, MenuAction
from gritkeeper.ui.actions.registry import SEPARATOR
from gritkeeper.ui.app.actions import APP_ACTIONS
from gritkeeper.ui.bestiary.actions import BESTIARY_ACTIONS
from gritkeeper.ui.board.ability_actions import ABILITY_ACTIONS
from gritkeeper.ui.board.actions import BOARD_ACTIONS
from gritkeeper.ui.campaigns.actions import CAMPAIGN_ACTIONS
from gritkeeper.ui.displayed_recap import DISPLAYED_RECAP_ACTIONS, DisplayedRecap
from gritkeeper.ui.encounters.actions import ADD_COMBATANT, ENCOUNTER_ACTIONS, ENCOUNTERS_SCREEN_ACTIONS
from gritkeeper.ui.exchange.actions import EXCHANGE_ACTIONS
from gritkeeper.ui.fight.actions import FIGHT_ACTIONS
from gritkeeper.ui.fight.turn_actions import COMBATANT_TURN_ACTIONS, TURN_ACTIONS
from gritkeeper.ui.forecast.actions import FORECAST_ACTIONS
from gritkeeper.ui.help.actions import HELP_ACTIONS
from gritkeeper.ui.journal.actions import JOURNAL_ACTIONS
from gritkeeper.ui.party.actions import PARTY_ACTIONS
from gritkeeper.ui.player_display.actions import PLAYER_DISPLAY_ACTIONS
from gritkeeper.ui.printing.actions import PRINTING_ACTIONS
from gritkeeper.ui.recap.actions import RECAP_ACTIONS

if TYPE_CHECKING:
    from gritkeeper.ui.app_context import AppContext
    from gritkeeper.ui.player_display.controller import PlayerDisplayController

# By menu id: the title, and the ids of the actions.
# fmt: off
MENUS = {
    "file": ("&File", [
        "campaigns", "new_campaign", "open", "demo", "save_copy", "carry_on", "restore", "check", "flaws", SEPARATOR,
        "import", "import_party", "import_folder", "paste", "starters", "export", "print", "print_pack", SEPARATOR,
        "new_game", "import_game", SEPARATOR,
        "quit",
    ]),
    "edit": ("&Edit", [
        "undo", "redo", SEPARATOR,
        "correct_last", "read_log", "earlier", "later", "correct", "delete_entry", "insert_entry", "now", SEPARATOR,
        "select_next", "select_previous", "select_all",
    ]),
    "fight": ("F&ight", [
        "next_turn", "delay", "line_up", *(action.id for action in TURN_ACTIONS), "end", "rewards", SEPARATOR,
        "type", "attack", "volley", "attacking", "direct", "marks", "offer", "skip_offer", "from", SEPARATOR,
        "roll", "roll_again", "log_note", SEPARATOR,
        "pick", "add",
    ]),
    "combatant": ("&Combatant", [
        "condition", "make_check", "half", "own", *(action.id for action in ABILITY_ACTIONS),
        "by_hand", "make_whole", SEPARATOR,
        "act_now", *(action.id for action in COMBATANT_TURN_ACTIONS), "initiative", "move_up", "move_down", SEPARATOR,
        "hide", "place", "group", "fold", "absent", "character_page", SEPARATOR,
        "edit", "rename", "duplicate", "copy_image", "store", "keep", "remove",
    ]),
    "encounter": ("E&ncounter", [
        "new_encounter", "run", "rename_encounter", "notes", "duplicate_encounter", "reset_encounter",
        "archive_encounter", "delete_encounter", SEPARATOR,
        "recap", "player_log_markdown", "player_log_csv", "log_markdown", "log_csv", SEPARATOR,
        "one_attack", "compare", "sweep", "make_it_last", "evening", "export_forecast", "export_chart",
    ]),
    "bestiary": ("&Bestiary", [
        "search", "new_statblock", "new_elsewhere", SEPARATOR,
        "send", "statblock_history", SEPARATOR,
        "rename_statblock", "duplicate_statblock", "copy_statblocks", "copy_statblock_image",
        "delete_statblock",
    ]),
    "view": ("&View", [
        "palette", SEPARATOR,
        *(f"show_{name}" for name in SCREENS), SEPARATOR,
        "display", "monitor", "players", "recap_page", "recap_back", "recap_down", SEPARATOR,
        "log", "conditions", "appearance",
    ]),
    "help": ("&Help", ["manual", "keys", "about"]),
    "arrange": ("Chapters and order", [
        "new_chapter", "move_to_chapter", "rename_chapter", "remove_chapter", SEPARATOR,
        "sort_encounters", "move_row_up", "move_row_down", "archive_finished",
    ]),
    "journal": ("Journal", [
        "search_journal", "tonight", "open_fight", SEPARATOR,
        "name_night", "date_night", "merge_earlier", "merge_later", "split_night",
    ]),
}
# By submenu: the menu that it is in, and the action that it comes before. The bar has no room for another menu.
_SUBMENUS = {"arrange": ("encounter", "archive_encounter"), "journal": ("edit", "select_next")}
# fmt: on

# These are given the current screen, so each must list in `screens` only those of the class that it expects.
_SCREEN_ACTIONS: list[MenuAction[Any]] = [
    *BOARD_ACTIONS,
    *ABILITY_ACTIONS,
    *FIGHT_ACTIONS,
    *TURN_ACTIONS,
    *COMBATANT_TURN_ACTIONS,
    *ENCOUNTER_ACTIONS,
    *ENCOUNTERS_SCREEN_ACTIONS,
    ADD_COMBATANT,
    *BESTIARY_ACTIONS,
    *PARTY_ACTIONS,
    *JOURNAL_ACTIONS,
    *FORECAST_ACTIONS,
    *PRINTING_ACTIONS,
    *RECAP_ACTIONS,
]


def build_menus(
    menu_bar: QMenuBar,
    app: "AppContext",
    get_player_display: Callable[[], "PlayerDisplayController"],
    displayed_recap: DisplayedRecap,
) -> None:
    registry = app.actions
    registry.register(_SCREEN_ACTIONS, lambda: app.current_screen)
    registry.register([*APP_ACTIONS, *EXCHANGE_ACTIONS, *HELP_ACTIONS], lambda: app)
    registry.register(CAMPAIGN_ACTIONS, lambda: app.files)
    registry.register(PLAYER_DISPLAY_ACTIONS, get_player_display)
    registry.register(DISPLAYED_RECAP_ACTIONS, lambda: displayed_recap)
    registry.build_menus(menu_bar, MENUS)
    for id_, (parent, before) in _SUBMENUS.items():
        menu_bar.removeAction(registry.menus[id_].menuAction())
        registry.menus[parent].insertMenu(registry.by_id[before], registry.menus[id_])
        registry.menus[parent].insertSeparator(registry.by_id[before])
    recent = QMenu("Open recent", registry.menus["file"])
    recent.aboutToShow.connect(partial(app.files.fill_recent_menu, recent))
    registry.menus["file"].insertMenu(registry.by_id["demo"], recent)

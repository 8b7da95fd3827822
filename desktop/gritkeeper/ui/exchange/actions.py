"""The menu actions that import, export and copy statblocks."""

from typing import TYPE_CHECKING

from gritkeeper.ui.actions.menu_action import BESTIARY, EVERYWHERE, PARTY, MenuAction
from gritkeeper.ui.app_context import AppContext

if TYPE_CHECKING:
    from gritkeeper.ui.exchange.controller import ImportExportController


def import_export(app: AppContext) -> "ImportExportController":
    from gritkeeper.ui.exchange.controller import ImportExportController

    return ImportExportController(app)


# fmt: off
EXCHANGE_ACTIONS: list[MenuAction[AppContext]] = [
    MenuAction("import", "Import files…", "Ctrl+I", EVERYWHERE, lambda app: import_export(app).ask_files()),
    MenuAction("import_party", "Import characters…", "", EVERYWHERE, lambda app: import_export(app).ask_party_files(),
               keywords="party"),
    MenuAction("import_folder", "Import a folder of notes…", "", EVERYWHERE,
               lambda app: import_export(app).ask_folder()),
    MenuAction("paste", "Paste a statblock…", "Ctrl+V", EVERYWHERE, lambda app: import_export(app).paste(),
               keywords="import copied rows clipboard text monster"),
    MenuAction("starters", "Import the starter statblocks…", "", EVERYWHERE,
               lambda app: import_export(app).ask_starters()),
    MenuAction("import_game", "Import a game…", "", EVERYWHERE, lambda app: import_export(app).import_game(),
               keywords="toml ruleset rules"),
    MenuAction("export", "Export statblocks…", "Ctrl+E", EVERYWHERE, lambda app: import_export(app).ask_export()),
    MenuAction("copy_statblocks", "Copy to a campaign or game…", "", BESTIARY + PARTY,
               lambda app: import_export(app).ask_copy(), enabled=lambda app: app.current_screen.has_selection),
]

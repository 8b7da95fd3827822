"""The menu actions that belong to the window as a whole."""

from typing import TYPE_CHECKING

from gritkeeper.ui.actions.menu_action import EVERYWHERE, SCREENS_BY_KEY, MenuAction

if TYPE_CHECKING:
    from gritkeeper.ui.app_context import AppContext


def _open_palette(app: "AppContext") -> None:
    from gritkeeper.ui.app.command_palette import CommandPalette

    CommandPalette(app).show()


def _open_shortcuts(app: "AppContext") -> None:
    from gritkeeper.ui.actions.shortcuts_dialog import ShortcutsDialog

    ShortcutsDialog(app.window, app.actions, app.current_screen.name).open()


def _show_screen_action(name: str, keys: str) -> MenuAction["AppContext"]:
    return MenuAction(f"show_{name}", name.capitalize(), keys, EVERYWHERE, lambda app: app.show_screen(name))


# fmt: off
APP_ACTIONS: list[MenuAction["AppContext"]] = [
    MenuAction("quit", "Quit", "Ctrl+Q", EVERYWHERE, lambda app: app.window.close()),
    MenuAction("undo", "Undo", "Ctrl+Z", EVERYWHERE, lambda app: app.current_screen.undo(), repeats=True,
               enabled=lambda app: app.current_screen.undo_label,
               current_label=lambda app: f"Undo {app.current_screen.undo_label or ''}"),
    MenuAction("redo", "Redo", "Ctrl+Shift+Z; Ctrl+Y", EVERYWHERE, lambda app: app.current_screen.redo(), repeats=True,
               enabled=lambda app: app.current_screen.redo_label,
               current_label=lambda app: f"Redo {app.current_screen.redo_label or ''}"),
    *(_show_screen_action(name, f"Ctrl+{number}") for number, name in enumerate(SCREENS_BY_KEY, 1)),
    MenuAction("new_game", "New game…", "", EVERYWHERE, lambda app: app.ask_new_game(),
               keywords="own ruleset rules editor homebrew"),
    MenuAction("palette", "Search and commands…", "Ctrl+K", EVERYWHERE, _open_palette, keywords="palette find"),
    MenuAction("keys", "Keys…", "?; Ctrl+/", EVERYWHERE, _open_shortcuts, keywords="shortcuts rebind keyboard"),
    MenuAction("appearance", "Theme, text size and animation…", "Ctrl+,", EVERYWHERE,
               lambda app: app.open_appearance_dialog(), keywords="dark light preferences settings zoom font"),
]

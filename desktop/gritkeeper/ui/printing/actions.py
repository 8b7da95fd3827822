"""The menu actions that print, or copy a statblock as an image."""

from gritkeeper.ui.actions.menu_action import BESTIARY, BOARDS, EVERYWHERE, MenuAction
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.tasks.templates import SHEET_TEMPLATES, STATBLOCK_TEMPLATES, load_templates

_LAYOUT_OF_SCREEN = {"rules": "Rules reference", "encounters": "Encounter sheet", "journal": "Recap"}


def _open_print_dialog(screen: Screen, layout: str = "") -> None:
    with slow_imports():
        from gritkeeper.ui.printing.print_dialog import PrintDialog
        from gritkeeper.ui.printing.subjects import print_choices_of

    load_templates(*STATBLOCK_TEMPLATES, *SHEET_TEMPLATES)
    preferences = screen.context.preferences
    layout = layout or _LAYOUT_OF_SCREEN.get(screen.name, "")
    if not layout and screen.name == "bestiary" and preferences.print_layout != "Cards":
        layout = "Statblocks"
    PrintDialog(screen.window(), print_choices_of(screen), preferences, layout).open()


def _copy_as_image(screen: Screen) -> None:
    from gritkeeper.ui.printing.subjects import copy_as_image

    copy_as_image(screen)


# fmt: off
PRINTING_ACTIONS: list[MenuAction[Screen]] = [
    MenuAction("print", "Print statblocks, cards, sheets, handouts…", "Ctrl+P", EVERYWHERE, _open_print_dialog,
               keywords="pdf paper reference recap"),
    MenuAction("print_pack", "Print a game-night pack…", "Ctrl+Shift+P", EVERYWHERE,
               lambda screen: _open_print_dialog(screen, "Game-night pack"),
               keywords="pdf paper tonight evening session encounters prepare"),
    MenuAction("copy_image", "Copy its statblock as an image", "Ctrl+Shift+C", BOARDS, _copy_as_image,
               enabled=lambda screen: screen.has_selection),
    MenuAction("copy_statblock_image", "Copy as an image", "Ctrl+Shift+C", BESTIARY, _copy_as_image,
               enabled=lambda screen: screen.has_selection),
]

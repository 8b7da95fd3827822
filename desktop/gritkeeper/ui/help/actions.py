"""The Help menu's actions."""

from gritkeeper.ui.actions.menu_action import EVERYWHERE, MenuAction
from gritkeeper.ui.app_context import AppContext


def _open_manual(app: AppContext) -> None:
    from gritkeeper.ui.help.manual import ManualDialog

    ManualDialog(app.window, app.current_screen.name).show()


def _open_about(app: AppContext) -> None:
    from gritkeeper.ui.help.about import AboutDialog

    AboutDialog(app.window, app.files.data_folder).open()


HELP_ACTIONS: list[MenuAction[AppContext]] = [
    MenuAction("manual", "Manual", "F1", EVERYWHERE, _open_manual),
    MenuAction("about", "About Gritkeeper", "", EVERYWHERE, _open_about, keywords="version licences licenses"),
]

"""The top of the page of a game that the campaign defines: its stack in brief, and what can be done with the game."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gritkeeper.bundled import resource
from gritkeeper.ui.game_editor.dialog import GameEditor
from gritkeeper.ui.game_editor.new_game import edit_copy
from gritkeeper.ui.game_editor.summary import stack_summary
from gritkeeper.ui.game_files.commands import OnSaved, export_game, remove_game
from gritkeeper.ui.help.manual import ManualDialog
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font


class GamePanel(QWidget):
    """The page is made again whenever the game changes, so the dialogs belong to the screen."""

    def __init__(self, screen: Screen, id_: str, show_game: OnSaved, make_default: Callable[[str], object]) -> None:
        super().__init__()
        campaign = screen.campaign
        game = campaign.games.definition(id_)

        def edit() -> None:
            GameEditor(screen, campaign, campaign.games.definition(id_), False, show_game).open()

        def new_statblock() -> None:
            screen.context.actions["show_bestiary"].trigger()
            screen.context.actions["new_statblock"].trigger()

        heading = hbox(Stretch(shrinkable(label(game.title, face=font(22, BOLD)))))
        if resource("rulesets", id_, "manual.md").exists():
            heading.addWidget(button("Its rules, and our rulings", lambda: ManualDialog(self.window(), id_).show()))
        if id_ == campaign.rules.ruleset:
            new_creature = button("New creature", new_statblock)
            default = hbox(label("New combatants use this game.", "muted"), new_creature)
        else:
            default = hbox(button("Use for new combatants", lambda: make_default(id_)))
        buttons = hbox(
            button("Edit…", edit, "primary"),
            button("Duplicate…", lambda: edit_copy(screen, campaign, campaign.games.definition(id_), show_game)),
            button("Export…", lambda: export_game(screen, campaign, id_)),
            button("Remove the game", lambda: remove_game(screen, campaign, id_)),
            None,
            default,
        )
        top = vbox(heading, gap=2)
        if game.description:
            top.addWidget(shrinkable(label(game.description, "muted")))
        self.setLayout(vbox(top, buttons, stack_summary(game), gap=14))

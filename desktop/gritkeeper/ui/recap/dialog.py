"""The dialog with the recap of one fight."""

from gritkeeper.ui.recap.view import RecapView
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.layouts import vbox


class RecapDialog(Dialog):
    def __init__(self, screen: EncounterScreen) -> None:
        super().__init__(screen, "Recap")
        self.resize(min(900, screen.width() - 40), min(660, screen.window().height() - 40))
        self.view, close = RecapView(self, screen.context), button("Close", self.reject, "primary")
        self.view.add_button(close)
        self.view.show_fight(screen.encounter.id)
        self.setLayout(vbox(self.view, margins=(20, 16)))
        self.addActions([screen.context.actions[id_] for id_ in ("recap_page", "recap_back", "recap_down")])
        close.setDefault(True)
        close.setFocus()

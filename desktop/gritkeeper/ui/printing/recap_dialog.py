"""The Print dialog for the recap that the GM is reading."""

from PySide6.QtWidgets import QWidget

from gritkeeper.domain.recap.model import Recap
from gritkeeper.printing.printouts import Printout
from gritkeeper.printing.recap import recap_printout
from gritkeeper.ui.printing.print_dialog import PrintDialog
from gritkeeper.ui.printing.subjects import print_choices_of
from gritkeeper.ui.screen import Screen


class RecapPrintDialog(PrintDialog):
    """It offers no other layout, and no other version."""

    def __init__(self, parent: QWidget, screen: Screen, recap: Recap) -> None:
        self._recap = recap
        super().__init__(parent, print_choices_of(screen), screen.context.preferences, "Recap")
        self.resize(self.size().expandedTo(screen.size() * 0.85))
        self.layouts.hide()
        self.which.hide()
        self.about.setText("The recap for the players." if recap.for_players else "Your recap, with its secrets.")
        self.print_button.setFocus()

    def _make_printout(self) -> Printout:
        return recap_printout(self._recap)

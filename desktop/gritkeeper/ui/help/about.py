"""The About dialog, which shows the version, the data folder and the licences of bundled software."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTextBrowser, QWidget

from gritkeeper import __version__
from gritkeeper.bundled import resource
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget, data_folder: Path) -> None:
        super().__init__(parent, "About Gritkeeper")
        self.resize(740, min(700, parent.height() - 40))
        icon = label()
        icon.setPixmap(QIcon(str(resource("icons", "gritkeeper.svg"))).pixmap(64))
        folder = shrinkable(label(f"Your campaigns are in {data_folder}", "muted"))
        folder.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        title = label(f"Gritkeeper {__version__}", face=font(22, BOLD))
        heading = hbox(icon, Stretch(vbox(title, folder, gap=2)), gap=14)
        self._licences = sorted(resource("licences").glob("*.txt"), key=lambda path: path.stem.casefold())
        self.licence_choice = ComboBox("Licence", ["All, in brief", *(path.stem for path in self._licences)])
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName("Its text")
        self.text.document().setDocumentMargin(12)
        chooser, close = hbox(caption("Licences"), self.licence_choice, None), button("Close", self.accept, "primary")
        self.setLayout(vbox(heading, chooser, self.text, hbox(None, close), gap=12, margins=(20, 16)))
        close.setDefault(True)
        self.licence_choice.currentIndexChanged.connect(self._show_licence)
        self._show_licence(0)

    def _show_licence(self, index: int) -> None:
        if index > 0:  # the first choice is the summary
            self.text.setPlainText(self._licences[index - 1].read_text(encoding="utf-8"))
        else:
            self.text.setMarkdown(resource("licences", "README.md").read_text(encoding="utf-8"))

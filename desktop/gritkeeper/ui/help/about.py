"""The About dialog, which shows the version, the data folder and the licences of bundled software."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from gritkeeper import __version__
from gritkeeper.bundled import resource
from gritkeeper.ui.widgets.basic import ComboBox, button, caption, hbox, label, shrinkable, vbox
from gritkeeper.ui.widgets.theme import BOLD, font


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget, data_folder: Path) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("About Gritkeeper")
        self.resize(740, min(700, parent.height() - 40))
        icon = label()
        icon.setPixmap(QIcon(str(resource("icons", "gritkeeper.svg"))).pixmap(64))
        folder = shrinkable(label(f"Your campaigns are in {data_folder}", "muted"))
        folder.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        heading = hbox(icon, vbox(label(f"Gritkeeper {__version__}", face=font(22, BOLD)), folder, gap=2), gap=14)
        heading.setStretch(1, 1)
        self._licences = sorted(resource("licences").glob("*.txt"), key=lambda path: path.stem.casefold())
        self.licence_choice, self.text = ComboBox(), QTextBrowser(openLinks=False)
        self.licence_choice.setAccessibleName("Licence")
        self.licence_choice.addItems(["All, in brief", *(path.stem for path in self._licences)])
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

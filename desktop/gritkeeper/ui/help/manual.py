"""The manual's pages."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from gritkeeper.bundled import resource
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.widgets.basic import hbox

_PICTURE_WIDTH = 680
_PAGES = (
    "fight",
    "corrections",
    "encounters",
    "bestiary",
    "party",
    "forecast",
    "importing",
    "rules",
    "player-display",
    "paper",
    "window",
    "campaigns",
    "backups",
    "command-line",
    "file-format",
    "changelog",
)


def show_help(parent: QWidget, page: str) -> None:
    ManualDialog(parent, page).show()


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """The pages' only resources are their pictures."""
        picture, scale = QImage(str(resource("manual", QUrl(name).path()))), self.devicePixelRatioF()
        fitted = picture.scaledToWidth(round(_PICTURE_WIDTH * scale), Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(scale)
        return fitted


class ManualDialog(QDialog):
    def __init__(self, parent: QWidget, at: str) -> None:
        """`at` is a page's name, or a ruleset's id."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Gritkeeper manual")
        self.resize(980, min(760, parent.height() - 40))
        files = [(name, resource("manual", f"{name}.md")) for name in _PAGES]
        files[1:1] = [
            (id_, file) for id_ in built_in_rulesets() if (file := resource("rulesets", id_, "manual.md")).exists()
        ]
        names = [name for name, _ in files]
        pages = [file.read_text(encoding="utf-8") for _, file in files]
        self.contents, self.page = QListWidget(), _Page()
        self.contents.setObjectName("choices")
        self.contents.ensurePolished()
        self.contents.addItems([text.partition("\n")[0].removeprefix("# ") for text in pages])
        self.contents.setAccessibleName("Contents")
        self.page.setAccessibleName("Page")
        self.contents.setFixedWidth(200)
        self.contents.setWordWrap(True)
        self.page.document().setDocumentMargin(18)
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(lambda link: self.contents.setCurrentRow(names.index(Path(link.path()).stem)))
        self.contents.currentRowChanged.connect(lambda row: self._turn_to(pages[row]))
        self.contents.setCurrentRow(names.index(at) if at in names else 0)
        self.setLayout(hbox(self.contents, self.page, margins=(12, 12)))

    def _turn_to(self, markdown: str) -> None:
        """Qt sets Markdown with no room between paragraphs when the font is sized in pixels."""
        self.page.setMarkdown(markdown)
        block = self.page.document().begin()
        while block.isValid():
            cursor, room = QTextCursor(block), QTextBlockFormat()
            if block.text() != "\N{OBJECT REPLACEMENT CHARACTER}":
                room.setLineHeight(118, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            if not (cursor.currentTable() or block.blockFormat().nonBreakableLines()):
                room.setTopMargin(22 if block.blockFormat().headingLevel() > 1 else 10)
                room.setBottomMargin(10)
            cursor.mergeBlockFormat(room)
            block = block.next()

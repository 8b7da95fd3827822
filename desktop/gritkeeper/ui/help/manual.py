"""The window that shows the manual, whose pages are Markdown files in the resources."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser, QWidget

from gritkeeper.bundled import resource
from gritkeeper.campaign.games.shipped import CAMPAIGN_GAMES
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.widgets.controls import list_widget
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.layouts import hbox

_PICTURE_WIDTH = 680
_GENERAL_PAGES = (
    "dice", "effects", "abilities", "turns", "corrections", "encounters", "bestiary", "party", "journal", "search",
    "recap", "forecast", "one-attack", "evening", "forecast-method", "pasting", "importing",
    "rules", "own-games", "player-display", "paper", "window", "campaigns", "backups", "command-line", "game-files",
    "file-format", "changelog",
)  # fmt: skip


def _read_pages() -> dict[str, str]:
    """Return each page's Markdown by its name, in the order of the contents. A ruleset's page is named by its id."""
    files = {"fight": resource("manual", "fight.md")}
    games = (*CAMPAIGN_GAMES, *built_in_rulesets())
    files |= {id_: file for id_ in games if (file := resource("rulesets", id_, "manual.md")).exists()}
    files |= {name: resource("manual", f"{name}.md") for name in _GENERAL_PAGES}
    return {name: file.read_text(encoding="utf-8") for name, file in files.items()}


class _PageView(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Return a picture, scaled to fit the page. The pages use no other kind of resource."""
        picture, scale = QImage(str(resource("manual", QUrl(name).path()))), self.devicePixelRatioF()
        fitted = picture.scaledToWidth(round(_PICTURE_WIDTH * scale), Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(scale)
        return fitted


class ManualDialog(Dialog):
    def __init__(self, parent: QWidget, page_name: str) -> None:
        super().__init__(parent, "Gritkeeper manual")
        self.resize(980, min(760, parent.height() - 40))
        pages = _read_pages()
        names = list(pages)
        titles = [markdown.partition("\n")[0].removeprefix("# ") for markdown in pages.values()]
        self.contents = list_widget("choices", "Contents", titles)
        self.contents.setFixedWidth(200)
        self.page = _PageView(openLinks=False)
        self.page.setAccessibleName("Page")
        self.page.document().setDocumentMargin(18)
        # Every link must lead to a page of the manual. Its `#section` is ignored.
        self.page.anchorClicked.connect(lambda link: self.contents.setCurrentRow(names.index(Path(link.path()).stem)))
        self.contents.currentRowChanged.connect(lambda row: self._show_page(pages[names[row]]))
        self.contents.setCurrentRow(names.index(page_name) if page_name in names else 0)
        self.setLayout(hbox(self.contents, self.page, margins=(12, 12)))

    def _show_page(self, markdown: str) -> None:
        """Show the Markdown with space between paragraphs. Qt leaves none when the font is sized in pixels."""
        self.page.setMarkdown(markdown)
        block = self.page.document().begin()
        while block.isValid():
            cursor, spacing = QTextCursor(block), QTextBlockFormat()
            if block.text() != "\N{OBJECT REPLACEMENT CHARACTER}":  # which stands for a picture
                spacing.setLineHeight(118, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            if not (cursor.currentTable() or block.blockFormat().nonBreakableLines()):
                spacing.setTopMargin(22 if block.blockFormat().headingLevel() > 1 else 10)
                spacing.setBottomMargin(10)
            cursor.mergeBlockFormat(spacing)
            block = block.next()

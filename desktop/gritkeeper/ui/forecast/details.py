"""What a page keeps one click away: how its answer was worked out, and its figures in full."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QStackedWidget, QWidget

from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox
from gritkeeper.ui.widgets.text_table import ItemT, ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import font


class Details(QStackedWidget, Generic[ItemT]):
    """Shows the page's own view, or, while `button` is checked, the details in its place."""

    def __init__(self, view: QWidget, cells: Callable[[ItemT], Sequence[str]]) -> None:
        super().__init__()
        self.button = button("Details", look="small", tip="The method, the assumptions, and every figure in full")
        self.button.setCheckable(True)
        self.button.toggled.connect(self._on_toggled)
        self._unshown: tuple[Sequence[str], Sequence[ItemT], Mapping[int, int]] | None = None
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The method and the assumptions")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.text.setFont(font(13))
        self.figures = TextTable(ItemTableModel[ItemT]((), cells), "Every figure", row_height=26)
        self.figures.setFont(font(13))
        self.addWidget(view)
        self.addWidget(container(hbox(Stretch(self.text, 2), Stretch(self.figures, 3), gap=12)))

    def show_text(self, sections: Mapping[str, Sequence[str]]) -> None:
        """Show each heading with its lines, unless it has none."""
        kept = {heading: list(filter(None, lines)) for heading, lines in sections.items()}
        text = "\n\n".join("\n".join((heading.upper(), *lines)) for heading, lines in kept.items() if lines)
        scroll = self.text.verticalScrollBar().value()
        self.text.setPlainText(text)
        self.text.verticalScrollBar().setValue(scroll)

    def show_figures(self, headers: Sequence[str], items: Sequence[ItemT], widths: Mapping[int, int]) -> None:
        """Columns with no entry in `widths` share the rest. The items are not read until the details are open."""
        self._unshown = None if self.button.isChecked() else (headers, items, widths)
        if self._unshown:
            return
        self.figures.rows.headers = headers
        self.figures.refill_selecting(items, [])
        self.figures.clearSelection()
        header, modes = self.figures.horizontalHeader(), QHeaderView.ResizeMode
        for column in range(len(headers)):
            header.setSectionResizeMode(column, modes.Fixed if column in widths else modes.Stretch)
        for column, width in widths.items():
            header.resizeSection(column, width)

    def clear(self) -> None:
        self.text.clear()
        self.figures.rows.fill(())
        self._unshown = None

    def _on_toggled(self, is_checked: bool) -> None:
        if is_checked and self._unshown:
            self.show_figures(*self._unshown)
        self.setCurrentIndex(int(is_checked))

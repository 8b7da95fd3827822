"""The menu that saves each table of the page in view as CSV, and each of its charts as an image."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.campaign.files.open import free_path
from gritkeeper.exchange.writers.atomic import atomic_write
from gritkeeper.exchange.writers.spreadsheet import write_csv_rows
from gritkeeper.forecast.report.tables import ResultTable
from gritkeeper.ui.encounter_viewer import EncounterViewer
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.widgets.controls import MenuButton, button_text
from gritkeeper.ui.widgets.file_dialogs import choose_file
from gritkeeper.ui.widgets.theme import COLOUR

_IMAGE_SCALE, _IMAGE_MARGIN = 2, 16


class ExportMenu(MenuButton):
    def __init__(self, screen: EncounterViewer, page_in_view: Callable[[], Page[Any]]) -> None:
        super().__init__(self._list_exports, "Save a table as CSV, or a chart as an image")
        self._screen, self._page_in_view = screen, page_in_view
        self.setText("Export")

    @property
    def charts(self) -> list[Chart]:
        """The charts that the page in view has drawn."""
        page = self._page_in_view()
        return [chart for chart in page.findChildren(Chart) if page.export_tables and chart.isVisibleTo(page)]

    def save_first_table(self) -> None:
        self._save_table(*next(iter(self._page_in_view().export_tables.items())))

    def save_first_chart(self) -> None:
        self._save_chart(self.charts[0])

    def _list_exports(self, menu: QMenu) -> None:
        for title, table in self._page_in_view().export_tables.items():
            menu.addAction(f"{button_text(title)}, as CSV…", partial(self._save_table, title, table))
        menu.addSeparator()
        for chart in self.charts:
            menu.addAction(f"{button_text(self._title_of(chart))}, as an image…", partial(self._save_chart, chart))
        if not self._page_in_view().export_tables:
            menu.addAction("There is nothing to export yet").setEnabled(False)

    def _title_of(self, chart: Chart) -> str:
        return chart.title.text() or self._page_in_view().name

    def _save_table(self, title: str, table: ResultTable) -> None:
        self._save(title, ".csv", "CSV (*.csv)", lambda path: list(write_csv_rows([table.headings, *table.rows], path)))

    def _save_chart(self, chart: Chart) -> None:
        def write(path: Path) -> None:
            with atomic_write(path) as temporary:
                temporary.write_bytes(png)

        png = _as_png(chart)  # now, since a later result may redraw the chart while the dialog is open
        self._save(self._title_of(chart), ".png", "PNG image (*.png)", write)

    def _save(self, title: str, suffix: str, pattern: str, write: Callable[[Path], object]) -> None:
        def save_to(path: Path) -> None:
            if self._screen.attempt(partial(write, path)):
                self._screen.notify(f"Exported to {path}")

        start = free_path(Path.home(), f"{self._screen.encounter.fight.info.name}, {title}", suffix)
        choose_file(self._screen, f"Export: {title}", start, pattern, save_to)


def _as_png(chart: Chart) -> bytes:
    """Return the chart with its title, on the window's background, at twice the screen's resolution."""
    width, height = (_IMAGE_SCALE * (side + 2 * _IMAGE_MARGIN) for side in (chart.width(), chart.height()))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_IMAGE_SCALE)
    image.fill(COLOUR["ground"])
    with QPainter(image) as painter:
        chart.render(painter, QPoint(_IMAGE_MARGIN, _IMAGE_MARGIN), QRegion(), QWidget.RenderFlag.DrawChildren)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())

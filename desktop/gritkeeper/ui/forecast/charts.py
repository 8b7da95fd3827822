"""Static pyqtgraph charts in the theme's colours. Axis titles and legends are HTML, so their text is escaped."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg  # type: ignore[import-untyped]
import PySide6.QtCore  # noqa: F401 (pyqtgraph uses the Qt that is loaded)
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.ui.forecast.chart_layer import ChartLayer
from gritkeeper.ui.tasks.progress import let_window_paint
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import vbox
from gritkeeper.ui.widgets.theme import COLOUR, faded, fill_of, font

Series = Mapping[str, tuple[str, Sequence[float]]]  # by name: a colour, and a value for each x label
HeatMapCells = Mapping[tuple[int, int], tuple[float, str]]  # by x and y index: an intensity from 0 to 1, and a text
_LEGEND_COLUMNS = 3
_NO_SERIES: Series = {}
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_MAX_LABELLED_BARS, _MAX_TICKS, _MAX_DOTS = 14, 28, 30


class _LegendSample(pg.ItemSample):  # type: ignore[misc]
    def mouseClickEvent(self, event: Any) -> None:
        """Do nothing. pyqtgraph would hide the series."""


class Chart(QWidget):
    clicked = Signal(int, float)  # the index along the x axis, and the height

    def __init__(self, name: str) -> None:
        super().__init__()
        self.title = caption(name)
        self.plot = pg.PlotWidget(background=None, enableMenu=False)
        self.plot.setAccessibleName(name)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setAntialiasing(True)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setMinimumHeight(130)
        self.plot.scene().sigMouseClicked.connect(self._on_click)
        self._behind, self._in_front = (ChartLayer(self.plot.getViewBox(), z) for z in (-1, 1))
        self._legend = self.plot.addLegend(
            offset=(-4, 1), labelTextSize="10pt", colCount=_LEGEND_COLUMNS, sampleType=_LegendSample
        )
        self._is_legend_beside = False
        self._legend.mouseDragEvent = lambda event: None  # or the legend could be dragged about
        self._redraw: Callable[[], None] | None = None  # repeats the last drawing, for a change of theme
        self.setLayout(vbox(self.title, self.plot, gap=4))
        let_window_paint()  # a plot takes some 30 ms to build, and a page may have several

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._redraw:
            self._redraw()

    def _on_click(self, event: Any) -> None:
        point = self.plot.getViewBox().mapSceneToView(event.scenePos())
        self.clicked.emit(round(point.x()), point.y())

    def clear(self) -> None:
        self._redraw = None
        self._remove_series()
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setTicks([[]])
            self.plot.getAxis(side).setLabel(None)

    def _remove_series(self) -> None:
        for part in (self._legend, self.plot, self._behind, self._in_front):
            part.clear()

    def _reset_axes(self, x_labels: Sequence[object], x_title: str, y_title: str = "") -> None:
        self._remove_series()
        self._place_legend(is_beside=False)
        self._legend.setLabelTextColor(COLOUR["text"])
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)  # or an axis with one round is titled "Round (x0.001)"
            axis.setPen(COLOUR["edge"])
            axis.setTextPen(COLOUR["muted"])
            axis.setTickFont(font(12))
            axis.setStyle(tickLength=0, tickTextOffset=6)
            axis.setLabel(html.escape(title) or None, color=COLOUR["muted"].name())
        self.plot.getAxis("bottom").setTicks([_ticks(x_labels)])
        self.plot.setXRange(-0.6, len(x_labels) - 0.4, padding=0)

    def _place_legend(self, is_beside: bool) -> None:
        """Put the legend in a column beside the plot, or else in one row at the top of it."""
        if not (is_beside or self._is_legend_beside):
            return
        self._is_legend_beside, plot_item = is_beside, self.plot.getPlotItem()
        self._legend.setColumnCount(1 if is_beside else _LEGEND_COLUMNS)
        self._legend.setParentItem(plot_item if is_beside else plot_item.getViewBox())
        width = self._legend.layout.preferredWidth() + 8 if is_beside else 0
        plot_item.layout.setContentsMargins(1, 1, 1 + width, 1)

    def _scale_y_axis(self, top: float, as_percent: bool, bottom: float = 0) -> None:
        span = top - bottom or 1
        top = bottom + span
        round_steps = (unit * 10.0**power for power in range(-3, 9) for unit in (1, 2, 5))
        step = next(step for step in round_steps if span / step <= 5)
        levels = [step * index for index in range(int(bottom / step), int(top / step + 1e-9) + 1)]
        self.plot.getAxis("left").setTicks([[(y, f"{100 * y:g}%" if as_percent else f"{y:g}") for y in levels]])
        self.plot.setYRange(bottom - 0.03 * span, top + 0.28 * span, padding=0)  # room above for the legend and labels
        x_range = self.plot.getViewBox().targetRange()[0]
        for y in (level for level in levels if level != bottom):
            self._behind.add_line([(x, y) for x in x_range], pg.mkPen(faded("text", 0.08)))

    def draw_bars(self, x_labels: Sequence[object], x_title: str, series: Series, has_legend: bool = True) -> None:
        """Draw chances as stacked bars. Every series but the first is hatched, so that colour is not the only cue."""
        self._redraw = lambda: self.draw_bars(x_labels, x_title, series, has_legend)
        self._reset_axes(x_labels, x_title)
        xs, tops = np.arange(len(x_labels)), np.zeros(len(x_labels))
        for index, (name, (colour, values)) in enumerate(series.items()):
            bars = pg.BarGraphItem(x=xs, y0=tops, height=values, width=0.72, **_bar_style(colour, is_hatched=index > 0))
            self.plot.addItem(bars)
            if has_legend and len(series) > 1:
                self._legend.addItem(bars, html.escape(name))
            tops = tops + values
        for x, top in enumerate(tops):
            if len(x_labels) <= _MAX_LABELLED_BARS and top >= 0.005:
                self._in_front.add_label(x, top, f"{top:.0%}", anchor=(0.5, 1))
        self._scale_y_axis(float(tops.max(initial=0)), as_percent=True)

    def draw_grouped_bars(self, x_labels: Sequence[object], x_title: str, series: Series) -> None:
        """Draw chances as bars that stand side by side. Every series but the first is hatched."""
        self._redraw = lambda: self.draw_grouped_bars(x_labels, x_title, series)
        self._reset_axes(x_labels, x_title)
        width = 0.8 / len(series)
        for index, (name, (colour, values)) in enumerate(series.items()):
            xs = np.arange(len(x_labels)) - 0.4 + width * (index + 0.5)
            is_drawn = np.array(values) > 0  # or its outline would show on the axis
            heights, style = np.compress(is_drawn, values), _bar_style(colour, is_hatched=index > 0)
            bars = pg.BarGraphItem(x=xs[is_drawn], height=heights, width=0.86 * width, **style)
            self.plot.addItem(bars)
            self._legend.addItem(bars, html.escape(name))
        self._scale_y_axis(max(max(values) for _, values in series.values()), as_percent=True)

    def draw_lines(
        self,
        x_labels: Sequence[object],
        x_title: str,
        series: Series,
        as_percent: bool = False,
        faint: Series = _NO_SERIES,
        marks: Mapping[float, str] = {},
    ) -> None:
        """`faint` has lines to draw behind the others, with no legend. `marks` has labelled places on the x axis."""
        self._redraw = lambda: self.draw_lines(x_labels, x_title, series, as_percent, faint, marks)
        self._reset_axes(x_labels, x_title)
        for colour, values in faint.values():
            self._behind.add_line(_known_points(values), pg.mkPen(faded(colour, 0.35), width=4))
        for index, (name, (colour, values)) in enumerate(series.items()):
            pen = pg.mkPen(COLOUR[colour], width=2, style=_DASHES[index % len(_DASHES)])
            points = _known_points(values)
            self._in_front.add_line(points, pen, has_dots=len(x_labels) <= _MAX_DOTS)
            if points and len(series) > 1:
                self._legend.addItem(pg.PlotCurveItem(pen=pen), html.escape(name))
        self._place_legend(is_beside=len(series) > _LEGEND_COLUMNS)
        lines = (*series.values(), *faint.values())
        known = [0, *(value for _, values in lines for value in values if np.isfinite(value))]
        top = 1 if as_percent else (1.1 if marks else 1) * max(known) or 1  # a mark's label stays clear of the lines
        for x, text in marks.items():
            self._behind.add_line([(x, 0), (x, top)], pg.mkPen(COLOUR["muted"], style=Qt.PenStyle.DashLine))
            is_on_left = x > len(x_labels) - 3 or x < max(marks) < x + 3
            self._in_front.add_label(x, top, text, anchor=(int(is_on_left), int(self._is_legend_beside)))
        self._scale_y_axis(top, as_percent, min(known))

    def draw_heat_map(self, titles: Sequence[str], labels: Sequence[Sequence[object]], cells: HeatMapCells) -> None:
        """Draw a grid of cells. `titles` and `labels` each hold the x axis's and then the y axis's."""
        self._redraw = lambda: self.draw_heat_map(titles, labels, cells)
        x_labels, y_labels = labels
        self._reset_axes(x_labels, *titles)
        self.plot.getAxis("left").setTicks([_ticks(y_labels)])
        self.plot.setYRange(-0.6, len(y_labels) - 0.4, padding=0)
        if cells:
            xs, ys = np.array(list(cells)).T
            brushes = [pg.mkBrush(faded("guard_bar", 0.1 + 0.9 * intensity)) for intensity, _ in cells.values()]
            tiles = pg.BarGraphItem(x=xs, y0=ys - 0.47, height=0.94, width=0.97, brushes=brushes, pen=pg.mkPen(None))
            self.plot.addItem(tiles)
        for (x, y), (_, text) in cells.items():
            self._in_front.add_label(x, y, text, anchor=(0.5, 0.5))


def _known_points(values: Sequence[float]) -> list[tuple[float, float]]:
    return [(x, y) for x, y in enumerate(values) if np.isfinite(y)]


def _bar_style(colour: str, is_hatched: bool) -> dict[str, Any]:
    brush = pg.mkBrush(fill_of(colour))
    brush.setStyle(Qt.BrushStyle.BDiagPattern if is_hatched else Qt.BrushStyle.SolidPattern)
    return {"brush": brush, "pen": fill_of(colour)}


def _ticks(labels: Sequence[object]) -> list[tuple[int, str]]:
    """Return the positions and texts of an axis's ticks, skipping some labels if there are too many."""
    return list(enumerate(map(str, labels)))[:: 1 + (len(labels) - 1) // _MAX_TICKS]

"""pyqtgraph's plots, still and in the theme's colours. Its titles and legends are HTML, so users' text is escaped."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg  # type: ignore[import-untyped]
import PySide6.QtCore  # noqa: F401 (pyqtgraph uses the Qt that is loaded)
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from gritkeeper.ui.widgets.basic import caption, vbox
from gritkeeper.ui.widgets.theme import COLOUR, faded, fill_of, font

Series = Mapping[str, tuple[str, Sequence[float]]]  # by name: a colour, and a value for each place
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_MAX_LABELS = 14


class Chart(QWidget):
    picked = Signal(int, int)  # the place along each axis that was clicked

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
        self.plot.scene().sigMouseClicked.connect(self._click)
        self._legend = self.plot.addLegend(offset=(-4, 1), labelTextSize="10pt", colCount=3)
        self._legend.mouseDragEvent = lambda event: None
        self._redraw: Any = None
        self.setLayout(vbox(self.title, self.plot, gap=4))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._redraw:
            self._redraw()

    def _click(self, event: Any) -> None:
        at = self.plot.getViewBox().mapSceneToView(event.scenePos())
        self.picked.emit(round(at.x()), round(at.y()))

    def clear(self) -> None:
        self._redraw = None
        self.plot.clear()
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setTicks([[]])
            self.plot.getAxis(side).setLabel(None)

    def _begin(self, places: Sequence[object], across: str, up: str = "") -> None:
        self.plot.clear()
        self._legend.setLabelTextColor(COLOUR["text"])
        for side, words in (("bottom", across), ("left", up)):
            axis = self.plot.getAxis(side)
            axis.setPen(COLOUR["edge"])
            axis.setTextPen(COLOUR["muted"])
            axis.setTickFont(font(12))
            axis.setStyle(tickLength=0, tickTextOffset=6)
            axis.setLabel(html.escape(words) or None, color=COLOUR["muted"].name())
        self.plot.getAxis("bottom").setTicks([_thinned(places)])
        self.plot.setXRange(-0.6, len(places) - 0.4, padding=0)

    def _scale(self, top: float, is_share: bool) -> None:
        top = top or 1
        step = next(
            unit * 10.0**power for power in range(-3, 9) for unit in (1, 2, 5) if top / (unit * 10.0**power) <= 5
        )
        marks = [step * at for at in range(int(top / step + 1e-9) + 1)]
        self.plot.getAxis("left").setTicks(
            [[(each, f"{100 * each:g}%" if is_share else f"{each:g}") for each in marks]]
        )
        self.plot.setYRange(-0.03 * top, top * 1.28, padding=0)
        for mark in marks[1:]:
            self.plot.addLine(y=mark, pen=faded("text", 0.08)).setZValue(-1)

    def _write(self, x: float, y: float, text: str, ink: QColor, anchor: tuple[float, float]) -> None:
        self.plot.addItem(item := pg.TextItem(text, ink, anchor=anchor))
        item.setFont(font(12))
        item.setPos(x, y)

    def bars(self, places: Sequence[object], across: str, series: Series) -> None:
        """Of shares, stacked. Each after the first is hatched, so that colour alone tells nothing."""
        self._redraw = lambda: self.bars(places, across, series)
        self._begin(places, across)
        tops = np.zeros(len(places))
        for at, (name, (colour, values)) in enumerate(series.items()):
            brush = pg.mkBrush(fill_of(colour))
            brush.setStyle(Qt.BrushStyle.BDiagPattern if at else Qt.BrushStyle.SolidPattern)
            bars = pg.BarGraphItem(
                x=np.arange(len(places)), y0=tops, height=values, width=0.72, brush=brush, pen=fill_of(colour)
            )
            self.plot.addItem(bars)
            if len(series) > 1:
                self._legend.addItem(bars, html.escape(name))
            tops = tops + values
        for at, top in enumerate(tops) if len(places) <= _MAX_LABELS else ():
            if top >= 0.005:
                self._write(at, top, f"{top:.0%}", COLOUR["text"], (0.5, 1))
        self._scale(float(tops.max(initial=0)), is_share=True)

    def lines(self, places: Sequence[object], across: str, series: Series, is_share: bool = False) -> None:
        self._redraw = lambda: self.lines(places, across, series, is_share)
        self._begin(places, across)
        for at, (name, (colour, values)) in enumerate(series.items()):
            pen, ink = pg.mkPen(COLOUR[colour], width=2, style=_DASHES[at % len(_DASHES)]), COLOUR[colour]
            dots = {"symbol": "o", "symbolSize": 6, "symbolBrush": ink, "symbolPen": None} if len(places) <= 30 else {}
            named = html.escape(name) if len(series) > 1 else None
            if (known := np.isfinite(values)).any():
                self.plot.plot(np.flatnonzero(known), np.compress(known, values), pen=pen, name=named, **dots)
        top = max((value for _, values in series.values() for value in values if np.isfinite(value)), default=1)
        self._scale(1 if is_share else top, is_share)

    def heat(
        self,
        across: tuple[str, Sequence[int]],
        up: tuple[str, Sequence[int]],
        cells: Mapping[tuple[int, int], tuple[float, str]],
    ) -> None:
        """Each cell has a warmth from 0 to 1, and its figure."""
        self._redraw = lambda: self.heat(across, up, cells)
        self._begin(across[1], across[0], up[0])
        self.plot.getAxis("left").setTicks([_thinned(up[1])])
        self.plot.setYRange(-0.6, len(up[1]) - 0.4, padding=0)
        if cells:
            xs, ys = (np.array(each) for each in zip(*cells, strict=True))
            brushes = [pg.mkBrush(faded("guard_bar", 0.1 + 0.9 * warmth)) for warmth, _ in cells.values()]
            self.plot.addItem(
                pg.BarGraphItem(x=xs, y0=ys - 0.47, height=0.94, width=0.97, brushes=brushes, pen=pg.mkPen(None))
            )
        for (x, y), (_, text) in cells.items():
            self._write(x, y, text, COLOUR["text"], (0.5, 0.5))


def _thinned(places: Sequence[object]) -> list[tuple[int, str]]:
    return [(at, str(place)) for at, place in enumerate(places)][:: 1 + (len(places) - 1) // (2 * _MAX_LABELS)]

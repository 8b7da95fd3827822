"""Takes the manual's pictures from the real window, on the demo: `python3 packaging/dev.py pictures`."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gritkeeper.bundled import resource
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.board.table.drag_drop import picture_of
from gritkeeper.ui.widgets.theme import init_theme
from tests.driver import Gm

POINTER = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]


def settled(gm):
    """Until the odds are in, and any notice or call-out has gone."""
    QTest.qWait(400)
    while gm.app.forecast_task.is_busy or gm.app.current_screen.notice.isVisible() or gm.screen.table.call_outs:
        QTest.qWait(100)
    return gm.window.grab()


def fight(gm):
    """A window's own picture lacks what the desktop draws over it: the dragged chip and the pointer."""
    gm.window.resize(1440, 900)
    pending, at = gm.pick_up(gm.number(9)), gm.point_of("Hive Queen") + QPoint(100, 14)
    gm.hover(at)
    picture, (chip, held_at) = settled(gm), picture_of(pending, pending.caption, 1)
    with QPainter(picture) as painter:
        painter.translate(gm.screen.table.viewport().mapTo(gm.window, at))
        painter.drawPixmap(-held_at, chip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor("black"))
        painter.setBrush(QColor("white"))
        painter.drawPolygon([QPoint(*corner) for corner in POINTER])
    gm.abandon()
    return picture


def corrections(gm):
    gm.press("Z")
    gm.type("9")
    settled(gm)
    return gm.dialog.grab()


def encounters(gm):
    gm.press("Ctrl+2", "Ctrl+N")
    gm.type("The Foundry")
    gm.press("Return")
    for line in ("grafted", "crucible", "2 blister"):
        gm.type(line)
        gm.press("Return")
    return settled(gm)


def bestiary(gm):
    gm.press("Ctrl+3")
    gm.type("hive")
    return settled(gm)


def forecast(gm):
    encounters(gm)
    gm.press("Ctrl+5")
    return settled(gm)


def player_display(gm):
    gm.press("F5")
    gm.app.player_display.display.resize(1280, 720)
    settled(gm)
    return gm.app.player_display.display.grab()


def paper(gm):
    gm.press("Ctrl+A", "Ctrl+P", "c")
    settled(gm)
    return gm.dialog.grab()


PICTURES = (fight, corrections, encounters, bestiary, forecast, player_display, paper)


def take(folder):
    for picture in PICTURES:
        gm = Gm(size=(1280, 760))
        gm.app.show_campaign(demo_campaign())
        gm.settle()
        assert picture(gm).save(str(folder / f"{picture.__name__.replace('_', '-')}.png"))
        gm.leave()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    init_theme(QApplication([]))
    take(Path(sys.argv[1]) if sys.argv[1:] else resource("manual", "pictures"))

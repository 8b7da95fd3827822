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
from gritkeeper.ui.board.table.drag_drop import drag_picture
from gritkeeper.ui.widgets.theme import init_theme
from tests.driver import Gm

POINTER_OUTLINE = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]
PASTED_NOTES = """Vent Lurker (ambusher)
Grit 4 / DR 2 / HITS 16
Claws 2d4 kinetic, AF vs TL 3
Spit (recharge 5-6): 1d8 corrosive, DF vs TL 2
Pounce (1/fight): knocks the target Prone.
Hides in the ducts, and drops on the last in line.

Scrap Thug: Grit 2 / DR 1 / HITS 6, pipe 1d6 kinetic, AF TL 2
"""


def grab_when_still(gm, widget=None):
    """Return a picture of the widget or the window, once the odds are in and any notice or call-out has gone."""

    def is_changing():
        return gm.app.forecast_task.is_busy or gm.notice or gm.screen.table.call_outs

    QTest.qWait(400)  # forecasts and previews start only after a pause
    gm.wait_until(lambda: not is_changing())
    return (widget or gm.window).grab()


def fight(gm):
    """Show a drag. The desktop would draw the dragged chip and the pointer, so they are painted in here."""
    gm.window.resize(1440, 900)
    pending = gm.pick_up(gm.number(9))
    point = gm.point_of("Hive Queen") + QPoint(100, 14)
    gm.hover(point)
    picture = grab_when_still(gm)
    chip, hot_spot = drag_picture(pending, pending.caption, 1)
    with QPainter(picture) as painter:
        painter.translate(gm.screen.table.viewport().mapTo(gm.window, point))
        painter.drawPixmap(-hot_spot, chip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor("black"))
        painter.setBrush(QColor("white"))
        painter.drawPolygon([QPoint(*corner) for corner in POINTER_OUTLINE])
    gm.abandon()
    return picture


def corrections(gm):
    gm.press("Z")
    gm.type("9")
    return grab_when_still(gm, gm.dialog)


def encounters(gm):
    gm.press("Ctrl+2", "Ctrl+N")
    gm.type("The Foundry")
    gm.press("Return")
    for line in ("grafted", "crucible", "2 blister"):
        gm.type(line)
        gm.press("Return")
    return grab_when_still(gm)


def bestiary(gm):
    gm.press("Ctrl+3")
    gm.type("hive")
    return grab_when_still(gm)


def journal(gm):
    gm.press("Ctrl+7")
    return grab_when_still(gm)


def forecast(gm):
    encounters(gm)
    gm.press("Ctrl+5")
    return grab_when_still(gm)


def player_display(gm):
    gm.press("F5")
    gm.player_display.resize(1280, 720)
    return grab_when_still(gm, gm.player_display)


def paper(gm):
    gm.press("Ctrl+A", "Ctrl+P", "c")
    return grab_when_still(gm, gm.dialog)


def game_editor(gm):
    gm.show_screen("rules")
    gm.click_button("New game…")
    gm.click_button("Open in the editor")
    for piece in ("Shield", "Ablating armor"):
        gm.click(gm.widget(f"Add {piece}"))
    return grab_when_still(gm, gm.dialog)


def pasting(gm):
    QApplication.clipboard().setText(PASTED_NOTES)
    gm.press("Ctrl+V")
    dialog = gm.preview()
    QTest.qWait(1000)  # the source is marked after it is shown
    return dialog.grab()


# Each function's name is the name of its picture's file.
PICTURES = (fight, corrections, encounters, bestiary, journal, forecast, player_display, paper, game_editor, pasting)


def save_pictures(folder):
    for take_picture in PICTURES:
        gm = Gm(size=(1280, 760))
        gm.app.show_campaign(demo_campaign())
        gm.settle()
        assert take_picture(gm).save(str(folder / f"{take_picture.__name__.replace('_', '-')}.png"))
        gm.leave()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    init_theme(QApplication([]))
    save_pictures(Path(sys.argv[1]) if sys.argv[1:] else resource("manual", "pictures"))

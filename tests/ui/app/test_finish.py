"""Themes, contrast, names for screen readers, and fit."""

import json
import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QWidget,
)

from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.widgets.colours import HEX
from gritkeeper.ui.widgets.labels import ElidedLabel
from gritkeeper.ui.widgets.theme import apply_theme
from tests.pictures import PICTURES
from tests.table import child_environment

HUES = "guard armor armor_2 armor_3 health alert harm"
ON = {
    "deep ground panel": f"text muted faint {HUES}",
    "active selected target raised": f"text muted {HUES}",
    "edge health_bar guard_bar armor_bar": "text",
    "guard_fill guard_lit alert_fill": "ink",
    "text guard armor health harm": "ground",
    "tick_chip": "tick_text",
    "boon_chip": "health",
    "chip": "chip_text",
}
DIALOGS = (
    "palette keys appearance players manual about print campaigns new_campaign starters export add edit condition "
    "by_hand place line_up end new_encounter correct_last restore"
)


def luminance(hex_):
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(hex_).getRgbF()[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("theme", [0, 1], ids=["dark", "light"])
def test_text_has_a_contrast_of_four_and_a_half_on_every_ground_that_it_meets(theme):
    def contrast(*pair):
        darker, lighter = sorted(luminance(HEX[name][theme]) for name in pair)
        return (lighter + 0.05) / (darker + 0.05)

    pairs = [(ink, ground) for grounds, inks in ON.items() for ground in grounds.split() for ink in inks.split()]
    assert {pair: round(contrast(*pair), 2) for pair in pairs if contrast(*pair) < 4.5} == {}


def test_the_theme_changes_at_once_follows_the_system_and_is_remembered(start, monkeypatch):
    def is_light():
        picture = gm.window.grab().toImage()
        [light] = {picture.pixelColor(*at).lightness() > 128 for at in ((700, 10), (900, 135), (5, 690), (1430, 500))}
        return light

    gm, hints = start(), QGuiApplication.styleHints()
    try:
        assert not is_light()
        # No platform that tests run on has a scheme of its own to change.
        monkeypatch.setattr(type(hints), "colorScheme", lambda _: Qt.ColorScheme.Light)
        hints.colorSchemeChanged.emit(Qt.ColorScheme.Light)
        assert is_light()
        gm.press("Ctrl+,", "Down", "Return")
        assert not is_light()
        assert start().window.preferences.theme == "dark"
    finally:
        apply_theme("dark")


def test_text_size_scales_the_window_from_the_next_start_as_far_as_the_screen_has_room(tmp_path):
    script = (
        "from gritkeeper.ui.app.launch import start; import os; app = start(None, False); "
        "print(app.window.devicePixelRatioF(), os.environ.get('QT_SCALE_FACTOR')); "
        "app.window.preferences.text_size = 150; app.close()"
    )

    def scale(width, height):
        (tmp_path / "screens.json").write_text(json.dumps({"screens": [{"width": width, "height": height}]}))
        env = child_environment(QT_QPA_PLATFORM="offscreen:configfile=screens.json")
        return subprocess.run(
            [sys.executable, "-c", script], env=env, cwd=tmp_path, capture_output=True, text=True
        ).stdout

    screens = (1920, 1080), (1920, 1080), (1280, 720), (1120, 630)
    assert [scale(*each) for each in screens] == ["1.0 None\n", "1.5 None\n", "1.1 None\n", "1.0 None\n"]


def test_the_layout_is_remembered(start):
    gm = start()
    gm.app.restore_layout()
    gm.press("L", "Shift+C", "Ctrl+3")
    folded = gm.screen.log.folded
    gm.app.screens["bestiary"].order.setCurrentIndex(1)
    gm = start()
    gm.app.restore_layout()
    assert (gm.app.current_screen.name, gm.app.screens["bestiary"].order.currentIndex()) == ("bestiary", 1)
    gm.press("Ctrl+1")
    assert (gm.screen.log.folded, gm.tray.conditions.isVisible()) == (folded, True)


def pages(gm):
    """Every screen in every game, and the dialogs, at 1280 by 720."""
    gm.window.resize(1280, 720)
    for id_ in gm.campaign.encounter_summaries():
        gm.encounter.switch_to(id_)
        yield f"fight {id_}", gm.window
        gm.press("E")
        yield f"form {id_}", gm.dialog
        gm.press("Escape")
    for name in SCREENS[1:]:
        gm.app.show_screen(name)
        yield name, gm.window
    for row in range(1, gm.app.current_screen.contents.count()):
        gm.app.current_screen.contents.setCurrentRow(row)
        yield f"rules {row}", gm.window
    gm.app.show_screen("fight")
    for id_ in DIALOGS.split():
        gm.menu(id_)
        yield id_, gm.dialog
        gm.dialog.reject()
    gm.menu("starters")
    gm.press("Return")
    yield "import", gm.preview()


def is_control(widget):
    kinds = QAbstractButton | QLineEdit | QComboBox | QAbstractScrollArea
    return (
        isinstance(widget, kinds)
        and not isinstance(widget, QScrollArea | QHeaderView)
        and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
    )


def is_clipped(widget, top):
    if not isinstance(widget, QPushButton | QLabel) or isinstance(widget, ElidedLabel) or not widget.text():
        return False
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    right = widget.mapTo(top, QPoint(widget.width(), 0)).x()
    return widget.minimumSizeHint().width() > widget.width() or right > top.width()


def test_every_control_has_a_name_and_nothing_is_clipped(demo):
    faults = []
    for page, top in pages(demo):
        for _ in range(6):  # layouts settle over several passes of the event loop
            QApplication.processEvents()
        assert (page, top.width() <= 1280, top.height() <= 720) == (page, True, True)
        for widget in (each for each in top.findChildren(QWidget) if each.isVisible() and each.window() is top):
            name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
            if isinstance(widget, QComboBox):  # some systems give its value as its name
                name = widget.accessibleName()
            if is_control(widget) and not any(map(str.isalnum, name)) and not isinstance(widget.parent(), QLineEdit):
                faults.append((page, "nameless", type(widget).__name__, name))
            if is_clipped(widget, top):
                faults.append((page, "clipped", widget.text()))
    assert not faults, str(faults)


def test_a_screen_reader_is_given_each_painted_gauge(demo):
    table = QAccessible.queryAccessibleInterface(demo.screen.table)
    names = {table.child(at).text(QAccessible.Text.Name) for at in range(table.childCount())}
    assert {"Grit 4 of 6", "DR 3 of 6", "HITS 33 of 40"} <= names
    assert demo.screen.inspector.cards.accessibleName() == "Grit 4 of 6; DR 3 of 6; HITS 33 of 40"


@pytest.mark.parametrize("screen", SCREENS[:-1])
def test_every_list_has_a_context_menu(demo, screen):
    demo.app.show_screen(screen)
    demo.settle()
    views = [
        each
        for each in demo.app.current_screen.findChildren(QAbstractItemView)
        if each.isVisible() and not isinstance(each, QHeaderView)
    ]
    for view in (each for each in views if each.model().rowCount()):
        at = view.visualRect(view.model().index(0, int(view.model().hasIndex(0, 1)))).center()
        QApplication.sendEvent(
            view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, view.viewport().mapToGlobal(at))
        )
        menu = QApplication.activePopupWidget()
        assert menu, view.accessibleName()
        assert any(action.isEnabled() and action.text() for action in menu.actions())
        menu.close()
    assert views


@pytest.mark.parametrize(
    ("screen", "empty", "page"),
    [
        ("fight", "Nobody is in this fight yet", "Running a fight"),
        ("encounters", "Nobody is in it yet", "Encounters"),
        ("bestiary", "The bestiary is empty", "The bestiary"),
        ("party", "The party is empty", "The party"),
        ("rules", "This campaign", "The Rules screen"),
    ],
)
def test_an_empty_screen_says_what_to_do_and_f1_opens_its_page(gm, screen, empty, page):
    gm.app.show_screen(screen)
    gm.settle()
    assert empty in gm.shown_text(gm.app.current_screen)
    gm.press("F1")
    assert gm.dialog.contents.currentItem().text() == page


def test_the_manual_shows_each_picture_that_is_taken_for_it(gm):
    gm.press("F1")
    manual, shown = gm.dialog, set()
    for row in range(manual.contents.count()):
        manual.contents.setCurrentRow(row)
        for name in re.findall(r'<img src="(.*?)"', manual.page.toHtml()):
            assert 0 < manual.page.loadResource(2, name).width() < manual.page.viewport().width()
            shown.add(name)
    assert shown == {f"pictures/{each.__name__.replace('_', '-')}.png" for each in PICTURES}

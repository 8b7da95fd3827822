"""Contrast, names for screen readers, context menus, and text that fits a small window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QContextMenuEvent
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

ACCENTS = "guard armor armor_2 armor_3 health alert harm"
# The names of the background colours, and of the text colours that are drawn on them.
TEXT_ON_BACKGROUND = {
    "deep ground panel": f"text muted faint {ACCENTS}",
    "active selected target raised": f"text muted {ACCENTS}",
    "edge health_bar guard_bar armor_bar": "text",
    "guard_fill guard_lit alert_fill": "ink",
    "text guard armor health harm": "ground",
    "tick_chip": "tick_text",
    "boon_chip": "health",
    "chip": "chip_text",
}
DIALOG_ACTIONS = (
    "palette keys appearance players manual about print campaigns new_campaign starters export add edit condition "
    "by_hand place line_up end new_encounter correct_last restore"
)


def luminance(hex_):
    """Return the relative luminance that WCAG defines."""
    channels = QColor(hex_).getRgbF()[:3]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("theme", [0, 1], ids=["dark", "light"])
def test_text_has_a_contrast_of_at_least_four_and_a_half_on_each_of_its_backgrounds(theme):
    def contrast(*pair):
        darker, lighter = sorted(luminance(HEX[name][theme]) for name in pair)
        return (lighter + 0.05) / (darker + 0.05)

    pairs = [
        (text, background)
        for backgrounds, texts in TEXT_ON_BACKGROUND.items()
        for background in backgrounds.split()
        for text in texts.split()
    ]
    assert {pair: round(contrast(*pair), 2) for pair in pairs if contrast(*pair) < 4.5} == {}


def visit_every_page(gm):
    """Show each game's fight, each screen and each dialog at 1280 by 720, and yield its name and its window."""
    gm.window.resize(1280, 720)
    for id_ in gm.campaign.encounter_summaries():
        gm.encounter.switch_to(id_)
        yield f"fight {id_}", gm.window
        gm.press("E")
        yield f"form {id_}", gm.dialog
        gm.press("Escape")
    for name in SCREENS[1:]:
        gm.show_screen(name)
        yield name, gm.window
    rules_pages = gm.control("Pages")
    for row in range(1, rules_pages.count()):
        rules_pages.setCurrentRow(row)
        yield f"rules {row}", gm.window
    gm.show_screen("fight")
    for id_ in DIALOG_ACTIONS.split():
        gm.menu(id_)
        yield id_, gm.dialog
        gm.dialog.reject()
    gm.menu("starters")
    gm.press("Return")
    yield "import", gm.preview()


def needs_a_name(widget):
    kinds = QAbstractButton | QLineEdit | QComboBox | QAbstractScrollArea
    return (
        isinstance(widget, kinds)
        and not isinstance(widget, QScrollArea | QHeaderView)
        and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
        and not isinstance(widget.parent(), QLineEdit)
    )


def accessible_name(widget):
    if isinstance(widget, QComboBox):  # some systems give its value as its name
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def is_clipped(widget, top):
    if not isinstance(widget, QPushButton | QLabel) or isinstance(widget, ElidedLabel) or not widget.text():
        return False
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    right = widget.mapTo(top, QPoint(widget.width(), 0)).x()
    return widget.minimumSizeHint().width() > widget.width() or right > top.width()


def test_every_control_has_a_name_and_nothing_is_clipped(demo):
    faults = []
    for page, top in visit_every_page(demo):
        for _ in range(6):  # layouts settle over several passes of the event loop
            QApplication.processEvents()
        assert top.width() <= 1280, page
        assert top.height() <= 720, page
        for widget in (each for each in top.findChildren(QWidget) if each.isVisible() and each.window() is top):
            name = accessible_name(widget)
            if needs_a_name(widget) and not any(map(str.isalnum, name)):
                faults.append((page, "nameless", type(widget).__name__, name))
            if is_clipped(widget, top):
                faults.append((page, "clipped", widget.text()))
    assert not faults, str(faults)


def test_a_screen_reader_is_given_each_painted_gauge(demo):
    table = QAccessible.queryAccessibleInterface(demo.combatant_table)
    names = {table.child(at).text(QAccessible.Text.Name) for at in range(table.childCount())}
    assert {"Grit 4 of 6", "DR 3 of 6", "HITS 33 of 40"} <= names
    assert demo.inspector.cards.accessibleName() == "Grit 4 of 6; DR 3 of 6; HITS 33 of 40"


@pytest.mark.parametrize("screen", SCREENS[:-1])
def test_every_list_has_a_context_menu(demo, screen):
    demo.show_screen(screen)
    views = [view for view in demo.visible_widgets(QAbstractItemView) if not isinstance(view, QHeaderView)]
    assert views
    for view in (view for view in views if view.model().rowCount()):
        model, viewport = view.model(), view.viewport()
        column = 1 if model.hasIndex(0, 1) else 0
        point = view.visualRect(model.index(0, column)).center()
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point))
        QApplication.sendEvent(viewport, event)
        menu = QApplication.activePopupWidget()
        assert menu, view.accessibleName()
        assert any(action.isEnabled() and action.text() for action in menu.actions())
        menu.close()

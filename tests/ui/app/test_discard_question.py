"""Esc asks before it discards what was typed in a dialog."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

QUESTION = "Discard what you typed?"


@pytest.mark.parametrize("action", ["add", "edit", "notes", "line_up", "condition", "new_campaign", "by_hand"])
def test_esc_asks_only_if_something_was_typed(demo, action):
    demo.menu(action)
    demo.press("Escape")
    assert demo.dialog is None
    demo.menu(action)
    if action == "line_up":
        next(iter(demo.dialog.fields.values())).setFocus()
    demo.type("77")
    demo.press("Escape")
    assert QUESTION in demo.shown_text(demo.dialog)
    done = demo.encounter.done
    demo.press("Escape")
    assert (demo.dialog, demo.encounter.done) == (None, done)


def test_typing_hides_the_question_and_the_next_esc_asks_it_again(gm):
    gm.menu("add")
    gm.type("Ogr")
    gm.press("Escape")
    gm.type("e")
    assert QUESTION not in gm.shown_text(gm.dialog)
    gm.fill(stats_hits=9)
    gm.press("Escape", "Return")
    assert gm.names == ["Ogre"]


def test_neither_a_held_esc_nor_the_close_button_discards_without_asking(gm):
    gm.menu("add")
    gm.type("Ogre")
    dialog = gm.dialog
    dialog.windowHandle().close()
    auto_repeat = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Escape, Qt.KeyboardModifier.NoModifier, "", True)
    QApplication.sendEvent(dialog, auto_repeat)
    assert gm.dialog.form.read()["name"] == "Ogre"
    gm.click_button("Discard")
    assert gm.dialog is None


def test_esc_closes_the_empty_form_that_follows_add_and_another(gm):
    gm.menu("add")
    gm.fill(name="Ogre", stats_hits=9)
    gm.press("Ctrl+Return", "Escape")
    assert (gm.dialog, gm.names) == (None, ["Ogre"])

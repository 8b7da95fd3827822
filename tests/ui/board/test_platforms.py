"""What differs on macOS, on Windows and on other keyboards, as nearly as any one system can show it."""

import os
import sys

import pytest
from PySide6.QtCore import QDir, QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.ui.actions.menu_action import SCREENS, SCREENS_BY_KEY
from gritkeeper.ui.printing import print_dialog
from tests.table import grit_profile, pdf_pages


def press_with_ctrl_on_azerty(widget, key_index):
    """Send Ctrl and a key of the number row, counted from 0. X11's scan codes for that row start at 10."""
    character = "&é\"'(-è"[key_index]
    key, ctrl = ord(character.upper()), Qt.KeyboardModifier.ControlModifier
    QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, key, ctrl, 10 + key_index, 0, 0, character))


def test_the_status_corner_stays_in_view_when_the_system_takes_the_menus(demo):
    demo.window.menuBar().hide()
    demo.window.resize(demo.window.minimumSize())
    demo.settle()
    corner = demo.app.status_corner
    shown = [button.text() for button in corner.findChildren(QPushButton) if button.isVisible()]
    assert shown == ["Start my campaign", "Player display"]
    assert corner.mapTo(demo.window, corner.rect().topRight()).x() == demo.window.width() - 1


@pytest.mark.skipif(sys.platform != "linux", reason="these are the key codes of X11 and Wayland")
def test_ctrl_and_the_number_row_changes_screens_on_azerty(demo):
    def press(key_index):
        press_with_ctrl_on_azerty(demo.settle(), key_index)
        return demo.app.current_screen.name

    assert [press(key_index) for key_index in (1, 2, 3, 4, 5, 6, 0)] == [*SCREENS_BY_KEY[1:], "fight"]
    demo.app.actions.rebind(
        next(action for action in demo.app.actions.declared if action.id == "show_rules"), [QKeySequence("Ctrl+2")]
    )
    assert press(1) == "rules"


@pytest.mark.skipif(sys.platform != "linux", reason="these are the key codes of X11 and Wayland")
@pytest.mark.parametrize("screen", SCREENS)
def test_no_kind_of_widget_keeps_azertys_ctrl_and_number_row_for_itself(demo, screen):
    widgets = demo.show_screen(screen).findChildren(QWidget)
    usable = (widget for widget in widgets if widget.isVisible() and widget.isEnabled())
    kinds = {type(widget): widget for widget in usable if widget.focusPolicy() != Qt.FocusPolicy.NoFocus}
    digits, kinds_that_keep_it = [], set()
    demo.window.ctrl_digit_pressed.disconnect()
    demo.window.ctrl_digit_pressed.connect(digits.append)
    for kind, widget in kinds.items():
        for key_index in range(6):
            digits.clear()
            press_with_ctrl_on_azerty(widget, key_index)
            if digits != [key_index + 1]:
                kinds_that_keep_it.add(kind.__name__)
    assert (len(kinds) > 1, kinds_that_keep_it) == (True, set())


def test_a_macs_delete_key_removes_from_the_lineup(gm):
    gm.add("Goblin")
    gm.show_screen("encounters").lineup.setFocus()
    gm.press("Backspace")
    assert gm.names == []


def test_a_macs_delete_key_in_the_editor_does_not_delete_the_statblock(gm):
    gm.add_statblocks(grit_profile("Wolf"))
    bestiary_screen = gm.show_screen("bestiary")
    gm.app.actions.by_id["delete_statblock"].setShortcut(QKeySequence("Backspace"))  # as a Mac's menu takes it
    bestiary_screen.editor.form.editor("side").widget.setFocus()
    gm.press("Backspace")
    assert gm.bestiary == ["Wolf"]


def test_windows_print_to_file_port_goes_to_the_driver(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sent = []

    def paint(printer, title, pages):
        sent.append(printer)
        return iter([1])

    monkeypatch.setattr(print_dialog, "paint", paint)
    demo.press("Ctrl+P")
    printer = QPrinter()
    printer.setOutputFileName("FILE:")
    demo.dialog.send_to(printer)
    assert (sent[-1] is printer, demo.dialog.status.text()) == (True, "Sent to the printer")
    assert "FILE:" not in [path.name for path in tmp_path.iterdir()]


def test_the_pdf_for_a_macs_preview_is_complete_by_the_next_pass_of_the_event_loop(gm, tmp_path, monkeypatch):
    gm.add_statblocks(*(grit_profile(f"Beast {number}", notes="Word " * 100) for number in range(200)))
    gm.press("Ctrl+P")
    which = gm.widget("Which")
    which.setCurrentIndex(which.count() - 1)
    path, seen, printer = tmp_path / "preview.pdf", [], QPrinter()
    printer.setOutputFileName(str(path))
    QTimer.singleShot(0, lambda: seen.append(path.exists()))
    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        mac.setattr(QDir, "tempPath", lambda: str(tmp_path))
        gm.dialog.send_to(printer)
    gm.settle()
    assert (seen, gm.window.preferences.pdf_folder) == ([True], "")
    assert "Beast 199" in "".join(pdf_pages(path))


def test_an_export_to_a_folder_that_windows_denies_fails_at_once(table, tmp_path, monkeypatch):
    """On Windows a denied folder looks writable, so `tempfile` would keep trying other names in it."""
    tries = []

    def deny(path, *arguments, **options):
        tries.append(path)
        assert len(tries) < 5
        raise PermissionError(13, "Access is denied")

    table.add_statblocks(grit_profile("Wolf"))
    writing = write_json(table.campaign, [table.key("Wolf")], tmp_path / "out.json")
    with monkeypatch.context() as windows:
        windows.setattr("tempfile._os", type("os", (), {**vars(os), "name": "nt", "mkdir": deny}))
        windows.setattr(type(tmp_path), "open", deny)
        with pytest.raises(Refusal, match="Access is denied"):
            list(writing)

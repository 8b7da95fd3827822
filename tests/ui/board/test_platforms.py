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
from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.printing import print_dialog
from tests.table import grit_profile, pdf_pages


def press_with_ctrl_on_azerty(widget, place):
    character = "&é\"'(-"[place]
    key, ctrl = ord(character.upper()), Qt.KeyboardModifier.ControlModifier
    QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, key, ctrl, 10 + place, 0, 0, character))


def test_the_corner_stays_in_view_when_the_system_takes_the_menus(demo):
    demo.window.menuBar().hide()
    demo.window.resize(demo.window.minimumSize())
    demo.settle()
    corner = demo.app.status_corner
    shown = [each.text() for each in corner.findChildren(QPushButton) if each.isVisible()]
    assert shown == ["Start my campaign", "Player display"]
    assert corner.mapTo(demo.window, corner.rect().topRight()).x() == demo.window.width() - 1


@pytest.mark.skipif(sys.platform != "linux", reason="these are the key codes of X11 and Wayland")
def test_ctrl_and_the_number_row_changes_screens_on_azerty(demo):
    def press(place):
        press_with_ctrl_on_azerty(demo.settle(), place)
        return demo.app.current_screen.name

    assert [press(place) for place in (1, 2, 3, 4, 5, 0)] == [*SCREENS[1:], "fight"]
    demo.app.actions.rebind(
        next(each for each in demo.app.actions.declared if each.id == "show_rules"), [QKeySequence("Ctrl+2")]
    )
    assert press(1) == "rules"


@pytest.mark.skipif(sys.platform != "linux", reason="these are the key codes of X11 and Wayland")
@pytest.mark.parametrize("screen", SCREENS)
def test_no_kind_of_widget_keeps_azertys_ctrl_and_number_row_for_itself(demo, screen):
    demo.app.show_screen(screen)
    demo.settle()
    shown = (each for each in demo.app.current_screen.findChildren(QWidget) if each.isVisible() and each.isEnabled())
    kinds = {type(each): each for each in shown if each.focusPolicy() != Qt.FocusPolicy.NoFocus}
    heard, deaf = [], set()
    demo.window.ctrl_digit_pressed.disconnect()
    demo.window.ctrl_digit_pressed.connect(heard.append)
    for kind, widget in kinds.items():
        for place in range(6):
            heard.clear()
            press_with_ctrl_on_azerty(widget, place)
            if heard != [place + 1]:
                deaf.add(kind.__name__)
    assert (len(kinds) > 1, deaf) == (True, set())


def test_a_macs_delete_key_removes_from_the_lineup(gm):
    gm.add("Goblin")
    gm.app.show_screen("encounters")
    gm.app.screens["encounters"].lineup.setFocus()
    gm.press("Backspace")
    assert gm.names == []


def test_a_macs_delete_key_in_the_editor_does_not_delete_the_statblock(gm):
    gm.add_statblocks(grit_profile("Wolf"))
    gm.app.show_screen("bestiary")
    gm.app.actions.by_id["delete_statblock"].setShortcut(QKeySequence("Backspace"))  # as a Mac's menu takes it
    gm.app.screens["bestiary"].editor.form.editor("side").widget.setFocus()
    gm.press("Backspace")
    assert gm.bestiary == ["Wolf"]


def test_windows_print_to_file_port_goes_to_the_driver(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sent = []
    monkeypatch.setattr(print_dialog, "paint", lambda printer, title, pages: iter([sent.append(printer) or 1]))
    demo.press("Ctrl+P")
    printer = QPrinter()
    printer.setOutputFileName("FILE:")
    demo.dialog.send_to(printer)
    assert (sent[-1] is printer, demo.dialog.status.text()) == (True, "Sent to the printer")
    assert "FILE:" not in [path.name for path in tmp_path.iterdir()]


def test_the_pdf_for_a_macs_preview_is_whole_by_the_next_pass_of_the_event_loop(gm, tmp_path, monkeypatch):
    gm.add_statblocks(*(grit_profile(f"Beast {number}", notes="Word " * 100) for number in range(200)))
    gm.press("Ctrl+P")
    gm.dialog.which.setCurrentIndex(gm.dialog.which.count() - 1)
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
    """There a denied folder passes for writable, and `tempfile` goes on trying other names in it."""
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

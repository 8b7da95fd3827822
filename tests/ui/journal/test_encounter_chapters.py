import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.game_nights import Calendar


@pytest.fixture
def screen(gm):
    for name in "ABC":
        gm.campaign.new_encounter(name)
    gm.campaign.delete_encounter(1)
    screen = gm.show_screen("encounters")
    screen.outlooks.stop()
    return screen


@pytest.fixture
def drag(gm, screen, monkeypatch):
    """A function that drags one row to that part of the height of another."""

    def point(name, depth):
        rect = view.visualRect(view.model().index(names(gm).index(name), 0))
        return QPoint(60, rect.top() + round(rect.height() * depth))

    def drag(name, target, depth=0.5):
        def drop(operation, _actions):
            for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
                gm._deliver(view.viewport(), kind, point(target, depth), operation.mimeData())

        monkeypatch.setattr(QDrag, "exec", drop)
        start = point(name, 0.5)
        QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(view.viewport(), start + QPoint(30, 0))
        QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(30, 0))

    view = screen.encounters
    return drag


def names(gm):
    return [text.partition("\n")[0] for [text] in gm.rows_of("Encounters")]


def menu_texts(gm, button):
    gm.click(button)
    texts = [item.text() for item in button.popup_menu.actions()]
    button.popup_menu.close()
    return texts


def test_dragging_into_chapters_and_into_an_order_and_undoing_it_all(gm, screen, drag):
    for _ in range(2):
        gm.menu("new_chapter")
        gm.press("Return")
    drag("A", "Chapter 2")
    drag("C", "A", 0.1)
    assert names(gm) == ["B", "Chapter 1", "Chapter 2", "A", "C"]
    drag("C", "A", 0.1)
    assert "your own order" in gm.notice
    drag("Chapter 2", "Chapter 1", 0.2)
    drag("B", "C", 0.9)
    assert names(gm) == ["Chapter 2", "C", "B", "A", "Chapter 1"]
    drag("A", "Chapter 2", 0.1)
    assert names(gm) == ["A", "Chapter 2", "C", "B", "Chapter 1"]
    gm.press(*["Ctrl+Z"] * 8)
    assert (names(gm), screen.encounter.done) == (["A", "B", "C"], 0)


def test_chapters_by_keyboard(gm, screen):
    gm.click_cell("Encounters", 0)
    gm.press("Ctrl+Shift+M", "Down", "Return")
    gm.type("Docks")
    gm.press("Return")
    assert names(gm) == ["B", "C", "Docks", "A"]
    gm.press("Left", "Left")
    assert (names(gm), screen.title.text()) == (["B", "C", "Docks"], "A")
    gm.menu("rename_chapter")
    gm.type("Port")
    gm.press("Return", "Up", "Alt+Down")
    assert (names(gm), screen.title.text()) == (["B", "Port", "C", "A"], "C")
    gm.press("Alt+Down", "Ctrl+N", "Return")
    assert names(gm) == ["B", "Port", "A", "C", "Encounter 4"]
    gm.click_cell("Encounters", 1)
    assert names(gm) == ["B", "Port"]
    gm.menu("remove_chapter")
    assert names(gm) == ["B", "A", "C", "Encounter 4"]


def test_an_archived_encounter_leaves_the_menus_and_comes_back(gm, screen):
    gm.click_cell("Encounters", 0)
    gm.menu("archive_encounter")
    assert (names(gm), screen.title.text()) == (["B", "C", "Archived"], "B")
    gm.press("Ctrl+Z")
    assert (names(gm), screen.title.text()) == (["A", "B", "C"], "A")
    gm.press("Ctrl+Y")
    for name in ("forecast", "fight"):
        other = gm.show_screen(name)
        texts = menu_texts(gm, getattr(other, "top_bar", other).encounters)
        assert ("A" in texts, "B" in texts) == (False, True)
    gm.show_screen("encounters").show_encounter(2)
    assert (names(gm), gm.selected_rows("Encounters")) == (["B", "C", "Archived", "A"], ["A\nPrepared"])
    gm.choose(screen.list_pane.arrange_button, "Bring back from the archive")
    assert names(gm) == ["A", "B", "C"]


def test_a_played_encounter_has_its_date_and_stays_in_the_journal_when_archived(gm, monkeypatch):
    id_ = Calendar(gm, monkeypatch).play("Docks", "03-06 20:00")
    view = gm.show_screen("encounters").encounters
    assert "Friday 6 March 2026" in view.model().index(1, 0).data(Qt.ItemDataRole.AccessibleTextRole)
    gm.menu("archive_finished")
    assert names(gm) == ["First encounter", "Archived"]
    view.customContextMenuRequested.emit(QPoint(20, 20))
    assert "Move to chapter" in [item.text() for item in QApplication.activePopupWidget().actions()]
    QApplication.activePopupWidget().close()
    assert gm.show_screen("journal").night.encounters == (id_,)

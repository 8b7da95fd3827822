from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication

from gritkeeper.ui.actions.menu_action import SCREENS
from tests.table import grit_profile, pdf_pages


def names(gm):
    return [card.name for card in gm.app.screens["bestiary"].cards.rows.items]


def edit(gm, typed):
    gm.press("Ctrl+3")
    gm.type(typed)
    gm.press("Return")
    return gm.app.screens["bestiary"].editor


def test_the_statblock_and_the_advice_follow_the_typing_and_leaving_saves_it(demo, qtbot):
    editor = edit(demo, "hive qeuen")
    demo.type("Brood Mother")
    editor.form.editor("stats", "grit").write(30)
    qtbot.waitUntil(lambda: editor.paper.toPlainText().split()[:2] == ["Brood", "Mother"])
    assert editor.advice.isVisible()
    editor.form.editor("tags").widget.setText("chapter two, hive")
    demo.press("Ctrl+1")
    saved = demo.statblock("Brood Mother").profile
    assert (saved.stats.grit, saved.tags, demo.target("Hive Queen").stats.grit) == (30, ("chapter two", "hive"), 8)


def test_undo_acts_on_the_history_of_the_screen_in_view(demo):
    demo.press("7", "Return")
    edit(demo, "drone").form.editor("stats", "hits").write(6)
    demo.press("Ctrl+1", "Ctrl+Z")
    assert (demo.notice, demo.statblock("Drone").profile.stats.hits) == ("Undone: 7 kinetic to Hive Queen", 6)
    demo.press("Ctrl+3", "Ctrl+Z")
    assert (demo.notice, demo.app.screens["bestiary"].editor.form.read()["stats"]["hits"]) == ("Undone: edit Drone", 4)


def test_a_wrong_field_says_so_and_the_rest_is_saved(demo):
    editor = edit(demo, "drone")
    editor.form.write({"stats": {"hits": "lots"}, "notes": "Hums."})
    editor.live.flush()
    assert "HITS must be a whole number." in demo.shown_text(editor)
    saved = demo.statblock("Drone").profile
    assert (saved.stats.hits, saved.notes) == (4, "Hums.")


def test_new_duplicate_sort_delete_and_undo(gm, qtmodeltester):
    qtmodeltester.check(gm.app.screens["bestiary"].cards.rows)
    gm.add_statblocks(grit_profile("Wolf", hits=11))
    gm.press("Ctrl+3")
    gm.type("Asp")
    gm.press("Ctrl+N", "Ctrl+D")
    gm.type("Adder")
    gm.press("Ctrl+F", "Del")
    gm.app.screens["bestiary"].leave()
    assert names(gm) == ["Adder", "Asp", "Wolf"]
    gm.app.screens["bestiary"].order.setCurrentText("Toughest")
    assert names(gm)[0] == "Wolf"
    gm.app.screens["bestiary"].cards.setFocus()
    gm.press("Ctrl+A", "Del")
    assert (gm.bestiary, "The bestiary is empty" in gm.shown_text(gm.app.screens["bestiary"])) == ([], True)
    gm.press("Ctrl+Z")
    assert gm.bestiary == ["Adder", "Asp", "Wolf"]


def test_a_portrait_is_stored_in_the_file_and_shows_in_the_fight(gm, tmp_path):
    picture = QImage(2000, 1000, QImage.Format.Format_RGB32)
    picture.fill("red")
    picture.save(str(tmp_path / "wolf.png"))
    (tmp_path / "text.png").write_text("no picture")
    gm.add_statblocks(grit_profile("Wolf"))
    editor = edit(gm, "wolf")
    editor.set_portrait(tmp_path / "text.png")
    assert gm.notice.startswith("Could not read text.png as a picture")
    gm.tool("Portrait…", editor)
    gm.name_the_file(tmp_path / "wolf.png")
    (tmp_path / "wolf.png").unlink()
    stored = QImage.fromData(gm.campaign.statblocks.portrait(gm.statblock("Wolf").profile.portrait))
    assert stored.size().toTuple() == (512, 256)
    paper = editor.paper.grab().toImage()
    assert paper.pixelColor(paper.width() - 50, 35).green() < 20
    gm.press("Ctrl+B", "Ctrl+1")
    gm.select("Wolf")
    assert gm.screen.inspector.portrait.isVisible()


def test_odd_names_are_shown_and_printed_as_typed(gm, tmp_path):
    odd = ['<b>Ogre</b> & "Co"', "=1+1", "Ærøskøbing"]
    gm.add_statblocks(*map(grit_profile, odd))
    assert edit(gm, "<b>").paper.toPlainText().split("\n")[1].startswith(odd[0])
    gm.app.screens["bestiary"].field.clear()
    gm.press("Ctrl+P")
    gm.dialog.which.setCurrentIndex(1)
    gm.dialog.save_pdf(tmp_path / "all.pdf")
    assert all(name in pdf_pages(tmp_path / "all.pdf")[0] for name in odd)


def test_every_screen_fits_the_smallest_window(demo):
    for name in SCREENS:
        demo.app.show_screen(name)
        demo.window.resize(demo.window.minimumSize())
        demo.settle()
        assert (
            demo.app.current_screen.layout().minimumSize().boundedTo(demo.app.current_screen.size())
            == demo.app.current_screen.layout().minimumSize()
        ), name


def test_neither_the_wheel_nor_del_does_harm_in_the_editor(demo):
    side = edit(demo, "drone").form.editor("side")
    at, nothing = QPointF(5, 5), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase)
    QApplication.sendEvent(side.widget, QWheelEvent(at, at, QPoint(), QPoint(0, -120), *nothing, False))
    side.widget.setFocus()
    demo.press("Del")
    assert (side.read(), "Drone" in demo.bestiary) == ("enemy", True)

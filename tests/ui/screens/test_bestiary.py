"""The Bestiary screen and its statblock editor."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QTableView

from gritkeeper.ui.actions.menu_action import SCREENS
from tests.table import grit_profile, pdf_pages


def listed_names(gm):
    return [text.splitlines()[0] for [text] in gm.rows_of("Bestiary")]


def open_editor(gm, search):
    gm.press("Ctrl+3")
    gm.type(search)
    gm.press("Return")


def statblock_text(gm):
    return gm.control("Statblock").toPlainText()


def test_the_statblock_and_the_advice_follow_the_typing_and_leaving_saves_it(demo):
    open_editor(demo, "hive qeuen")
    demo.type("Brood Mother")
    demo.editor("stats", "grit").write(30)
    demo.wait_until(lambda: statblock_text(demo).split()[:2] == ["Brood", "Mother"])
    assert demo.in_view.editor.advice.isVisible()
    demo.editor("tags").widget.setText("chapter two, hive")
    demo.press("Ctrl+1")
    saved = demo.statblock("Brood Mother").profile
    assert (saved.stats.grit, saved.tags, demo.target("Hive Queen").stats.grit) == (30, ("chapter two", "hive"), 8)


def test_undo_acts_on_the_history_of_the_screen_in_view(demo):
    demo.press("7", "Return")
    open_editor(demo, "drone")
    demo.editor("stats", "hits").write(6)
    demo.press("Ctrl+1", "Ctrl+Z")
    assert (demo.notice, demo.statblock("Drone").profile.stats.hits) == ("Undone: 7 kinetic to Hive Queen", 6)
    demo.press("Ctrl+3", "Ctrl+Z")
    assert (demo.notice, demo.editor("stats", "hits").read()) == ("Undone: edit Drone", 4)


def test_a_wrong_field_says_so_and_the_rest_is_saved(demo):
    open_editor(demo, "drone")
    demo.form.write({"stats": {"hits": "lots"}, "notes": "Hums."})
    demo.autosave_now()
    assert "HITS must be a whole number." in demo.text_in_view()
    saved = demo.statblock("Drone").profile
    assert (saved.stats.hits, saved.notes) == (4, "Hums.")


def test_statblocks_are_created_duplicated_sorted_and_deleted_and_undo_restores_them(gm, qtmodeltester):
    qtmodeltester.check(gm.app.screens["bestiary"].findChild(QTableView).model())
    gm.add_statblocks(grit_profile("Wolf", hits=11))
    gm.press("Ctrl+3")
    gm.type("Asp")
    gm.press("Ctrl+N", "Ctrl+D")
    gm.type("Adder")
    gm.press("Ctrl+F", "Del")
    gm.autosave_now()
    assert listed_names(gm) == ["Adder", "Asp", "Wolf"]
    gm.pick_option("Sort by", "Toughest")
    assert listed_names(gm)[0] == "Wolf"
    gm.control("Bestiary").setFocus()
    gm.press("Ctrl+A", "Del")
    assert (gm.bestiary, "The bestiary is empty" in gm.text_in_view()) == ([], True)
    gm.press("Ctrl+Z")
    assert gm.bestiary == ["Adder", "Asp", "Wolf"]


def test_a_portrait_is_stored_in_the_file_and_shows_in_the_fight(gm, tmp_path):
    picture = QImage(2000, 1000, QImage.Format.Format_RGB32)
    picture.fill("red")
    picture.save(str(tmp_path / "wolf.png"))
    (tmp_path / "text.png").write_text("no picture")
    gm.add_statblocks(grit_profile("Wolf"))
    open_editor(gm, "wolf")
    gm.click_button("Portrait…")
    gm.name_the_file(tmp_path / "text.png")
    assert gm.notice.startswith("Could not read text.png as a picture")
    gm.click_button("Portrait…")
    gm.name_the_file(tmp_path / "wolf.png")
    (tmp_path / "wolf.png").unlink()
    stored = QImage.fromData(gm.campaign.statblocks.portrait(gm.statblock("Wolf").profile.portrait))
    assert stored.size().toTuple() == (512, 256)
    preview = gm.control("Statblock").grab().toImage()
    assert preview.pixelColor(40, 30).green() < 20
    gm.press("Ctrl+B", "Ctrl+1")
    gm.select("Wolf")
    assert gm.control("Portrait of Wolf").isVisible()


def test_odd_names_are_shown_and_printed_as_typed(gm, tmp_path):
    odd = ['<b>Ogre</b> & "Co"', "=1+1", "Ærøskøbing"]
    gm.add_statblocks(*map(grit_profile, odd))
    open_editor(gm, "<b>")
    assert statblock_text(gm).split("\n")[1].startswith(odd[0])
    gm.control("Search the bestiary").clear()
    gm.press("Ctrl+P")
    gm.control("Which").setCurrentIndex(1)
    gm.dialog.save_pdf(tmp_path / "all.pdf")
    assert all(name in pdf_pages(tmp_path / "all.pdf")[0] for name in odd)


def test_every_screen_fits_the_smallest_window(demo):
    for name in SCREENS:
        screen = demo.show_screen(name)
        demo.window.resize(demo.window.minimumSize())
        demo.settle()
        needed = screen.layout().minimumSize()
        assert needed.boundedTo(screen.size()) == needed, name


def test_the_wheel_changes_no_choice_in_the_editor_and_del_deletes_no_statblock(demo):
    open_editor(demo, "drone")
    side, point = demo.editor("side"), QPointF(5, 5)
    no_buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(side.widget, QWheelEvent(point, point, QPoint(), QPoint(0, -120), *no_buttons, False))
    side.widget.setFocus()
    demo.press("Del")
    assert (side.read(), "Drone" in demo.bestiary) == ("enemy", True)

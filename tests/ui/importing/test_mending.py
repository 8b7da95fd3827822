"""The import's preview: the source beside the result, and mending a row there."""

import json
from base64 import b64encode

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMessageBox

from tests.games.ships import ship

ARMOR_POINTS = "Armor Points (Altered Realms)"
SHEET = "Name,HP,AC\nRat,4,12\nOgre,lots,11\nWolf,11,13\n"
MOTH = {"name": "Lamp Moth", "armor_class": "dusty wings", "hit_points": 9, "note": "🦋", "initiative": 2}


def drop(gm, tmp_path, content, name="sheet.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    gm.drop_files(tmp_path / name)
    return gm.preview()


def drop_and_select_first(gm, tmp_path, content, name="sheet.csv"):
    preview = drop(gm, tmp_path, content, name)
    gm.press("Up")
    gm.preview()
    return preview


def type_over(gm, old, new):
    editor = gm.control("Source")
    editor.moveCursor(QTextCursor.MoveOperation.Start)
    assert editor.find(old)
    assert not editor.isReadOnly()
    editor.insertPlainText(new)


def retype(gm, old, new):
    type_over(gm, old, new)
    gm.preview()


def listed(gm):
    return [(lines[0], lines[-1]) for lines in (row[0].split("\n") for row in gm.rows(gm.dialog.row_list))]


def choose(gm, name, text):
    gm.pick_option(name, text)
    gm.preview()


def marked(gm, underline):
    selections = gm.control("Source").extraSelections()
    return [each.cursor.selectedText() for each in selections if each.format.underlineStyle() == underline]


def test_a_row_with_something_not_read_is_listed_first_and_its_source_is_marked(gm, tmp_path):
    drop(gm, tmp_path, json.dumps([{"name": "Rat", "hit_points": 3, "armor_class": 12}, MOTH]), "moths.json")
    choose(gm, "Game", ARMOR_POINTS)
    assert listed(gm)[0] == ("Lamp Moth", "1 not read")
    assert "1 with something not read" in gm.line_starting("2 read")
    assert '\n  "hit_points": 9,\n' in gm.control("Source").toPlainText()
    (unread,) = marked(gm, QTextCharFormat.UnderlineStyle.WaveUnderline)
    assert unread.endswith("dusty wings")
    assert {'hit_points": 9', 'initiative": 2'} <= set(marked(gm, QTextCharFormat.UnderlineStyle.SingleUnderline))
    retype(gm, '"dusty wings"', "14")
    assert (listed(gm)[0], marked(gm, QTextCharFormat.UnderlineStyle.WaveUnderline)) == (("Lamp Moth", "mended"), [])


def test_a_left_out_row_is_mended_another_is_left_out_and_both_outlast_a_change_of_game(gm, tmp_path):
    drop_and_select_first(gm, tmp_path, SHEET)
    retype(gm, "lots", "59")
    gm.press("Down", "Del")
    choose(gm, "Game", ARMOR_POINTS)
    assert listed(gm)[:2] == [("Ogre", "mended"), ("Rat", "left out")]
    assert gm.selected_rows("What was read")[0].startswith("Rat")
    gm.click_button("Import 2 statblocks")
    assert (gm.bestiary, gm.statblock("Ogre").profile.stats.hp) == (["Ogre", "Wolf"], 59)


def test_a_mended_text_may_give_several_rows_or_none_and_can_be_reverted(gm, tmp_path):
    drop(gm, tmp_path, json.dumps([{"name": "Bat", "hp": 2}, {"name": "Owl", "hp": 3}]), "birds.json")
    whole = gm.control("Source")
    whole.setPlainText(json.dumps([{"name": "Bat A", "hp": 2}, {"name": "Bat B", "hp": 2}]))
    gm.preview()
    assert [name for name, _ in listed(gm)] == ["Bat A", "Bat B", "Owl"]
    gm.press("Down")
    whole.setPlainText("")
    gm.preview()
    assert (listed(gm)[0][1], gm.dialog.confirm.text()) == ("left out", "Import 1 statblock")
    gm.click_button("Revert")
    gm.preview()
    gm.click_button("Import 2 statblocks")
    assert gm.bestiary == ["Bat", "Owl"]


def test_an_edit_in_the_form_is_converted_with_the_game_and_changes_nothing_until_the_import(gm, tmp_path):
    drop_and_select_first(gm, tmp_path, SHEET)
    gm.press("F2")
    gm.fill(stats_hits=30, attacks=[{"name": "Club", "damage": "2d6 rot"}])
    gm.click_button("Done")
    gm.click_button("Add “rot”")
    gm.preview()
    assert (listed(gm)[0], gm.control("Source").isReadOnly()) == (("Ogre", "mended"), True)
    assert gm.campaign.history.undo_label is None
    choose(gm, "Game", ARMOR_POINTS)
    gm.click_button("Import 3 statblocks")
    ogre = gm.statblock("Ogre").profile
    assert (ogre.ruleset, ogre.stats.hp, ogre.attacks[0].damage) == ("armor-points", 30, "2d6 rot")
    assert "rot" in gm.campaign.rules.damage_types


def test_a_mend_keeps_the_portrait_and_the_game_that_the_file_carries(gm, tmp_path):
    picture, buffer = QImage(8, 8, QImage.Format.Format_RGB32), QBuffer()
    picture.fill(0)
    picture.save(buffer, "PNG")
    portrait = b64encode(buffer.data().data()).decode()
    skiff = {"name": "Skiff", "ruleset": "ships", "stats": {"hull": "thin"}, "portrait": portrait}
    export = {"format": "gritkeeper-statblocks", "version": 1, "games": [ship().to_json()], "statblocks": [skiff]}
    drop(gm, tmp_path, json.dumps(export), "fleet.json")
    retype(gm, '"thin"', "7")
    gm.click_button("Edit…")
    gm.fill(name="Swift Skiff")
    gm.click_button("Done")
    gm.preview()
    gm.click_button("Import 1 statblock")
    profile = gm.statblock("Swift Skiff").profile
    assert (profile.ruleset, profile.stats.hull, "ships" in gm.campaign.rules.games) == ("ships", 7, True)
    assert QImage.fromData(gm.campaign.statblocks.portrait(profile.portrait)).width() == 8


def test_an_encoding_is_named_and_can_be_changed_and_a_mend_follows_it(gm, tmp_path):
    drop_and_select_first(gm, tmp_path, "Name,HP\nPříšera z močálů,lots\nSkřet,4\n".encode("cp1250"))
    assert gm.line_starting("sheet.csv is not UTF-8, and ")
    choose(gm, "Encoding", "Western European (Windows-1252)")
    retype(gm, "lots", "12")
    choose(gm, "Encoding", "Central European (Windows-1250)")
    assert "was read as Central European (Windows-1250)." in gm.line_starting("sheet.csv")
    gm.click_button("Import 2 statblocks")
    assert gm.bestiary == ["Příšera z močálů", "Skřet"]


def test_escape_after_a_mend_asks_first(gm, tmp_path):
    preview = drop_and_select_first(gm, tmp_path, SHEET)
    retype(gm, "lots", "59")
    gm.press("Esc")
    assert isinstance(gm.dialog, QMessageBox)
    gm.press("Return")
    assert gm.dialog is preview
    gm.click_button("Cancel")
    gm.answer_message("Discard them")
    assert (gm.dialog, gm.bestiary) == (None, [])


def test_a_paste_that_gives_nothing_is_edited_whole(gm):
    gm.press("Ctrl+3")
    gm.paste('[{"name": "Bat", "hp": 2},\n {"name": "Owl" "hp": 3}]')
    gm.preview()
    assert (gm.settle().accessibleName(), gm.dialog.confirm.isEnabled()) == ("Source", False)
    retype(gm, '"Owl"', '"Owl",')
    choose(gm, "Game", ARMOR_POINTS)
    gm.control("Source").setFocus()
    gm.press("Ctrl+Return")
    assert gm.bestiary == ["Bat", "Owl"]


def test_a_very_long_source_is_shown_whole_and_a_mend_keeps_its_long_lines(gm, tmp_path):
    lore = "old lore " * 1000
    pages = [{"page": number} for number in range(30_000)]
    drop(gm, tmp_path, json.dumps({"name": "Tome", "notes": lore, "pages": pages, "hp": "lots"}), "tome.json")
    gm.wait_until(lambda: not gm.control("Source").isReadOnly())
    retype(gm, '"lots"', "8")
    gm.click_button("Import 1 statblock")
    assert lore.strip() in gm.statblock("Tome").profile.notes


def test_the_samples_of_the_columns_follow_the_encoding(gm, tmp_path):
    preview = drop(gm, tmp_path, "Name,HP\nŻmij Błotny,45\n".encode("cp1250"))
    for encoding, sample in (
        ("Western European (Windows-1252)", "¯mij B³otny"),
        ("Central European (Windows-1250)", "Żmij Błotny"),
    ):
        choose(gm, "Encoding", encoding)
        assert sample in gm.shown_text(preview.options.mapping).splitlines()


def test_a_chapter_opens_on_its_first_creature(gm, tmp_path):
    chapter = "# The Marsh\n\nThe party wades in at dusk.\n\n## Newt\nHITS 4, DR 1\n\n## Heron\nHITS 6, DR 0\n"
    drop(gm, tmp_path, chapter, "marsh.md")
    assert listed(gm)[0][1] == "left out"
    assert gm.selected_rows("What was read")[0].startswith("Newt")


@pytest.mark.parametrize("button", ["Add ", "Bestiary only", None])
def test_a_click_or_enter_straight_after_a_mend_takes_the_mended_row(gm, button):
    gm.paste("Newt: Grit 1 / DR 0 / HITS 80")
    gm.preview()
    type_over(gm, "80", "18")
    if button:
        gm.click(gm.button_starting(button))
    else:
        gm.press("Ctrl+Return")
    gm.wait_until(lambda: gm.dialog is None, seconds=20)
    assert (gm.statblock("Newt").profile.stats.hits, gm.names) == (18, [] if button == "Bestiary only" else ["Newt"])


def test_a_click_straight_after_a_change_of_game_imports_in_that_game(gm, tmp_path):
    preview = drop(gm, tmp_path, SHEET)
    preview.options.ruleset.write("armor-points")
    preview.confirm.click()
    gm.wait_until(lambda: gm.dialog is None, seconds=20)
    assert gm.statblock("Rat").profile.ruleset == "armor-points"


@pytest.mark.parametrize(("moves", "old"), [([], "lots"), (["Down"], "4")])
def test_an_early_click_imports_nothing_if_the_mended_row_cannot_be_read(gm, tmp_path, moves, old):
    preview = drop_and_select_first(gm, tmp_path, SHEET)
    gm.press(*moves)
    type_over(gm, old, "many")
    gm.click(preview.confirm)
    gm.wait_until(lambda: gm.line_starting("Nothing was imported yet"), seconds=20)
    assert (gm.dialog, gm.bestiary) == (preview, [])


def test_typing_on_takes_back_an_early_click(gm, tmp_path):
    preview = drop_and_select_first(gm, tmp_path, SHEET)
    type_over(gm, "lots", "5")
    preview.confirm.click()
    preview.source_pane.editor.insertPlainText("9")
    gm.preview()
    gm.settle()
    assert (gm.dialog, gm.bestiary) == (preview, [])


def test_edit_straight_after_a_mend_opens_the_mended_row(gm, tmp_path):
    preview = drop_and_select_first(gm, tmp_path, SHEET)
    type_over(gm, "lots", "59")
    gm.click_button("Edit…")
    gm.wait_until(lambda: gm.dialog is not preview, seconds=20)
    assert gm.field("stats", "hits").read() == 59

"""Ctrl+V on every screen and in its fields, and pasted creatures that join an encounter."""

import json

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QApplication

from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.exchange.import_dialog import ImportDialog
from tests.table import grit_profile

RAT = "Name\tHITS\tAttack\tDamage\nKiln Rat\t4\tBite\t1d4 soot\n"
PAIR = "Name\tHITS\nKiln Rat\t4\nAsh Monk\t14\n"
ONE_LINE = "Vent Lurker: Grit 4 / DR 2 / HITS 16. It hides in ducts, and hates the light."


@pytest.fixture(autouse=True)
def empty_clipboard():
    yield
    QApplication.clipboard().clear()


def test_every_screen_takes_a_paste(gm):
    for name in SCREENS:
        gm.show_screen(name)
        gm.paste(RAT)
        assert isinstance(gm.dialog, ImportDialog), name
        gm.press("Esc")


@pytest.mark.parametrize(
    ("keys", "ordinary"),
    [
        (["7"], "Hardlight: DR +2, HITS +5, 2 rounds"),
        (["7"], "/note it has 20 HP and AC 12"),
        (["B"], "3 Cultist, 9 HITS, DR 2, 1d6 fire"),
        (["Ctrl+3"], "goblin 2"),
        (["Ctrl+K"], "next turn"),
    ],
)
def test_a_field_takes_its_own_text_and_passes_a_statblock_on(gm, keys, ordinary):
    gm.add("Warden")
    for statblock in (RAT, ONE_LINE, "6 HP, 1 Armor, 13 STR, bite (d8)", json.dumps({"name": "Imp", "hp": 3})):
        gm.press(*keys)
        gm.settle().clear()
        gm.paste(ordinary + "\n")
        assert gm.settle().text().strip() == ordinary
        gm.paste(statblock)
        assert isinstance(gm.dialog, ImportDialog), statblock
        gm.press("Esc", "Esc")


def test_a_field_of_a_form_takes_wrapped_prose_but_not_a_statblock(gm):
    gm.press("Ctrl+3", "Ctrl+N")
    gm.paste("A web with AC 10 and\n5 hit points")
    assert (gm.dialog, gm.settle().text().startswith("A web")) == (None, True)
    gm.paste("Web Lurker\nArmor Class 10\nHit Points 5")
    assert isinstance(gm.dialog, ImportDialog)
    gm.press("Esc")


def test_one_creature_joins_the_fight_in_three_keys_and_undo_leaves_it_in_the_bestiary(gm):
    gm.paste(RAT)
    preview = gm.preview()
    assert (preview.row_list.isVisible(), preview.options.mapping.isVisible()) == (False, False)
    gm.press("3")
    assert preview.confirm.text() == "Add 3 × Kiln Rat to the fight"
    gm.press("Return")
    assert gm.app.current_screen.name == "fight"
    assert gm.notice == "Added Kiln Rat × 3. Also saved in the bestiary, where it stays if you undo this."
    assert {origin.key for origin in gm.encounter.fight.origins.values()} == {gm.key("Kiln Rat")}
    assert gm.names == ["Kiln Rat 1", "Kiln Rat 2", "Kiln Rat 3"]
    gm.press("Ctrl+Z")
    assert (gm.names, gm.bestiary) == ([], ["Kiln Rat"])


def test_a_creature_that_is_not_saved_still_brings_its_damage_type(gm):
    gm.paste(RAT)
    gm.preview()
    gm.toggle("Also save")
    gm.press("Return")
    assert (gm.names, gm.bestiary, "soot" in gm.campaign.rules.damage_types) == (["Kiln Rat"], [], True)


@pytest.mark.parametrize(
    ("choice", "name", "stored_hits"),
    [("Don't save again", "Kiln Rat", 9), ("Replace them", "Kiln Rat", 4), ("Keep both", "Kiln Rat (2)", 9)],
)
def test_what_was_pasted_joins_even_if_the_bestiary_has_the_name(gm, choice, name, stored_hits):
    gm.add_statblocks(grit_profile("Kiln Rat", hits=9))
    gm.paste(RAT)
    gm.preview()
    gm.pick_option("Names already in the campaign", choice)
    gm.press("Return")
    assert (gm.pools(name).hits, gm.statblock("Kiln Rat").profile.stats.hits) == (4, stored_hits)


def test_the_builder_adds_to_the_encounter_in_view_with_a_count_for_each_row(gm):
    other = gm.campaign.new_encounter("Kiln")
    gm.show_screen("encounters").show_encounter(other)
    gm.paste(PAIR)
    gm.preview()
    gm.press("0", "Down", "2")
    gm.click_button("Add 2 × Ash Monk to the encounter")
    names = [profile.name for profile in gm.campaign.get_encounter(other).fight.profiles.values()]
    assert (names, gm.names, gm.bestiary) == (["Ash Monk 1", "Ash Monk 2"], [], ["Ash Monk", "Kiln Rat"])
    assert gm.app.current_screen.name == "encounters"


def test_a_long_table_is_only_imported_and_too_many_for_the_fight_change_nothing(gm):
    gm.add("Warden")
    gm.paste("Name\tHITS\n" + "".join(f"Mite {letter}\t1\n" for letter in "ABCDEFGHIJKLM"))
    assert gm.preview().confirm.text() == "Import 13 statblocks"
    gm.control("How many").setValue(500)
    gm.press("Return")
    assert (gm.line_starting("A fight holds 500") is not None, gm.bestiary) == (True, [])
    gm.click_button("Bestiary only")
    assert (gm.names, len(gm.bestiary), gm.app.current_screen.name) == (["Warden"], 13, "fight")


def test_a_creature_is_read_in_the_game_that_the_fight_is_playing(gm):
    gm.add_in_game("armor-points", "Bandit", hp=11)
    gm.paste("Name\tHP\tAC\nKiln Rat\t4\t13\n")
    gm.preview().confirm.click()
    assert gm.statblock("Kiln Rat").profile.ruleset == "armor-points"


def test_a_pasted_party_member_joins_once(gm):
    gm.paste("Name\tHITS\tSide\nMara\t9\tparty\n")
    gm.preview()
    gm.press("Return")
    assert (gm.names, gm.statblock("Mara").in_party) == (["Mara"], True)


def test_dropped_text_copied_files_and_bare_html_are_previewed(gm, tmp_path):
    (tmp_path / "rats.csv").write_text("Name,HITS\nFile Rat,3\n")
    text, files, html = QMimeData(), QMimeData(), QMimeData()
    text.setText(RAT)
    files.setUrls([QUrl.fromLocalFile(tmp_path / "rats.csv")])
    files.setText("rats.csv")
    html.setHtml("<table><tr><th>Name</th><th>HP</th></tr><tr><td>Page Rat</td><td>5</td></tr></table>")
    gm.press("Ctrl+3")
    gm.drop_on(gm.app.current_screen.field, text)
    gm.preview().confirm.click()
    for data in (files, html):
        QApplication.clipboard().setMimeData(data)
        gm.press("Ctrl+V")
        gm.preview().confirm.click()
    assert gm.bestiary == ["File Rat", "Kiln Rat", "Page Rat"]


def test_an_empty_bestiary_and_the_picker_offer_a_paste(gm):
    gm.press("B")
    gm.click_button("Paste…")
    assert gm.notice.startswith("Copy a statblock first")
    QApplication.clipboard().setText(RAT)
    gm.press("Esc", "Ctrl+3")
    gm.click_button("Paste a statblock…")
    assert gm.preview().confirm.text() == "Import 1 statblock"


def test_one_paste_is_one_undo_step_that_names_everyone(gm):
    gm.add("Warden")
    gm.paste(PAIR)
    gm.preview().confirm.click()
    assert gm.encounter.undo_label == "add Kiln Rat and Ash Monk"
    gm.press("Ctrl+Z")
    assert (gm.names, gm.encounter.redo_label) == (["Warden"], "add Kiln Rat and Ash Monk")
    assert "add Kiln Rat and Ash Monk" in gm.notice
    gm.menu("redo")
    assert sorted(gm.names) == ["Ash Monk", "Kiln Rat", "Warden"]


def test_names_that_are_saved_already_are_said_to_be_skipped_only_if_they_do_not_join(gm):
    gm.add_statblocks(grit_profile("Kiln Rat", hits=9))
    gm.paste(RAT)
    gm.preview()
    choices = gm.control("Names already in the campaign")
    assert choices.currentText() == "Don't save again"
    gm.press("0")
    assert choices.currentText() == "Skip them"


@pytest.mark.parametrize("name", ["3 Newts", "3x Newts", "Newts x3", "Newts (x3)"])
def test_a_count_beside_the_name_is_how_many_join(gm, name):
    gm.paste(f"{name}\nHITS 5, DR 1")
    gm.preview()
    assert gm.control("How many").value() == 3
    gm.press("Return")
    assert gm.names == ["Newts 1", "Newts 2", "Newts 3"]

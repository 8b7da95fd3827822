"""Importing, exporting and copying statblocks from the window."""

import shutil
from contextlib import closing
from multiprocessing import active_children

import pytest
from PySide6.QtWidgets import QApplication, QLabel, QProgressBar

from gritkeeper.campaign.files.open import open_campaign
from tests.table import grit_profile


def test_a_dropped_spreadsheet_is_previewed_imported_and_used_in_a_fight(gm, tmp_path):
    (tmp_path / "old.csv").write_text("Name;HP;Morale;Damage\nRat;4;low;1d4 venom\nOgre;lots\nWolf;11\n")
    gm.drop_files(tmp_path / "old.csv")
    gm.preview()
    assert [row[0].split("\n") for row in gm.rows_of("What was read")] == [
        ["Ogre · old.csv, row 3", "HP is “lots”, which is not a number.", "left out"],
        ["Rat", "Grit 1 · HITS 4", "2 guesses"],
        ["Wolf", "Grit 2 · HITS 11", "1 guess"],
    ]
    assert "Kept in the notes: Morale (1).\nNew damage types: venom." in [
        label.text() for label in gm.visible_widgets(QLabel)
    ]
    gm.press("Return")
    assert (gm.bestiary, gm.notice) == (["Rat", "Wolf"], "Imported 2 into the bestiary. Undo removes them.")
    gm.press("Ctrl+Z")
    assert (gm.bestiary, "venom" in gm.campaign.rules.damage_types) == ([], False)
    gm.press("Ctrl+Y", "Ctrl+1", "B")
    gm.type("2 rat")
    gm.press("Return", "Esc", "N", "Return")
    assert (sorted(gm.names), gm.round) == (["Rat 1", "Rat 2"], 1)


def test_pasted_rows_with_unknown_headings_are_mapped_by_hand(gm):
    QApplication.clipboard().setText("Wer\tLeben\tPreis\nRatte\t4\t2\n")
    gm.press("Ctrl+3", "Ctrl+V")
    gm.preview()
    assert not gm.button("Import").isEnabled()
    for heading, meaning in {"Wer": "name", "Leben": "health", "Preis": "skip"}.items():
        box = gm.control(f"The column {heading}")
        box.activated.emit(box.findData(meaning))
    gm.pick_option("Game", "Armor Points (Altered Realms)")
    gm.preview()
    gm.click_button("Import 1 statblock")
    ratte = gm.statblock("Ratte").profile
    assert (ratte.ruleset, ratte.stats.hp, ratte.notes) == (
        "armor-points",
        4,
        "Guessed on import: AC 10, with none given.",
    )


def test_importing_again_can_replace_a_statblock_and_its_combatants_follow(gm, tmp_path):
    gm.add_statblocks(grit_profile("Rat", hits=3))
    gm.add_from_statblock("Rat")
    (tmp_path / "new.csv").write_text("Name,HITS\nRat,9\n")
    gm.press("Ctrl+I")
    gm.name_the_file(tmp_path / "new.csv")
    gm.preview()
    assert not gm.button("Import").isEnabled()
    gm.pick_option("Names already in the campaign", "Replace them")
    gm.click_button("Import 1 statblock")
    assert (gm.bestiary, gm.pools("Rat").hits) == (["Rat"], 9)


def test_cancel_stops_the_reading_and_changes_nothing(gm, tmp_path):
    (tmp_path / "many.csv").write_text("Name,HITS\n" + "Rat,3\n" * 90_000)
    gm.drop_files(tmp_path / "many.csv")
    assert gm.dialog.findChild(QProgressBar).isVisible()
    gm.press("Esc")
    assert (gm.dialog, gm.bestiary) == (None, [])
    gm.wait_until(lambda: not active_children(), seconds=2)


@pytest.mark.parametrize(
    ("format_", "written"), [("CSV", "out.csv"), ("Markdown notes, for Obsidian", "out/Test statblocks/Rat.md")]
)
def test_the_bestiary_is_exported_from_the_menu(gm, tmp_path, format_, written):
    gm.add_statblocks(grit_profile("Rat"))
    (tmp_path / "out").mkdir()
    gm.press("Ctrl+E")
    gm.fill(format=format_)
    gm.press("Return")
    gm.name_the_file(tmp_path / written.partition("/")[0])
    assert "Rat" in (tmp_path / written).read_text("utf-8")


def test_a_statblock_is_copied_to_another_campaign_and_ruleset_through_the_preview(start):
    gm = start()
    gm.press("Ctrl+Shift+N")
    gm.fill(name="Other", bestiary=False)
    gm.press("Return")
    other = gm.campaign.path
    gm.menu("demo")
    gm.press("Ctrl+3")
    gm.type("hive queen")
    gm.menu("copy_statblocks")
    gm.field("campaign").widget.setCurrentIndex(1)
    gm.fill(ruleset="armor-thresholds")
    gm.press("Return")
    assert "HP 8: the square root of health 60" in gm.shown_text(gm.preview())
    gm.press("Return")
    with closing(open_campaign(other)) as campaign:
        assert [(summary.name, summary.ruleset) for summary in campaign.statblocks.bestiary.values()] == [
            ("Hive Queen", "armor-thresholds")
        ]


def test_a_sheet_of_characters_joins_an_empty_party_and_the_arrows_look_through_it(gm, tmp_path):
    (tmp_path / "us.csv").write_text("Name,HITS,AF\nMara,9,2\nDex,7,1\n")
    gm.menu("show_party")
    gm.click_button("Import characters…")
    gm.name_the_file(tmp_path / "us.csv")
    gm.preview()
    gm.press("Down")
    assert [text.splitlines()[0] for text in gm.selected_rows("What was read")] == ["Dex"]
    gm.press("Return")
    assert (gm.row_names(gm.in_view), gm.statblock("Mara").profile.stats.is_player) == (
        ["Mara, Party", "Dex, Party"],
        True,
    )


def test_a_campaign_opened_through_a_link_is_not_offered_as_another(start, tmp_path):
    gm = start()
    link = tmp_path / "link.gritkeeper"
    link.symlink_to(gm.campaign.path)
    gm.open_file(link)
    gm.press("Ctrl+3")
    gm.menu("copy_statblocks")
    assert gm.field("campaign").widget.count() == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_campaign_dropped_with_other_files_is_refused(gm, tmp_path, order):
    path, other = gm.campaign.path, shutil.copy(gm.campaign.path, tmp_path / "Other.gritkeeper")
    (tmp_path / "rats.csv").write_text("Name,HITS\nRat,3\n")
    gm.drop_files(*[other, tmp_path / "rats.csv"][::order])
    assert gm.campaign.path == path
    assert gm.dialog.text().startswith("Other.gritkeeper is a campaign, so drop it by itself.")

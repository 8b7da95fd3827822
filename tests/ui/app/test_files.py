from contextlib import closing

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from gritkeeper import __version__
from gritkeeper.campaign.files.open import open_campaign


def test_the_first_start_is_a_labelled_demo_that_leads_to_a_campaign_that_reopens(start, tmp_path):
    gm = start()
    assert (gm.dialog, gm.round, gm.window.windowTitle()) == (None, 3, "Derelict Nine (demo) – Gritkeeper")
    gm.click(gm.app.status_corner.new_campaign)
    gm.type("Star Trail")
    gm.press("Return")
    gm.add("Goblin")
    gm = start()
    assert (gm.campaign.path, gm.names) == (tmp_path / "campaigns" / "Star Trail.gritkeeper", ["Goblin"])
    recent = gm.app.actions.menus["file"].findChild(QMenu)
    recent.aboutToShow.emit()
    assert [item.text() for item in recent.actions()] == ["Star Trail", "Demo"]
    recent.actions()[1].trigger()
    assert gm.campaign.is_demo


def test_save_a_copy_and_open_it(start, tmp_path):
    gm = start()
    gm.press("Ctrl+Shift+S")
    gm.name_the_file(tmp_path / "copy")
    gm.remove("Drone 1")
    gm.press("Ctrl+O")
    gm.name_the_file(tmp_path / "copy.gritkeeper")
    assert "Drone 1" in gm.names
    assert start().campaign.path == tmp_path / "copy.gritkeeper"


def test_a_file_that_cannot_be_opened_says_why_and_the_last_one_opens(start, tmp_path):
    start().remove("Drone 1")
    (tmp_path / "notes.txt").write_text("not a campaign " * 20)
    gm = start(tmp_path / "notes.txt")
    assert "not a Gritkeeper campaign" in gm.dialog.text()
    assert "Drone 1" not in gm.names


def test_a_hit_that_cannot_be_saved_says_so_and_keeps_what_was_typed(start):
    gm = start()
    with closing(open_campaign(gm.campaign.path)) as elsewhere:
        elsewhere.encounter.undo()
    gm.press("7", "Return")
    assert "changed by another program or window" in gm.dialog.text()
    assert (gm.pools("Hive Queen").hits, gm.tray.field.text()) == (33, "7")


def test_a_new_campaign_starts_with_its_games_bestiary_and_the_sample_party_in_its_first_fight(start):
    gm = start()
    gm.press("Ctrl+Shift+N")
    gm.fill(name="Tolls", ruleset="armor-points", party="sample")
    gm.press("Return")
    assert (len(gm.bestiary), len(gm.names)) == (10, 4)
    assert {profile.ruleset for profile in gm.fight.profiles.values()} == {"armor-points"}


def test_the_list_of_campaigns_renames_duplicates_archives_and_opens(start, tmp_path, monkeypatch):
    gm = start()
    gm.press("Ctrl+Shift+N")
    gm.fill(name="Tolls", ruleset="armor-points")
    gm.press("Return")
    (tmp_path / "campaigns" / "Torn.gritkeeper").write_text("not a campaign " * 20)
    gm.press("Ctrl+L")
    shelf = gm.dialog
    assert sorted(gm.rows(shelf.list)) == [
        ["Derelict Nine", "Grit", "Today", ""],
        ["Tolls", "Armor Points", "Today", "Open now"],
        ["Torn", "", "Cannot be read", ""],
    ]
    for tool, name in (("Rename…", "Gates"), ("Duplicate…", "Gates again")):
        gm.tool(tool, shelf)
        gm.fill(name=name)
        gm.press("Return")
    assert gm.window.windowTitle() == "Gates – Gritkeeper"
    shown = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url.toLocalFile()) or True)
    gm.tool("Show in folder", shelf)
    assert shown == [(tmp_path / "campaigns").as_posix()]
    gm.tool("Archive", shelf)
    assert "Gates again" not in [row[0] for row in gm.rows(shelf.list)]
    shelf.with_archived.click()
    shelf.list.select([[row[3] for row in gm.rows(shelf.list)].index("Archived")])
    gm.tool("Open", shelf)
    assert (gm.campaign.name, len(gm.bestiary)) == ("Gates again", 10)


def test_about_has_the_version_the_data_folder_and_the_licences(start, tmp_path):
    gm = start()
    gm.menu("about")
    assert all(text in gm.shown_text(gm.dialog) for text in (__version__, str(tmp_path / "campaigns")))
    gm.dialog.licence_choice.setCurrentText("LGPL-3.0")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in gm.dialog.text.toPlainText()

"""Changing, removing, exporting and importing a game in the window."""

from contextlib import closing

import pytest

from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.definitions.reading import read_game_file
from gritkeeper.exchange.writers.game_file import write_game
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.ui.forms.profile_form import ProfileForm
from gritkeeper.ui.game_files.commands import export_game, remove_game, save_game
from tests.games.ships import HULL, WITHOUT_PLATING, add_ship, levels, ship, ship_profile, stat_line, stats
from tests.table import Table


@pytest.fixture
def ships(gm):
    gm.campaign.games.save(ship())
    return gm


def change(gm, game):
    saved = []
    save_game(gm.window, gm.campaign, game, saved.append)
    gm.settle()
    return saved


def test_a_game_that_nobody_uses_changes_without_a_question(ships):
    assert (change(ships, ship(**WITHOUT_PLATING)), ships.dialog) == (["ships"], None)


def test_a_change_is_shown_first_as_plain_text_and_every_screen_follows_it_and_its_undo(ships):
    gm = ships
    gm.add_statblocks(
        ship_profile(gm, "Drone", hull=5, plating=2), ship_profile(gm, "Ours", "party", hull=9, plating=1)
    )
    add_ship(gm, "Raider", hull=20, plating=3, attacks=[{"name": "Gun", "damage": "4"}])
    gm.begin()
    for name in ("party", "encounters", "bestiary", "rules"):
        gm.show_screen(name)
    new = ship(**WITHOUT_PLATING | {"stats": stats(plating=None, hull={"label": "<b>Frame"})})
    saved = change(gm, new)
    assert "Raider: Plating 3 · Hull 20  →  <b>Frame 20" in gm.shown_text(gm.dialog)
    gm.press("Esc")
    assert (saved, stat_line(gm, "Drone")) == ([], "Plating 2 · Hull 5")
    saved = change(gm, new)
    gm.press("Return")
    assert (saved, gm.dialog) == (["ships"], None)
    for has_plating, hull in ((False, 16), (True, 15)):
        assert gm.show_screen("bestiary").editor.form.has("stats", "plating") == has_plating
        party = gm.show_screen("party")
        assert any("Plating" in str(cell) for row in gm.rows(party.table) for cell in row) == has_plating
        gm.show_screen("fight")
        gm.select("Raider")
        gm.enter("4")
        assert levels(gm, "Raider")["hull"] == hull
        if not has_plating:
            gm.show_screen("rules")
            gm.press("Ctrl+Z")


def test_an_edit_keeps_the_value_of_a_removed_stat(ships):
    gm = ships
    add_ship(gm, "Raider", hull=20, plating=3)
    gm.campaign.games.save(ship(**WITHOUT_PLATING))
    gm.select("Raider")
    gm.menu("edit")
    gm.fill(stats_hull=25)
    gm.press("Return")
    gm.campaign.history.undo()
    assert levels(gm, "Raider") == {"shield": 0, "plating": 3, "hull": 25}


def test_a_waiting_volley_goes_on_under_the_new_game(ships):
    gm = ships
    gm.campaign.games.save(ship(attack={"against": "5"}, inputs={"emp": {"kind": "switch"}}))
    add_ship(
        gm, "Gunboat", hull=9, attacks=[{"name": "Gun", "damage": "3", "times": 2, "to_hit": 1, "input_emp": True}]
    )
    add_ship(gm, "Hauler", side="party", hull=20)
    gm.begin()
    gm.attack("Gunboat", "Hauler")
    gm.press("Esc")
    assert "2 attacks on Hauler" in gm.turn_bar.volley_status
    gm.campaign.games.save(ship(layers=[{"kind": "add", "by": "1"}, HULL]))
    assert "2 attacks on Hauler" in gm.turn_bar.volley_status
    gm.turn_bar.volley_continued.emit()
    gm.wait_until(lambda: levels(gm, "Hauler")["hull"] == 12, seconds=5)


def test_the_offer_of_a_check_goes_with_the_check(ships):
    gm = ships
    gm.campaign.games.save(ship(checks={"breach": {"against": "10"}}, rules=[{"on": "hit", "check": "breach"}]))
    add_ship(gm, "Raider", hull=20)
    gm.begin()
    gm.hit("Raider", 3)
    assert gm.turn_bar.offers
    gm.campaign.games.save(ship())
    assert not gm.turn_bar.offers


def test_the_past_is_shown_and_corrected_under_the_game_as_it_was(ships):
    gm = ships
    added = add_ship(gm, "Raider", hull=20, plating=3)
    hit = gm.hit("Raider", 5)
    gm.campaign.games.save(ship(**WITHOUT_PLATING))
    gm.hit("Raider", 5)
    gm.go_back_to_entry(hit.entry)
    assert "Plating 2 of 3" in str(gm.rows(gm.screen.history_browser.pane.table))
    gm.screen.history_browser.go_to(added.entry, None)
    gm.menu("correct")
    gm.dialog.findChild(ProfileForm).editor("stats", "plating").write(5)
    gm.wait_until(gm.dialog.confirm.isEnabled)
    gm.press("Return")
    gm.wait_until(lambda: gm.dialog is None, seconds=5)
    assert levels(gm, "Raider")["hull"] == 15


def test_removing_a_game_in_use_is_refused_and_so_is_undoing_it(ships):
    add_ship(ships, "Raider", hull=20)
    remove_game(ships.window, ships.campaign, "ships")
    assert ships.dialog.text() == "Ships cannot be removed, since it is used by the encounter First encounter."
    ships.answer_message("OK")
    ships.show_screen("rules")
    ships.press("Ctrl+Z")
    assert ships.notice == "“add Ships” cannot be undone, since Ships is used by the encounter First encounter."


def test_a_game_is_exported_and_dropped_on_the_window(ships, tmp_path):
    gm, path = ships, tmp_path / "ships.toml"
    export_game(gm.window, gm.campaign, "ships")
    gm.name_the_file(path)
    assert read_game_file(path).conditions == gm.campaign.rules.conditions["ships"]
    gm.drop_files(path)
    gm.wait_until(lambda: gm.notice == "The campaign has this game already, as Ships.", seconds=5)
    assert gm.campaign.history.undo_label == "add Ships"
    gm.campaign.history.undo()
    gm.menu("import_game")
    gm.name_the_file(path)
    assert (gm.app.current_screen.name, gm.campaign.games.definition("ships").stats) == ("rules", ship().stats)


@pytest.mark.parametrize(
    ("answer", "names"), [("Not now", ["Ships"]), ("Keep both", ["Ships", "Ships 2"]), ("Replace…", ["Ships"])]
)
def test_a_file_with_another_version_asks(ships, tmp_path, answer, names):
    gm, path = ships, tmp_path / "ships.toml"
    add_ship(gm, "Raider", hull=20, plating=3)
    write_game(ship(**WITHOUT_PLATING), path)
    gm.drop_files(path)
    gm.answer_message(answer)
    if answer == "Replace…":
        assert "Plating is removed" in gm.shown_text(gm.dialog)
        gm.press("Return")
    assert [gm.campaign.rulesets[id_].name for id_ in gm.campaign.rules.games] == names
    assert ("plating" in levels(gm, "Raider")) == (answer != "Replace…")


def test_a_bad_file_is_refused_with_its_name_the_place_and_the_cause(gm, tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text('id = "bad"\nhealth = "hp"\nstats.hp.kind = "pool"\nlayers = [{ kind = "reduce", by = "armr" }]\n')
    gm.drop_files(path)
    assert gm.dialog.text().startswith("bad.toml was not imported. In layer 1, by")
    assert ("armr" in gm.dialog.text(), gm.campaign.history.undo_label) == (True, None)


def test_statblocks_with_another_version_can_replace_the_game_after_a_preview(ships, tmp_path):
    gm, path = ships, tmp_path / "fleet.json"
    gm.add_statblocks(ship_profile(gm, "Tug", hull=7, plating=1))
    with closing(unsaved_campaign("Theirs")) as campaign:
        campaign.games.save(ship(**WITHOUT_PLATING))
        list(write_json(campaign, Table(campaign).add_statblocks(ship_profile(Table(campaign), "Drone", hull=5)), path))
    gm.drop_files(path)
    importing = gm.dialog
    gm.wait_until(importing.confirm.isEnabled)
    assert "The campaign has another version of Ships." in gm.shown_text(importing)
    gm.pick_option("A game that differs", "Replace it with the file's")
    gm.preview()
    gm.click(importing.confirm)
    assert "Tug: Plating 1 · Hull 7  →  Hull 7" in gm.shown_text(gm.dialog)
    gm.click_button("Change the game and import")
    assert (gm.dialog, gm.bestiary, stat_line(gm, "Tug")) == (None, ["Drone", "Tug"], "Hull 7")
    assert gm.notice == "Imported 1 into the bestiary. Undo removes them."
    gm.press("Ctrl+Z")
    assert (gm.bestiary, stat_line(gm, "Tug")) == (["Tug"], "Plating 1 · Hull 7")


def test_the_starters_of_a_game_that_the_campaign_lacks_bring_it(gm):
    gm.menu("starters")
    gm.fill(ruleset="5e")
    gm.press("Return")
    gm.wait_until(gm.dialog.confirm.isEnabled)
    assert "Games added to the campaign: 5E compatible." in gm.shown_text(gm.dialog)
    gm.click(gm.dialog.confirm)
    assert {summary.ruleset for summary in gm.campaign.statblocks.bestiary.values()} == {"5e"}


def test_the_starters_are_fitted_to_a_shipped_game_that_has_been_changed(gm):
    gm.campaign.games.save(ship(id="5e", name="House 5E", health="hp", stats={"hp": {"kind": "pool"}}, layers=[]))
    gm.menu("starters")
    gm.fill(ruleset="5e")
    gm.press("Return")
    gm.wait_until(gm.dialog.confirm.isEnabled)
    assert "left out" not in gm.dialog.footer.status.text()
    assert "with guesses" in gm.dialog.footer.status.text()


@pytest.mark.parametrize("id_", ["5e", "hit-points"])
def test_a_new_campaign_can_be_of_a_shipped_game(start, id_):
    gm = start()
    gm.press("Ctrl+Shift+N")
    gm.fill(name="Tolls", ruleset=id_, party="sample")
    gm.press("Return")
    assert (gm.campaign.rules.ruleset, len(gm.names) > 3, len(gm.bestiary) > 5) == (id_, True, True)


def test_a_new_campaign_for_ones_own_game_asks_for_that_next(start, tmp_path):
    gm = start()
    write_game(ship(initiative="2d6"), tmp_path / "ships.toml")
    gm.press("Ctrl+Shift+N")
    gm.fill(name="Tolls", ruleset="own game")
    gm.press("Return")
    gm.wait_until(lambda: gm.dialog and gm.dialog.windowTitle() == "New game", seconds=5)
    gm.click_button("From a file…")
    gm.name_the_file(tmp_path / "ships.toml")
    assert (gm.campaign.rules.ruleset, gm.campaign.rules.initiative, gm.bestiary) == ("ships", "2d6", [])

"""The forms that save as the GM types: an invalid field does not block the others, and a failed save loses nothing."""

import pytest
from PySide6.QtWidgets import QLineEdit

from gritkeeper.campaign.files.open import read_campaign, save_new_in, unsaved_campaign
from gritkeeper.ui.forms import live_form
from tests.table import grit_profile, make_profile

LONG_NOTES = "All work and no play. " * 800


@pytest.fixture
def gm(gm, monkeypatch):
    """The bestiary has an Asp, and a Wolf with three attacks. A failed save is retried almost at once."""
    monkeypatch.setattr(live_form, "_RETRY_MS", 20)
    attacks = [{"name": name, "damage": damage} for name, damage in (("Bite", "1d6"), ("Claw", "1d4"), ("Tail", "2"))]
    gm.add_statblocks(grit_profile("Wolf", attacks=attacks), grit_profile("Asp"))
    return gm


def open_editor(gm, name):
    bestiary = gm.show_screen("bestiary")
    bestiary.select_and_show([gm.key(name)])
    gm.settle()
    return bestiary.editor


def attack_controls(form, name):
    """Return the control with this accessible name from each row of attacks."""
    return [each for each in form.editor("attacks").widget.in_tab_order() if each.accessibleName() == name]


def saved_attacks(gm):
    return [(attack.name, attack.damage) for attack in gm.statblock("Wolf").profile.attacks]


def fill_the_disk(gm):
    connection = gm.campaign.connection
    connection.pragma(f"max_page_count={connection.pragma('page_count')}")


def free_space(gm):
    gm.campaign.connection.pragma("max_page_count=99999")


def status_and_warning(gm):
    return gm.save_status(), gm.has_save_warning()


@pytest.mark.parametrize(
    ("field", "length", "message"),
    [("notes", 20_001, "Notes must be at most 20,000 characters."), ("role", 300, "Role must be at most 100")],
)
def test_a_text_that_is_too_long_is_reported_and_the_other_fields_are_saved(gm, field, length, message):
    editor = open_editor(gm, "Wolf")
    editor.form.write({field: "x" * length, "stats": {"hits": 77}})
    gm.autosave_now()
    saved = gm.statblock("Wolf").profile
    assert message in gm.shown_text(editor)
    assert (saved.stats.hits, getattr(saved, field)) == (77, "")


def test_only_invalid_fields_stay_unsaved_and_leaving_the_form_names_them(gm):
    form, grit = open_editor(gm, "Wolf").form, gm.statblock("Wolf").profile.stats.grit
    first, second, _ = attack_controls(form, "Damage")
    first.setText("1d6+")
    second.setText("3d8")
    attack_controls(form, "Name")[0].setText("Maul")
    form.write({"stats": {"grit": 2_000_000, "hits": 77}})
    open_editor(gm, "Asp")
    stats = gm.statblock("Wolf").profile.stats
    assert (stats.hits, stats.grit) == (77, grit)
    assert saved_attacks(gm) == [("Maul", "1d6"), ("Claw", "3d8"), ("Tail", "2")]
    assert gm.notice == "Not saved in Wolf, until corrected: Grit, Damage of attack 1."
    assert status_and_warning(gm) == ("Test · not all saved", False)

    form = open_editor(gm, "Wolf").form
    assert attack_controls(form, "Damage")[0].text() == "1d6+"
    attack_controls(form, "Damage")[0].setText("1d6+1")
    form.write({"stats": {"grit": 3}})
    gm.show_screen("fight")
    assert (saved_attacks(gm)[0], status_and_warning(gm), gm.notice) == (("Maul", "1d6+1"), ("Test · saved", False), "")


def test_an_invalid_row_keeps_its_saved_value_when_other_rows_are_added_and_removed(gm):
    editor = open_editor(gm, "Wolf")
    form, rows = editor.form, editor.form.editor("attacks").widget
    attack_controls(form, "Damage")[2].setText("2d")
    attack_controls(form, "Remove this attack")[0].click()
    for name, damage in (("Unfinished", ""), ("Howl", "1d2")):
        rows.add_button.click()
        attack_controls(form, "Name")[-1].setText(name)
        attack_controls(form, "Damage")[-1].setText(damage)
    gm.autosave_now()
    assert saved_attacks(gm) == [("Claw", "1d4"), ("Tail", "2"), ("Howl", "1d2")]
    attack_controls(form, "Damage")[2].setText("5")
    gm.autosave_now()
    assert saved_attacks(gm) == [("Claw", "1d4"), ("Tail", "2"), ("Unfinished", "5"), ("Howl", "1d2")]


def test_an_edit_that_makes_another_field_invalid_is_the_only_one_left_unsaved(gm):
    gm.add_statblocks(make_profile("armor-thresholds", "Goblin", hp=3, evasion=9, light=2, heavy=4))
    editor = open_editor(gm, "Goblin")
    editor.form.write({"stats": {"light": 9, "hp": 6}, "role": "Scout"})
    gm.autosave_now()
    saved = gm.statblock("Goblin").profile
    assert (saved.stats.light, saved.stats.hp, saved.role) == (2, 6, "Scout")
    editor.form.write({"stats": {"heavy": 12}})
    gm.autosave_now()
    assert (gm.statblock("Goblin").profile.stats.light, status_and_warning(gm)[0]) == (9, "Test · saved")


def test_a_table_of_house_rules_saves_its_valid_rows_and_still_shows_the_invalid_one(gm):
    gm.set_house_rules(
        "stress-wounds", threats=[{"threat": 1, "tn": 1}, {"threat": 2, "tn": 2}, {"threat": 3, "tn": 3}]
    )
    gm.show_screen("rules")
    contents = gm.control("Pages")
    row = next(at for at in range(contents.count()) if contents.item(at).text() == "Stress & Wounds (Threshold)")
    contents.setCurrentRow(row)
    gm.settle()

    def cells():
        rows = gm.editor("threats").widget
        return [each for each in rows.in_tab_order() if isinstance(each, QLineEdit)]

    cells()[2].setText("1")
    cells()[5].setText("5")
    contents.setCurrentRow(0)
    threats = gm.campaign.rulesets["stress-wounds"].house.threats
    assert [(each.threat, each.tn) for each in threats] == [(1, 1), (2, 2), (3, 5)]
    assert gm.notice.startswith("Not saved in the house rules of Stress & Wounds")
    contents.setCurrentRow(row)
    assert cells()[2].text() == "1"


def test_notes_that_are_too_long_stay_with_their_own_encounter(gm):
    first, second = gm.encounter.id, gm.campaign.new_encounter("Second")
    screen = gm.show_screen("encounters")
    screen.notes.form.write({"notes": "x" * 20_001})
    screen.show_encounter(second)
    assert screen.notes.form.read() == {}
    assert gm.notice.endswith("until corrected: Notes.")
    screen.show_encounter(first)
    assert len(screen.notes.form.read()["notes"]) == 20_001


def test_typing_on_a_full_disk_is_saved_once_there_is_space(gm):
    editor = open_editor(gm, "Wolf")
    fill_the_disk(gm)
    editor.form.write({"notes": LONG_NOTES})
    gm.autosave_now()
    assert "the disk is full" in gm.dialog.text()
    gm.press("Return")
    assert status_and_warning(gm) == ("Test", True)
    open_editor(gm, "Asp")
    assert gm.notice.startswith("What you typed in Wolf is not saved.")
    assert open_editor(gm, "Wolf").form.read()["notes"] == LONG_NOTES
    gm.show_screen("fight")
    assert (gm.dialog, status_and_warning(gm)) == (None, ("Test", True))
    assert gm.notice.startswith("What you typed in Wolf is not saved.")
    free_space(gm)
    gm.wait_until(lambda: status_and_warning(gm) == ("Test · saved", False))
    assert gm.statblock("Wolf").profile.notes == LONG_NOTES


def test_an_encounters_notes_typed_on_a_full_disk_go_to_that_encounter(gm):
    second = gm.campaign.new_encounter("Second")
    screen = gm.show_screen("encounters")
    screen.show_encounter(second)
    fill_the_disk(gm)
    screen.notes.form.write({"notes": LONG_NOTES})
    screen.show_encounter(gm.encounter.id)
    free_space(gm)
    gm.wait_until(lambda: gm.campaign.get_encounter(second).fight.info.notes == LONG_NOTES)
    assert gm.fight.info.notes == ""


@pytest.fixture
def unsaved_notes(gm):
    """The Wolf's notes have been typed on a full disk, and the GM has dismissed the message about it."""
    editor = open_editor(gm, "Wolf")
    fill_the_disk(gm)
    editor.form.write({"notes": LONG_NOTES})
    gm.autosave_now()
    gm.press("Return")


def test_quitting_asks_while_the_disk_is_full_and_saves_once_it_is_not(gm, unsaved_notes):
    key = gm.key("Wolf")
    assert not gm.window.close()
    assert gm.dialog.text().startswith("What you typed in Wolf is not saved.")
    gm.answer_message("Not now")
    free_space(gm)
    assert gm.window.close()
    saved = read_campaign(gm.campaign.path)
    assert saved.statblocks.get(key).profile.notes == LONG_NOTES
    saved.close()


def test_opening_another_campaign_asks_first(gm, unsaved_notes, tmp_path):
    other = save_new_in(tmp_path, unsaved_campaign("Other"), "Other")
    other.close()
    gm.open_file(other.path)
    assert gm.campaign.name == "Test"
    gm.answer_message("Discard it and continue")
    assert (gm.campaign.name, status_and_warning(gm)) == ("Other", ("Other · saved", False))


def test_continuing_in_a_copy_saves_the_typing_there(gm, unsaved_notes, tmp_path):
    gm.menu("carry_on")
    gm.name_the_file(tmp_path / "Elsewhere.gritkeeper")
    assert (gm.campaign.path.stem, gm.statblock("Wolf").profile.notes) == ("Elsewhere", LONG_NOTES)
    assert (gm.dialog, status_and_warning(gm)) == (None, ("Test · saved", False))


def test_quitting_with_an_invalid_field_names_it(gm):
    open_editor(gm, "Wolf").form.write({"role": "x" * 300})
    assert not gm.window.close()
    assert gm.dialog.text() == "Not saved in Wolf, until corrected: Role."
    gm.answer_message("Discard it and continue")
    assert not gm.window.isVisible()

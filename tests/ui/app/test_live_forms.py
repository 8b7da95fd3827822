"""The forms that save as the GM types: a wrong field holds back only itself, and a failed save loses nothing."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from gritkeeper.campaign.files.open import read_campaign, save_new_in, unsaved_campaign
from gritkeeper.ui.forms import live_form
from tests.table import grit_profile, make_profile

LONG = "All work and no play. " * 800


@pytest.fixture
def wolves(gm, monkeypatch):
    monkeypatch.setattr(live_form, "_RETRY_MS", 20, raising=False)
    own = [{"name": name, "damage": damage} for name, damage in (("Bite", "1d6"), ("Claw", "1d4"), ("Tail", "2"))]
    gm.add_statblocks(grit_profile("Wolf", attacks=own), grit_profile("Asp"))
    return gm


def edit(gm, name):
    gm.app.show_screen("bestiary")
    gm.app.screens["bestiary"].select_and_show([gm.key(name)])
    gm.settle()
    return gm.app.screens["bestiary"].editor


def lines(form, path, label):
    return [each for each in form.editor(*path).widget.in_tab_order() if each.accessibleName() == label]


def attacks(gm, name="Wolf"):
    return [(attack.name, attack.damage) for attack in gm.statblock(name).profile.attacks]


def fill_the_disk(gm):
    connection = gm.campaign.connection
    connection.pragma(f"max_page_count={connection.pragma('page_count')}")


def free_space(gm):
    gm.campaign.connection.pragma("max_page_count=99999")


def take(gm, way):
    gm.settle()
    next(button for button in gm.dialog.buttons() if button.text() == way).click()
    QTest.qWait(20)


def status(gm):
    return gm.shown_text(gm.app.status_corner), gm.app.status_corner.save_warning.isVisible()


@pytest.mark.parametrize(
    ("field", "length", "says"),
    [("notes", 20_001, "Notes must be at most 20,000 characters."), ("role", 300, "Role must be at most 100")],
)
def test_too_long_a_text_in_an_empty_field_says_so_and_the_rest_is_saved(wolves, field, length, says):
    editor = edit(wolves, "Wolf")
    editor.form.write({field: "x" * length, "stats": {"hits": 77}})
    editor.live.flush()
    saved = wolves.statblock("Wolf").profile
    assert says in wolves.shown_text(editor)
    assert (saved.stats.hits, getattr(saved, field)) == (77, "")


def test_only_wrong_fields_are_held_back_and_leaving_says_which(wolves):
    form, grit = edit(wolves, "Wolf").form, wolves.statblock("Wolf").profile.stats.grit
    first, second, _ = lines(form, ["attacks"], "Damage")
    first.setText("1d6+")
    second.setText("3d8")
    lines(form, ["attacks"], "Name")[0].setText("Maul")
    form.write({"stats": {"grit": 2_000_000, "hits": 77}})
    edit(wolves, "Asp")
    stats = wolves.statblock("Wolf").profile.stats
    assert (stats.hits, stats.grit) == (77, grit)
    assert attacks(wolves) == [("Maul", "1d6"), ("Claw", "3d8"), ("Tail", "2")]
    assert wolves.notice == "Not saved in Wolf, until corrected: Grit, Damage of attack 1."
    assert status(wolves) == ("Test · not all saved", False)

    form = edit(wolves, "Wolf").form
    assert lines(form, ["attacks"], "Damage")[0].text() == "1d6+"
    lines(form, ["attacks"], "Damage")[0].setText("1d6+1")
    form.write({"stats": {"grit": 3}})
    wolves.app.show_screen("fight")
    assert (attacks(wolves)[0], status(wolves), wolves.notice) == (("Maul", "1d6+1"), ("Test · saved", False), "")


def test_a_wrong_row_keeps_its_own_saved_value_when_rows_come_and_go(wolves):
    editor = edit(wolves, "Wolf")
    form, rows = editor.form, editor.form.editor("attacks").widget
    lines(form, ["attacks"], "Damage")[2].setText("2d")
    lines(form, ["attacks"], "Remove this attack")[0].click()
    for name, damage in (("Unfinished", ""), ("Howl", "1d2")):
        rows.add_button.click()
        lines(form, ["attacks"], "Name")[-1].setText(name)
        lines(form, ["attacks"], "Damage")[-1].setText(damage)
    editor.live.flush()
    assert attacks(wolves) == [("Claw", "1d4"), ("Tail", "2"), ("Howl", "1d2")]
    lines(form, ["attacks"], "Damage")[2].setText("5")
    editor.live.flush()
    assert attacks(wolves) == [("Claw", "1d4"), ("Tail", "2"), ("Unfinished", "5"), ("Howl", "1d2")]


def test_an_edit_that_makes_another_field_wrong_is_held_back_alone(gm):
    gm.add_statblocks(make_profile("armor-thresholds", "Goblin", hp=3, evasion=9, light=2, heavy=4))
    editor = edit(gm, "Goblin")
    editor.form.write({"stats": {"light": 9, "hp": 6}, "role": "Scout"})
    editor.live.flush()
    saved = gm.statblock("Goblin").profile
    assert (saved.stats.light, saved.stats.hp, saved.role) == (2, 6, "Scout")
    editor.form.write({"stats": {"heavy": 12}})
    editor.live.flush()
    assert (gm.statblock("Goblin").profile.stats.light, status(gm)[0]) == (9, "Test · saved")


def test_a_table_of_house_rules_saves_its_sound_rows_and_keeps_the_wrong_one_in_view(gm):
    gm.set_house_rules(
        "stress-wounds", threats=[{"threat": 1, "tn": 1}, {"threat": 2, "tn": 2}, {"threat": 3, "tn": 3}]
    )
    gm.app.show_screen("rules")
    contents = gm.app.current_screen.contents
    row = next(at for at in range(contents.count()) if contents.item(at).text() == "Stress & Wounds (Threshold)")
    contents.setCurrentRow(row)
    gm.settle()

    def cells():
        rows = gm.app.current_screen.page.live.form.editor("threats").widget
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
    gm.app.show_screen("encounters")
    screen = gm.app.screens["encounters"]
    screen.notes.form.write({"notes": "x" * 20_001})
    screen.show_encounter(second)
    assert screen.notes.form.read() == {}
    assert gm.notice.endswith("until corrected: Notes.")
    screen.show_encounter(first)
    assert len(screen.notes.form.read()["notes"]) == 20_001


def test_typing_on_a_full_disk_is_saved_once_there_is_space(wolves, qtbot):
    editor = edit(wolves, "Wolf")
    fill_the_disk(wolves)
    editor.form.write({"notes": LONG})
    editor.live.flush()
    assert "the disk is full" in wolves.dialog.text()
    wolves.press("Return")
    assert status(wolves) == ("Test", True)
    edit(wolves, "Asp")
    assert wolves.notice.startswith("What you typed in Wolf is not saved.")
    assert edit(wolves, "Wolf").form.read()["notes"] == LONG
    wolves.app.show_screen("fight")
    assert (wolves.dialog, status(wolves)) == (None, ("Test", True))
    assert wolves.notice.startswith("What you typed in Wolf is not saved.")
    free_space(wolves)
    qtbot.waitUntil(lambda: status(wolves) == ("Test · saved", False), timeout=60_000)
    assert wolves.statblock("Wolf").profile.notes == LONG


def test_an_encounters_notes_typed_on_a_full_disk_go_to_that_encounter(wolves, qtbot):
    second = wolves.campaign.new_encounter("Second")
    wolves.app.show_screen("encounters")
    screen = wolves.app.screens["encounters"]
    screen.show_encounter(second)
    fill_the_disk(wolves)
    screen.notes.form.write({"notes": LONG})
    screen.show_encounter(wolves.encounter.id)
    free_space(wolves)
    qtbot.waitUntil(lambda: wolves.campaign.get_encounter(second).fight.info.notes == LONG, timeout=60_000)
    assert wolves.fight.info.notes == ""


@pytest.fixture
def stuck(wolves):
    """Wolf's notes have been typed on a full disk, and the GM has been told."""
    editor = edit(wolves, "Wolf")
    fill_the_disk(wolves)
    editor.form.write({"notes": LONG})
    editor.live.flush()
    wolves.press("Return")
    return wolves


def test_quitting_asks_while_the_disk_is_full_and_saves_once_it_is_not(stuck):
    key = stuck.key("Wolf")
    assert not stuck.window.close()
    assert stuck.dialog.text().startswith("What you typed in Wolf is not saved.")
    take(stuck, "Not now")
    free_space(stuck)
    assert stuck.window.close()
    saved = read_campaign(stuck.campaign.path)
    assert saved.statblocks.get(key).profile.notes == LONG
    saved.close()


def test_opening_another_campaign_asks_first(stuck, tmp_path):
    other = save_new_in(tmp_path, unsaved_campaign("Other"), "Other")
    other.close()
    stuck.app.files.open(other.path)
    assert stuck.campaign.name == "Test"
    take(stuck, "Discard it and continue")
    assert (stuck.campaign.name, status(stuck)) == ("Other", ("Other · saved", False))


def test_carrying_on_in_a_copy_takes_the_typing_along(stuck, tmp_path):
    stuck.menu("carry_on")
    stuck.name_the_file(tmp_path / "Elsewhere.gritkeeper")
    assert (stuck.campaign.path.stem, stuck.statblock("Wolf").profile.notes) == ("Elsewhere", LONG)
    assert (stuck.dialog, status(stuck)) == (None, ("Test · saved", False))


def test_quitting_with_a_wrong_field_says_which(wolves):
    edit(wolves, "Wolf").form.write({"role": "x" * 300})
    assert not wolves.window.close()
    assert wolves.dialog.text() == "Not saved in Wolf, until corrected: Role."
    take(wolves, "Discard it and continue")
    assert not wolves.window.isVisible()

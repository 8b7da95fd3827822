"""Looking at an earlier moment of the fight, and correcting, deleting and inserting log entries."""

from contextlib import closing

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.ruleset.actions import DamageAction
from gritkeeper.domain.values import form_field_of
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.corrections.editor_factory import command_editor_for
from tests.plain_demo import plain_demo


@pytest.fixture
def hive(gm):
    gm.campaign.rulebook.add_damage_types("fire", ["fire"])
    gm.add("Orla", side="party", dr=2)
    gm.add("Drone", hits=4, grit=0)
    gm.add("Queen", hits=40, grit=0, dr=[{"value": 4, "type": "kinetic"}])
    gm.begin()
    gm.hit("Queen", "7 kinetic", by="Orla")
    gm.next_turns(3)
    gm.hit("Queen", "9 kinetic", by="Orla")
    return gm


def click_log_line(gm, words):
    gm.click_cell("Log", next(row for row, line in enumerate(gm.log()) if words in line))


def click_chart_point(gm, number):
    chart = gm.control("Erosion chart")
    chart.repaint()  # it works its points out as it paints
    gm.click(chart, chart.points[number][0].toPoint())


def entry_in_view(gm):
    return gm.line_starting("read-only").removeprefix("read-only, as it was after ")


def test_a_click_on_the_log_shows_the_fight_at_that_moment_and_nothing_can_change_it(hive):
    now, table = hive.fight, hive.control("Combatants, in turn order")
    click_log_line(hive, "7 kinetic")
    assert hive.line_starting("The past") == "The past: round 1"
    assert hive.rows_of("Combatants, as they were then")[2][4] == "HITS 37 of 40"
    assert ("read-only" in hive.text_in_view(), table.isVisible(), hive.tray.isVisible()) == (True, False, False)
    hive.press("N", "C", "S", "H", "]")
    assert (hive.fight, hive.dialog, entry_in_view(hive)) == (now, None, "Next turn (Drone)")
    hive.press("Escape")
    assert (hive.screen.mode, table.hasFocus()) == ("fight", True)


def test_typing_a_hit_comes_back_to_now(hive):
    hive.select("Queen")
    click_log_line(hive, "7 kinetic")
    hive.press("5", "Return")
    assert (hive.screen.mode, hive.pools("Queen").hits) == ("fight", 26)


def test_a_point_on_the_chart_leads_to_its_entry_and_on_to_the_next(hive):
    hive.select("Queen")
    click_chart_point(hive, 0)
    assert (hive.line_starting("Queen"), entry_in_view(hive)) == ("Queen", "Orla → Queen · 7 kinetic")
    click_chart_point(hive, 1)
    assert entry_in_view(hive) == "Orla → Queen · 9 kinetic"


def test_the_type_is_corrected_after_a_preview_and_it_is_one_undo_step(hive):
    before = hive.fight
    click_log_line(hive, "7 kinetic")
    hive.press("E")
    hive.type("fire")
    assert ("Queen: HITS 31 → 28, kinetic DR 2 → 3" in hive.correction_preview(), hive.fight) == (True, before)
    hive.press("Return")
    assert (hive.screen.mode, hive.notice) == ("fight", "Corrected. Queen: HITS 31 → 28, kinetic DR 2 → 3.")
    assert [line for line in hive.log() if "corrected" in line] == ["Orla → Queen · 7 fire: HITS 40 → 33  (corrected)"]
    assert len(hive.screen.model.row(hive.who("Queen")).erosion) == 1
    hive.press("Ctrl+Z")
    assert (hive.fight, "corrected" in "".join(hive.log())) == (before, False)


def test_a_mistyped_type_is_queried_and_nothing_is_applied(hive):
    before = hive.fight
    hive.press("Z")
    hive.type("9 frie")
    hive.press("Return")
    assert ("“frie” is not a known damage type" in hive.text_in_view(), hive.fight) == (True, before)


def test_the_target_and_the_attacker_change_and_the_new_target_is_asked_for_its_defence(hive):
    hive.press("Z")
    assert not any(form.has("outcome") for form in hive.forms())
    hive.editor("by").write(hive.who("Queen"))
    hive.pick_option("Target", "Orla")
    hive.editor("defence").write("AF")
    hive.editor("outcome").write("solid")
    hive.click_button("Correct it")
    assert (hive.pools("Queen").hits, hive.pools("Orla").hits, hive.pools("Orla").dr) == (37, 3, (1,))
    assert hive.log()[0].startswith("Queen → Orla")


def test_a_save_and_a_split_are_changed_and_a_target_is_added(gm):
    gm.add_in_game("armor-points", "Ana", "Bo", hp=20, ap=10)
    gm.hit("Ana", 12, save={"total": 9, "dc": 13})
    gm.press("Z")
    gm.editor("save", "total").write(15)
    gm.editor("to_ap").write(2)
    gm.click_button("Add a target")
    new_targets_form = gm.forms()[-1]
    for field in ("total", "dc"):
        new_targets_form.editor("save", field).write(None)
    gm.click_button("Correct it")
    assert [(gm.pools(name).hp, gm.pools(name).ap) for name in ("Ana", "Bo")] == [(16, 8), (18, 0)]


def test_the_successes_of_an_attack_can_be_corrected(gm):
    gm.add_in_game("stress-wounds", "Ghoul", vitality=4, defense_tn=2)
    gm.hit("Ghoul", 6, action="attack", successes=0)
    gm.press("Z")
    gm.editor("successes").write(2)
    assert "Ghoul: Stress 20 → 14" in gm.correction_preview()


def test_an_entry_is_deleted_and_the_value_set_by_hand_with_it(hive):
    hive.do(SetValues(who=hive.who("Queen"), values={"HITS": 30}))
    click_log_line(hive, "9 kinetic")
    hive.press("Del")
    assert "HITS of Queen was set by hand" in hive.correction_preview()
    hive.toggle("Delete that entry too")
    assert "Queen: HITS 30 → 37" in hive.correction_preview()
    hive.click_button("Delete it")
    assert hive.pools("Queen").hits == 37


@pytest.mark.parametrize(
    ("kind", "typed", "expected"),
    [
        ("A hit", "4", "Queen: HITS 31 → 27"),
        ("Healing", "2", "Queen: HITS 31 → 33"),
        ("A condition", "Burning", "now Burning 2"),
        ("Next turn", "", "The turn of Drone has begun already"),
    ],
)
def test_what_was_forgotten_is_inserted(hive, kind, typed, expected):
    click_log_line(hive, "7 kinetic")
    hive.press("Ins")
    hive.pick_option("What was forgotten", kind)
    hive.type(typed)
    assert expected in hive.correction_preview()
    hive.press("Return")
    assert (hive.dialog, hive.encounter.undo_label[:7]) == (None, "insert ")


def test_a_long_replay_leaves_the_window_free_and_cannot_be_applied_unseen(hive):
    hive.next_turns(200)
    hive.view_past(5)
    hive.press("E")
    hive.type("8 fire")
    confirm = hive.button("Correct it")
    assert not confirm.isEnabled()
    QTest.keyClick(hive.settle(), Qt.Key.Key_Return)
    hive.wait_until(confirm.isEnabled)
    assert ("HITS 31 → 27" in hive.correction_preview(), hive.pools("Queen").hits) == (True, 31)


def test_an_untouched_editor_gives_back_every_command_of_the_demo(themed_app):
    with closing(plain_demo()) as campaign:
        for encounter in map(campaign.get_encounter, campaign.encounter_summaries()):
            for number, entry in encounter.log.entries(1).items():
                if editor := command_editor_for(Snapshot(encounter, number), entry.command):
                    replay = Replay(encounter, Correction(number, editor.command())).run()
                    assert replay.fight == encounter.fight
                    assert replay.corrected_lines[0].headline == f"{entry.lines[0].headline} (corrected)"


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_every_input_of_a_hit_can_be_corrected(ruleset):
    models = [
        kind.model for kind in built_in_rulesets()[ruleset].actions.values() if issubclass(kind.model, DamageAction)
    ]
    without_a_field = {
        name for model in models for name, field in model.model_fields.items() if not form_field_of(field)
    }
    assert without_a_field <= {"hit", "half", "riders", "apply"}


@pytest.mark.parametrize(
    ("typed", "expected"), [("12", "12 kinetic"), ("fire", "9 fire"), ("12 untyped", "12"), ("untyped", "9")]
)
def test_a_number_alone_keeps_the_type_and_a_type_alone_the_number(hive, typed, expected):
    hive.press("Z")
    hive.type(typed)
    hive.press("Return")
    assert hive.log()[0].startswith(f"Orla → Queen · {expected}:")


def test_inserting_after_the_newest_entry_targets_an_opponent(hive):
    hive.next_turns(3)
    hive.select("Queen")
    hive.press("Shift+L", "Ins", "6", "Return")
    assert (hive.notice, hive.dialog) == ("Inserted. Queen: HITS 31 → 25.", None)


def test_a_double_click_on_the_collapsed_log_corrects_the_line_that_was_there(hive):
    hive.press("L")
    view, point = hive.control("Log").viewport(), QPoint(200, 10)
    hive.click(view, point)
    QTest.mouseDClick(view, Qt.MouseButton.LeftButton, pos=point + QPoint(0, 120))
    assert hive.editor("damage").read() == "9 kinetic"


def test_correcting_a_next_turn_never_offers_enter_as_a_way_to_delete_it(hive):
    click_log_line(hive, "Drone · turn starts")
    hive.press("E")
    assert (hive.dialog, hive.notice) == (None, "That entry has nothing to change, but you can delete it.")

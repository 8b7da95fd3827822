import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.ruleset.actions import DamageAction
from gritkeeper.domain.values import form_field_of
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.corrections.editor_factory import editor_for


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


def click_line(gm, words):
    view, row = gm.screen.log.view, next(at for at, line in enumerate(gm.log()) if words in line)
    view.scrollTo(index := view.model().index(row))
    gm.click(view.viewport(), view.visualRect(index).center())


def preview(gm):
    gm.settle()
    return gm.shown_text(gm.dialog.consequences).replace("\xa0", " ")


def test_a_click_on_the_log_shows_the_table_then_and_nothing_can_change_it(hive):
    now = hive.fight
    click_line(hive, "7 kinetic")
    pane = hive.screen.history_browser.pane
    assert (pane.when.text(), hive.rows(pane.table)[2][4]) == ("The past: round 1", "HITS 37 of 40")
    assert ("read-only" in pane.after.text(), hive.screen.table.isVisible(), hive.tray.isVisible()) == (
        True,
        False,
        False,
    )
    hive.press("N", "C", "S", "H", "]")
    assert (hive.fight, hive.dialog, pane.after.text().endswith("Next turn (Drone)")) == (now, None, True)
    hive.press("Escape")
    assert (hive.screen.mode, hive.screen.table.hasFocus()) == ("fight", True)


def test_typing_a_hit_comes_back_to_now(hive):
    hive.select("Queen")
    click_line(hive, "7 kinetic")
    hive.press("5", "Return")
    assert (hive.screen.mode, hive.pools("Queen").hits) == ("fight", 26)


def test_a_point_on_the_chart_leads_to_its_entry_and_on_to_the_next(hive):
    hive.select("Queen")
    chart = hive.screen.inspector.chart
    chart.repaint()
    hive.click(chart, chart.points[0][0].toPoint())
    pane = hive.screen.history_browser.pane
    assert (pane.name.text(), pane.past.entry.label) == ("Queen", "7 kinetic to Queen")
    pane.chart.repaint()
    hive.click(pane.chart, pane.chart.points[1][0].toPoint())
    assert pane.past.entry.label == "9 kinetic to Queen"


def test_the_type_is_corrected_after_a_preview_and_it_is_one_undo_step(hive):
    before = hive.fight
    click_line(hive, "7 kinetic")
    hive.press("E")
    hive.type("fire")
    assert ("Queen: HITS 31 → 28, kinetic DR 2 → 3" in preview(hive), hive.fight) == (True, before)
    hive.press("Return")
    assert (hive.screen.mode, hive.notice) == ("fight", "Corrected. Queen: HITS 31 → 28, kinetic DR 2 → 3.")
    assert [line for line in hive.log() if "corrected" in line] == ["Orla → Queen · 7 fire: HITS 40 → 33  (corrected)"]
    assert len(hive.screen.model.row(hive.who("Queen")).wear) == 1
    hive.press("Ctrl+Z")
    assert (hive.fight, "corrected" in "".join(hive.log())) == (before, False)


def test_a_mistyped_type_is_queried_and_nothing_is_applied(hive):
    before = hive.fight
    hive.press("Z")
    hive.type("9 frie")
    hive.press("Return")
    assert ("“frie” is no damage type" in hive.shown_text(hive.dialog), hive.fight) == (True, before)


def test_the_target_and_the_attacker_change_and_the_new_target_is_asked_its_band(hive):
    hive.press("Z")
    slip = hive.dialog.slip
    assert not slip.targets[0].form.has("outcome")
    slip.editor("by").write(hive.who("Queen"))
    slip.targets[0].choice.setCurrentText("Orla")
    slip.editor("defence").write("AF")
    slip.editor("outcome").write("solid")
    hive.dialog.confirm.click()
    assert (hive.pools("Queen").hits, hive.pools("Orla").hits, hive.pools("Orla").dr) == (37, 3, (1,))
    assert hive.log()[0].startswith("Queen → Orla")


def test_a_save_and_a_split_are_changed_and_a_target_is_added(gm):
    gm.add_in_game("armor-points", "Ana", "Bo", hp=20, ap=10)
    gm.hit("Ana", 12, save={"total": 9, "dc": 13})
    gm.press("Z")
    gm.dialog.slip.editor("save", "total").write(15)
    gm.dialog.slip.editor("to_ap").write(2)
    gm.tool("Add a target", gm.dialog)
    for path in (("save", "total"), ("save", "dc")):
        gm.dialog.slip.targets[1].form.editor(*path).write(None)
    gm.dialog.confirm.click()
    assert [(gm.pools(name).hp, gm.pools(name).ap) for name in ("Ana", "Bo")] == [(16, 8), (18, 0)]


def test_successes_are_changed(gm):
    gm.add_in_game("stress-wounds", "Ghoul", vitality=4, defense_tn=2)
    gm.hit("Ghoul", 6, action="attack", successes=0)
    gm.press("Z")
    gm.dialog.slip.editor("successes").write(2)
    assert "Ghoul: Stress 20 → 14" in preview(gm)


def test_an_entry_is_deleted_and_the_value_set_by_hand_with_it(hive):
    hive.do(SetValues(who=hive.who("Queen"), values={"HITS": 30}))
    click_line(hive, "9 kinetic")
    hive.press("Del")
    assert "HITS of Queen was set by hand" in preview(hive)
    hive.dialog.consequences.findChild(QCheckBox).click()
    assert "Queen: HITS 30 → 37" in preview(hive)
    hive.dialog.confirm.click()
    assert hive.pools("Queen").hits == 37


@pytest.mark.parametrize(
    ("kind", "typed", "said"),
    [
        ("hit", "4", "Queen: HITS 31 → 27"),
        ("heal", "2", "Queen: HITS 31 → 33"),
        ("condition", "Burning", "now Burning 2"),
        ("turn", "", "The turn of Drone has begun already"),
    ],
)
def test_what_was_forgotten_is_inserted(hive, kind, typed, said):
    click_line(hive, "7 kinetic")
    hive.press("Ins")
    hive.dialog.kind.write(kind)
    hive.type(typed)
    assert said in preview(hive)
    hive.press("Return")
    assert (hive.dialog, hive.encounter.undo_label[:7]) == (None, "insert ")


def test_a_long_replay_leaves_the_window_free_and_cannot_be_applied_unseen(hive):
    hive.next_turns(200)
    hive.screen.history_browser.go_to(5)
    hive.press("E")
    hive.type("8 fire")
    assert not hive.dialog.confirm.isEnabled()
    QTest.keyClick(hive.settle(), Qt.Key.Key_Return)
    while hive.dialog.consequences.is_busy:
        QTest.qWait(10)
    assert ("HITS 31 → 27" in preview(hive), hive.pools("Queen").hits) == (True, 31)


def test_an_untouched_slip_gives_back_every_command_of_the_demo(gm):
    gm.app.show_campaign(campaign := demo_campaign())
    for encounter in map(campaign.get_encounter, campaign.encounter_summaries()):
        for number, entry in encounter.log.entries(1).items():
            if slip := editor_for(Snapshot(encounter, number), entry.command):
                replay = Replay(encounter, Correction(number, slip.command())).run()
                assert (replay.fight, replay.corrected_lines[0].headline) == (
                    encounter.fight,
                    f"{entry.lines[0].headline} (corrected)",
                )


@pytest.mark.parametrize("id_", built_in_rulesets())
def test_every_input_of_a_hit_can_be_corrected(id_):
    models = [kind.model for kind in built_in_rulesets()[id_].actions.values() if issubclass(kind.model, DamageAction)]
    unasked = {name for model in models for name, field in model.model_fields.items() if not form_field_of(field)}
    assert unasked <= {"hit", "half", "riders", "apply"}


@pytest.mark.parametrize(
    ("typed", "said"), [("12", "12 kinetic"), ("fire", "9 fire"), ("12 untyped", "12"), ("untyped", "9")]
)
def test_a_number_alone_keeps_the_type_and_a_type_alone_the_number(hive, typed, said):
    hive.press("Z")
    hive.type(typed)
    hive.press("Return")
    assert hive.log()[0].startswith(f"Orla → Queen · {said}:")


def test_inserting_after_the_newest_entry_aims_at_a_foe(hive):
    hive.next_turns(3)
    hive.select("Queen")
    hive.press("Shift+L", "Ins", "6", "Return")
    assert (hive.notice, hive.dialog) == ("Inserted. Queen: HITS 31 → 25.", None)


def test_a_double_click_on_the_folded_log_corrects_the_line_that_was_there(hive):
    hive.press("L")
    view, at = hive.screen.log.view.viewport(), QPoint(200, 10)
    hive.click(view, at)
    QTest.mouseDClick(view, Qt.MouseButton.LeftButton, pos=at + QPoint(0, 120))
    assert hive.dialog.slip.editor("damage").read() == "9 kinetic"


def test_correcting_a_next_turn_never_offers_enter_as_a_way_to_delete_it(hive):
    click_line(hive, "Drone · turn starts")
    hive.press("E")
    assert (hive.dialog, hive.notice) == (None, "That entry has nothing to change, but you can delete it.")

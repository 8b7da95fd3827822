"""Dragging numbers, attacks, conditions and rows onto the table of combatants."""

import pytest
from PySide6.QtCore import QPoint, QVariantAnimation

from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.ui.board.table.model import GUARD

GUARDS = ("Guard 1", "Guard 2", "Guard 3")


@pytest.fixture
def three_guards(gm):
    gm.add(*GUARDS, grit=4, dr=2, hits=10)


def grit_filled(gm):
    return [gm.pools(name).filled for name in GUARDS]


def test_a_drop_off_the_selection_hits_only_that_row(gm, three_guards):
    gm.select("Guard 1")
    gm.drag(gm.number(5), "Guard 3")
    assert grit_filled(gm) == [0, 0, 4]


def test_a_drop_on_the_selection_previews_and_hits_each_in_one_undo_step(gm, three_guards):
    gm.hit("Guard 2", 4)
    gm.select(*GUARDS)
    gm.pick_up(gm.number(5))
    gm.hover("Guard 2")
    previews = gm.previews()
    assert previews["Guard 1"] == previews["Guard 3"] == ["Grit 4 of 4, broken", "DR 1 of 2", "HITS 10 of 10"]
    assert previews["Guard 2"][2] == "HITS 7 of 10"
    gm.drop()
    assert {name: list(map(str, gm.combatant_row(name).gauges)) for name in GUARDS} == previews
    gm.press("Ctrl+Z")
    assert grit_filled(gm) == [0, 4, 0]
    assert gm.notice == "Undone: 5 to 3 combatants"


@pytest.mark.parametrize("ending", ["empty space", "escape"])
def test_a_cancelled_drag_does_nothing_and_clears_the_preview(gm, three_guards, ending):
    gm.pick_up(gm.number(5))
    gm.hover("Guard 1")
    assert gm.receipt_card.isVisible()
    if ending == "escape":
        gm.abandon()
    else:
        gm.hover(QPoint(300, 400))
        gm.drop()
    assert (grit_filled(gm), gm.previews(), gm.receipt_card.isVisible()) == ([0, 0, 0], {}, False)


def test_the_hover_hatches_the_row_and_shows_the_receipt(demo):
    row = demo.combatant_table.row_rect(demo.who("Hive Queen"))

    def has_harm_hatching():
        picture = demo.combatant_table.viewport().grab(row).toImage()
        past_the_avatar = range(demo.combatant_table.columnViewportPosition(GUARD), row.width())
        return any(picture.pixelColor(x, row.height() // 2).name() == "#ff7480" for x in past_the_avatar)

    assert not has_harm_hatching()
    demo.pick_up(demo.number(9))
    demo.hover("Hive Queen")
    assert has_harm_hatching()
    assert demo.receipt_card.text().splitlines() == [
        "9 kinetic → Hive Queen",
        "Grit 2 fills to 6: breakthrough",
        "DR 3 absorbed, erodes 3 → 2",
        "HITS 4 33 → 29",
    ]


def test_a_breakthrough_flashes_the_row_and_says_so(demo):
    demo.drag(demo.number(1), "Hive Queen")
    assert demo.combatant_table.call_outs == {}
    demo.drag(demo.number(1), "Hive Queen")
    assert demo.combatant_table.call_outs == {demo.who("Hive Queen"): "breakthrough"}
    assert demo.log()[0] == "Orla → Hive Queen · 1 kinetic: Grit 1 breakthrough"
    for flash in demo.combatant_table.findChildren(QVariantAnimation):
        flash.setCurrentTime(flash.duration() - 50)  # skip most of the wait
    demo.wait_until(lambda: not demo.combatant_table.call_outs, seconds=20)


def test_a_drag_near_the_edge_scrolls(gm):
    gm.add(*["Rat"] * 30)
    table = gm.combatant_table
    gm.pick_up(gm.number(1))
    gm.hover(QPoint(300, table.viewport().height() - 3))
    gm.wait_until(lambda: "Rat 30" in gm.previews(), seconds=20)
    gm.hover(QPoint(300, 3))
    gm.wait_until(lambda: table.verticalScrollBar().value() == 0, seconds=20)
    gm.abandon()


@pytest.mark.parametrize("numbers", [[1], [6], [12], [1, 2, 3], [2, 5, 8, 11], range(1, 13)])
def test_the_receipt_never_covers_a_target(gm, numbers):
    gm.add(*["Rat"] * 12)
    names = [f"Rat {number}" for number in numbers]
    gm.select(*names)
    gm.pick_up(gm.number(9))
    table, card = gm.combatant_table, gm.receipt_card
    for hovered in names:
        gm.hover(hovered)
        origin = table.viewport().mapTo(gm.screen, QPoint())
        assert card.isVisible()
        assert gm.screen.rect().contains(card.geometry())
        assert not any(table.row_rect(gm.who(name)).translated(origin).intersects(card.geometry()) for name in names)


def test_typed_dice_are_rolled_once_for_the_chip_the_preview_and_the_drop(gm):
    gm.add("Giant", "Other", hits=99_999, grit=0)
    gm.type("20d1000+3")
    shown = gm.typed_chip().caption
    rolled = hit_total(gm.pick_up(gm.typed_chip()).roll.hit)
    for name in ("Giant", "Other", "Giant"):
        gm.hover(name)
        assert gm.previews()[name][-1] == f"HITS {99_999 - rolled} of 99999"
    gm.drop()
    assert (shown, gm.pools("Giant").hits) == (str(rolled), 99_999 - rolled)
    assert gm.tray.field.text() == "20d1000+3"


def test_one_of_two_targets_is_marked_half(gm, three_guards):
    gm.select("Guard 2")
    gm.press("M")
    gm.select("Guard 1", "Guard 2")
    gm.drag(gm.number(12), "Guard 1")
    assert [(gm.pools(name).hits, gm.pools(name).dr) for name in GUARDS[:2]] == [(4, (1,)), (10, (1,))]
    assert gm.screen.model.halved == set()


@pytest.mark.parametrize(
    ("mark", "caption", "after_two_drops"),
    [
        (lambda gm: gm.choose_mark("explosions", "2"), "4 · Crit: erode 2", (12, 2)),
        (lambda gm: gm.toggle_mark("Half"), "4 · half", (14, 0)),
        (lambda gm: gm.toggle_mark("Heal"), "Heal 4", (20, 0)),
    ],
)
def test_a_mark_shows_on_the_chip_and_lasts_one_hit(gm, mark, caption, after_two_drops):
    gm.add("Ogre", hits=30, grit=4)
    gm.hit("Ogre", 14)
    mark(gm)
    for expected in (caption, "4"):
        assert gm.pick_up(gm.number(4)).caption == expected
        gm.hover("Ogre")
        gm.drop()
    assert (gm.pools("Ogre").hits, gm.pools("Ogre").erosion) == after_two_drops


def test_a_players_attack_asks_for_the_total_and_keeps_its_type_and_effect(demo):
    demo.drag(demo.tray_attacks()[1], "Vent Stalker")
    assert demo.prompt_title() == "Orla rolls Incendiary: 1d6 fire"
    demo.enter("1.5")
    assert "whole number" in demo.shown_text(demo.prompt)
    demo.press("Ctrl+A")
    demo.enter("14")
    assert demo.log()[1].startswith("Orla → Vent Stalker · Incendiary, 14 fire: Grit 5 breakthrough")
    assert demo.conditions("Vent Stalker") == ["Burning"]
    assert demo.combatant_table.hasFocus()


def test_the_app_rolls_for_a_player_when_asked(demo):
    demo.drag(demo.tray_attacks()[0], "Vent Stalker")
    demo.let_the_app_roll()
    assert demo.pools("Vent Stalker").filled == 5


def test_an_attack_from_the_inspector_is_dealt_by_its_owner_on_anyones_turn(demo):
    demo.drag(demo.inspector_attacks()[0], "Drone 1")
    assert demo.log()[0].startswith("Hive Queen → Drone 1 · Scythe")
    demo.choose_attacker("Environment")
    demo.drag(demo.number(1), "Vent Stalker")
    assert demo.log()[0].startswith("Environment → Vent Stalker · 1:")
    assert demo.widget("From: Orla").text() == "Orla"


def test_a_creatures_attack_on_a_player_asks_for_a_band_with_no_default(gm):
    gm.add("Queen", attacks=[{"name": "Scythe", "damage": "5", "defence": "AF", "tl": 3}])
    gm.add("Vex", "Orla", side="party", dr=3)
    gm.begin()
    gm.drag(gm.tray_attacks()[0], "Vex")
    prompt = gm.prompt
    assert gm.prompt_title() == "Vex: roll AF against TL 3"
    assert gm.prompt_answers() == [
        "1: Deflect: no effect",
        "2: Solid: DR absorbs 3 (3 → 2), HITS 10 → 8",
        "3: Clean: DR absorbs 3 (3 → 2), HITS 10 → 8",
        "4: Punishing: HITS 10 → 5",
    ]
    gm.press("Return", "N", "5")
    assert (gm.prompt, gm.encounter.undo_label) == (prompt, "begin the fight")
    gm.press("2")
    assert (gm.pools("Vex").hits, gm.pools("Orla").hits, gm.encounter.undo_label) == (8, 10, "5 to Vex")


def test_a_creatures_attack_on_several_players_waits_for_a_band_from_each(gm):
    gm.add("Queen", attacks=[{"name": "Scythe", "damage": "5", "defence": "AF", "tl": 3}])
    gm.add("Vex", "Orla", side="party", dr=3)
    gm.begin()
    gm.select("Vex", "Orla")
    gm.drag(gm.tray_attacks()[0], "Orla")
    assert gm.prompt_title() == "Vex and Orla: roll AF against TL 3"
    gm.press("2", "Return")
    assert gm.encounter.undo_label == "begin the fight"
    gm.press("4", "Return")
    assert (gm.pools("Vex").hits, gm.pools("Orla").hits, gm.encounter.undo_label) == (8, 5, "5 to Vex and Orla")


def test_escape_cancels_a_prompt(demo):
    before = demo.fight
    demo.drag(demo.inspector_attacks()[0], "Vex")
    demo.press("Esc")
    assert (demo.fight, demo.prompt, demo.previews()) == (before, None, {})
    assert demo.combatant_table.hasFocus()


def test_a_plain_hit_on_a_player_asks_nothing_unless_a_defence_is_marked(demo):
    demo.drag(demo.number(5), "Orla")
    assert (demo.prompt, demo.dialog, demo.pools("Orla").hits) == (None, None, 11)
    demo.choose_mark("defence", "EF")
    demo.drag(demo.number(5), "Orla")
    assert demo.prompt_title() == "Orla: roll EF"


def test_a_condition_can_be_dragged_onto_a_row(demo):
    demo.click_button("Conditions", demo.tray)
    demo.drag(demo.widget("Stunned", demo.tray), "Drone 1")
    assert [(chip.text, chip.look) for chip in demo.combatant_row("Drone 1").chips] == [
        ("Stunned · 1 turn", "reminder")
    ]


def test_a_dragged_row_moves_and_stays_selected(gm, three_guards):
    gm.select("Guard 3")
    gm.drag((gm.who("Guard 3"),), gm.point_of("Guard 1") - QPoint(0, 10))
    assert gm.names == ["Guard 3", "Guard 1", "Guard 2"]
    assert gm.combatant_table.selected() == (gm.who("Guard 3"),)

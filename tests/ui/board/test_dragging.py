import pytest
from PySide6.QtCore import QPoint

from gritkeeper.domain.damage.hit import hit_total

GUARDS = ("Guard 1", "Guard 2", "Guard 3")


@pytest.fixture
def guards(gm):
    gm.add(*GUARDS, grit=4, dr=2, hits=10)
    return gm


def filled(gm):
    return [gm.pools(name).filled for name in GUARDS]


def test_a_drop_off_the_selection_hits_only_that_row(guards):
    guards.select("Guard 1")
    guards.drag(guards.number(5), "Guard 3")
    assert filled(guards) == [0, 0, 4]


def test_a_drop_on_the_selection_previews_and_hits_each_in_one_undo_step(guards):
    guards.hit("Guard 2", 4)
    guards.select(*GUARDS)
    guards.pick_up(guards.number(5))
    guards.hover("Guard 2")
    previews = guards.previews()
    assert previews["Guard 1"] == previews["Guard 3"] == ["Grit 4 of 4, broken", "DR 1 of 2", "HITS 10 of 10"]
    assert previews["Guard 2"][2] == "HITS 7 of 10"
    guards.drop()
    assert {name: list(map(str, guards.screen.model.row(guards.who(name)).gauges)) for name in GUARDS} == previews
    guards.press("Ctrl+Z")
    assert filled(guards) == [0, 4, 0]
    assert guards.screen.notice.text() == "Undone: 5 to 3 combatants"


@pytest.mark.parametrize("ending", ["empty space", "escape"])
def test_an_abandoned_drag_does_nothing_and_the_preview_goes(guards, ending):
    guards.pick_up(guards.number(5))
    guards.hover("Guard 1")
    assert guards.screen.dealer.card.isVisible()
    if ending == "escape":
        guards.abandon()
    else:
        guards.hover(QPoint(300, 400))
        guards.drop()
    assert (filled(guards), guards.previews(), guards.screen.dealer.card.isVisible()) == ([0, 0, 0], {}, False)


def test_the_hover_hatches_the_row_and_shows_the_receipt(demo):
    row = demo.screen.table.row_rect(demo.who("Hive Queen"))

    def has_harm_hatching():
        picture = demo.screen.table.viewport().grab(row).toImage()
        return any(picture.pixelColor(x, row.height() // 2).name() == "#ff7480" for x in range(row.width()))

    assert not has_harm_hatching()
    demo.pick_up(demo.number(9))
    demo.hover("Hive Queen")
    assert has_harm_hatching()
    assert demo.screen.dealer.card.text().splitlines() == [
        "9 kinetic → Hive Queen",
        "Grit 2 fills to 6: breakthrough",
        "DR 3 absorbed, erodes 3 → 2",
        "HITS 4 33 → 29",
    ]


def test_a_breakthrough_flashes_the_row_and_says_so(demo, qtbot):
    demo.drag(demo.number(1), "Hive Queen")
    assert demo.screen.table.call_outs == {}
    demo.drag(demo.number(1), "Hive Queen")
    assert demo.screen.table.call_outs == {demo.who("Hive Queen"): "breakthrough"}
    assert demo.log()[0] == "Orla → Hive Queen · 1 kinetic: Grit 1 breakthrough"
    qtbot.waitUntil(lambda: not demo.screen.table.call_outs, timeout=20_000)


def test_a_drag_near_the_edge_scrolls(gm, qtbot):
    gm.add(*["Rat"] * 30)
    table = gm.screen.table
    gm.pick_up(gm.number(1))
    gm.hover(QPoint(300, table.viewport().height() - 3))
    qtbot.waitUntil(lambda: "Rat 30" in gm.previews(), timeout=20_000)
    gm.hover(QPoint(300, 3))
    qtbot.waitUntil(lambda: table.verticalScrollBar().value() == 0, timeout=20_000)
    gm.abandon()


@pytest.mark.parametrize("numbers", [[1], [6], [12], [1, 2, 3], [2, 5, 8, 11], range(1, 13)])
def test_the_receipt_never_covers_a_target(gm, numbers):
    gm.add(*["Rat"] * 12)
    names = [f"Rat {number}" for number in numbers]
    gm.select(*names)
    gm.pick_up(gm.number(9))
    table, card = gm.screen.table, gm.screen.dealer.card
    for hovered in names:
        gm.hover(hovered)
        origin = table.viewport().mapTo(gm.screen, QPoint())
        assert card.isVisible()
        assert gm.screen.rect().contains(card.geometry())
        assert not any(table.row_rect(gm.who(name)).translated(origin).intersects(card.geometry()) for name in names)


def test_typed_dice_are_rolled_once_for_the_chip_the_preview_and_the_drop(gm):
    gm.add("Giant", "Other", hits=99_999, grit=0)
    gm.type("20d1000+3")
    shown = gm.tray.chip.caption
    rolled = hit_total(gm.pick_up(gm.tray.chip).roll.hit)
    for name in ("Giant", "Other", "Giant"):
        gm.hover(name)
        assert gm.previews()[name][-1] == f"HITS {99_999 - rolled} of 99999"
    gm.drop()
    assert (shown, gm.pools("Giant").hits) == (str(rolled), 99_999 - rolled)
    assert gm.tray.field.text() == "20d1000+3"


def test_one_of_two_targets_is_marked_half(guards):
    guards.select("Guard 2")
    guards.press("M")
    guards.select("Guard 1", "Guard 2")
    guards.drag(guards.number(12), "Guard 1")
    assert [(guards.pools(name).hits, guards.pools(name).dr) for name in GUARDS[:2]] == [(4, (1,)), (10, (1,))]
    assert guards.screen.model.halved == set()


@pytest.mark.parametrize(
    ("mark", "caption", "after_two_drops"),
    [
        (lambda gm: gm.choose(gm.tray.marks.inputs["explosions"], "2"), "4 · Crit: erode 2", (12, 2)),
        (lambda gm: gm.click(gm.tray.marks.half), "4 · half", (14, 0)),
        (lambda gm: gm.click(gm.tray.marks.heal), "Heal 4", (20, 0)),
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
    demo.drag(demo.tray.attacks.chips[1], "Vent Stalker")
    prompt = demo.screen.dealer.prompt
    assert prompt.title.text() == "Orla rolls Incendiary: 1d6 fire"
    demo.type("1.5")
    demo.press("Return")
    assert "whole number" in prompt.message.text()
    demo.press("Ctrl+A")
    demo.type("14")
    demo.press("Return")
    assert demo.log()[1].startswith("Orla → Vent Stalker · Incendiary, 14 fire: Grit 5 breakthrough")
    assert demo.conditions("Vent Stalker") == ["Burning"]
    assert demo.screen.table.hasFocus()


def test_the_app_rolls_for_a_player_when_asked(demo):
    demo.drag(demo.tray.attacks.chips[0], "Vent Stalker")
    demo.click(demo.screen.dealer.prompt.roller)
    assert demo.pools("Vent Stalker").filled == 5


def test_a_statblocks_attack_is_its_owners_on_anyones_turn(demo):
    demo.drag(demo.screen.inspector.attacks.chips[0], "Drone 1")
    assert demo.log()[0].startswith("Hive Queen → Drone 1 · Scythe")
    demo.choose(demo.tray.marks.attacker_menu, "Environment")
    demo.drag(demo.number(1), "Vent Stalker")
    assert demo.log()[0].startswith("Environment → Vent Stalker · 1:")
    assert demo.tray.marks.attacker_menu.text() == "Orla"


def test_a_creatures_attack_on_players_asks_each_for_a_band_with_no_default(gm):
    gm.add("Queen", attacks=[{"name": "Scythe", "damage": "5", "defence": "AF", "tl": 3}])
    gm.add("Vex", "Orla", side="party", dr=3)
    gm.begin()
    gm.select("Vex", "Orla")
    gm.drag(gm.tray.attacks.chips[0], "Orla")
    prompt = gm.screen.dealer.prompt
    assert prompt.title.text() == "Vex: roll AF against TL 3"
    assert [answer.accessibleName() for answer in prompt.answers] == [
        "1: Deflect: no effect",
        "2: Solid: DR absorbs 3 (3 → 2), HITS 10 → 8",
        "3: Clean: DR absorbs 3 (3 → 2), HITS 10 → 8",
        "4: Punishing: HITS 10 → 5",
    ]
    gm.press("Return", "N", "5")
    assert (gm.screen.dealer.prompt, gm.encounter.undo_label) == (prompt, "begin the fight")
    gm.press("2", "4")
    assert (gm.pools("Vex").hits, gm.pools("Orla").hits, gm.encounter.undo_label) == (8, 5, "5 to Vex and Orla")


def test_escape_cancels_a_prompt(demo):
    before = demo.fight
    demo.drag(demo.screen.inspector.attacks.chips[0], "Vex")
    demo.press("Esc")
    assert (demo.fight, demo.screen.dealer.prompt, demo.previews()) == (before, None, {})
    assert demo.screen.table.hasFocus()


def test_a_plain_hit_on_a_player_asks_nothing_unless_a_defence_is_marked(demo):
    demo.drag(demo.number(5), "Orla")
    assert (demo.screen.dealer.prompt, demo.dialog, demo.pools("Orla").hits) == (None, None, 11)
    demo.choose(demo.tray.marks.inputs["defence"], "EF")
    demo.drag(demo.number(5), "Orla")
    assert demo.screen.dealer.prompt.title.text() == "Orla: roll EF"


def test_a_condition_drags_too(demo):
    demo.click(demo.tray.shelf_toggle)
    demo.drag(next(chip for chip in demo.tray.conditions.chips if chip.caption == "Stunned"), "Drone 1")
    assert demo.screen.model.row(demo.who("Drone 1")).chips == (("Stunned · 1 turn", "reminder"),)


def test_a_dragged_row_moves_and_stays_selected(guards):
    guards.select("Guard 3")
    guards.drag((guards.who("Guard 3"),), guards.point_of("Guard 1") - QPoint(0, 10))
    assert guards.names == ["Guard 3", "Guard 1", "Guard 2"]
    assert guards.screen.table.selected() == (guards.who("Guard 3"),)

"""Groups of combatants, and adding combatants from the bestiary picker, on the Fight screen."""

import pytest
from PySide6.QtCore import QPoint

from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.ui.board.table.drag_drop import ActionMimeData
from gritkeeper.ui.board.table.model import NAME
from tests.table import grit_profile, make_profile


def add_mooks(gm, count=30):
    gm.add_statblocks(grit_profile("Mook", hits=4, grit=0))
    gm.add("Vex", side="party")
    gm.press("B")
    gm.type(f"{count} moo")
    gm.press("Return", "Esc")


def mook_hits(gm):
    return [gm.pools(name).hits for name in gm.names if name.startswith("Mook")]


def test_thirty_mooks_are_one_row_and_one_turn_each_with_its_own_pools(gm, qtmodeltester):
    qtmodeltester.check(gm.screen.model)
    add_mooks(gm)
    gm.press("N")
    assert len(gm.dialog.fields) == 2
    gm.type("99")
    gm.press("Return", "Return", "N")
    assert gm.row_names() == ["Vex, Party · up next", "Mook × 30, 30 standing · acting"]
    gm.press("N")
    assert (gm.active, gm.round) == ("Vex", 2)
    gm.drag(gm.number(5), "Mook 1")
    gm.drag(gm.number(1), "Mook 1")
    assert mook_hits(gm)[:3] == [0, 3, 4]
    gm.drag(gm.number(2), "Mook 1", shift=True)
    assert mook_hits(gm) == [0, 1, *[2] * 28]
    table = gm.combatant_table
    expand_arrow = QPoint(table.columnViewportPosition(NAME) + 14, gm.point_of("Mook 1").y())
    gm.click(table.viewport(), expand_arrow)
    assert len(gm.row_names()) == 32
    gm.drag(gm.number(2), "Mook 4")
    assert mook_hits(gm)[:5] == [0, 1, 2, 0, 2]
    gm.press("Left")
    assert gm.row_names()[1] == "Mook × 30, 28 standing · up next"


def test_typed_damage_hits_a_groups_first_member_all_of_them_or_a_named_one(gm):
    add_mooks(gm, 6)
    gm.type("1")
    assert list(gm.previews()) == ["Mook 1"]
    gm.press("Return", "1", "Shift+Return")
    gm.select("Vex")
    gm.enter("2@moo")
    gm.enter("1@m5")
    assert mook_hits(gm) == [0, 3, 3, 3, 2, 3]


def test_an_area_effect_takes_in_the_whole_group_in_one_grid(gm):
    gm.add_statblocks(make_profile("armor-points", "Rat", hp=30))
    gm.add_in_game(
        "armor-points", "Drake", hp=50, attacks=[{"name": "Breath", "damage": "10", "save": "DEX", "dc": 40}]
    )
    gm.add_from_statblock("Rat", 6, grouped=True)
    gm.attack("Drake", "Rat 1")
    assert len(gm.previews()) == 6
    gm.press("Return")
    assert [gm.pools(f"Rat {number}").hp for number in range(1, 7)] == [20] * 6
    gm.press("Ctrl+Z")
    assert gm.pools("Rat 6").hp == 30


def test_a_group_moves_as_one_and_is_formed_and_split_with_g(gm):
    gm.add("Ana", "Rat", "Bo", "Bat")
    gm.select("Rat", "Bat")
    gm.press("G")
    assert gm.row_names() == ["Ana, Enemy", "Rat and 1 more, 2 standing", "Bo, Enemy"]
    gm.select("Ana")
    gm.press("Alt+Down")
    assert gm.names == ["Rat", "Bat", "Ana", "Bo"]
    gm.drag((gm.who("Rat"), gm.who("Bat")), gm.point_of("Bo") + QPoint(0, 15))
    assert gm.names == ["Ana", "Bo", "Rat", "Bat"]
    gm.select("Rat")
    gm.press("G")
    assert len(gm.row_names()) == 4


def test_one_typed_line_adds_a_combatant_which_can_then_be_saved(demo):
    demo.press("B")
    demo.enter("Cultist, 9 HITS, DR 2, Knife 1d4 kinetic")
    cultist = demo.fight.profiles[demo.who("Cultist")]
    assert (cultist.stats.hits, cultist.stats.dr[0].value, cultist.attacks[0].name) == (9, 2, "Knife")
    demo.type("Nun, 7")  # N and 7 would pass the turn and deal damage
    demo.press("Escape")
    assert (demo.active, demo.inspector.isVisible(), "Cultist" in demo.bestiary) == ("Orla", True, False)
    assert demo.fight.participants[demo.who("Cultist")].initiative is not None
    demo.press("Ctrl+B")
    assert demo.statblock("Cultist").profile == cultist


def test_a_line_that_cannot_be_read_says_why_and_adds_nobody(demo):
    before = demo.names
    demo.press("B")
    demo.enter("Cultist, 9 HITS, Morale 3")
    message = "“Morale 3” is no stat in Grit, and no attack such as Bite 1d6 or Bite 3 fire."
    assert (demo.screen.picker.message.text(), demo.names) == (message, before)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("1d6 fier", "“fier” is not a known damage type. Did you mean fire?"),
        ("DR 2 fier", "“fier” is not a known damage type. Did you mean fire?"),
        ("1d6 jam", "“jam” is not a known damage type. Add it on the Rules screen."),
    ],
)
def test_a_mistyped_type_in_a_line_is_queried(demo, words, message):
    before = demo.names
    demo.press("B")
    demo.enter(f"2 Cultist, 9, {words}")
    assert demo.button("Add", demo.screen.picker)
    assert (demo.screen.picker.message.text(), demo.names) == (message, before)


def test_a_statblock_is_dragged_into_the_fight_with_the_pickers_options(demo):
    demo.press("B")
    demo.type("biscuit")
    picker = demo.screen.picker
    demo.button("Hidden", picker).click()
    demo.widget("Arrives in round").setText("5")
    demo.drop_on(demo.combatant_table.viewport(), ActionMimeData(picker.new_combatants()))
    assert demo.combatant_row("Biscuit").subtitle.startswith("Arrives in round 5 · Hidden")


def test_a_row_shows_that_it_is_hidden_its_alias_and_its_new_side(demo):
    demo.select("Vent Stalker")
    demo.press("H", "H", "P")
    demo.fill(alias="It", side="ally")
    demo.press("Return")
    row = demo.combatant_row("Vent Stalker")
    assert row.subtitle == "Hidden · “It” · Ally · Ambusher · changed sides"
    assert row.short_subtitle == "Hidden · “It” · changed sides"
    assert demo.fight.profiles[demo.who("Vent Stalker")].side == "ally"
    demo.do(SetPlacement(targets=(demo.who("Vent Stalker"),), hidden=False))
    assert demo.app.actions.by_id["hide"].text() == "Hide from the players"


def test_a_fight_of_500_takes_no_more(gm):
    add_mooks(gm, 499)
    gm.press("B", "Return")
    assert (len(gm.names), gm.notice) == (500, "A fight holds 500 combatants at most.")


def test_the_first_one_standing_attacks_for_its_group_and_esc_clears_the_marks(gm):
    add_mooks(gm, 6)
    gm.begin()
    gm.next_turns()
    gm.hit("Mook 1", 9)
    assert gm.widget("From: Mook 2", gm.tray)
    gm.type("5")
    gm.toggle_mark("Half")
    gm.press("Esc")
    assert not gm.button("Half").isChecked()


def test_an_unconscious_member_is_not_standing_and_only_a_hit_on_all_reaches_it(gm):
    gm.add_statblocks(make_profile("typed-damage", "Imp", hp=40))
    gm.add_from_statblock("Imp", 3, grouped=True)
    gm.hit("Imp 1", 38)
    assert gm.row_names() == ["Imp × 3, 2 standing"]
    gm.drag(gm.number(3), "Imp 1")
    gm.drag(gm.number(1), "Imp 1", shift=True)
    assert [gm.pools(name).hp for name in gm.names] == [1, 36, 39]


def test_a_typed_line_knows_the_campaigns_own_damage_types(gm):
    gm.campaign.rulebook.revise("the damage types", damage_types=("ichor",))
    gm.press("B")
    gm.type("Ooze, 9, Splash 3 ichor")
    gm.press("Return", "Escape")
    assert [attack.damage for attack in gm.fight.profiles[gm.who("Ooze")].attacks] == ["3 ichor"]


def test_a_field_in_which_the_selected_rows_differ_is_set_for_all_only_when_asked(gm):
    def placements():
        return [(each.hidden, each.alias) for each in gm.fight.participants.values()]

    gm.add("Imp", "Ogre")
    gm.set_placement("Ogre", hidden=True, alias="It")
    gm.select("Imp", "Ogre")
    gm.press("P")
    gm.type("Shape")
    gm.press("Return")
    assert placements() == [(False, "Shape"), (True, "Shape")]
    gm.press("P")
    gm.toggle("Set “Hidden from the players” for all")
    gm.click_button("Set")
    assert placements() == [(False, "Shape"), (False, "Shape")]


def test_a_count_of_0_disables_add_and_says_why(gm):
    gm.add_statblocks(grit_profile("Rat"))
    gm.press("B")
    gm.type("0 rat")
    picker = gm.screen.picker
    assert (picker.add_button.isEnabled(), picker.message.text()) == (False, "“How many” must be 1 or more.")
    gm.widget("How many").setText("2")
    assert (picker.add_button.isEnabled(), picker.message.text()) == (True, "Enter adds it, or drag it across.")


def test_the_pickers_advice_is_for_the_ruleset_that_reads_the_line(gm):
    gm.add_in_game("armor-thresholds", "Imp", hp=3, light=4, heavy=8)
    gm.press("B")
    gm.type("Zed")
    assert gm.screen.picker.field.placeholderText() == "4 goblin, or Cultist, 3 HP"
    assert gm.screen.picker.message.text() == "No match. To create one, type Zed, 3."

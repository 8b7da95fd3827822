"""The forms and the inspector for a combatant whose game is data."""

from gritkeeper.domain.ruleset.parts.display import Fact
from tests.games.awkward_games import CROWDED, DEPTHS, FIXED, add_games, join, levels, pool, profile_in


def stored_stats(gm, name):
    return gm.fight.profiles[gm.who(name)].model_dump(mode="json")["stats"]


def with_stats(definition, **stats):
    changed = definition["stats"] | stats
    return definition | {"stats": {id_: stat for id_, stat in changed.items() if stat}}


def edit(gm, name):
    gm.select(name)
    gm.menu("edit")


def test_a_goblin_needs_only_its_hp_and_its_saves_are_a_click_away(gm):
    add_games(gm, "5e")
    gm.screen.dialogs.add()
    gm.pick_option("Game", "5E compatible")
    gm.fill(name="Goblin")
    gm.click_button("Add")
    assert "HP is needed." in gm.text_in_view()
    assert "down from the start" not in gm.text_in_view()
    assert not gm.field("stats", "dex_save").widget.isVisible()
    gm.type("7")
    gm.click_button("+ Saves")
    gm.press("Tab")
    gm.enter("2")
    assert stored_stats(gm, "Goblin") == {"hp": 7, "dex_save": 2}


def test_stats_left_alone_follow_the_defaults_and_cleared_ones_do_not(gm):
    add_games(gm, DEPTHS)
    join(gm, "depths", "Kept", hp=5)
    join(gm, "depths", "Cleared", hp=5)
    edit(gm, "Kept")
    gm.fill(role="Guard")
    gm.press("Return")
    assert stored_stats(gm, "Kept") == {"hp": 5}
    edit(gm, "Cleared")
    gm.fill(stats_tough=False, stats_resist=[])
    gm.press("Return")
    edit(gm, "Cleared")
    gm.fill(role="Guard")
    gm.press("Return")
    assert stored_stats(gm, "Cleared") == {"hp": 5, "tough": False, "resist": []}


def test_a_value_that_the_game_has_lost_survives_an_edit(gm):
    add_games(gm, DEPTHS)
    join(gm, "depths", "Imp", hp=5, ammo=9)
    add_games(gm, with_stats(DEPTHS, ammo=None))
    edit(gm, "Imp")
    gm.fill(stats_hp=6)
    gm.press("Return")
    add_games(gm, DEPTHS)
    assert (levels(gm, "Imp")["hp"], levels(gm, "Imp")["ammo"]) == (6, 9)


def test_wildcards_are_no_unknown_words_but_a_typo_in_a_list_or_a_table_is(gm):
    add_games(gm, DEPTHS)
    join(gm, "depths", "Imp", hp=5)
    types = gm.campaign.rules.damage_types
    edit(gm, "Imp")
    gm.fill(stats_resist=["all", "nonmagical-plasam"], stats_weak="all 2, kinetc 3")
    gm.press("Return")
    gm.click_button("Use plasma")
    gm.click_button("Use kinetic")
    assert stored_stats(gm, "Imp") == {"hp": 5, "resist": ["all", "nonmagical-plasma"], "weak": "all 2, kinetic 3"}
    assert gm.campaign.rules.damage_types == types


def test_a_misspelled_immunity_to_a_condition_is_refused(gm):
    add_games(gm, "5e")
    join(gm, "5e", "Ghoul", hp=5)
    edit(gm, "Ghoul")
    gm.fill(stats_condition_immune=["poisond"])
    gm.press("Return")
    assert "Did you mean Poisoned?" in gm.text_in_view()


def test_a_pool_is_set_below_zero_by_hand_and_a_counter_with_a_click(gm):
    add_games(gm, DEPTHS)
    join(gm, "depths", "Imp", hp=5)
    gm.select("Imp")
    gm.menu("by_hand")
    gm.enter("-11")
    assert "HP must be" in gm.text_in_view()
    gm.fill(hp=-4)
    gm.press("Return")
    for name in ("Raise Heat", "Raise Heat", "Raise Ammo", "Lower Ammo"):
        gm.click(gm.widget(name))
    assert [levels(gm, "Imp")[id_] for id_ in ("hp", "heat", "ammo")] == [-4, 2, 3]
    assert gm.chips("Imp") == ["Overheated", "Reeling", "Heat 2", "Ammo 3"]
    assert Fact("HP", "goes down to -10", affects_hits=True) in gm.inspector.details.sections[0].facts


def test_a_game_in_which_no_stat_decides_health_has_a_picker_and_new_statblocks(gm):
    add_games(gm, FIXED)
    join(gm, "fixed", "Pawn")
    gm.add_statblocks(profile_in(gm, "fixed", "Rook"))
    gm.menu("pick")
    gm.type("Knight")
    assert "click New…" in gm.text_in_view()
    gm.type(", 5")
    assert "HP is 3 by this game's rules, and not 5." in gm.text_in_view()
    gm.show_screen("bestiary").new("fixed")
    assert gm.statblock("New creature").profile.model_dump()["stats"] == {}


def test_the_bestiary_editor_gains_a_stat_that_the_game_gains(gm):
    add_games(gm, DEPTHS)
    gm.add_statblocks(profile_in(gm, "depths", "Imp", hp=5))
    gm.show_screen("bestiary").select_and_show([gm.key("Imp")])
    add_games(gm, with_stats(DEPTHS, luck=pool("Luck")))
    gm.show_screen("bestiary").open_selected()
    gm.editor("stats", "luck").write(3)
    gm.autosave_now()
    assert gm.statblock("Imp").profile.model_dump()["stats"] == {"hp": 5, "luck": 3}


def test_long_labels_widen_neither_the_form_nor_the_inspector(gm):
    add_games(gm, CROWDED)
    join(gm, "crowded", "Heap", hp=5)
    edit(gm, "Heap")
    gm.click_button("+ Other stats")
    for area in (gm.dialog.body, gm.inspector.selected_area):
        assert area.widget().width() <= area.viewport().width()


def test_the_table_has_no_column_for_a_layer_that_the_game_lacks(gm):
    add_games(gm, "hit-points")
    join(gm, "hit-points", "Rat", hp=3)
    assert [gm.combatant_table.columnWidth(column) > 0 for column in (2, 3, 4)] == [False, False, True]
    gm.add("Drone", dr=2, grit=3)
    assert all(gm.combatant_table.columnWidth(column) > 0 for column in (2, 3, 4))


def test_the_inspector_offers_a_death_save_only_to_the_dying(gm):
    add_games(gm, "5e")
    join(gm, "5e", "Ana", "party", hp=5)
    gm.select("Ana")
    assert gm.button_starting("Death save") is None
    gm.hit("Ana", 5)
    gm.tool("Death save")
    gm.enter("12")
    assert levels(gm, "Ana")["successes"] == 1

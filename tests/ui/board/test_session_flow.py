"""The small steps of an evening's play: after each one, the window offers the GM the next."""

import pytest
from PySide6.QtCore import QPoint

from gritkeeper.domain.commands.encounter import RenameFight
from gritkeeper.ui.board.table.model import ARMOR, GUARD
from tests.table import grit_profile


def test_a_new_campaign_asks_for_its_party_first_and_takes_them_one_after_another(start):
    gm = start()
    gm.press("Ctrl+Shift+N", "Return")
    party_screen = gm.app.current_screen
    assert party_screen.name == "party"
    gm.press("Ins")
    gm.fill(name="Mara", stats_hits=9, notes="Hers alone")
    gm.press("Ctrl+Return", "Ctrl+Return")
    assert "Name is needed." in gm.shown_text(gm.dialog)
    gm.type("Dex")
    gm.fill(stats_hits=7)
    gm.press("Return")
    assert (gm.dialog, gm.notice, gm.statblock("Dex").profile.notes) == (None, "Dex · joins the party", "")
    assert gm.row_names(party_screen) == ["Mara, Party", "Dex, Party"]
    assert [party_screen.table.isColumnHidden(column) for column in (GUARD, ARMOR)] == [True, True]


def test_an_encounter_that_was_built_elsewhere_begins_with_an_enemy_selected(gm):
    gm.add_statblocks(grit_profile("Ana", side="party"), grit_profile("Ogre"))
    gm.add_from_statblock("Ogre")
    gm.select("Ana")
    gm.press("N", "R", "Return", "Return")
    assert gm.inspected_name() == "Ogre"
    assert 1 <= gm.fight.participants[gm.who("Ana")].initiative <= 20


def test_the_enemies_can_go_first_when_the_sides_alternate(gm):
    gm.add("Ana", side="party")
    gm.add("Ogre")
    gm.press("N")
    gm.button("No numbers: the sides alternate").click()
    gm.button("Enemies first").click()
    gm.dialog.accept()
    assert (gm.names, gm.active) == (["Ogre", "Ana"], "Ogre")


def test_an_attack_from_hiding_offers_to_show_the_attacker_to_the_players(demo):
    demo.attack("Vent Stalker", "Vex")
    demo.press("1")
    assert "Vent Stalker has attacked from hiding." in demo.shown_text(demo.turn_bar)
    demo.press("O")
    assert not demo.fight.participants[demo.who("Vent Stalker")].hidden
    assert not demo.turn_bar.isVisible()
    demo.press("Ctrl+Z")
    assert "Vent Stalker has attacked from hiding." in demo.shown_text(demo.turn_bar)


def test_a_group_attacks_together_on_its_turn_and_stops_when_its_target_falls(demo):
    demo.press("N", "N", "N")
    demo.hit("Tamsin", 3, defence="DF", outcome="punishing")
    assert demo.tray_attacks()[-1].caption == "All 3 attack"
    demo.press("V", "t", "a", "Return", "4")
    assert (demo.pools("Tamsin").hits, demo.prompt) == (0, None)
    assert "2 attacks on Tamsin still to come." in demo.shown_text(demo.turn_bar)


def test_a_plain_number_has_the_type_of_the_only_weapon_before_it_is_first_used(gm):
    gm.add("Ana", side="party", attacks=[{"name": "Torch", "damage": "1d4 plasma"}])
    gm.add("Ogre")
    gm.begin()
    gm.press("3", "Return")
    assert gm.encounter.undo_label == "3 plasma to Ogre"


def test_an_attack_heals_while_heal_is_marked(gm):
    gm.add("Doc", side="party", hits=20, attacks=[{"name": "Medkit", "damage": "5"}])
    gm.hit("Doc", 20)
    gm.toggle_mark("Heal")
    gm.attack("Doc", "Doc")
    assert gm.log()[0] == "Doc → Doc · Medkit, heal: HITS 0 → 5, up again"


def test_the_collapsed_log_shows_the_hit_and_not_the_condition_that_came_with_it(demo):
    demo.menu("log")
    demo.drag(demo.tray_attacks()[1], "Hive Queen")
    demo.press("5", "Return")
    assert demo.log()[0] == "Orla → Hive Queen · Burning 2"
    assert demo.widget("Log").indexAt(QPoint(9, 9)).data().startswith("Orla → Hive Queen · Incendiary, 5 fire")


def test_the_encounters_long_name_is_shortened_to_leave_room_for_the_buttons(demo):
    demo.window.resize(1280, 720)
    demo.do(RenameFight(name="The long night in the brood chamber under the old reactor"))
    demo.button("Next turn  (N)")
    assert demo.screen.top_bar.encounters.text().endswith("…")


def test_a_fight_that_is_over_previews_no_hit_and_leads_to_the_next(demo):
    demo.press("Shift+E", "Return")
    demo.pick_up(demo.inspector_attacks()[0])
    demo.hover("Slag Hound 1")
    assert (demo.previews(), "This fight is over" in demo.receipt_card.text()) == ({}, True)
    demo.drop()
    assert (demo.notice.startswith("This fight is over"), demo.tray.isEnabled()) == (True, False)
    demo.press("N")
    screen = demo.app.current_screen
    assert (screen.name, screen.encounter.fight.turn.ended) == ("encounters", False)


def test_with_no_next_encounter_the_window_asks_for_one_and_then_for_its_enemies(gm):
    gm.add_statblocks(grit_profile("Ana", side="party"))
    gm.press("Shift+E", "Return", "N", "Return")
    gm.enter("Rat, 3")
    assert (gm.fight.info.name, gm.names) == ("Encounter 2", ["Ana", "Rat"])


def test_a_hidden_group_that_attacks_has_one_offer_which_shows_every_member(gm):
    gm.add_statblocks(grit_profile("Rat", attacks=[{"name": "Bite", "damage": "1"}]))
    gm.add_from_statblock("Rat", 5, grouped=True, hidden=True)
    gm.add("Ogre", side="ally", hits=99)
    for number in (2, 5):
        gm.hit("Ogre", 1, by=f"Rat {number}")
    assert len(gm.turn_bar.offers) == 1
    gm.press("O")
    assert (gm.turn_bar.offers, any(participant.hidden for participant in gm.fight.participants.values())) == (
        [],
        False,
    )


def test_add_and_start_another_keeps_the_form_open_after_a_typo_is_fixed(gm):
    gm.press("Ins")
    gm.fill(name="Ogre", stats_hits=9, attacks=[{"name": "Club", "damage": "1 kinetc"}])
    gm.press("Ctrl+Enter")
    gm.button("Use kinetic").click()
    assert (gm.names, gm.field("name").read()) == (["Ogre"], None)


@pytest.mark.parametrize("stats", [{"light": 1, "heavy": 2}, {"light": 1, "heavy": 2, "evasion": 5}])
def test_an_attack_with_nothing_to_roll_inflicts_its_condition(gm, stats):
    gm.add_in_game("armor-thresholds", "Elf", "Imp", attacks=[{"name": "Net", "condition": "Prone"}], **stats)
    gm.attack("Elf", "Imp")
    assert gm.conditions("Imp") == ["Prone"]


def test_the_active_group_attacks_unless_others_were_selected_in_its_turn(demo):
    demo.select("Slag Hound 1", "Hive Queen")
    demo.press("N", "N", "N", "V", "v", "e", "x")
    assert "Drone 1" in demo.receipt_card.text()
    demo.press("Escape")
    demo.click(demo.volley_chip())
    demo.type("vex")
    assert "Slag Hound 1" in demo.receipt_card.text()


def test_repairs_start_at_what_the_party_has_lost_and_must_be_numbers(gm):
    gm.add_statblocks(grit_profile("Ana", side="party", hits=9))
    gm.hit("Ana", 5)
    gm.press("Shift+E", "Return")
    gm.select("Ana")
    assert not gm.inspector.action_buttons.isVisible()
    gm.menu("show_party")
    gm.click_button("Repair and heal…")
    assert "4 → 9" in gm.dialog.card.text()
    gm.fill(hits="all")
    assert "whole number" in gm.shown_text(gm.dialog)
    gm.fill(hits=1)
    assert ("4 → 5" in gm.dialog.card.text(), "whole number" in gm.shown_text(gm.dialog)) == (True, False)


def test_combatants_grouped_in_mid_fight_are_listed_in_number_order(gm):
    for number, initiative in enumerate((3, 9, 5), 1):
        gm.add(f"Rat {number}", initiative=initiative)
    gm.begin()
    gm.select("Rat 1", "Rat 2", "Rat 3")
    gm.press("G")
    assert (gm.names, gm.active) == (["Rat 1", "Rat 2", "Rat 3"], "Rat 2")


def test_the_last_of_a_group_attacks_by_the_same_keys(demo):
    for number in (1, 2):
        demo.hit(f"Drone {number}", 20)
    demo.press("N", "N", "N", "V", "t", "a", "Return", "1")
    assert demo.log()[0].startswith("Drone 3 → Tamsin · Sting")


def test_the_summary_cuts_no_name_short(gm):
    gm.add("The Forge Tyrant of Ash")
    gm.add("Ana", side="party")
    gm.hit("Ana", 1, by="The Forge Tyrant of Ash")
    gm.press("Shift+E")
    table = gm.dialog.summary.table
    assert (table.columnWidth(0) >= table.sizeHintForColumn(0), table.horizontalScrollBar().maximum()) == (True, 0)


def test_of_two_selected_the_one_who_can_act_attacks(demo):
    demo.select("Slag Hound 2", "Hive Queen")
    demo.press("V", "v", "e", "x", "Return", "1")
    assert demo.log()[0].startswith("Hive Queen → Vex")

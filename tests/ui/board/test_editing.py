"""Adding and editing combatants, their initiative and their conditions on the Fight screen."""

import pytest
from PySide6.QtCore import QPoint


def test_a_name_and_a_number_make_a_combatant(gm):
    gm.press("Ins")
    gm.type("Cultist")
    gm.press("Tab", "Tab", "Tab", "9")
    assert "9 HITS gives Grit 2." in gm.shown_text(gm.dialog)
    gm.press("Return")
    assert (gm.dialog, gm.names, gm.pools("Cultist").ceiling) == (None, ["Cultist"], 2)
    assert gm.inspected_name() == "Cultist"


def test_the_form_takes_lists_and_a_count_and_rolls_initiative_in_mid_fight(demo):
    demo.press("Ins")
    attack = {"name": "Spit", "damage": "1d4 acid", "tl": 2}
    demo.fill(name="Grub", stats_hits=8, stats_dr=[{}, {"value": 2, "type": "Fire"}], attacks=[attack], count=2)
    demo.press("Return")
    grub = demo.fight.profiles[demo.who("Grub 2")]
    assert (grub.stats.dr_ids, grub.attacks[0].tl) == (("fire DR",), 2)
    assert 1 <= demo.fight.participants[demo.who("Grub 2")].initiative <= 20


def test_choosing_the_party_offers_a_players_fields(gm):
    gm.press("Ins")
    gm.fill(name="Ana", side="party", stats_hits=9, stats_af=3)
    assert not gm.field("stats", "grit").widget.isVisible()
    gm.press("Return")
    stats = gm.fight.profiles[gm.who("Ana")].stats
    assert (stats.kind, stats.af) == ("player", 3)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "  "}, "Name is needed."),
        ({"stats_hits": "0"}, "HITS must be at least 1."),
        ({"stats_hits": "1.5"}, "HITS must be a whole number."),
        ({"stats_grit": "-3"}, "Grit must be at least 0."),
        ({"stats_dr": [{}, {"value": "lots"}]}, "DR: Value must be a whole number."),
        ({"attacks": [{"name": "Bite", "damage": "2d"}]}, "“2d” needs the number of sides"),
        ({"count": 501}, "How many must be at most 500."),
    ],
)
def test_a_bad_field_says_why_and_keeps_what_was_typed(gm, fields, message):
    gm.press("Ins")
    gm.fill(**{"name": "Ogre", "stats_hits": 9, **fields})
    typed = gm.dialog.form.read()
    gm.press("Return")
    assert message in gm.shown_text(gm.dialog.form)
    assert gm.dialog.focusWidget().property("wrong")
    assert (gm.dialog.form.read(), gm.names) == (typed, [])


@pytest.mark.parametrize("encounter", range(1, 6))
def test_accepting_the_editor_untouched_changes_no_demo_combatant(demo, encounter):
    demo.encounter.switch_to(encounter)
    before = demo.encounter.done
    for name in demo.names:
        demo.select(name)
        demo.press("E", "Return")
        assert (demo.dialog, demo.encounter.done) == (None, before)


def test_a_combatant_is_edited_renamed_duplicated_and_removed(demo):
    demo.press("E")
    demo.fill(stats_hits=50)
    demo.press("Return", "F2")
    demo.enter("Drone 1")
    assert "already has a combatant named Drone 1" in demo.shown_text(demo.dialog.form)
    demo.fill(name="Mother")
    demo.press("Return", "Ctrl+D")
    assert (demo.pools("Mother 1").hits, demo.pools("Mother 2").hits) == (43, 50)
    demo.press("Del")
    assert demo.names[3:5] == ["Mother 1", "Drone 1"]
    assert demo.inspected_name() == "Drone 1"


def test_pools_are_set_by_hand_and_then_repaired_and_healed_in_one_step(demo):
    demo.click(demo.inspector.cards)
    demo.fill(HITS=41)
    demo.press("Return")
    assert "HITS must be from 0 to 40." in demo.shown_text(demo.dialog.form)
    demo.fill(HITS=30, DR=1)
    demo.press("Return")
    assert demo.log()[0] == "Hive Queen · set by hand: HITS 33 → 30, DR 3 → 1"
    demo.click_button("Repair and heal")
    demo.fill(amount=2, hits=5)
    demo.press("Return")
    assert (demo.pools("Hive Queen").hits, demo.pools("Hive Queen").dr) == (35, (3,))


def test_initiative_is_typed_for_each_player_and_rolled_for_enemies(gm):
    gm.add("Goblin")
    gm.add("Ana", "Bo", side="party")
    gm.press("N")
    gm.enter("x")
    assert "Initiative must be a whole number, dice, start or end" in gm.shown_text(gm.dialog)
    gm.press("Backspace", "0", "Return", "2", "5", "Return")
    assert not gm.fight.has_begun
    gm.press("Return")
    assert (gm.names, gm.active, gm.round) == (["Bo", "Goblin", "Ana"], "Bo", 1)


def test_the_campaign_keeps_its_initiative_formula(gm):
    gm.add("Goblin")
    gm.press("N")
    gm.widget("Initiative dice").setText("1d1+40")
    gm.click_button("Roll again")
    gm.click_button("Begin")
    assert (gm.fight.participants[gm.who("Goblin")].initiative, gm.campaign.rules.initiative) == (41, "1d1+40")


def test_the_sides_alternate_when_ticked(gm):
    gm.add("X", "Y")
    gm.add("Ana", side="party")
    gm.press("N")
    gm.button("No numbers: the sides alternate").setChecked(True)
    gm.click_button("Begin")
    assert (gm.names, gm.active) == (["Ana", "X", "Y"], "Ana")


def test_keys_go_back_a_turn_delay_set_initiative_and_move_a_row(demo):
    demo.press("Shift+N", "D")
    assert demo.active == "Hive Queen"
    demo.press("J", "I", "1", "6", "Return", "Alt+Down")
    assert demo.names[2:4] == ["Slag Hound 1", "Drone 1"]
    demo.press("N")
    assert demo.active == "Slag Hound 1"


def test_the_condition_list_adds_changes_and_removes(demo):
    conditions = demo.widget("Conditions", demo.inspector)
    demo.press("C", "S", "T", "U", "Return")
    assert conditions.model().index(2).data() == "Stunned. from Orla. Ends after their next turn"
    demo.click(conditions.viewport(), QPoint(40, 10))  # the first condition
    demo.fill(amount=5, lasts="turns", turns=2, anchor=demo.who("Vex"))
    demo.press("Return")
    assert (
        conditions.model().index(0).data()
        == "Burning. 5 fire at their turn's start, from Orla. Ends after Vex's next 2 turns"
    )
    second_row = conditions.visualRect(conditions.model().index(1))
    demo.click(conditions.viewport(), second_row.topRight() + QPoint(-8, 12))  # its remove button
    assert demo.conditions("Hive Queen") == ["Burning", "Stunned"]
    conditions.setFocus()
    demo.press("Down", "Del")
    assert len(demo.conditions("Hive Queen")) == 1


def test_a_new_encounter_brings_the_party_and_the_old_one_is_unchanged(demo):
    before = demo.fight
    demo.press("Ctrl+N", "Return")
    assert (demo.names, demo.log()) == (["Vex", "Orla", "Tamsin"], [])
    assert demo.screen.top_bar.round.text() == "Not begun"
    demo.choose(demo.screen.top_bar.encounters, "The Brood Chamber (Grit)")
    assert (demo.fight, demo.log()[0]) == (before, "Orla · turn starts")


def test_several_newcomers_are_not_silently_left_out_of_the_party(gm):
    gm.menu("add")
    gm.fill(name="Porter", side="party", stats_hits=5, count=2)
    gm.dialog.accept()
    assert "Only one at a time can be kept in the party" in gm.text_in_view()
    gm.fill(joins_party=False)
    gm.dialog.accept()
    assert (gm.names, dict(gm.campaign.statblocks.party)) == (["Porter 1", "Porter 2"], {})

"""Initiative, the campaign's turn order, readied actions, leaving the fight, hazards and companions, in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.fight.initiative import initiatives_of
from gritkeeper.domain.values import copy_with
from tests.table import grit_profile


def add(gm, name, side="enemy", hits=40, **fields):
    profile = copy_with(grit_profile(name, hits=hits, side=side), **fields)
    gm.do(AddCombatants(profile=profile, newcomers=(Newcomer(who=gm.fight.order.last_id + 1),)))


def initiatives(gm, name):
    return initiatives_of(gm.fight, gm.who(name))


def field(gm, name):
    return gm.widget(f"Initiative of {name}")


def menu_items():
    return [item.text().replace("&", "") for item in QApplication.activePopupWidget().actions() if item.text()]


def press_next(gm, count):
    names = []
    for _ in range(count):
        gm.press("N")
        names.append(gm.active)
    return names


@pytest.fixture
def fight(gm):
    """The order is Ana 20, Boss 17, Bo 10, Cultist 5, and it is Ana's turn."""
    gm.add("Ana", side="party", initiative=20)
    gm.add("Boss", hits=40, grit=5, initiative=17)
    gm.add("Bo", side="party", initiative=10)
    gm.add("Cultist", initiative=5)
    gm.begin()
    return gm


def test_two_initiatives_are_two_rows_and_grit_resets_and_burning_ticks_once_a_round(fight):
    fight.select("Boss")
    fight.press("I")
    fight.enter("7, 17")
    assert (initiatives(fight, "Boss"), len(fight.row_names()), len(fight.names)) == ([17, 7], 5, 4)
    fight.apply_condition("Boss", "Burning", amount=2)
    fight.press("N")
    fight.hit("Boss", 1)
    pools = fight.pools("Boss")
    assert (press_next(fight, 2), fight.pools("Boss")) == (["Bo", "Boss"], pools)
    fight.restart()
    assert (press_next(fight, 3), fight.pools("Boss") != pools) == (["Cultist", "Ana", "Boss"], True)
    fight.select("Boss")
    fight.press("I")
    assert fight.widget("Initiative").text() == "17, 7"
    fight.enter("END")
    assert (initiatives(fight, "Boss"), fight.names[-1]) == (["end"], "Boss")
    fight.press("Ctrl+Z")
    assert initiatives(fight, "Boss") == [17, 7]


@pytest.mark.parametrize(
    ("text", "message"), [("17, soon", "start or end"), ("1,2,3,4,5,6,7", "6 turns a round"), ("9999999", "within")]
)
def test_a_wrong_initiative_is_refused_at_its_field(fight, text, message):
    done = fight.encounter.done
    fight.press("I")
    fight.enter(text)
    assert message in fight.dialog.form.first_message.text()
    assert fight.encounter.done == done


def test_the_list_rolls_each_turn_keeps_what_is_fixed_and_has_no_field_for_a_companion(gm):
    gm.campaign.rulebook.revise("dice", initiative="1d1+10")
    add(gm, "Juno", "party")
    add(gm, "Pip", "party", companion_of="Juno")
    add(gm, "Boss", turns=2)
    add(gm, "Lair", acts_at=20, turns=2)
    add(gm, "Vent", acts_at="end")
    gm.press("N")
    assert sorted(each.text() for each in gm.dialog.fields.values()) == ["", "11, 11", "20, 11", "end"]
    gm.enter("start")
    gm.widget("Initiative dice").setText("1d1+2")
    gm.click_button("Roll again")
    gm.press("Return")
    expected = [["start"], ["start"], [20, 3], [3, 3], ["end"]]
    assert ([initiatives(gm, name) for name in gm.names], gm.active) == (expected, "Juno")


def test_a_tie_goes_to_the_higher_bonus_then_the_party_and_a_move_overrides_it(gm):
    add(gm, "Slow")
    add(gm, "Ana", "party")
    add(gm, "Quick", initiative_bonus=3)
    gm.press("N")
    for name in gm.names:
        field(gm, name).setText("12")
    gm.click_button("Begin")
    assert gm.names == ["Quick", "Ana", "Slow"]
    gm.select("Slow")
    gm.press("Alt+Up")
    gm.restart()
    assert press_next(gm, 3) == ["Slow", "Ana", "Quick"]


def test_a_refused_order_saves_neither_the_dice_nor_the_kind_of_order(gm):
    gm.add("Rat 1", "Rat 2")
    gm.set_placement("Rat 1", "Rat 2", grouped=True)
    rules = gm.campaign.rules
    gm.press("N")
    next(iter(gm.dialog.fields.values())).setText("9, 3")
    gm.widget("Initiative dice").setText("1d4")
    gm.widget("Turn order").setCurrentIndex(1)
    gm.click_button("Begin")
    assert "A group has one turn" in gm.shown_text(gm.dialog)
    assert gm.campaign.rules == rules


def test_the_rules_screen_sets_the_turn_order(gm):
    screen = gm.show_screen("rules")
    gm.widget("Turn order").setCurrentText("Side by side")
    screen.leave()
    assert (gm.campaign.rules.turn_order, screen.undo_label) == ("sides", "the turn order")
    gm.press("Ctrl+Z")
    assert gm.widget("Turn order").currentText() == "By initiative"


def test_a_reroll_is_asked_for_between_rounds_and_is_one_undo_step(fight):
    fight.campaign.rulebook.revise("order", turn_order="reroll", initiative="1d1+14")
    assert (press_next(fight, 3), fight.dialog) == (["Boss", "Bo", "Cultist"], None)
    fight.press("N", "Escape")
    assert (fight.active, fight.round, fight.dialog) == ("Cultist", 1, None)
    fight.press("N")
    fight.enter("2")
    fight.press("Return", "Return")  # Bo keeps his 10
    assert (fight.names, fight.active, fight.round) == (["Boss", "Cultist", "Bo", "Ana"], "Boss", 2)
    fight.restart()
    fight.press("Ctrl+Z")
    assert (fight.names, fight.active, fight.round) == (["Ana", "Boss", "Bo", "Cultist"], "Cultist", 1)


def test_side_by_side_is_chosen_in_the_initiative_dialog(gm):
    for name, side in (("Ana", "party"), ("X", "enemy"), ("Bo", "party"), ("Y", "enemy")):
        add(gm, name, side)
    gm.press("N")
    gm.widget("Turn order").setCurrentText("Side by side")
    assert not any(each.isVisible() for each in gm.dialog.fields.values())
    gm.button("Enemies first").click()
    gm.click_button("Begin")
    assert (gm.names, gm.active, gm.campaign.rules.turn_order) == (["X", "Y", "Ana", "Bo"], "X", "sides")


def test_the_gm_picks_each_turn_by_its_number(gm):
    gm.add("Ana", "B&o", side="party")
    gm.add("Ogre")
    gm.press("N")
    gm.widget("Turn order").setCurrentText("The GM picks who is next")
    gm.click_button("Begin")
    gm.wait_until(QApplication.activePopupWidget, 5)
    gm.press("Escape", "N")
    assert menu_items() == ["Who goes first?", "1  Ana", "2  Bo", "3  Ogre", "Another turn order…"]
    gm.press("3", "N")
    assert (gm.active, menu_items()) == ("Ogre", ["Who is next?", "1  Ana", "2  Bo"])
    gm.press("2")
    gm.restart()
    assert (gm.active, press_next(gm, 1)) == ("B&o", ["Ana"])  # the last one needs no menu
    gm.press("N")
    assert menu_items()[0] == "Who starts round 2?"
    gm.press("Return")
    assert (gm.active, gm.round) == ("Ana", 2)
    gm.press("Ctrl+Z")
    assert (gm.active, gm.round) == ("Ana", 1)


def test_a_readied_action_interrupts_a_turn_which_then_goes_on(fight):
    fight.select("Boss")
    fight.press("W")
    fight.enter("when it moves")
    fight.press("N")
    fight.hit("Boss", 3)
    pools = fight.pools("Boss")
    fight.restart()
    assert fight.fight.participants[fight.who("Ana")].readied == "when it moves"
    fight.press("Shift+W")
    assert (fight.active, fight.fight.participants[fight.who("Ana")].readied) == ("Ana", None)
    fight.restart()
    assert (press_next(fight, 1), fight.pools("Boss")) == (["Boss"], pools)
    fight.press("Ctrl+Z", "Ctrl+Z")
    assert (fight.active, fight.fight.participants[fight.who("Ana")].readied) == ("Boss", "when it moves")
    fight.select("Ana")
    fight.menu("unready")
    assert fight.fight.participants[fight.who("Ana")].readied is None


def test_interrupt_takes_the_selected_one_if_none_has_readied_and_asks_if_several_have(fight):
    fight.select("Cultist")
    fight.press("Shift+W")
    assert fight.active == "Cultist"
    fight.press("N", "W", "Return", "N", "W", "Return", "N", "Shift+W")
    assert menu_items() == ["Who interrupts?", "1  Ana", "2  Boss"]
    fight.press("2")
    assert (fight.active, press_next(fight, 1)) == ("Boss", ["Bo"])


def test_fleeing_surrendering_and_changing_sides_are_one_step_each_and_in_the_summary(fight):
    fight.add("Sergeant", initiative=1)
    done = fight.encounter.done
    fight.select("Cultist")
    fight.press("Shift+F")
    fight.select("Boss")
    fight.menu("surrender")
    fight.select("Sergeant")
    fight.menu("change_sides")
    assert (fight.encounter.done - done, press_next(fight, 3)) == (3, ["Bo", "Sergeant", "Ana"])
    fight.restart()
    fight.press("Shift+E")
    summary = fight.shown_text(fight.dialog.summary)
    assert "Cultist fled. Boss surrendered. Sergeant changed sides, to the party's." in summary
    assert "no enemies left standing" in summary
    assert not fight.button("Cultist, who fled: unhurt").isChecked()
    fight.press("Escape")
    fight.select("Cultist", "Boss")
    fight.menu("rejoin")
    assert press_next(fight, 1) == ["Boss"]
    fight.press("Ctrl+Z", "Ctrl+Z")
    assert press_next(fight, 1) == ["Bo"]


def test_a_character_who_changes_sides_twice_is_back_in_the_party_and_not_in_the_summary(fight):
    fight.select("Bo")
    fight.menu("change_sides")
    assert fight.target("Bo").side == "enemy"
    fight.menu("change_sides")
    fight.press("Shift+E")
    assert (fight.target("Bo").side, "changed sides" in fight.shown_text(fight.dialog.summary)) == ("party", False)


def test_a_hazard_acts_at_the_rounds_end_and_is_a_cause_but_no_enemy(fight):
    fight.menu("add_hazard")
    fight.enter("Steam vent")
    assert (fight.dialog, press_next(fight, 4)[-1], fight.round) == (None, "Steam vent", 1)
    fight.hit("Cultist", 4, by="Steam vent")
    fight.restart()
    fight.select("Steam vent")
    assert not any(fight.menu_action(id_).isEnabled() for id_ in ("flee", "surrender", "change_sides"))
    fight.press("P")
    fight.enter("Hiss")
    assert (fight.fight.participants[fight.who("Steam vent")].alias, fight.target("Steam vent").side) == (
        "Hiss",
        "hazard",
    )
    fight.press("Shift+E")
    assert "1 round · 2 enemies left standing" in fight.shown_text(fight.dialog.summary)
    assert [row[0] for row in fight.rows(fight.dialog.summary.table)] == ["Steam vent"]
    assert fight.who("Steam vent") not in fight.dialog.save_boxes
    fight.press("Escape")
    screen = fight.show_screen("encounters")
    assert screen.state.text() == "Running · round 1 · 2 against 2 · 1 hazard"
    row = [name for _, name, *_ in fight.rows(screen.lineup)].index("Steam vent")
    assert screen.lineup.rows.index(row, 1).data(Qt.ItemDataRole.AccessibleTextRole) == "Steam vent\nHazard"


def test_a_companion_sits_under_its_leader_acts_on_that_turn_and_is_no_character(fight):
    fight.add("Pip", side="party", hits=4)
    fight.select("Pip")
    fight.menu("companion")
    fight.widget("Companion of").setCurrentText("Bo")
    fight.press("Return")
    fight.restart()
    assert (fight.names, press_next(fight, 2)) == (["Ana", "Boss", "Bo", "Pip", "Cultist"], ["Boss", "Bo"])
    assert fight.fight.is_acting(fight.who("Pip"))
    fight.select("Pip")
    fight.press("I")
    fight.enter("30")
    assert fight.names[:2] == ["Bo", "Pip"]
    assert fight.show_screen("encounters").state.text().endswith("2 against 2 · 1 companion")
    fight.show_screen("fight")
    fight.menu("companion")
    fight.widget("Companion of").setCurrentIndex(0)
    fight.press("Return")
    assert fight.fight.is_character(fight.who("Pip"))
    fight.press("Ctrl+Z")
    assert fight.fight.participants[fight.who("Pip")].leader == fight.who("Bo")


def test_the_round_is_set_by_hand(fight):
    fight.menu("set_round")
    fight.enter("0")
    assert "at least 1" in fight.shown_text(fight.dialog)
    fight.press("Backspace")
    fight.enter("7")
    fight.restart()
    assert (fight.round, press_next(fight, 1)) == (7, ["Boss"])
    fight.press("Ctrl+Z", "Ctrl+Z")
    assert fight.round == 1


def test_a_hazard_has_nothing_to_set_by_hand(fight):
    fight.menu("add_hazard")
    fight.enter("Vent")
    fight.press("S")
    assert (fight.dialog, fight.notice) == (None, "Vent has nothing to set by hand.")

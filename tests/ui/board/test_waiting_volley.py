"""The attacks of a volley that are still to come are saved in the campaign file, and can be continued."""

import pytest

from tests.table import grit_profile


def waiting_text(gm):
    gm.settle()
    return gm.turn_bar.volley_status


@pytest.fixture
def volley_in_progress(gm):
    """The first of three halved bites has landed on Brick, and the prompt for the second is open."""
    gm.add("Ash", "Fang", "Gnaw", attacks=[{"name": "Bite", "damage": "20d20"}])
    gm.add("Brick", side="party", hits=2000)
    gm.begin()
    gm.select("Ash", "Fang", "Gnaw")
    gm.toggle_mark("Half")
    gm.press("V", "b", "r", "Return", "2")


def test_a_volley_continues_after_a_restart_with_the_same_rolls_and_marks(gm, volley_in_progress):
    prompt_text = gm.shown_text(gm.prompt)
    gm.restart()
    assert waiting_text(gm) == "2 attacks on Brick still to come."
    gm.press("O")
    assert (gm.shown_text(gm.prompt), "half  (2 of 3)" in prompt_text) == (prompt_text, True)
    gm.press("2", "2")
    assert [line.split()[0] for line in gm.log()[:3]] == ["Gnaw", "Fang", "Ash"]
    gm.restart()
    assert waiting_text(gm) == ""


def test_a_volley_waits_in_its_own_encounter(gm, volley_in_progress):
    first = gm.encounter.id
    gm.open_new_encounter()
    assert waiting_text(gm) == ""
    gm.encounter.switch_to(first)
    assert waiting_text(gm) == "2 attacks on Brick still to come."


def test_an_attack_that_was_undone_and_replaced_by_another_step_is_still_to_come(gm, volley_in_progress):
    gm.press("Escape", "Ctrl+Z")
    gm.apply_condition("Brick", "Prone")
    gm.restart()
    assert waiting_text(gm) == "3 attacks on Brick still to come."


@pytest.mark.parametrize("is_dismissed", [True, False])
def test_a_volley_does_not_come_back_once_it_is_dismissed_or_the_turn_has_ended(gm, volley_in_progress, is_dismissed):
    gm.press("Escape")
    if is_dismissed:
        gm.click_button("Dismiss", gm.turn_bar)
    else:
        gm.press("N")
    gm.restart()
    assert (waiting_text(gm), gm.encounter.volley) == ("", None)


def test_a_saved_volley_that_cannot_be_read_is_ignored(gm, volley_in_progress):
    gm.encounter.save_volley({"round": "soon"})
    gm.restart()
    assert waiting_text(gm) == ""


def test_a_volley_is_back_when_a_next_turn_is_undone(gm, volley_in_progress):
    gm.press("Escape", "N", "Ctrl+Z")
    gm.restart()
    assert waiting_text(gm) == "2 attacks on Brick still to come."


def test_a_correction_in_the_middle_of_a_volley_deals_no_attack_twice(gm, volley_in_progress):
    gm.press("Escape", "Z", "9", "Return", "Escape")
    assert waiting_text(gm) == "2 attacks on Brick still to come."


def logged_attackers(gm):
    gm.settle()
    return [line.split()[0] for line in reversed(gm.log()) if "· Bite" in line or "· Rifle" in line]


@pytest.mark.parametrize("is_removed", [False, True])
@pytest.mark.parametrize("restarts", [False, True])
def test_an_attacker_who_can_no_longer_attack_is_skipped(gm, volley_in_progress, is_removed, restarts):
    gm.press("Escape")
    if is_removed:
        gm.select("Fang")
        gm.press("Delete")
    else:
        gm.hit("Fang", 999)
    if restarts:
        gm.restart()
    assert waiting_text(gm) == "1 attack on Brick still to come."
    gm.press("O", "2")
    assert (logged_attackers(gm), gm.prompt, waiting_text(gm)) == (["Ash", "Gnaw"], None, "")
    gm.press("Ctrl+Z")
    assert waiting_text(gm) == "1 attack on Brick still to come."
    gm.press("Ctrl+Z")
    assert waiting_text(gm) == "2 attacks on Brick still to come."
    gm.press("O")
    assert "Fang: Bite" in gm.shown_text(gm.prompt)


def test_nothing_waits_when_the_rest_are_down(gm, volley_in_progress):
    gm.press("Escape")
    gm.hit("Fang", 999)
    gm.hit("Gnaw", 999)
    gm.press("O")
    assert (waiting_text(gm), gm.prompt) == ("", None)


def test_an_attack_whose_weapon_was_unequipped_is_skipped(gm):
    gm.add_in_game("typed-damage", "Ash", "Fang", hp=9, attacks=[{"name": "Axe", "damage": "3"}])
    gm.add_in_game("typed-damage", "Brick", side="party", hp=90)
    gm.begin()
    gm.select("Ash", "Fang")
    gm.press("V", "b", "r", "Return", "Escape")
    gm.act("Ash", "revoke", name="Axe")
    assert waiting_text(gm) == "1 attack on Brick still to come."
    gm.press("O")
    assert "Fang: Axe" in gm.shown_text(gm.prompt)


@pytest.fixture
def riflemen_and_drones(gm):
    """Three players are selected. Each of their shots is enough to down one of a group of three drones."""
    gm.add("Vex", "Bo", "Cy", side="party", attacks=[{"name": "Rifle", "damage": "6"}])
    gm.add_statblocks(grit_profile("Drone", hits=5, grit=0))
    gm.add_from_statblock("Drone", 3, grouped=True)
    gm.begin()
    gm.select("Vex", "Bo", "Cy")


def drone_hits(gm):
    for _ in range(3):  # each attack is made from the event loop
        gm.settle()
    return [gm.pools(f"Drone {number}").hits for number in (1, 2, 3)]


@pytest.mark.parametrize("by_mouse", [False, True])
def test_a_volley_on_a_groups_row_moves_on_to_the_first_member_standing(gm, riflemen_and_drones, by_mouse):
    if by_mouse:
        gm.drag(gm.volley_chip(), "Drone 1")
    else:
        gm.press("V", "d", "r", "o", "Return")
    assert (drone_hits(gm), waiting_text(gm)) == ([0, 0, 0], "")
    gm.press("Ctrl+Z", "Ctrl+Z")
    gm.restart()
    assert waiting_text(gm) == "2 attacks on Drone 2 still to come."
    gm.press("Ctrl+Z")
    assert waiting_text(gm) == "3 attacks on Drone 1 still to come."
    gm.press("O")
    assert drone_hits(gm) == [0, 0, 0]


def test_a_volley_waits_once_the_whole_group_has_fallen(gm, riflemen_and_drones):
    gm.hit("Drone 2", 9)
    gm.press("V", "d", "r", "o", "Return")
    assert (drone_hits(gm), logged_attackers(gm)) == ([0, 0, 0], ["Vex", "Bo"])
    assert waiting_text(gm).startswith("1 attack on")


def test_a_volley_on_a_named_member_stays_on_that_member(gm, riflemen_and_drones):
    gm.enter("/all @drone 1")
    gm.restart()
    assert waiting_text(gm) == "2 attacks on Drone 1 still to come."
    gm.press("O")
    assert drone_hits(gm) == [0, 5, 5]


def test_a_volley_ends_when_its_group_is_split_up_and_is_back_when_that_is_undone(gm, riflemen_and_drones):
    gm.press("V", "d", "r", "o", "Return")
    assert drone_hits(gm) == [0, 0, 0]
    gm.press("Ctrl+Z", "Ctrl+Z")
    gm.select("Drone 2")
    gm.press("G")
    assert waiting_text(gm) == ""
    gm.press("Ctrl+Z")
    assert waiting_text(gm) == "2 attacks on Drone 2 still to come."

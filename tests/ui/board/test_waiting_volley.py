"""The rest of a volley waits in the campaign file."""

import pytest

from tests.table import grit_profile


def waiting(gm):
    gm.settle()
    return gm.screen.turn_bar.waiting


@pytest.fixture
def pack(gm):
    """The first of three halved bites has landed on Brick, and the second is being asked."""
    gm.add("Ash", "Fang", "Gnaw", attacks=[{"name": "Bite", "damage": "20d20"}])
    gm.add("Brick", side="party", hits=2000)
    gm.begin()
    gm.select("Ash", "Fang", "Gnaw")
    gm.click(gm.tray.marks.half)
    gm.press("V", "b", "r", "Return", "2")
    return gm


def test_it_goes_on_after_a_restart_with_the_same_rolls_and_marks(pack):
    asked = pack.shown_text(pack.prompt)
    pack.restart()
    assert waiting(pack) == "2 attacks on Brick still to come."
    pack.press("O")
    assert (pack.shown_text(pack.prompt), "half  (2 of 3)" in asked) == (asked, True)
    pack.press("2", "2")
    assert [line.split()[0] for line in pack.log()[:3]] == ["Gnaw", "Fang", "Ash"]
    pack.restart()
    assert waiting(pack) == ""


def test_it_waits_in_its_own_encounter(pack):
    first = pack.encounter.id
    pack.open_new_encounter()
    assert waiting(pack) == ""
    pack.encounter.turn_to(first)
    assert waiting(pack) == "2 attacks on Brick still to come."


def test_an_attack_that_was_undone_and_replaced_by_another_step_is_still_to_come(pack):
    pack.press("Escape", "Ctrl+Z")
    pack.apply_condition("Brick", "Prone")
    pack.restart()
    assert waiting(pack) == "3 attacks on Brick still to come."


@pytest.mark.parametrize("is_dismissed", [True, False])
def test_it_does_not_come_back_once_it_is_dismissed_or_the_turn_has_ended(pack, is_dismissed):
    pack.press("Escape")
    if is_dismissed:
        pack.tool("Dismiss", pack.screen.turn_bar)
    else:
        pack.press("N")
    pack.restart()
    assert (waiting(pack), pack.encounter.volley) == ("", None)


def test_a_record_that_cannot_be_read_is_passed_over(pack):
    pack.encounter.save_volley({"round": "soon"})
    pack.restart()
    assert waiting(pack) == ""


def test_it_is_back_when_a_next_turn_is_undone(pack):
    pack.press("Escape", "N", "Ctrl+Z")
    pack.restart()
    assert waiting(pack) == "2 attacks on Brick still to come."


def test_a_correction_in_the_middle_of_it_deals_no_attack_twice(pack):
    pack.press("Escape", "Z", "9", "Return", "Escape")
    assert waiting(pack) == "2 attacks on Brick still to come."


def attackers(gm):
    gm.settle()
    return [line.split()[0] for line in reversed(gm.log()) if "· Bite" in line or "· Rifle" in line]


@pytest.mark.parametrize("is_removed", [False, True])
@pytest.mark.parametrize("restarts", [False, True])
def test_one_who_can_no_longer_attack_is_passed_over(pack, is_removed, restarts):
    pack.press("Escape")
    if is_removed:
        pack.select("Fang")
        pack.press("Delete")
    else:
        pack.hit("Fang", 999)
    if restarts:
        pack.restart()
    assert waiting(pack) == "1 attack on Brick still to come."
    pack.press("O", "2")
    assert (attackers(pack), pack.prompt, waiting(pack)) == (["Ash", "Gnaw"], None, "")
    pack.press("Ctrl+Z")
    assert waiting(pack) == "1 attack on Brick still to come."
    pack.press("Ctrl+Z")
    assert waiting(pack) == "2 attacks on Brick still to come."
    pack.press("O")
    assert "Fang: Bite" in pack.shown_text(pack.prompt)


def test_nothing_waits_when_the_rest_are_down(pack):
    pack.press("Escape")
    pack.hit("Fang", 999)
    pack.hit("Gnaw", 999)
    pack.press("O")
    assert (waiting(pack), pack.prompt) == ("", None)


def test_an_attack_whose_weapon_was_unequipped_is_passed_over(gm):
    gm.add_in_game("typed-damage", "Ash", "Fang", hp=9, attacks=[{"name": "Axe", "damage": "3"}])
    gm.add_in_game("typed-damage", "Brick", side="party", hp=90)
    gm.begin()
    gm.select("Ash", "Fang")
    gm.press("V", "b", "r", "Return", "Escape")
    gm.act("Ash", "revoke", name="Axe")
    assert waiting(gm) == "1 attack on Brick still to come."
    gm.press("O")
    assert "Fang: Axe" in gm.shown_text(gm.prompt)


@pytest.fixture
def drones(gm):
    """Three are selected, and each of their shots is enough for one of a group of three drones."""
    gm.add("Vex", "Bo", "Cy", side="party", attacks=[{"name": "Rifle", "damage": "6"}])
    gm.add_statblocks(grit_profile("Drone", hits=5, grit=0))
    gm.add_from_statblock("Drone", 3, True)
    gm.begin()
    gm.select("Vex", "Bo", "Cy")
    return gm


def drone_hits(gm):
    for _ in range(3):  # each attack is made from the event loop
        gm.settle()
    return [gm.pools(f"Drone {number}").hits for number in (1, 2, 3)]


@pytest.mark.parametrize("by_mouse", [False, True])
def test_on_a_groups_row_it_goes_on_to_the_first_one_standing(drones, by_mouse):
    if by_mouse:
        drones.drag(drones.tray.volley, "Drone 1")
    else:
        drones.press("V", "d", "r", "o", "Return")
    assert (drone_hits(drones), waiting(drones)) == ([0, 0, 0], "")
    drones.press("Ctrl+Z", "Ctrl+Z")
    drones.restart()
    assert waiting(drones) == "2 attacks on Drone 2 still to come."
    drones.press("Ctrl+Z")
    assert waiting(drones) == "3 attacks on Drone 1 still to come."
    drones.press("O")
    assert drone_hits(drones) == [0, 0, 0]


def test_it_waits_once_the_whole_group_has_fallen(drones):
    drones.hit("Drone 2", 9)
    drones.press("V", "d", "r", "o", "Return")
    assert (drone_hits(drones), attackers(drones)) == ([0, 0, 0], ["Vex", "Bo"])
    assert waiting(drones).startswith("1 attack on")


def test_on_a_named_member_it_stays_there(drones):
    drones.type("/all @drone 1")
    drones.press("Return")
    drones.restart()
    assert waiting(drones) == "2 attacks on Drone 1 still to come."
    drones.press("O")
    assert drone_hits(drones) == [0, 5, 5]


def test_it_ends_when_its_group_is_split_up_and_is_back_when_that_is_undone(drones):
    drones.press("V", "d", "r", "o", "Return")
    assert drone_hits(drones) == [0, 0, 0]
    drones.press("Ctrl+Z", "Ctrl+Z")
    drones.select("Drone 2")
    drones.press("G")
    assert waiting(drones) == ""
    drones.press("Ctrl+Z")
    assert waiting(drones) == "2 attacks on Drone 2 still to come."

"""The rest of a volley waits in the campaign file."""

import pytest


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
    pack.turn_to_new()
    assert waiting(pack) == ""
    pack.encounter.turn_to(first)
    assert waiting(pack) == "2 attacks on Brick still to come."


def test_an_attack_that_was_undone_and_replaced_by_another_step_is_still_to_come(pack):
    pack.press("Escape", "Ctrl+Z")
    pack.afflict("Brick", "Prone")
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

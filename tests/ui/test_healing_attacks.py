"""An attack that starts with + heals, as the same text does in the tray."""

import pytest

from tests.table import profile_of

MEDKIT = {"name": "Medkit", "damage": "+1d1+2"}


def ward(gm, *medics, attacks=(MEDKIT,), **fields):
    gm.add(*medics, attacks=attacks, **fields)
    gm.add("Ana", side="party", hits=20)
    gm.begin()
    gm.hit("Ana", 10)


@pytest.mark.parametrize("by_mouse", [True, False])
def test_it_heals_and_the_log_names_the_medic(gm, by_mouse):
    ward(gm, "Medic", side="ally")
    if by_mouse:
        gm.attack("Medic", "Ana")
    else:
        gm.type("/med@ana")
        gm.press("Return")
    assert gm.log()[0] == "Medic → Ana · Medkit, heal: HITS 10 → 13"


def test_a_player_is_asked_for_the_total_and_its_condition_comes_too(gm):
    ward(gm, "Medic", side="party", attacks=[MEDKIT | {"condition": "Slowed"}])
    gm.attack("Medic", "Ana")
    assert gm.prompt.title.text() == "Medic rolls Medkit: +1d1+2"
    gm.press("7", "Return")
    assert (gm.pools("Ana").hits, gm.conditions("Ana")) == (17, ["Slowed"])


def test_a_player_is_asked_for_the_total_when_heal_is_marked(gm):
    ward(gm, "Medic", side="party", attacks=[{"name": "Dart", "damage": "1d1", "condition": "Slowed"}])
    gm.click(gm.tray.marks.heal)
    gm.attack("Medic", "Ana")
    gm.press("7", "Return")
    assert (gm.pools("Ana").hits, gm.conditions("Ana")) == (17, [])


@pytest.mark.parametrize("is_marked", [False, True])
def test_a_volley_heals(gm, is_marked):
    ward(gm, "Nurse", "Doctor", side="ally", attacks=[MEDKIT | {"damage": "3"} if is_marked else MEDKIT])
    gm.select("Nurse", "Doctor")
    if is_marked:
        gm.click(gm.tray.marks.heal)
    gm.press("V", "a", "n", "Return")
    gm.settle()
    assert gm.pools("Ana").hits == 16


def test_a_correction_keeps_the_medic(gm):
    ward(gm, "Medic", side="ally")
    gm.attack("Medic", "Ana")
    gm.screen.back.go_to(gm.encounter.done)
    gm.press("E", "5", "Return")
    assert gm.pools("Ana").hits == 15
    assert any(line.startswith("Medic → Ana · Medkit, heal") for line in gm.log())


@pytest.mark.parametrize(("damage", "formula"), [("+1d6", "+2d4+1d6"), ("1d6", "2d4+1d6")])
def test_only_the_damage_says_whether_aspect_dice_heal(damage, formula):
    attacks = [{"name": "Touch", "damage": damage, "aspect": "+2d4"}]
    assert profile_of("armor-thresholds", "Sefa", attacks=attacks, light=1, heavy=1).attacks[0].formula == formula

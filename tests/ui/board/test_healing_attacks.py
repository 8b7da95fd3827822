"""An attack that starts with + heals, as the same text does in the tray."""

import pytest

from tests.table import make_profile, pdf_pages

MEDKIT = {"name": "Medkit", "damage": "+1d1+2"}


def start_with_ana_hurt(gm, *medics, attacks=(MEDKIT,), **fields):
    gm.add(*medics, attacks=attacks, **fields)
    gm.add("Ana", side="party", hits=20)
    gm.begin()
    gm.hit("Ana", 10)


@pytest.mark.parametrize("by_mouse", [True, False])
def test_a_healing_attack_heals_and_the_log_names_the_medic(gm, by_mouse):
    start_with_ana_hurt(gm, "Medic", side="ally")
    if by_mouse:
        gm.attack("Medic", "Ana")
    else:
        gm.enter("/med@ana")
    assert gm.log()[0] == "Medic → Ana · Medkit, heal: HITS 10 → 13"


def test_a_player_is_asked_for_the_total_and_its_condition_comes_too(gm):
    start_with_ana_hurt(gm, "Medic", side="party", attacks=[MEDKIT | {"condition": "Slowed"}])
    gm.attack("Medic", "Ana")
    assert gm.prompt_title() == "Medic rolls Medkit: +1d1+2"
    gm.press("7", "Return")
    assert (gm.pools("Ana").hits, gm.conditions("Ana")) == (17, ["Slowed"])


def test_a_player_is_asked_for_the_total_when_heal_is_marked(gm):
    start_with_ana_hurt(gm, "Medic", side="party", attacks=[{"name": "Dart", "damage": "1d1", "condition": "Slowed"}])
    gm.toggle_mark("Heal")
    gm.attack("Medic", "Ana")
    gm.press("7", "Return")
    assert (gm.pools("Ana").hits, gm.conditions("Ana")) == (17, [])


@pytest.mark.parametrize("attacks", [[MEDKIT], [MEDKIT | {"damage": "3"}], [{"name": "Gun", "damage": "1"}, MEDKIT]])
def test_a_volley_heals_when_heal_is_marked(gm, attacks):
    start_with_ana_hurt(gm, "Nurse", "Doctor", side="ally", attacks=attacks)
    gm.select("Nurse", "Doctor")
    gm.toggle_mark("Heal")
    gm.press("V", "a", "n", "Return")
    gm.settle()
    assert gm.pools("Ana").hits == 16


@pytest.mark.parametrize(
    ("selected", "typed", "lost"),
    [(("Medic", "Vex"), "/all @hou", 4), (("Medic", "Nurse"), "/all @hou", 0), (("Medic", "Vex"), "/all", 0)],
)
def test_a_volley_leaves_out_those_who_can_only_heal(gm, selected, typed, lost):
    gm.add("Medic", "Nurse", side="ally", attacks=[MEDKIT])
    gm.add("Vex", side="party", attacks=[{"name": "Rifle", "damage": "4"}])
    gm.add("Hound", hits=30, grit=0)
    gm.begin()
    gm.hit("Hound", 10)
    done = gm.encounter.done
    gm.select(*selected)
    gm.enter(typed)
    assert (gm.pools("Hound").hits, gm.prompt) == (20 - lost, None)
    assert gm.encounter.done - done == (1 if lost else 0)


def test_the_hit_the_chip_and_the_printout_agree_that_healing_rolls_no_aspect_dice(gm, tmp_path):
    salve = {"name": "Salve", "damage": "+1", "aspect": "2d6", "condition": "Slowed"}
    gm.add_in_game("armor-thresholds", "Priest", side="ally", light=2, heavy=4, attacks=[salve])
    gm.add_in_game("armor-thresholds", "Kara", side="party", light=2, heavy=4, hp=20)
    gm.begin()
    gm.hit("Kara", 20)
    gm.attack("Priest", "Kara")
    assert (gm.pools("Kara").hp, gm.tray_attacks()[0].captions[0]) == (18, "Salve +1")
    gm.press("Ctrl+P", "Home")
    gm.dialog.save_pdf(tmp_path / "out.pdf")
    assert "Salve heals 1 inflicts Slowed" in " ".join(pdf_pages(tmp_path / "out.pdf"))


def test_a_correction_keeps_the_medic(gm):
    start_with_ana_hurt(gm, "Medic", side="ally")
    gm.attack("Medic", "Ana")
    gm.go_back_to_entry(gm.encounter.done)
    gm.press("E", "5", "Return")
    assert gm.pools("Ana").hits == 15
    assert any(line.startswith("Medic → Ana · Medkit, heal") for line in gm.log())


@pytest.mark.parametrize(("damage", "formula"), [("+1d6", "+1d6"), ("1d6", "2d4+1d6")])
def test_only_the_damage_says_whether_aspect_dice_are_rolled(damage, formula):
    attacks = [{"name": "Touch", "damage": damage, "aspect": "+2d4"}]
    assert make_profile("armor-thresholds", "Sefa", attacks=attacks, light=1, heavy=1).attacks[0].formula == formula

"""Words after a part's type are its tags, in the tray, the log and a correction."""

import pytest


@pytest.fixture
def fire_resistant_ogre(gm):
    """An Ogre that resists fire is selected."""
    gm.campaign.rulebook.revise("types", damage_types=("slashing", "fire", "cold"))
    gm.add_in_game("armor-points", "Ogre", hp=50, resist=["fire"])
    gm.add_in_game("armor-points", "Goblin", hp=50)
    gm.select("Ogre")


@pytest.mark.parametrize(
    ("typed", "shown", "hp"),
    [
        ("4 fire magical", "4 fire magical", 48),
        ("4 magical fire", "4 magical fire", 46),
        ("2d1 Slashing silver + 4 fire", "2 slashing silver + 4 fire", 46),
    ],
)
def test_tags_show_in_the_preview_and_the_log(gm, fire_resistant_ogre, typed, shown, hp):
    gm.type(typed)
    assert f"{shown} → Ogre" in gm.receipt_card.text()
    gm.press("Return")
    assert (gm.pools("Ogre").hp, f"Ogre · {shown}:" in gm.log()[0]) == (hp, True)


@pytest.mark.parametrize(
    ("typed", "is_named"), [("4 magical fire", True), ("4 fire magical", False), ("4 magical cold", False)]
)
def test_the_preview_names_a_tag_that_would_have_met_a_resistance(gm, fire_resistant_ogre, typed, is_named):
    gm.type(typed)
    assert ("would count only as the type" in gm.receipt_card.text()) == is_named


@pytest.mark.parametrize(("typed", "word"), [("4 silver", "silver"), ("4 cold fier", "fier"), ("4 cold gob", "gob")])
def test_an_unknown_type_a_likely_typo_and_a_name_without_its_at_sign_bring_up_a_question(
    gm, fire_resistant_ogre, typed, word
):
    gm.enter(typed)
    assert (f"“{word}” is not a known damage type." in gm.shown_text(gm.tray), gm.pools("Ogre").hp) == (True, 50)


@pytest.mark.parametrize(("typed", "shown"), [("9", "9 slashing silver"), ("fire holy", "6 fire holy")])
def test_a_correction_keeps_or_changes_the_tags(gm, fire_resistant_ogre, typed, shown):
    gm.hit("Ogre", "6 slashing silver")
    gm.press("Z")
    assert gm.correction_field("damage").read() == "6 slashing silver"
    gm.enter(typed)
    assert any(f"Ogre · {shown}:" in line for line in gm.log())


def test_an_attack_in_a_form_takes_a_tag_as_the_tray_does(gm, fire_resistant_ogre):
    gm.press("E")
    gm.field("attacks").write([{"name": "Knife", "damage": "2d6 slashing silver"}])
    gm.press("Return")
    assert (gm.dialog, gm.fight.profiles[gm.who("Ogre")].attacks[0].damage) == (None, "2d6 slashing silver")

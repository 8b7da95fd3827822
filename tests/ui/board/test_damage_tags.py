"""Words after a part's type are its tags, in the tray, the log and a correction."""

import pytest


@pytest.fixture
def lair(gm):
    gm.campaign.rulebook.revise("types", damage_types=("slashing", "fire", "cold"))
    gm.add_in_game("armor-points", "Ogre", hp=50, resist=["fire"])
    gm.add_in_game("armor-points", "Goblin", hp=50)
    gm.select("Ogre")
    return gm


@pytest.mark.parametrize(
    ("typed", "shown", "hp"),
    [
        ("4 fire magical", "4 fire magical", 48),
        ("4 magical fire", "4 magical fire", 46),
        ("2d1 Slashing silver + 4 fire", "2 slashing silver + 4 fire", 46),
    ],
)
def test_tags_show_in_the_preview_and_the_log(lair, typed, shown, hp):
    lair.type(typed)
    assert f"{shown} → Ogre" in lair.screen.dealer.card.text()
    lair.press("Return")
    assert (lair.pools("Ogre").hp, f"Ogre · {shown}:" in lair.log()[0]) == (hp, True)


@pytest.mark.parametrize(
    ("typed", "is_told"), [("4 magical fire", True), ("4 fire magical", False), ("4 magical cold", False)]
)
def test_the_preview_names_a_tag_that_would_have_met_a_resistance(lair, typed, is_told):
    lair.type(typed)
    assert ("would count only as the type" in lair.screen.dealer.card.text()) == is_told


@pytest.mark.parametrize(("typed", "word"), [("4 silver", "silver"), ("4 cold fier", "fier"), ("4 cold gob", "gob")])
def test_an_unknown_type_a_likely_slip_and_a_name_without_its_at_sign_are_queried(lair, typed, word):
    lair.type(typed)
    lair.press("Return")
    assert (f"“{word}” is not a known damage type." in lair.shown_text(lair.tray), lair.pools("Ogre").hp) == (True, 50)


@pytest.mark.parametrize(("typed", "shown"), [("9", "9 slashing silver"), ("fire holy", "6 fire holy")])
def test_a_correction_keeps_or_changes_the_tags(lair, typed, shown):
    lair.hit("Ogre", "6 slashing silver")
    lair.press("Z")
    assert lair.dialog.slip.editor("damage").read() == "6 slashing silver"
    lair.type(typed)
    lair.press("Return")
    assert any(f"Ogre · {shown}:" in line for line in lair.log())


def test_an_attack_in_a_form_takes_a_tag_as_the_tray_does(lair):
    lair.press("E")
    lair.dialog.form.editor("attacks").write([{"name": "Knife", "damage": "2d6 slashing silver"}])
    lair.press("Return")
    assert (lair.dialog, lair.fight.profiles[lair.who("Ogre")].attacks[0].damage) == (None, "2d6 slashing silver")

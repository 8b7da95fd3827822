"""A dialog may change the campaign while it is open. The screen behind it must still show what it then saves."""

import pytest

from gritkeeper.domain.commands.encounter import RenameFight


@pytest.fixture
def encounters(gm):
    """The Encounters screen, on a new encounter that is not the open one."""
    screen = gm.show_screen("encounters")
    screen.show_encounter(gm.campaign.new_encounter("Ambush"))
    assert screen.encounter is not gm.campaign.encounter
    return screen


def listed_names(gm, screen):
    return [name for _, name, *_ in gm.rows(screen.lineup)]


def submit_with_a_new_damage_type(gm):
    gm.fill(attacks=[{"name": "Spit", "damage": "2 ichor"}])
    gm.press("Return")
    gm.click_button("Add “ichor”")
    assert "ichor" in gm.campaign.rules.damage_types
    if gm.dialog:
        gm.dialog.accept()
    assert gm.dialog is None


def test_a_newcomer_with_a_new_damage_type_is_listed_and_can_be_undone(gm, encounters):
    gm.menu("add")
    gm.fill(name="Slug", stats_hits=9)
    submit_with_a_new_damage_type(gm)
    assert listed_names(gm, encounters) == ["Slug"]
    gm.menu("undo")
    assert listed_names(gm, encounters) == []
    assert not gm.campaign.get_encounter(encounters.encounter.id).fight.profiles


def test_a_newcomer_is_listed_after_the_same_dialog_has_added_a_party_member(gm, encounters):
    gm.menu("add")
    gm.fill(side="party", name="Ana", stats_hits=9)
    gm.click_button("Add and start another")
    gm.fill(side="enemy", name="Slug", stats_hits=9)
    gm.click_button("Add")
    assert listed_names(gm, encounters) == ["Slug", "Ana"]


def test_an_edit_with_a_new_damage_type_shows_on_the_forecast_screen(gm, encounters):
    gm.menu("add")
    gm.fill(name="Slug", stats_hits=9)
    gm.click_button("Add")
    gm.show_screen("forecast")
    gm.click_button("Edit combatant…")
    submit_with_a_new_damage_type(gm)
    assert gm.widget("The attack that it uses").currentText() == "Spit 2 ichor"


@pytest.mark.parametrize("name", ["encounters", "forecast"])
def test_a_change_through_another_object_for_the_same_encounter_is_shown(gm, encounters, name):
    screen = gm.show_screen(name)
    gm.campaign.get_encounter(screen.encounter.id).execute(RenameFight(name="Trap"))
    assert (screen.encounter.fight.info.name, screen.undo_label) == ("Trap", "rename the encounter")

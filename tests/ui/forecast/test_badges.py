"""The verdict of each prepared encounter, in the list of the Encounters screen."""

import pytest
from PySide6.QtCore import Qt

from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.forecast import jobs
from tests.driver.screens import shared_forecast_worker
from tests.forecasts import one_attack, profile_with


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


@pytest.fixture
def forecast_names(gm, monkeypatch):
    """The name of each encounter that the worker is asked to forecast for the list."""
    task, names = gm.app.forecast_task, []
    start = task.start

    def record(job, *callbacks, **options):
        if job.func is jobs.outlooks:
            names.append(job.args[0].fight.info.name)
        start(job, *callbacks, **options)

    monkeypatch.setattr(task, "start", record)
    return names


def fighter(name, hp, damage, side="enemy"):
    return profile_with("typed-damage", name, {"hp": hp}, side=side, attacks=one_attack(damage))


def add_duel(gm, name, enemy, origin=None):
    setup = [
        AddCombatants(profile=fighter("Ana", 40, "10", "party"), newcomers=(Newcomer(who=1),)),
        AddCombatants(profile=enemy, newcomers=(Newcomer(who=2),), origin=origin),
    ]
    return gm.campaign.new_encounter(name, setup, with_party=False)


def wait_for_badges(gm):
    gm.wait_until(lambda: not gm.app.screens["encounters"].outlooks.is_busy)


def spoken(gm, name, role=Qt.ItemDataRole.AccessibleTextRole):
    model = gm.app.screens["encounters"].encounters.model()
    indexes = (model.index(row, 0) for row in range(model.rowCount()))
    return next(index.data(role) for index in indexes if index.data().splitlines()[0] == name)


def level(gm, name):
    lines = spoken(gm, name).splitlines()
    return next((line.partition(".")[0] for line in lines[2:] if "." in line), None)


def test_each_prepared_encounter_has_the_verdict_that_the_forecast_screen_gives(gm, forecast_names):
    add_duel(gm, "Rat", fighter("<b>Rat", 5, "1"))
    dragon = add_duel(gm, "Dragon", fighter("Dragon", 900, "50"))
    gm.settle()
    assert gm.app.forecast_task.is_busy is False
    screen = gm.show_screen("encounters")
    before = screen.encounters.grab().toImage()
    wait_for_badges(gm)
    assert screen.encounters.grab().toImage() != before
    assert [level(gm, name) for name in ("First encounter", "Rat", "Dragon")] == [None, "Easy", "Deadly"]
    assert "The party will probably lose.\nUsually " in spoken(gm, "Dragon", Qt.ItemDataRole.ToolTipRole)
    screen.show_encounter(dragon)
    assert screen.forecast_preview.badge.accessibleName() == "Deadly"
    gm.click_button("Forecast…")
    gm.wait_for_forecast()
    page = gm.whole_fight_page
    assert f"{page.badge.accessibleName()}. {page.meaning.text()}" in spoken(gm, "Dragon")
    gm.show_screen("encounters")
    wait_for_badges(gm)
    assert (level(gm, "Rat"), forecast_names) == ("Easy", ["Rat", "Dragon"])


def test_a_badge_goes_as_its_statblock_changes_and_only_that_one_is_worked_out_again(gm, forecast_names):
    statblock = Statblock(profile=fighter("Ogre", 5, "1"))
    [key] = gm.add_statblocks(statblock.profile)
    add_duel(gm, "Cave", statblock.profile, Origin.of(key, statblock))
    add_duel(gm, "Rat", fighter("Rat", 5, "1"))
    gm.show_screen("encounters")
    wait_for_badges(gm)
    gm.campaign.statblocks.write("edit Ogre", {key: Statblock(fighter("Ogre", 900, "50"))})
    assert level(gm, "Cave") is None
    wait_for_badges(gm)
    assert [level(gm, "Cave"), level(gm, "Rat")] == ["Deadly", "Easy"]
    gm.campaign.history.undo()
    assert level(gm, "Cave") is None
    wait_for_badges(gm)
    assert (level(gm, "Cave"), forecast_names) == ("Easy", ["Cave", "Rat", "Cave"])


def test_changes_made_on_other_screens_forecast_nothing_until_the_list_is_back(gm, forecast_names):
    duel = add_duel(gm, "Duel", fighter("Rat", 5, "1"))
    add_duel(gm, "Other", fighter("Bat", 5, "1"))
    gm.show_screen("encounters")
    wait_for_badges(gm)
    gm.show_screen("fight")
    giant = AddCombatants(profile=fighter("Giant", 900, "50"), newcomers=(Newcomer(who=3),))
    gm.campaign.get_encounter(duel).execute(giant)
    assert (level(gm, "Duel"), gm.app.screens["encounters"].outlooks.is_busy) == (None, False)
    gm.show_screen("encounters")
    wait_for_badges(gm)
    assert (level(gm, "Duel"), forecast_names) == ("Deadly", ["Duel", "Other", "Duel"])
    gm.campaign.rulebook.revise("side by side", turn_order="sides")
    assert level(gm, "Other") is None
    wait_for_badges(gm)
    assert forecast_names[3:] == ["Duel", "Other"]


def test_the_rows_in_view_come_first(gm, forecast_names):
    for number in range(40):
        add_duel(gm, f"Room {number}", fighter("Rat", 1 + number, "1"))
    screen = gm.show_screen("encounters")
    screen.encounters.scrollToBottom()
    first_in_view = screen.encounters.rowAt(0) - 1
    gm.wait_until(lambda: len(forecast_names) >= 2)
    assert first_in_view > 10
    assert forecast_names[:2] == [f"Room {first_in_view}", f"Room {first_in_view + 1}"]


def test_a_fight_that_cannot_be_forecast_says_why_and_the_others_go_on(gm):
    add_duel(gm, "Storm", fighter("Storm", 5, "1000d1000"))
    add_duel(gm, "Rat", fighter("Rat", 5, "1"))
    gm.show_screen("encounters")
    wait_for_badges(gm)
    assert "cannot be forecast" in spoken(gm, "Storm")
    assert level(gm, "Rat") == "Easy"


def test_a_large_encounter_that_is_read_in_two_steps_gets_its_badge(gm):
    rats = AddCombatants(profile=fighter("Rat", 1, "9"), newcomers=tuple(Newcomer(who=who) for who in range(2, 62)))
    ana = AddCombatants(profile=fighter("Ana", 40, "10", "party"), newcomers=(Newcomer(who=1),))
    gm.campaign.new_encounter("Swarm", [ana, rats], with_party=False)
    gm.show_screen("encounters")
    wait_for_badges(gm)
    assert level(gm, "Swarm")

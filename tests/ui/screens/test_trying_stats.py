"""On the Forecast screen, trying a stat changes the forecast and nothing else, until Apply."""

import pytest

from gritkeeper.domain.commands.roster import EditCombatant, RemoveCombatants
from gritkeeper.domain.values import copy_with
from tests.driver.screens import shared_forecast_worker
from tests.forecasts import median_round, one_attack
from tests.table import grit_profile

ATTACK = "The attack that it uses"


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


@pytest.fixture
def ogre(gm):
    gm.add("Ana", side="party", attacks=one_attack("5"))
    gm.add("Ogre", hits=20, grit=0)
    return gm


def hurt_the_ogre(gm):
    gm.begin()
    gm.select("Ogre")
    gm.press("5", "Return")
    assert gm.pools("Ogre").hits == 15


def start_from(gm, choice):
    gm.choose(gm.button_starting("From "), choice)


def tried_stats(gm):
    """Return the text of the bar that lists the stats being tried, or None while it is hidden."""
    return gm.line_starting("Only trying")


def median_rounds(gm):
    gm.wait_for_forecast()
    return median_round(gm.whole_fight_page.result)


@pytest.mark.parametrize(("start", "expected"), [("prepared", 8), ("From the current turn", 7), ("From the start", 8)])
def test_a_tried_stat_changes_nothing_until_apply_which_is_one_step(ogre, start, expected):
    if start != "prepared":
        hurt_the_ogre(ogre)
    before, steps = ogre.fight, ogre.encounter.done
    ogre.press("Ctrl+5")
    if start != "prepared":
        start_from(ogre, start)
    ogre.try_stat("HITS", 80)
    ogre.pick_option("Whose stats", "Ana")
    ogre.try_stat("Blow, damage", 11)
    assert (ogre.fight, ogre.encounter.done) == (before, steps)
    assert median_rounds(ogre) == expected
    assert tried_stats(ogre) == "Only trying Ogre: HITS 20 → 80; Ana: Blow, damage 5 → 11"
    assert [ogre.control(label).property("tried") or False for label in ("Blow, damage", "HITS")] == [True, False]
    ogre.click_button("Apply")
    assert (ogre.target("Ogre").stats.hits, ogre.encounter.done, tried_stats(ogre)) == (80, steps + 1, None)
    assert median_rounds(ogre) == expected
    ogre.press("Ctrl+Z")
    assert ogre.fight == before


def test_undo_and_discard_take_back_what_is_tried_and_leave_the_fight_alone(ogre):
    hurt_the_ogre(ogre)
    before = ogre.fight
    ogre.press("Ctrl+5")
    ogre.try_stat("HITS", 40)
    ogre.press("Ctrl+Z")
    assert (ogre.control("HITS").value(), tried_stats(ogre), ogre.fight) == (20, None, before)
    ogre.menu("redo")
    assert ogre.control("HITS").value() == 40
    ogre.click_button("Discard")
    assert (ogre.control("HITS").value(), tried_stats(ogre), ogre.fight, median_rounds(ogre)) == (20, None, before, 3)
    ogre.try_stat("HITS", 40)
    ogre.try_stat("HITS", 20)
    assert tried_stats(ogre) is None


def test_a_tried_stat_is_kept_during_play_until_the_real_stat_changes(ogre):
    ogre.add("Rat 1", "Rat 2", hits=4, grit=0)
    ogre.press("Ctrl+5")
    ogre.try_stat("HITS", 40)
    ogre.control("Whose stats").setCurrentIndex(1)
    ogre.try_stat("HITS", 9)
    ogre.press("Ctrl+1")
    hurt_the_ogre(ogre)
    ogre.encounter.execute(RemoveCombatants(targets=(ogre.target("Rat 2").who,)))
    ogre.press("Ctrl+5")
    assert tried_stats(ogre) == "Only trying Ogre: HITS 20 → 40; Rat 1: HITS 4 → 9"
    who = ogre.target("Ogre").who
    profile = ogre.fight.profiles[who]
    ogre.encounter.execute(EditCombatant(who=who, profile=copy_with(profile, stats=copy_with(profile.stats, hits=25))))
    assert tried_stats(ogre) == "Only trying Rat 1: HITS 4 → 9"


def test_a_stat_derived_from_a_tried_one_is_listed_and_can_be_set_back(gm):
    gm.add("Ogre", hits=20, grit=None)
    gm.press("Ctrl+5")
    gm.try_stat("HITS", 28)
    assert (tried_stats(gm), gm.control("Grit").value()) == ("Only trying Ogre: HITS 20 → 28, Grit 5 → 7", 7)
    gm.try_stat("Grit", 5)
    gm.click_button("Apply")
    assert (gm.target("Ogre").stats.hits, gm.target("Ogre").stats.grit) == (28, 5)


def test_two_stats_that_are_legal_only_together_can_be_tried(gm):
    gm.add_in_game("armor-thresholds", "Troll", light=4, heavy=7)
    gm.press("Ctrl+5")
    gm.try_stat("Heavy", 12)
    gm.try_stat("Light", 9)
    gm.click_button("Apply")
    assert (gm.target("Troll").stats.light, gm.target("Troll").stats.heavy) == (9, 12)


def test_a_proposal_is_applied_with_the_stats_that_it_was_worked_out_for(ogre):
    steps = ogre.encounter.done
    ogre.press("Ctrl+5")
    ogre.pick_option("Whose stats", "Ana")
    ogre.try_stat("Blow, damage", 10)
    ogre.menu("make_it_last")
    ogre.wait_for_forecast()
    ogre.click_button("Apply", ogre.in_view.page)  # the suggestion's button, and not the bar's
    assert (median_rounds(ogre), ogre.encounter.done, tried_stats(ogre)) == (4, steps + 1, None)
    assert ogre.fight.profiles[ogre.target("Ana").who].attacks[0].damage == "10"


def test_an_ended_fight_can_be_tried_but_not_changed(ogre):
    hurt_the_ogre(ogre)
    ogre.menu("end")
    ogre.press("Return")
    assert ogre.fight.turn.ended
    ogre.press("Ctrl+5")
    ogre.try_stat("HITS", 40)
    assert (median_rounds(ogre), ogre.button("Apply").isEnabled()) == (8, False)


def test_a_weapon_that_was_unequipped_in_the_fight_is_used_only_from_the_start(gm):
    sword = {"name": "Flame sword", "source": "item", "effect": "resist", "type": "cold", "percent": 25}
    attacks = [{"name": "Flame sword", "damage": "9"}, {"name": "Fist", "damage": "1"}]
    gm.add_in_game("typed-damage", "Kira", side="party", hp=9, abilities=[sword], attacks=attacks)
    gm.add_in_game("typed-damage", "Imp", hp=9)
    gm.begin()
    gm.act("Kira", "revoke", name="Flame sword")
    gm.press("Ctrl+5")
    gm.pick_option("Whose stats", "Kira")
    assert (gm.control(ATTACK).currentText(), median_rounds(gm) > 9) == ("Fist 1", True)
    start_from(gm, "From the start")
    assert (gm.control(ATTACK).currentText(), median_rounds(gm) <= 2) == ("Its best attack at the time", True)


def test_only_attacks_that_the_forecast_can_make_are_offered(gm):
    gm.add(
        "Medic",
        side="party",
        attacks=[{"name": "Patch", "damage": "+1d6+2"}, *one_attack("2"), {"name": "Gun", "damage": "5"}],
    )
    gm.add("Ogre", hits=20, grit=0)
    gm.press("Ctrl+5")
    gm.pick_option("Whose stats", "Medic")
    assert gm.rows_of(ATTACK) == [["Its best attack at the time"], ["Blow 2"], ["Gun 5"]]
    gm.pick_option(ATTACK, "Gun 5")
    assert median_rounds(gm) == 4


@pytest.mark.parametrize("keys", ["Ctrl+P", "Ctrl+E", "Ctrl+Shift+N"])
def test_stats_are_still_tried_after_a_dialog_is_cancelled(ogre, keys):
    ogre.add_statblocks(grit_profile("Rat"))
    ogre.press("Ctrl+5")
    assert median_rounds(ogre) == 4
    ogre.press(keys)
    ogre.dialog.reject()
    ogre.try_stat("HITS", 40)
    assert median_rounds(ogre) == 8

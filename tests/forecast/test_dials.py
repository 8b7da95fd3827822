"""Any number of a statblock, a side or the rules is a dial."""

from contextlib import closing
from dataclasses import replace

import pytest

from gritkeeper.bundled import resource
from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.definitions.reading import read_game_file
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.forecast.dials.applying import command_between, tuned_request
from gritkeeper.forecast.dials.dial import HEAD_COUNT
from gritkeeper.forecast.dials.groups import dial_groups, dials_of, group_of, values_around
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.simulation import simulate
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from gritkeeper.scenario.reader import read_scenario
from gritkeeper.scenario.runner import set_up_in_memory
from tests.forecasts import final_result, make_request, median_round, one_attack
from tests.table import grit_profile, make_profile

DEFINED = ["5e", "hull-and-shield", "armor-slots", "ablating-armor"]


def demo_request(game):
    with closing(set_up_in_memory(read_scenario(resource("rulesets", game, "demo.json")))) as campaign:
        return ForecastRequest(campaign.encounter.fight, campaign.rules)


def defined_request(game, damage="2d6+1", **stats):
    definition = read_game_file(resource("rulesets", game, "game.toml"))
    games = {definition.id: definition.to_json()}
    model = rulesets_under(make_request(grit_profile("A"), games=games).rules)[definition.id].profile_model
    fields = {"ruleset": definition.id, "stats": stats, "attacks": one_attack(damage)}
    sides = {"Ana": "party", "Ogre": "enemy"}
    profiles = (model.model_validate(fields | {"name": name, "side": side}) for name, side in sides.items())
    return make_request(*profiles, games=games)


def dial_named(request, group_name, label):
    [group] = (group for group in dial_groups(request) if group.name == group_name)
    [dial] = (dial for dial in dials_of(request, group) if dial.label == label)
    return dial


def with_dials(request, *settings):
    return tuned_request(request, {dial_named(request, group, label): value for group, label, value in settings})


def profile_named(request, name):
    return next(profile for profile in request.fight.profiles.values() if profile.name == name)


@pytest.mark.parametrize("game", [*built_in_rulesets(), *DEFINED])
def test_every_dial_takes_another_value_and_then_shows_it(game):
    request = defined_request(game) if game in DEFINED else demo_request(game)
    groups, taken, refused = dial_groups(request), 0, []
    for group in groups[:2] + groups[-5:]:
        dials = dials_of(request, group)
        assert len({dial.path for dial in dials}) == len(dials)
        for dial in dials:
            assert group_of(dial, groups) == group
            assert dial.value in values_around(dial)
            value = dial.value + 1 if dial.value < dial.maximum else dial.value - 1
            if not (changed := tuned_request(request, {dial: value})):
                refused.append(str(dial))
                continue
            taken += 1
            assert (changed.fight, changed.rules) != (request.fight, request.rules), dial
            if not dial.shifts and dial.path != HEAD_COUNT:
                assert {each.path: each.value for each in dials_of(changed, group)}[dial.path] == value, dial
    assert len(refused) < taken / 10, refused


def test_dice_tn_and_attacks_a_turn_are_dials():
    request = with_dials(
        demo_request("stress-wounds"),
        ("Ila", "Melee, Dice", 6),
        ("Ila", "Might", 1),
        ("Ila", "Maul, attacks a turn", 2),
        ("Ila", "Maul, armor pierced", 3),
        ("The Bellringer", "Bell hammer, TN", 5),
    )
    ila = profile_named(request, "Ila")
    assert (ila.stats.might, ila.stats.skills[0].dice) == (1, 6)
    assert (ila.attacks[0].times, ila.attacks[0].damage) == (2, "5 blunt ap 3")
    assert profile_named(request, "The Bellringer").attacks[0].tn == 5


def test_the_dice_their_sides_and_the_bonus_change_together():
    request = make_request(grit_profile("Ogre", attacks=one_attack("2d6!+1 fire + 1d4 cold ap 1")))
    settings = {"Blow, dice": 3, "Blow, sides of a die": 10, "Blow, dice (2)": 2, "Blow, added damage": -1}
    changed = with_dials(request, *(("Ogre", label, value) for label, value in settings.items()))
    assert changed.fight.profiles[1].attacks[0].damage == "3d10!-1 fire + 2d4 cold ap 1"


def test_a_house_rule_is_a_dial_whether_it_is_a_number_or_a_choice():
    rules = "Rules: Stress & Wounds"
    request = with_dials(demo_request("stress-wounds"), (rules, "Stress per Vitality", 7), (rules, "Partial", 1))
    ruleset, ila = request.rulesets()["stress-wounds"], request.fight.target(1)
    assert (ruleset.house.partial, len(ruleset.house.tags)) == ("one-short", 3)
    assert [(gauge.value, gauge.full) for gauge in ruleset.display.gauges(ila) if gauge.id == "Stress"] == [(28, 28)]


def test_a_number_in_a_formula_of_a_defined_game_changes_the_fight():
    request = defined_request("5e", "10 fire", hp=40, resist=["fire"])
    request = replace(request, always_hit=frozenset({(1, "Blow"), (2, "Blow")}))
    changed = with_dials(request, ("Rules: 5E compatible", "Resistant, by, 1/[2]", 5))
    assert [median_round(final_result(simulate(each, 50))) for each in (request, changed)] == [8, 20]


def test_a_value_that_makes_a_definition_wrong_is_refused():
    assert with_dials(defined_request("5e", hp=9), ("Rules: 5E compatible", "Roll to hit, dice", 5000)) is None


def test_a_sides_dial_adds_to_each_and_stops_at_each_ones_limit():
    party = grit_profile("A", 10, side="party", dr=3), grit_profile("B", 20, side="party", dr=1)
    request = make_request(*party, grit_profile("Ogre", 30, dr=2))
    changed = with_dials(request, ("The whole party", "DR (+/−)", -2), ("A", "DR", 6))
    assert [profile.stats.dr[0].value for profile in changed.fight.profiles.values()] == [4, 0, 2]


@pytest.mark.parametrize(("size", "names"), [(1, ["A"]), (5, ["A", "A 2", "A 3", "B", "B 2"])])
def test_the_party_can_be_smaller_or_have_copies_of_its_members(size, names):
    party = (grit_profile(name, side="party", attacks=one_attack("2")) for name in "AB")
    request = make_request(*party, grit_profile("Ogre", 60, grit=0))
    changed = with_dials(request, ("The whole party", "Party size", size), ("A", "Blow, damage", 2))
    assert sorted(profile.name for profile in changed.fight.profiles.values() if profile.side.is_party) == names
    assert median_round(final_result(simulate(changed, 10))) == 30 / size


def test_added_enemies_are_unhurt_copies_with_the_stats_that_are_tried():
    request = make_request(make_profile("armor-points", "Rat 1", hp=4), make_profile("armor-points", "Rat 2", hp=4))
    fight = with_dials(request, ("Rat × 2", "How many", 3), ("Rat × 2", "HP", 9)).fight
    assert [(fight.profiles[who].name, fight.pools[who].hp) for who in fight.lineup] == [
        ("Rat 1", 9),
        ("Rat 2", 9),
        ("Rat 3", 9),
    ]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_change_that_rests_on_added_combatants_is_saved_with_them_as_one_command(size):
    saved = make_request(*(grit_profile(f"Rat {number}", 4) for number in (1, 2, 3)), then=[NextTurn()])
    tuned = with_dials(
        with_dials(saved, ("Rat × 3", "How many", 5)), ("Rat × 5", "How many", size), ("Rat × 5", "HITS", 9)
    )
    tx = FightTransaction(saved.fight, saved.rulesets())
    command_between(saved, tuned).apply(tx)
    assert [pools.hits for pools in tx.fight.pools.values()] == [9] * size
    assert (tx.fight.profiles, tx.fight.lineup, tx.fight.active) == (tuned.fight.profiles, tuned.fight.lineup, 2)


@pytest.mark.parametrize("game", built_in_rulesets())
def test_no_two_dials_of_a_starter_have_one_label(game):
    request = make_request(*(starter.profile for starter in starter_statblocks(game)))
    for group in dial_groups(request):
        labels = [dial.label for dial in dials_of(request, group)]
        assert sorted(labels) == sorted(set(labels))

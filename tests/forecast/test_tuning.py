import pytest

from gritkeeper.campaign.bestiary.starters import starters
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.damage.notation import with_bonus
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tunable_stats import following, how_many, kinds, knobs, tuned
from gritkeeper.forecast.tuning import propose, sweep
from gritkeeper.rulesets import built_in_rulesets
from tests.forecasts import attack, example, last, question
from tests.table import profile, profile_of


def by_label(asked, who):
    return {knob.label: knob for knob in knobs(asked, (who,))}


def test_each_cell_of_a_sweep_is_that_fight_forecast_on_its_own():
    its = by_label(asked := example(), 5)
    trials = list(filter(None, sweep(asked, {its["Grit"]: (2, 8), its["DR"]: (0, 7)})))
    party = (profile(name, side="party", attacks=attack("2d6")) for name in "ABCD")
    assert [list(each.turns.values()) for each in trials] == [[2, 0], [2, 7], [8, 0], [8, 7]]
    assert trials[1].outlook == last(simulate(question(*party, profile("Warden", hits=30, grit=2, dr=7)), 2_000))


def test_values_that_the_game_does_not_allow_leave_their_cell_empty():
    asked = question(
        profile("A", side="party", attacks=attack("9")), profile_of("armor-thresholds", "T", light=3, heavy=6)
    )
    trials = filter(None, sweep(asked, {by_label(asked, 2)["Light"]: (6, 7)}))
    assert [each.outlook is not None for each in trials] == [True, False]


@pytest.mark.parametrize("rounds", [2, 4])
def test_proposals_last_as_long_as_asked_and_keep_to_the_games_advice(rounds):
    trials = list(filter(None, propose(asked := example(), rounds)))
    assert {knob.label for each in trials for knob in each.turns} >= {"HITS", "DR"}
    for turns, _ in trials:
        assert all(2 <= value <= 8 for knob, value in turns.items() if knob.label == "Grit")
        assert last(simulate(tuned(asked, turns), 4_000)).rounds.value == pytest.approx(rounds, abs=0.55)


def test_a_fight_that_is_short_because_the_party_dies_is_not_proposed():
    asked = question(
        profile("A", 12, side="party", attacks=attack("2d6")), profile("T", 200, attacks=attack("1d6"), grit=0)
    )
    [(turns, outlook)] = filter(None, propose(asked, 3))
    assert (outlook.wins.value > 0.5, 14 < next(iter(turns.values())) < 22) == (True, True)


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_every_knob_of_every_starter_turns_to_what_it_says(ruleset):
    asked = question(*(each.profile for each in starters(ruleset)))
    for those in kinds(asked.fight):
        its = knobs(asked, those)
        assert "health" in {knob.layer for knob in its}
        for at, knob in enumerate(its):
            if turned := tuned(asked, {knob: knob.value + 1}):
                assert knobs(turned, those)[at].value == knob.value + 1


@pytest.mark.parametrize(
    ("text", "bonus", "turned"),
    [
        ("2d6+3 fire + 4", 5, "2d6+5 fire + 4"),
        ("4d6!kh3", -1, "4d6!kh3-1"),
        ("2d6+3", 0, "2d6"),
        ("7 cold", -2, "0 cold"),
    ],
)
def test_added_damage(text, bonus, turned):
    assert with_bonus(text, bonus) == turned


def test_a_crowd_is_thinned_before_its_boss_is_gutted():
    party = (profile(name, side="party", attacks=attack("2d6")) for name in "ABCD")
    rats = (profile(f"Rat {number}", hits=2, attacks=attack("1")) for number in range(1, 13))
    asked = question(*party, *rats, profile("Boss", hits=40, grit=4))
    trials = list(filter(None, propose(asked, 4)))
    [(knob, count)] = trials[0].turns.items()
    assert (str(knob), 1 < count < 12) == ("Rat: how many", True)
    assert len(tuned(asked, trials[0].turns).fight.profiles) == 5 + count
    assert all(value >= 8 for each in trials for knob, value in each.turns.items() if str(knob) == "Boss: HITS")


def test_thinning_a_crowd_leaves_the_one_whose_turn_it_is():
    asked = question(*(profile(f"Rat {number}") for number in (1, 2, 3)), then=[NextTurn(), NextTurn()])
    fight = tuned(asked, {how_many(asked.fight, (1, 2, 3)): 1}).fight
    assert (fight.lineup, fight.turn.round, fight.active) == ([3], 1, 3)


@pytest.mark.parametrize(("grit", "also"), [(None, {"Boss: Grit": 5}), (8, {})])
def test_a_stat_that_is_worked_out_from_health_turns_with_it(grit, also):
    asked = question(profile("Boss", hits=40, grit=grit))
    assert {str(knob): value for knob, value in following(asked, {knobs(asked, (1,))[0]: 20}).items()} == also

from dataclasses import replace

import pytest

from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.dials.applying import tuned_request
from gritkeeper.forecast.report.verdict import verdict_of
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tuning import limits
from gritkeeper.forecast.tuning.aim import Aim, Lock
from gritkeeper.forecast.tuning.proposals import describe_findings
from gritkeeper.forecast.tuning.search import propose
from tests.forecasts import final_result, four_against_warden, make_request, one_attack, profile_with
from tests.table import grit_profile


def fighter(name, hp, damage, side="enemy", dr=0):
    return profile_with("armor-points", name, {"hp": hp, "dr": dr}, side=side, attacks=one_attack(damage))


def brawl(*enemies, damage="1d8+1", **options):
    profiles = [*(fighter(name, 20, damage, "party") for name in "AB"), *enemies]
    return make_request(*profiles, always_hit=range(1, len(profiles) + 1), **options)


def tune(request, *locks, **aim):
    return final_result(propose(request, Aim(**aim), locks))


def played(request, proposal):
    """Simulate a proposal afresh, on other dice."""
    return final_result(simulate(replace(tuned_request(request, proposal.values), seed=7), 4000))


def texts(proposals):
    return [str(change) for proposal in proposals for change in proposal.changes]


@pytest.mark.parametrize("rounds", [2, 4])
def test_proposals_last_as_long_as_asked_and_keep_to_the_games_advice(rounds):
    request = four_against_warden()
    proposals = tune(request, last_round=rounds).proposals
    assert proposals
    for proposal in proposals:
        assert all(2 <= value <= 8 for stat, value in proposal.values.items() if stat.label == "Grit")
        assert all(value != stat.value for stat, value in proposal.values.items())
        assert played(request, proposal).winning_round == pytest.approx(rounds, abs=0.55)


def test_a_chance_to_win_is_reached_by_more_damage():
    request = brawl(fighter("Wolf", 40, "2d6+2"))
    locks = Lock("Wolf", "HP"), Lock("Wolf", "how many")
    wins = final_result(simulate(brawl(fighter("Wolf", 40, "2d6+5")), 4000)).wins.value
    assert texts(tune(request, *locks, wins=wins).proposals) == ["Wolf: Blow 2d6+2 → 2d6+5"]


def test_a_longer_fight_may_have_more_enemies():
    request = brawl(*(fighter(f"Rat {number}", 2, "1") for number in (1, 2, 3, 4)))
    assert texts(tune(request, last_round=4).proposals)[0] in ("Rat: how many 4 → 7", "Rat: how many 4 → 8")


def test_both_aims_are_met_at_once():
    request = brawl(fighter("Ogre", 40, "2d6+3"))
    proposals = tune(request, last_round=6, wins=0.7).proposals
    assert proposals
    for result in (played(request, proposal) for proposal in proposals):
        assert (result.winning_round, result.wins.value) == (pytest.approx(6, abs=0.55), pytest.approx(0.7, abs=0.06))


@pytest.mark.parametrize(("rounds", "health"), [(1, 30), (40, 120)])
def test_an_aim_out_of_reach_gives_the_nearest_reasonable_change(rounds, health):
    findings = tune(brawl(fighter("Ogre", 60, "1")), Lock("Ogre", "how many"), last_round=rounds)
    assert (findings.proposals, texts([findings.nearest])) == ((), [f"Ogre: HP 60 → {health}"])
    sentence = describe_findings(Aim(rounds), findings)
    assert sentence.startswith("No reasonable change gets there. The nearest is a win in about ")


def test_a_length_is_never_reached_by_losing():
    findings = tune(brawl(fighter("Giant", 200, "4d6+8")), last_round=3)
    assert (findings.proposals, findings.nearest) == ((), None)
    assert describe_findings(Aim(3), findings).startswith("No reasonable change lets the party win more often")


def test_a_longer_fight_does_not_become_deadly():
    request = brawl(fighter("Ogre", 40, "2d6+2"))
    proposals = tune(request, last_round=7).proposals
    assert any("Blow 2d6+2 → " in text for text in texts(proposals))
    assert all(verdict_of(played(request, proposal)).level != "deadly" for proposal in proposals)


def test_no_defence_is_raised_until_an_attack_is_useless():
    request = brawl(fighter("Crab", 20, "1", dr=2), fighter("C", 20, "4", "party"), damage="1d4+2")
    findings = tune(request, Lock("Crab", "HP"), Lock("Crab", "how many"), last_round=9)
    assert texts([findings.nearest]) == ["Crab: DR 2 → 3"]  # 4 would be longer still, but would stop every blow of C


def test_a_locked_stat_stays_even_if_it_is_worked_out_from_another():
    party = [grit_profile(name, side="party", attacks=one_attack("2d6")) for name in "ABCD"]
    request = make_request(*party, grit_profile("Boss", hits=24, grit=None))
    free, locked = (tune(request, *locks, last_round=3).proposals for locks in ((), [Lock("Boss", "Grit")]))
    assert any(text.startswith("Boss: Grit 6 → ") for text in texts(free))
    [with_health] = [each for each in locked if "HITS" in texts([each])[0]]
    assert "Grit" not in " ".join(texts(locked))
    assert tuned_request(request, with_health.values).fight.profiles[5].stats.grit == 6


def test_nothing_is_proposed_if_the_aim_is_met_or_every_stat_is_locked():
    request = brawl(fighter("Ogre", 40, "1"))
    met = tune(request, last_round=4)
    assert (met.is_met_already, met.proposals) == (True, ())
    labels = ("HP", "AC", "how many", "Blow, damage")
    locked = tune(request, *(Lock("Ogre", label) for label in labels), last_round=6)
    assert describe_findings(Aim(6), locked) == "No enemy has a stat that tuning may change."
    with pytest.raises(Refusal, match="Choose a length"):
        tune(request)


def test_a_fight_under_way_is_tuned_to_a_round_as_the_table_counts_them():
    request = brawl(fighter("Ogre", 40, "1"), then=[NextTurn()] * 6)
    [proposal, *_] = tune(request, last_round=8).proposals
    assert played(request, proposal).winning_round == pytest.approx(8, abs=0.55)


def test_health_is_never_cut_to_1_and_advice_only_narrows():
    assert [limits.health_limits(health) for health in (1, 2, 3, 59)] == [(1, 2), (2, 4), (2, 6), (30, 118)]
    assert limits.within_advice((8, 16), 12, range(2, 9)) == (8, 12)

"""Fights with many combatants: odds that are shared, a first rough answer, and the cap on memory."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.forecast import simulation
from gritkeeper.forecast.engine import model, table_memory
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.rolls.enumeration import enumerate_outcomes
from gritkeeper.forecast.simulation import Simulation, simulate
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.rulesets import built_in_rulesets
from tests.forecasts import assert_agrees_with_play, final_result, finished, make_request, one_attack
from tests.games.test_forecast_odds import blow, foe, hero, request_for
from tests.strategies import profiles
from tests.table import grit_profile


def crowd(size, damage="1d4+3", **options):
    """No two have the same stats."""
    members = (
        grit_profile(f"No{number}x", 3 + number % 7, 0, side, one_attack(damage), **{stat: number // 7})
        for number in range(size // 2)
        for side, stat in (("party", "af"), ("enemy", "grit"))
    )
    return make_request(*members, **options)


def assert_shared_odds_are_right(request):
    """Check the odds of the first combatant's attacks on each enemy, and return how many sets of odds they have."""
    forecast, rulesets, shared = ForecastModel(request), request.rulesets(), set()
    for who in (who for who in forecast.enemies if not forecast.starts_down(who)):
        states = forecast.start_state(1), forecast.start_state(who)
        classes = int(forecast.tables[1].attacker_class[states[0]]), int(forecast.tables[who].target_class[states[1]])
        for index, attack in forecast.choices[1].used.items():
            ruleset, fight = rulesets[request.fight.profiles[who].ruleset], forecast.fight
            odds = forecast.odds(1, index, classes[0], who, classes[1]).outcomes
            assert odds.chances == enumerate_outcomes(ruleset, fight.target(who), attack, fight.target(1)).chances
            shared.add(id(odds))
    return len(shared)


@pytest.mark.parametrize("game", built_in_rulesets())
@settings(max_examples=8)
@given(data=st.data())
def test_targets_share_an_attacks_odds_only_if_those_are_the_same(game, data):
    attacker = built_in_rulesets()[game].profile_model.model_validate(
        data.draw(profiles(game)).model_dump() | {"side": "party", "attacks": one_attack("1d2 fire")}
    )
    targets = (copy_with(data.draw(profiles(game)), side=Side.ENEMY) for _ in range(5))
    assert_shared_odds_are_right(make_request(attacker, *targets))


def test_in_a_defined_game_only_the_stats_that_an_attack_reads_set_targets_apart():
    sword, flame = blow("1d4 slashing", to_hit=3), blow("1d4 fire", name="Flame", save="dex_save", dc=12)
    stats = {"ac": 12}, {"ac": 12, "wis_save": 3}, {"ac": 14}, {"ac": 12, "dex_save": 3}, {"ac": 12, "resist": ["fire"]}
    targets = (foe("5e", name=f"No{hp}x", hp=hp, **each) for hp, each in enumerate(stats, 5))
    assert (
        assert_shared_odds_are_right(request_for(hero("5e", sword, flame, hp=9), *targets, tactics=Tactics())) == 2 + 3
    )


def test_a_crowd_that_spreads_its_attacks_agrees_with_play():
    assert_agrees_with_play(crowd(14, tactics=Tactics.plain("spread", "spread")), 60)


def test_the_odds_to_work_out_do_not_grow_with_the_number_of_pairs():
    fights = Simulation(crowd(60, tactics=Tactics.plain("spread", "spread")))
    finished(fights.play(range(20)))
    assert len(fights.model._known.outcomes) <= 60


def test_a_large_fight_has_rough_answers_first(monkeypatch):
    monkeypatch.setattr(simulation, "_QUICK_SECONDS", 0)
    smaller, rough, result = filter(None, simulate(crowd(42), 200, rough_first=True))
    assert smaller.warnings == ["This answer is from a smaller fight, with 12 of the 42 in it."]
    assert [(len(each.combatants), each.fights) for each in (smaller, rough, result)] == [(12, 32), (42, 32), (42, 200)]
    assert rough.endings == result.endings[:32]


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ((table_memory, "MAX_TABLE_BYTES", 150_000), "can be hurt in too many ways, and Orc in the most"),
        ((model, "_MAX_OUTCOMES", 50), "too many results between them, with Orc's Blow among them"),
    ],
)
def test_a_fight_that_needs_too_much_memory_is_refused_by_name(limit, cause, monkeypatch):
    monkeypatch.setattr(*limit)
    ana, bo = (grit_profile(name, 500, 0, "party", one_attack("1d40")) for name in ("Ana", "Bo"))
    request = make_request(ana, grit_profile("Orc", 500, attacks=one_attack("1d20"), grit=0), bo, grit_profile("Rat"))
    with pytest.raises(Refusal, match=f"cannot be forecast in 1 GB of memory.*{cause}"):
        final_result(simulate(request, 200))

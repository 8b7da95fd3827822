"""Two simulations with one seed play on the same dice, however they differ and however they are divided up."""

import multiprocessing
import os
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.forecast import second_core, simulation
from gritkeeper.forecast.batch.arrays import IntMap
from gritkeeper.forecast.batch.carried import StatesByFight
from gritkeeper.forecast.batch.dice import NUMBER_RANGE, FightDice, Sampler
from gritkeeper.forecast.simulation import Simulation, simulate
from gritkeeper.forecast.tactics import Tactics
from tests.forecasts import final_result, finished, make_request, one_attack
from tests.table import grit_profile, make_profile

FIGHTS = 2_000


def skirmish(*more, damage="2d6", af=10, hits=14, **options):
    return make_request(
        grit_profile("Ana", 14, 1, "party", one_attack(damage), af=af),
        grit_profile("Orc", hits, 1, attacks=one_attack("2d6", condition="Burning 1d2"), grit=2),
        grit_profile("Bo", 14, 1, "party", [*one_attack("1d8+2"), {"name": "Cure", "damage": "+1d6", "uses": 1}]),
        grit_profile(
            "Imp", 14, 1, attacks=[*one_attack("1d6"), {"name": "Spit", "damage": "2d6", "recharge": 5}], grit=2
        ),
        *more,
        **{"tactics": Tactics()} | options,
    )


def endings(request):
    return np.array(final_result(simulate(request, FIGHTS)).endings)


def test_a_change_to_a_stat_alters_only_the_fights_in_which_it_matters():
    usual = endings(skirmish())
    assert 0.2 < (usual > 0).mean() < 0.8
    assert (endings(skirmish(af=3)) == usual).all()
    assert (endings(skirmish(seed=1)) != usual).mean() > 0.8
    tougher = endings(skirmish(hits=15))
    assert 0.01 < (tougher != usual).mean() < 0.25
    assert ((tougher > 0) & (usual < 0)).sum() * 5 < ((tougher < 0) & (usual > 0)).sum()


def test_another_combatant_changes_nobody_elses_dice():
    bystander = grit_profile("Vent", side="hazard", attacks=one_attack("1d2-5"))
    assert (endings(skirmish(bystander)) == endings(skirmish())).all()


def test_a_higher_number_is_a_better_roll_with_any_dice():
    def duel(damage, to_hit):
        ana = make_profile("armor-points", "Ana", "party", one_attack(damage, to_hit=to_hit), hp=9)
        return endings(make_request(ana, make_profile("armor-points", "Post", hp=20, ac=12)))

    weaker, stronger = duel("1d6", 2), duel("1d8+1", 4)
    assert (stronger <= weaker).all()
    assert (stronger < weaker).mean() > 0.8


def test_a_fight_ends_the_same_in_any_batch():
    whole, numbers = endings(skirmish()), np.array([1_999, 7, 500])
    assert list(finished(Simulation(skirmish()).play(numbers)).result.endings) == whole[numbers].tolist()
    assert final_result(simulate(skirmish(), 4_500, rough_first=True)) == final_result(simulate(skirmish(), 4_500))


def test_the_second_core_does_not_change_the_result_and_its_process_ends(monkeypatch):
    monkeypatch.setattr(simulation, "_MAX_BATCH_SIZE", 100)
    alone, played_here = final_result(simulate(skirmish(), 600)), []
    monkeypatch.setattr(second_core, "_MIN_SECONDS_LEFT", 0)
    monkeypatch.setattr(second_core, "_core_count", lambda: 2)
    play, collect, others = Simulation.play, second_core.Helper.collect, set(multiprocessing.active_children())

    def wait_for_the_helper(helper):
        while helper._worker and helper._worker.pipe.poll(60):
            collect(helper)

    monkeypatch.setattr(second_core.Helper, "collect", wait_for_the_helper)
    monkeypatch.setattr(Simulation, "play", lambda self, fights: played_here.append(fights.start) or play(self, fights))
    assert final_result(simulate(skirmish(), 600, second_core=True)) == alone
    assert played_here == [0, 100, 200]
    for helper in set(multiprocessing.active_children()) - others:
        helper.join(30)
        assert not helper.is_alive()


def test_a_helper_gives_up_once_it_needs_too_much_memory(monkeypatch):
    monkeypatch.setattr(simulation, "_HELPERS_MEMORY_SHARE", 0)
    in_the_helper = partial(simulation._tally_of, Simulation(skirmish()), [range(9)], os.getpid() + 1)
    assert not any(second_core._from_the_last(in_the_helper, range(1)))
    assert finished(simulation._tally_of(Simulation(skirmish()), [range(9)], os.getpid(), 0)).fights == 9


def test_fights_that_start_from_states_of_their_own_play_as_if_the_request_had_them():
    def request(hits):
        return skirmish(then=[SetValues(who=1, values={"HITS": hits})], begin=False)

    states = [request(hits).fight.target(1) for hits in (14, 3)]
    starts = {1: StatesByFight(states, np.arange(FIGHTS) % 2)}
    result, ends = finished(Simulation(request(14)).play(range(FIGHTS), starts))
    assert list(result.endings) == np.where(np.arange(FIGHTS) % 2, endings(request(3)), endings(request(14))).tolist()
    hits_left = np.array([state.pools.hits for state in ends[1].states])[ends[1].indexes]
    assert hits_left.mean() == pytest.approx(result.combatants[1].left["HITS"].mean.value)
    assert result.combatants[1].times_reduced["HITS"] == (hits_left < np.where(np.arange(FIGHTS) % 2, 3, 14)).sum()


def test_the_falls_and_the_cost_of_a_fight_are_counted():
    party = (make_profile("armor-points", name, "party", one_attack("1"), hp=hp) for name, hp in (("A", 4), ("B", 12)))
    profiles = *party, make_profile("armor-points", "Foe", attacks=one_attack("4"), hp=4)
    result = final_result(
        simulate(make_request(*profiles, always_hit=(1, 2, 3), tactics=Tactics.plain("focus", "focus")), 5)
    )
    assert (list(result.endings), result.with_a_fall, result.party_health_lost.mean.value) == (
        [3] * 5,
        5,
        pytest.approx(0.5),
    )
    assert result.combatants[2].times_reduced == {"HP": 5}
    assert result.plus(replace(result, with_a_fall=1)).with_a_fall == 6


def test_the_numbers_of_different_rolls_and_fights_are_even_and_unrelated():
    fights = np.arange(40_000)
    dice = FightDice(0, fights)
    first, second = (dice.roll(fights, (1, who)) * 6 // NUMBER_RANGE for who in (1, 2))
    for pairs in (first * 6 + second, first[1:] * 6 + first[:-1]):
        counts = np.bincount(pairs)
        assert ((counts - counts.mean()) ** 2 / counts.mean()).sum() < 70  # chi-squared, with 35 degrees of freedom


def test_a_sampler_gives_each_value_exactly_its_share():
    sampler, quarter = Sampler(), NUMBER_RANGE // 4
    ids = [sampler.add([5], [1]), sampler.add([7, 8, 9, 6], [1, 0, 2, 1]), sampler.add([1, 2], [1, 2])]
    numbers = np.array([0, quarter - 1, quarter, 3 * quarter - 1, 3 * quarter, NUMBER_RANGE - 1])
    assert [sampler.draw(id_, numbers).tolist() for id_ in ids] == [[5] * 6, [7, 7, 9, 9, 6, 6], [1, 1, 1, 2, 2, 2]]
    assert sampler.draw(np.array([2, 2]), NUMBER_RANGE // 3 + np.array([-1, 1])).tolist() == [1, 2]


def test_a_map_works_out_each_value_once():
    rng, squares, computed = np.random.default_rng(1), IntMap(), []
    for size in (1, 50, 3_000, 3_000):
        keys = rng.integers(0, 5_000, size) << 26
        assert (squares.look_up(keys, lambda new: computed.extend(new.tolist()) or new // 7) == keys // 7).all()
    assert len(computed) == len(set(computed))

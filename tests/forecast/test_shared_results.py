"""What a forecast shares among states, fights and processes saves work, and changes no result."""

import pytest

from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints
from gritkeeper.forecast import compare, recent_simulations, second_core
from gritkeeper.forecast.engine.shared_results import HitResults
from gritkeeper.forecast.engine.solo_combatant import SoloCombatant
from gritkeeper.forecast.recent_simulations import RecentSimulations
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tuning import search
from gritkeeper.forecast.tuning.aim import Aim
from gritkeeper.rulesets.stress_wounds.hints import StressForecastHints
from tests.forecast.test_dials import demo_request, with_dials
from tests.forecasts import final_result, finished, make_request, one_attack
from tests.table import grit_profile, make_profile


def counted(monkeypatch, owner, name):
    """Return a list that gets the arguments of each call of the method."""
    calls, method = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(arguments) or method(*arguments))
    return calls


def curses():
    """Return a fight with each kind of condition: read by hits, reacted to, with a modifier, ticking and plain."""

    def fighter(name, side, damage, condition, **more):
        attacks = one_attack(damage, condition=condition, **({"tn": 2} if side == "enemy" else {}), **more)
        return make_profile("stress-wounds", name, side, attacks, vitality=2, might=4, agility=3, dr=1)

    return make_request(
        fighter("Ana", "party", "1d4 blunt", "Weakened blunt", on_critical="Stunned"),
        fighter("Bo", "party", "3", "Withered 4", on_success="Frightened"),
        fighter("Hag", "enemy", "4", "Cracked: DR -1, 2 turns", on_success="Bleeding"),
        fighter("Wight", "enemy", "1d6", "Withered 3", on_success="Slowed"),
    )


def skirmish(hits=12):
    ana = grit_profile("Ana", 14, side="party", attacks=one_attack("1d6+1"))
    return make_request(ana, grit_profile("Orc", hits, attacks=one_attack("1d6")))


@pytest.mark.parametrize("make", [curses, lambda: demo_request("stress-wounds")])
def test_the_hints_of_stress_and_wounds_save_work_and_change_no_fight(monkeypatch, make):
    request, runs = make(), counted(monkeypatch, SoloCombatant, "_run")
    shared, runs_if_shared = final_result(simulate(request, 300)), len(runs)
    for name in ("conditions_read", "conditions_reacted_to", "pools_key", "attack_state_key", "simplest_inputs"):
        monkeypatch.setattr(StressForecastHints, name, getattr(ForecastHints, name))
    for name in ("roll_state_key", "attacker_key"):
        monkeypatch.setattr(
            StressForecastHints,
            name,
            lambda _, target, *__: (target.pools.wounds, target.pools.edge, target.conditions),
        )
    assert final_result(simulate(request, 300)) == shared
    assert len(runs) - runs_if_shared > 1.1 * runs_if_shared


def test_a_series_gives_what_each_fight_gives_alone():
    request, recent = curses(), RecentSimulations()
    changes = ("Hag", "Vitality", 3), ("Hag", "Defense TN", 2), ("Ana", "Agility", 5)
    for each in (request, *(with_dials(request, change) for change in changes), request):
        assert finished(recent.result(each, 100)) == final_result(simulate(each, 100))


@pytest.mark.parametrize(("idle_memory", "is_kept"), [(0.4, True), (0, False)])
def test_a_fight_that_comes_again_needs_no_rules_unless_there_was_no_room_for_it(monkeypatch, idle_memory, is_kept):
    monkeypatch.setattr(recent_simulations, "_MAX_IDLE_MEMORY", idle_memory)
    recent, hits = RecentSimulations(), counted(monkeypatch, HitResults, "take")
    for request in (skirmish(), skirmish(20)):
        finished(recent.result(request, 50))
    hits.clear()
    finished(recent.result(skirmish(), 50))
    assert (not hits) == is_kept


def test_a_is_simulated_again_only_when_it_changes(monkeypatch):
    comparer, simulated = compare.Comparer(), counted(monkeypatch, RecentSimulations, "result")
    first = final_result(comparer.compare(skirmish(), skirmish(20)))
    simulated.clear()
    second = final_result(comparer.compare(skirmish(), skirmish(30)))
    assert [request for _, request, _ in simulated] == [skirmish(30)] * 3
    assert second[0] == first[0]
    assert final_result(comparer.compare(skirmish(20), None))[0] == first[1]


def test_tuning_takes_trials_from_the_second_core_and_finds_the_same(monkeypatch):
    trials, aim = counted(monkeypatch, RecentSimulations, "result"), Aim(wins=0.5)
    alone, trials_alone = final_result(search.propose(skirmish(), aim)), len(trials)
    monkeypatch.setattr(second_core, "_MIN_SECONDS_LEFT", 0)
    monkeypatch.setattr(second_core, "_core_count", lambda: 2)
    start = second_core.Helper.start

    def start_and_wait(helper, job, seconds_left):
        start(helper, job, seconds_left)
        while helper._worker and helper._worker.pipe.poll(60):
            helper.collect()

    monkeypatch.setattr(second_core.Helper, "start", start_and_wait)
    trials.clear()
    assert final_result(search.propose(skirmish(), aim, second_core=True)) == alone
    assert len(trials) < trials_alone

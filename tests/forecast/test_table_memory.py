"""Fights whose states are past counting: they keep to the memory cap, and end with an answer or a refusal by name."""

import gc
import tracemalloc

import numpy as np
import pytest

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.batch import work_limit
from gritkeeper.forecast.engine import sample_size, table_memory
from gritkeeper.forecast.engine.events import HitEvent
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.engine.transitions import TransitionTable, next_states
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.simulation import simulate
from gritkeeper.rulesets import rulesets_under
from tests.forecasts import final_result, make_request, one_attack
from tests.games.data_games import rules_for
from tests.table import grit_profile

TARGETS = {
    "Grit": ("grit", {"hits": 1_000_000}, ""),
    "many pools": ("grit", {"hits": 1_000_000, "dr": [{"value": 200}] * 20}, ""),
    "a condition": ("stress-wounds", {"vitality": 100_000}, "Bleeding"),
    "a defined game": ("5e", {"hp": 1_000_000}, ""),
}


def duel(damage, hits=1_000_000):
    return make_request(
        grit_profile("Ana", hits, side="party", attacks=one_attack(damage)),
        grit_profile("Titan", hits, grit=0, attacks=one_attack(damage)),
    )


def count_shrinks(monkeypatch):
    """Return a list that gains a table each time that one forgets its states."""
    tables, shrink = [], TransitionTable.shrink
    monkeypatch.setattr(TransitionTable, "shrink", lambda table, kept: tables.append(table) or shrink(table, kept))
    return tables


@pytest.mark.parametrize(("game", "stats", "condition"), TARGETS.values(), ids=TARGETS)
def test_the_count_of_bytes_agrees_with_what_python_frees_when_a_table_forgets(game, stats, condition):
    rules = rules_for([game])
    titan = rulesets_under(rules)[game].profile_model.model_validate({"ruleset": game, "name": "Titan", "stats": stats})
    ana = grit_profile("Ana", side="party", attacks=one_attack("1d4*100+1000", condition=condition))
    model = ForecastModel(make_request(ana, titan, games=rules.games, always_hit=[1]))
    model.start_state(1)
    table, states = model.tables[2], [model.start_state(2)]
    columns = [table.column_of(HitEvent(each, None)) for each in model.odds(1, 0, 0, 2, 0).outcomes.chances]
    table.shrink([np.array([0])])  # numpy imports more on first use
    gc.collect()  # this empties Python's free lists, whose objects would not be traced
    tracemalloc.start()
    while len(table.states) < 300:
        known = len(table.states)
        cells = table.look_up_each([state for state in states for _ in columns], columns * len(states))
        states = [state for state in sorted(set(map(next_states, cells))) if state >= known][-20:]
    gc.collect()
    counted, allocated = model.memory.used, tracemalloc.get_traced_memory()[0]
    table.shrink([np.array([0])])
    gc.collect()
    freed = allocated - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.9 < (counted - model.memory.used) / freed < 2


def test_exact_odds_are_the_same_when_the_tables_have_to_forget(monkeypatch):
    roomy = final_result(against_one_target(duel("1d4", hits=200), 2))
    monkeypatch.setattr(table_memory, "MAX_TABLE_BYTES", 100_000)
    shrinks = count_shrinks(monkeypatch)
    cramped = final_result(against_one_target(duel("1d4", hits=200), 2))
    assert (cramped.fights, bool(shrinks)) == (None, True)
    assert cramped.down_in_round == pytest.approx(roomy.down_in_round)


def test_a_simulation_plays_the_same_fights_when_the_tables_have_to_forget(monkeypatch):
    roomy = final_result(simulate(duel("1d20", hits=100), 200))
    monkeypatch.setattr(table_memory, "MAX_TABLE_BYTES", 130_000)
    shrinks = count_shrinks(monkeypatch)
    assert final_result(simulate(duel("1d20", hits=100), 200)) == roomy
    assert shrinks


@pytest.mark.parametrize("run", [lambda request: simulate(request, 2_000), lambda each: against_one_target(each, 2)])
def test_states_that_cannot_fit_are_refused_by_name(monkeypatch, run):
    monkeypatch.setattr(table_memory, "MAX_TABLE_BYTES", 500_000)
    with pytest.raises(Refusal, match=r"cannot be forecast in 1 GB.* Titan in the most"):
        final_result(run(duel("1d40*1000+1d20")))


def test_one_target_drops_fights_that_meet_no_known_state_and_its_odds_still_hold(monkeypatch):
    request = duel("1d20", hits=100)
    exact = final_result(against_one_target(request, 2))
    monkeypatch.setattr(sample_size, "_RESOLVE_CALLS", 3_000)
    thinned = final_result(against_one_target(request, 2, budget=1))
    assert exact.fights is None
    assert sample_size.MIN_FIGHTS <= thinned.fights < sample_size.MAX_FIGHTS
    assert sum(thinned.down_in_round) == pytest.approx(1)
    error = 2 / thinned.fights**0.5  # four standard errors, at most
    assert sum(thinned.down_in_round[:9]) == pytest.approx(sum(exact.down_in_round[:9]), abs=error)
    assert thinned.left_after_round["HITS"][5] == pytest.approx(exact.left_after_round["HITS"][5], abs=30 * error)


def test_one_target_refuses_by_name_when_even_the_fewest_fights_are_too_much_work(monkeypatch):
    monkeypatch.setattr(sample_size, "_RESOLVE_CALLS", 500)
    monkeypatch.setattr(sample_size, "_MAX_RESOLVE_CALLS", 3_000)
    with pytest.raises(Refusal, match="Titan cannot be forecast: even 200 fights need more than 3,000 hits"):
        final_result(against_one_target(duel("1d100"), 2, budget=1))


def test_a_simulation_stops_early_and_says_so_once_its_tables_have_had_to_forget(monkeypatch):
    monkeypatch.setattr(table_memory, "MAX_TABLE_BYTES", 50_000)
    result = final_result(simulate(duel("1d2", hits=60), 50_000))
    assert result.fights == 2_000
    assert result.warnings[0] == "This is from only 2,000 fights, since Ana can be hurt in too many ways."


def test_a_simulation_stops_early_and_says_so_when_its_fights_meet_no_known_state(monkeypatch):
    request = duel("1d1000", hits=20_000)
    monkeypatch.setattr(work_limit, "_CALLS_IN_ONE_GO", 500)
    monkeypatch.setattr(work_limit, "_CALLS_TO_STOP_AT", 9_000)
    result = final_result(simulate(request, 50_000))
    assert result.fights == len(result.endings) == 64
    assert result.warnings[0].startswith("This is from only 64 fights, since")
    monkeypatch.undo()
    assert result.endings == final_result(simulate(request, 64)).endings


def test_a_simulation_that_is_costly_only_at_first_plays_every_fight(monkeypatch):
    in_one_go = final_result(simulate(duel("1d6", hits=40), 3_000))
    monkeypatch.setattr(work_limit, "_CALLS_IN_ONE_GO", 50)
    monkeypatch.setattr(work_limit, "_CALLS_TO_STOP_AT", 60)
    in_steps = final_result(simulate(duel("1d6", hits=40), 3_000))
    assert (in_steps.endings, in_steps.warnings) == (in_one_go.endings, in_one_go.warnings)


def test_a_simulation_refuses_by_name_when_even_the_fewest_fights_are_too_much_work(monkeypatch):
    monkeypatch.setattr(work_limit, "_CALLS_IN_ONE_GO", 100)
    monkeypatch.setattr(work_limit, "_CALLS_TO_REFUSE_AT", 2_000)
    with pytest.raises(Refusal, match="Titan cannot be forecast: even 32 fights need more than 2,000 hits"):
        final_result(simulate(duel("1d100"), 2_000))

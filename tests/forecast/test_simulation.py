from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gritkeeper.bundled import resource
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.dice.rolling import DEFAULT_RNG
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.fight import status
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.forecast.engine import transitions
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import Estimate
from gritkeeper.forecast.rolls.tick_odds import tick_dice
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.reader import read_scenario
from gritkeeper.scenario.runner import play_step, set_up_in_memory
from tests.forecasts import (
    assert_agrees_with_play,
    attacks_of,
    final_result,
    four_against_warden,
    gauge_values,
    make_request,
    one_attack,
    play_fight,
)
from tests.strategies import draw_command, profiles
from tests.table import grit_profile, make_profile


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_a_simulation_agrees_with_each_demo_fight_played_on_through_the_commands(ruleset):
    DEFAULT_RNG.seed(1)
    with closing(set_up_in_memory(scenario := read_scenario(resource("rulesets", ruleset, "demo.json")))) as campaign:
        for step in scenario.steps:
            play_step(campaign.encounter, step)
        result = assert_agrees_with_play(ForecastRequest(campaign.encounter.fight, campaign.rules), played_fights=100)
    assert len(result.ended_in) > 2
    assert result.first_round > 1


def test_a_simulation_agrees_on_crits_phases_burning_a_group_and_reinforcements():
    party = [
        grit_profile("A", 14, 2, "party", one_attack("1d6!+3 plasma", erodes=True)),
        grit_profile("B", 12, 1, "party", one_attack("1d6+1 fire", condition="Burning")),
    ]
    boss = grit_profile(
        "Boss",
        22,
        [{"value": 2}, {"value": 3, "type": "plasma"}],
        attacks=one_attack("1d6"),
        grit=6,
        phases=[{"below_percent": 50, "grit": 2}],
    )
    mooks = [grit_profile(f"Mook {number}", 3, attacks=one_attack("1d4", defence="DF")) for number in (1, 2)]
    then = [SetPlacement(targets=(4, 5), grouped=True, arrives=3)]
    result = assert_agrees_with_play(make_request(*party, boss, *mooks, then=then, tactics=Tactics("spread", "focus")))
    assert 0.2 < result.wins.value < 0.95
    assert summary.describe_simulation(result).endswith("This rests on a guess at the odds of the players' bands.")


def test_a_simulation_agrees_where_a_defence_inflicts_a_condition_on_the_attacker():
    tank = make_profile("stress-wounds", "Tank", "party", one_attack("2"), vitality=2, might=3, armor=4, presence=3)
    guard = make_profile(
        "stress-wounds", "Guard", "party", one_attack("2", on_success="Stunned"), vitality=1, might=4, shield=True
    )
    ghoul = make_profile(
        "stress-wounds", "Ghoul", attacks=one_attack("4", tn=2, condition="Bleeding"), vitality=3, defense_tn=2
    )
    assert_agrees_with_play(make_request(tank, ghoul, guard))


def test_more_sets_of_conditions_for_attackers_than_a_cell_can_hold_are_refused(monkeypatch):
    monkeypatch.setattr(transitions, "_MAX_RETALIATIONS", 1)
    tank = make_profile("stress-wounds", "Tank", "party", one_attack("2"), vitality=2, might=3, armor=4, presence=3)
    ghoul = make_profile("stress-wounds", "Ghoul", attacks=one_attack("4", tn=1), vitality=3)
    with pytest.raises(Refusal, match=r"Tank cannot be forecast.* sets of conditions on its attackers"):
        final_result(simulate(make_request(ghoul, tank), 200))


def test_a_simulation_agrees_on_own_dice_magical_hits_and_an_enemy_whose_conditions_cost_it_dice():
    skills = [{"name": "Acrobatics", "dice": 2}]
    blinds = one_attack("2", on_success="Blinded", on_critical="Prone")
    duelist = make_profile("stress-wounds", "Duelist", "party", blinds, vitality=1, might=2, die=10, skills=skills)
    tank = make_profile("stress-wounds", "Tank", "party", one_attack("2 blunt"), vitality=2, might=2, armor=5)
    curse = one_attack("5 magical fire", tn=3, condition="Poisoned")
    wraith = make_profile("stress-wounds", "Wraith", attacks=curse, vitality=3, defense_tn=1)
    assert 0.1 < assert_agrees_with_play(make_request(duelist, wraith, tank)).wins.value < 0.99


@settings(max_examples=60)
@given(st.data())
def test_with_no_dice_a_simulation_equals_the_played_fight_after_any_commands(data):
    ids = data.draw(st.lists(st.sampled_from(list(built_in_rulesets())), min_size=4, max_size=4))
    setup = [
        AddCombatants(profile=copy_with(data.draw(profiles(id_)), side=side), newcomers=(Newcomer(who=who),))
        for who, (id_, side) in enumerate(zip(ids, (Side.PARTY, Side.ENEMY) * 2, strict=True), 1)
    ]
    with closing(unsaved_campaign("Any", setup=[*setup, SetTurnOrder(begin=True)])) as campaign:
        for _ in range(10):
            with suppress(Refusal):
                campaign.encounter.execute(draw_command(data, campaign, ids))
        fight = campaign.encounter.fight.copy()
    for who, unarmed in fight.profiles.items():
        inflicts = data.draw(st.sampled_from(["", "Bleeding 1", "Stunned"]))
        weapon = Attack(name="Blow", damage=f"{data.draw(st.integers(1, 12))} fire", condition=inflicts)
        fight.profiles[who] = copy_with(unarmed, attacks=(weapon,))
    request = ForecastRequest(
        fight, campaign.rules, Tactics("focus", "focus"), always_hit=attacks_of(fight, fight.profiles)
    )
    assume(request.has_both_sides)
    held = [condition for each in fight.conditions.values() for condition in each.conditions]
    assume(not (tick_dice(held) or any(condition.sustainer for condition in held)))
    result = final_result(simulate(request, 3))
    tx, won = play_fight(request, request.rulesets(), Random())
    assume(won is not None and any(status.is_standing(tx.rulesets, tx.fight, who) for who in fight.profiles))
    assert result.wins.value == won
    # One NextTurn can go on past the tick that ends the fight, and deal another. A simulation stops at the first.
    if any(line.event == "hit" and line.attacker is None for line in tx.lines[-6:]):
        return
    for who in result.combatants:
        if not tx.is_down(who):
            simulated = {id_: left.mean.value for id_, left in result.combatants[who].left.items()}
            assert simulated.items() <= gauge_values(tx, who).items()
            assert list(result.ended_in) == [tx.fight.turn.round]


def even_fight(**options):
    return make_request(
        grit_profile("A", 12, 1, "party", one_attack("2d6")),
        grit_profile("T", 12, 1, attacks=one_attack("2d6"), grit=2),
        **options,
    )


def test_a_simulation_is_seeded_shows_2000_fights_first_and_narrows():
    first, *_, final = filter(None, simulate(even_fight(), 30_000))
    assert (first.fights, final.fights) == (2_000, 30_000)
    assert final.wins.high - final.wins.low < (first.wins.high - first.wins.low) / 3
    assert first == final_result(simulate(even_fight(), 2_000)) != final_result(simulate(even_fight(seed=1), 2_000))


def test_the_gms_guess_moves_the_result():
    def wins(**odds):
        nothing = dict.fromkeys(("deflect", "solid", "clean", "punishing"), 0)
        return final_result(simulate(even_fight(house={"grit": {"odds": nothing | odds}}), 2_000)).wins.value

    assert wins(deflect=100) == 1 > wins(solid=50) > wins(punishing=100)


def test_a_fight_that_cannot_end_is_reported_after_one_short_batch():
    knight = make_profile("armor-points", "Knight", "party", one_attack("1d4"), hp=9, dr=6)
    steps = list(
        simulate(
            make_request(knight, grit_profile("Warden", grit=5, attacks=one_attack("1d6")), grit_profile("Crate")),
            100_000,
        )
    )
    result = final_result(steps)
    assert result.stalemates == 2_000
    assert len(steps) < 100
    assert summary.describe_simulation(result).startswith("This fight cannot end")
    assert result.warnings == [
        "Crate has no attack.",
        "This party cannot break the Grit 5 of Warden on any roll.",
        "The defences of Knight stop every hit of Warden's Blow.",
    ]


def test_a_ward_that_is_running_out_is_no_stalemate():
    ward = RunAction(
        action="grant",
        targets=(2,),
        inputs={"ability": {"name": "Ward", "effect": "immune", "type": "fire"}, "rounds": 20},
    )
    request = make_request(
        grit_profile("A", side="party", attacks=one_attack("10 fire")),
        make_profile("typed-damage", "T", hp=10),
        then=[ward],
        always_hit={1},
    )
    result, exact = final_result(simulate(request, 12_000)), final_result(against_one_target(request, 2))
    assert result.won_in == Counter({22: 12_000})
    assert (exact.down_in_round, exact.warnings) == ([0] * 21 + [1], [])


def test_no_warning_contradicts_the_odds_and_a_decided_fight_is_called_that():
    party = grit_profile("A", side="party", attacks=one_attack("5"))
    hit = DealDamage(targets=(DamageTarget(who=2),), hit=(DamagePart(amount=6),))
    assert (
        final_result(against_one_target(make_request(party, grit_profile("T", grit=8), then=[hit]), 2)).warnings == []
    )
    bleeder = grit_profile("A", side="party", attacks=one_attack("1", condition="Bleeding 5"))
    assert (
        final_result(
            against_one_target(make_request(bleeder, make_profile("armor-points", "T", hp=9, dr=5)), 2)
        ).warnings
        == []
    )
    over = make_request(party, grit_profile("T", hits=2, grit=0), then=[hit])
    assert summary.describe_one_target(final_result(against_one_target(over, 2))) == "T is down already."
    assert summary.describe_simulation(final_result(simulate(over, 9))) == "This fight is decided: every enemy is down."


def test_a_rare_hit_is_not_taken_for_none():
    request = make_request(
        grit_profile("A", side="party", attacks=one_attack("3d6")), grit_profile("T", hits=1, grit=17)
    )
    result = final_result(simulate(request, 2_000))
    assert result.stalemates == 0
    assert result.wins.low < 1 - (215 / 216) ** 100 < result.wins.high


def test_what_cannot_be_forecast_is_refused_or_named():
    with pytest.raises(Refusal, match="somebody on each side"):
        final_result(simulate(make_request(grit_profile("A")), 1))
    with pytest.raises(Refusal, match="A's Blow cannot be forecast: its dice have too many results"):
        final_result(
            simulate(
                make_request(grit_profile("A", side="party", attacks=one_attack("1000d1000")), grit_profile("T")), 1
            )
        )
    ghoul = make_profile("stress-wounds", "Ghoul", attacks=one_attack("4"), vitality=3)
    result = final_result(simulate(make_request(ghoul, make_profile("stress-wounds", "Ana", "party", vitality=2)), 10))
    assert result.warnings[-1] == "Ghoul's Blow is taken always to hit, since nothing gives its TN."


def test_a_fight_with_no_initiative_yet_alternates():
    request = four_against_warden()
    fight = request.fight.copy()
    fight.turn = copy_with(fight.turn, round=0, active_slot=None)
    for who, participant in fight.participants.items():
        fight.participants[who] = copy_with(participant, last_round=0)
    assert replace(request, fight=fight).started(request.rulesets()).fight.lineup == [1, 5, 2, 3, 4]


def test_the_interval_of_a_chance_is_wilsons():
    assert Estimate.of_chance(81, 263) == pytest.approx((0.3080, 0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (0.02, "1 time in 50"),
        (0.25, "1 time in 4"),
        (0.34, "1 time in 3"),
        (0.52, "1 time in 2"),
        (0.76, "3 times in 4"),
        (0.94, "9 times in 10"),
        (0.99, "nearly always"),
    ],
)
def test_a_chance_reads_as_a_simple_frequency(chance, text):
    assert summary.as_frequency(chance) == text


def test_only_what_is_certain_reads_as_0_or_100_percent():
    texts = [summary.percent(chance) for chance in (0, 0.001, 0.914, 0.999, 1)]
    assert (summary.percent(0.005), summary.percent(0.995)) == ("under 1%", "over 99%")
    assert texts == ["0%", "under 1%", "91%", "over 99%", "100%"]

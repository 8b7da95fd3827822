from contextlib import closing, suppress
from dataclasses import replace
from math import sqrt
from random import Random
from statistics import fmean, pstdev

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gritkeeper.bundled import resource
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.dice.rolling import DICE
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.damage.hit import Part
from gritkeeper.domain.fight import status
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.forecast.engine import model
from gritkeeper.forecast.exact import duel
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import Estimate
from gritkeeper.forecast.simulation import simulate
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.reader import read_scenario
from gritkeeper.scenario.runner import play_step, staged
from tests.forecasts import attack, example, last, played_out, question
from tests.strategies import draw_command, profiles
from tests.table import profile, profile_of

PLAYED = 250


def agrees_with_play(asked):
    """Each figure is within the interval of the played fights. There are dozens, so that is of 3.5 standard errors."""
    outlook, dice, rulesets = last(simulate(asked, 10_000)), Random(1), asked.rulesets()
    ends = [played_out(asked, rulesets, dice) for _ in range(PLAYED)]
    pairs = {"wins": (outlook.wins, [bool(won) for _, won in ends])}
    pairs["rounds"] = outlook.rounds, [tx.fight.turn.round for tx, won in ends if won is not None]
    for who, fate in outlook.fates.items():
        pairs[f"{fate.name} down"] = (
            outlook.share(fate.downs),
            [not status.is_standing(rulesets, tx.fight, who) for tx, _ in ends],
        )
        gauges = [
            {each.label: each.value for each in tx.ruleset_of(who).display.gauges(tx.fight.target(who))}
            for tx, _ in ends
        ]
        pairs |= {
            f"{fate.name} {label}": (sums.mean, [each[label] for each in gauges]) for label, sums in fate.left.items()
        }
    errors = {
        what: max(pstdev(seen), (ours.high - ours.low) * 25) / sqrt(PLAYED) for what, (ours, seen) in pairs.items()
    }
    assert {
        what: (ours.value, fmean(seen))
        for what, (ours, seen) in pairs.items()
        if abs(ours.value - fmean(seen)) > 3.5 * errors[what] + 1e-9
    } == {}
    return outlook


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_it_agrees_with_each_demo_fight_played_on_through_the_commands(ruleset):
    DICE.seed(1)
    with closing(staged(scenario := read_scenario(resource("rulesets", ruleset, "demo.json")))) as campaign:
        for step in scenario.steps:
            play_step(campaign.encounter, step)
        outlook = agrees_with_play(ForecastRequest(campaign.encounter.fight, campaign.rules))
    assert (len(outlook.ended_in) > 2, outlook.first_round > 1) == (True, True)


def test_it_agrees_on_crits_phases_burning_a_group_and_reinforcements():
    party = [
        profile("A", 14, 2, "party", attack("1d6!+3 plasma", erodes=True)),
        profile("B", 12, 1, "party", attack("1d6+1 fire", condition="Burning")),
    ]
    boss = profile(
        "Boss",
        22,
        [{"value": 2}, {"value": 3, "type": "plasma"}],
        attacks=attack("1d6"),
        grit=6,
        phases=[{"below_percent": 50, "grit": 2}],
    )
    mooks = [profile(f"Mook {number}", 3, attacks=attack("1d4", defence="DF")) for number in (1, 2)]
    then = [SetPlacement(targets=(4, 5), grouped=True, arrives=3)]
    outlook = agrees_with_play(question(*party, boss, *mooks, then=then, party="spread", enemies="focus"))
    assert 0.2 < outlook.wins.value < 0.95
    assert summary.of_outlook(outlook).endswith("This rests on a guess at the odds of the players' bands.")


def test_it_agrees_where_a_defence_turns_on_the_attacker():
    tank = profile_of("stress-wounds", "Tank", "party", attack("2"), vitality=2, might=3, armor=4, presence=3)
    guard = profile_of(
        "stress-wounds", "Guard", "party", attack("2", on_success="Stunned"), vitality=1, might=4, shield=True
    )
    ghoul = profile_of(
        "stress-wounds", "Ghoul", attacks=attack("4", tn=2, condition="Bleeding"), vitality=3, defense_tn=2
    )
    agrees_with_play(question(tank, ghoul, guard))


def test_it_agrees_on_own_dice_magical_hits_and_an_enemy_whose_conditions_cost_it_dice():
    skills = [{"name": "Acrobatics", "dice": 2}]
    blinds = attack("2", on_success="Blinded", on_critical="Prone")
    duelist = profile_of("stress-wounds", "Duelist", "party", blinds, vitality=1, might=2, die=10, skills=skills)
    tank = profile_of("stress-wounds", "Tank", "party", attack("2 blunt"), vitality=2, might=2, armor=5)
    curse = attack("5 magical fire", tn=3, condition="Poisoned")
    wraith = profile_of("stress-wounds", "Wraith", attacks=curse, vitality=3, defense_tn=1)
    assert 0.1 < agrees_with_play(question(duelist, wraith, tank)).wins.value < 0.99


@settings(max_examples=60)
@given(st.data())
def test_with_no_dice_it_is_the_very_fight_whatever_has_gone_before(data):
    ids = data.draw(st.lists(st.sampled_from(list(built_in_rulesets())), min_size=4, max_size=4))
    sides = ("party", "enemy") * 2
    setup = [
        AddCombatants(profile=copy_with(data.draw(profiles(id_)), side=side), newcomers=(Newcomer(who=who),))
        for who, (id_, side) in enumerate(zip(ids, sides, strict=True), 1)
    ]
    with closing(unsaved_campaign("Any", setup=[*setup, SetTurnOrder(begin=True)])) as campaign:
        for _ in range(10):
            with suppress(Refusal):
                campaign.encounter.execute(draw_command(data, campaign, ids))
        fight = campaign.encounter.fight.copy()
    for who, each in fight.profiles.items():
        inflicts = data.draw(st.sampled_from(["", "Bleeding 1", "Stunned"]))
        fight.profiles[who] = copy_with(
            each, attacks=(Attack(name="Blow", damage=f"{data.draw(st.integers(1, 12))} fire", condition=inflicts),)
        )
    assume(len({each.side == "enemy" for each in fight.profiles.values()}) == 2)
    asked = ForecastRequest(fight, campaign.rules, "focus", "focus", sure=frozenset(fight.profiles))
    outlook, (tx, won) = last(simulate(asked, 3)), played_out(asked, asked.rulesets(), Random())
    assume(won is not None and any(status.is_standing(tx.rulesets, tx.fight, who) for who in fight.profiles))
    assert outlook.wins.value == won
    for who in (who for who in fight.profiles if not tx.is_down(who)):
        left = {each.label: each.value for each in tx.ruleset_of(who).display.gauges(tx.fight.target(who))}
        # One step of play may go on past the tick that ended it, to deal another.
        if not any(line.event == "hit" and line.attacker is None for line in tx.lines[-6:]):
            assert {label: sums.mean.value for label, sums in outlook.fates[who].left.items()}.items() <= left.items()
            assert list(outlook.ended_in) == [tx.fight.turn.round]


def even_fight(**asked):
    return question(
        profile("A", 12, 1, "party", attack("2d6")), profile("T", 12, 1, attacks=attack("2d6"), grit=2), **asked
    )


def test_it_is_seeded_shows_2000_fights_first_and_narrows():
    first, *_, final = filter(None, simulate(even_fight(), 30_000))
    assert (first.fights, final.fights, final.wins.high - final.wins.low < (first.wins.high - first.wins.low) / 3) == (
        2_000,
        30_000,
        True,
    )
    assert first == last(simulate(even_fight(), 2_000)) != last(simulate(even_fight(seed=1), 2_000))


def test_tables_past_their_cap_give_the_same_fights(monkeypatch):
    roomy, kept = last(simulate(even_fight(), 4_000)), {}
    monkeypatch.setattr(model, "_MAX_CELLS", 400)
    monkeypatch.setattr(model, "_MAX_STATES", 20)
    assert last(simulate(even_fight(), 4_000, kept)) == roomy
    assert max(table._cells.size for table in kept.values()) <= 200


def test_the_gms_guess_moves_the_result():
    def wins(**odds):
        nothing = dict.fromkeys(("deflect", "solid", "clean", "punishing"), 0)
        return last(simulate(even_fight(house={"grit": {"odds": nothing | odds}}), 2_000)).wins.value

    assert wins(deflect=100) == 1 > wins(solid=50) > wins(punishing=100)


def test_a_fight_that_cannot_end_is_reported_after_one_short_batch():
    knight = profile_of("armor-points", "Knight", "party", attack("1d4"), hp=9, dr=6)
    steps = list(
        simulate(question(knight, profile("Warden", grit=5, attacks=attack("1d6")), profile("Crate")), 100_000)
    )
    outlook = last(steps)
    assert (outlook.stuck, len(steps) < 100) == (2_000, True)
    assert summary.of_outlook(outlook).startswith("This fight cannot end")
    assert outlook.remarks == [
        "Crate has no attack.",
        "This party cannot break the Grit 5 of Warden on any roll.",
        "The defences of Knight stop every hit of Warden's Blow.",
    ]


def test_a_ward_that_is_running_out_is_no_standstill():
    ward = RunAction(
        action="grant",
        targets=(2,),
        inputs={"ability": {"name": "Ward", "effect": "immune", "type": "fire"}, "rounds": 20},
    )
    asked = question(
        profile("A", side="party", attacks=attack("10 fire")),
        profile_of("typed-damage", "T", hp=10),
        then=[ward],
        sure={1},
    )
    outlook, exact = last(simulate(asked, 12_000)), last(duel(asked, 2))
    assert (+outlook.won_in, exact.down_in_round, exact.remarks) == ({22: 12_000}, [0] * 21 + [1], [])


def test_no_warning_contradicts_the_odds_and_a_decided_fight_is_called_that():
    party, blow = (
        profile("A", side="party", attacks=attack("5")),
        DealDamage(targets=(DamageTarget(who=2),), hit=(Part(amount=6),)),
    )
    assert last(duel(question(party, profile("T", grit=8), then=[blow]), 2)).remarks == []
    bleeder = profile("A", side="party", attacks=attack("1", condition="Bleeding 5"))
    assert last(duel(question(bleeder, profile_of("armor-points", "T", hp=9, dr=5)), 2)).remarks == []
    over = question(party, profile("T", hits=2, grit=0), then=[blow])
    assert summary.of_duel(last(duel(over, 2))) == "T is down already."
    assert summary.of_outlook(last(simulate(over, 9))) == "This fight is decided: every enemy is down."


def test_a_rare_hit_is_not_taken_for_none():
    asked = question(profile("A", side="party", attacks=attack("3d6")), profile("T", hits=1, grit=17))
    outlook = last(simulate(asked, 2_000))
    assert (outlook.stuck, outlook.wins.low < 1 - (215 / 216) ** 100 < outlook.wins.high) == (0, True)


def test_what_cannot_be_forecast_is_refused_or_named():
    with pytest.raises(Refusal, match="somebody on each side"):
        last(simulate(question(profile("A")), 1))
    with pytest.raises(Refusal, match="A's Blow cannot be forecast: its dice have too many results"):
        last(simulate(question(profile("A", side="party", attacks=attack("1000d1000")), profile("T")), 1))
    ghoul = profile_of("stress-wounds", "Ghoul", attacks=attack("4"), vitality=3)
    outlook = last(simulate(question(ghoul, profile_of("stress-wounds", "Ana", "party", vitality=2)), 10))
    assert outlook.remarks[-1] == "Ghoul's Blow is taken always to hit, since nothing gives its TN."


def test_a_fight_with_no_initiative_yet_alternates():
    asked = example()
    prepared = replace(
        asked,
        fight=replace(
            asked.fight,
            turn=copy_with(asked.fight.turn, round=0, active=None),
            seats={who: copy_with(seat, last_round=0) for who, seat in asked.fight.participants.items()},
        ),
    )
    assert prepared.under_way(asked.rulesets()).lineup == [1, 5, 2, 3, 4]


def test_intervals_and_plain_words():
    assert Estimate.of_share(81, 263) == pytest.approx((0.3080, 0.2553, 0.3662), abs=1e-4)
    assert [summary.times_in(share) for share in (0.02, 0.25, 0.34, 0.52, 0.76, 0.94, 0.99)] == [
        *("1 time in 50", "1 time in 4", "1 time in 3", "1 time in 2", "3 times in 4", "9 times in 10", "nearly always")
    ]
    assert [summary.percent(share) for share in (0, 0.001, 0.914, 0.999, 1)] == [
        "0%",
        "under 1%",
        "91%",
        "over 99%",
        "100%",
    ]

"""What a forecast makes of abilities, effects and turns, in fights whose results can be worked out by hand."""

import json
from collections import Counter
from itertools import pairwise

import pytest

from gritkeeper.cli.forecast import forecast
from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.clocks import SetClock
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.interrupts import Interrupt, Ready
from gritkeeper.domain.commands.placement import Withdraw
from gritkeeper.domain.effects.effect import Effect
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.dials.applying import tuned_request
from gritkeeper.forecast.dials.combatant_dials import combatant_dials, statblock_groups
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.report import assumptions, summary
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.forecast.tuning.aim import Aim
from gritkeeper.forecast.tuning.search import propose
from tests.forecasts import final_result, make_request, one_attack, profile_with
from tests.hit_chances import describe_hit_chances


def hero(*attacks, name="Ana", hp=500, **fields):
    return profile_with("armor-points", name, {"hp": hp, "ac": 10}, side="party", attacks=attacks, **fields)


def dummy(hp=100, name="Dummy", stats=(), **fields):
    return profile_with("armor-points", name, {"hp": hp, "ac": 10, **dict(stats)}, **fields)


def attack(name, damage, **fields):
    return {"name": name, "damage": damage, **fields}


def sure_fight(*profiles, **options):
    return make_request(*profiles, always_hit=range(1, len(profiles) + 1), **options)


def losses_by_round(request, rounds=5, target=2):
    """Return the mean HP that the target loses in each round, by the exact odds."""
    result = final_result(against_one_target(request, target))
    assert result.fights is None
    left = [result.gauges["HP"].full, *result.left_after_round["HP"]]
    return pytest.approx([before - after for before, after in pairwise(left[: rounds + 1])])


def simulated(request, fights=10):
    return final_result(simulate(request, fights))


JAB = attack("Jab", "1")


@pytest.mark.parametrize(
    ("attacks", "fields", "losses"),
    [
        ([JAB, attack("Weak", "3", uses=1), attack("Big", "9", uses=2)], {}, [9, 9, 3, 1, 1]),
        ([JAB, attack("Big", "9", uses=1), attack("Flurry", "4", uses=1, times=3)], {}, [12, 9, 1, 1, 1]),
        ([JAB, attack("Big", "9", uses=1, per="round")], {"turns": 2}, [10] * 5),
        ([JAB, attack("Big", "9", uses=1, per="turn")], {"turns": 3}, [11] * 5),
        ([attack("Big", "9", uses=2, per="rest")], {}, [9, 9, 0, 0, 0]),
        ([attack("Bite", "5", then=["Jab", "Mend"]), JAB | {"times": 2}, attack("Mend", "+9")], {}, [7] * 5),
        ([attack("Riposte", "9", trigger="hit"), attack("Mend", "+9", uses=1), JAB], {}, [1] * 5),
        ([attack("Taunt", "0", condition="Prone", uses=1, per="round"), JAB], {}, [1] * 5),
        (
            [attack("Stoke", "1", counter="Heat", cost=-1), attack("Vent", "9", counter="Heat", cost=2)],
            {"counters": [{"name": "Heat", "maximum": 2, "starts": "empty"}]},
            [1, 1, 9, 1, 1],
        ),
    ],
)
def test_the_strongest_limited_attack_is_used_while_it_can_be_paid_for(attacks, fields, losses):
    assert losses_by_round(sure_fight(hero(*attacks, **fields), dummy())) == losses
    last_round = max(round_ for round_, loss in enumerate(losses, 1) if loss)
    assert simulated(sure_fight(hero(*attacks, **fields), dummy(sum(losses)))).won_in == Counter({last_round: 10})


def test_a_forecast_starts_from_what_is_spent_and_prefers_the_gms_choice():
    ana = hero(JAB, attack("Weak", "3", uses=1), attack("Big", "9", uses=2))
    assert losses_by_round(sure_fight(ana, dummy(), then=[UseAbility(by=1, name="Big")])) == [9, 3, 1, 1, 1]
    assert losses_by_round(sure_fight(ana, dummy(), chosen_attacks={1: 0})) == [1] * 5
    assert losses_by_round(sure_fight(ana, dummy(), chosen_attacks={1: 1})) == [3, 9, 9, 1, 1]


def test_combatants_with_equal_stats_keep_their_own_uses():
    ana, bo = hero(JAB, attack("Big", "9", uses=1)), hero(JAB, attack("Big", "5", uses=1, per="turn"), name="Bo")
    assert losses_by_round(sure_fight(ana, dummy(), bo), 3) == [14, 6, 6]


def test_a_recharge_has_the_odds_of_its_die_both_exactly_and_past_the_budget():
    request = sure_fight(hero(JAB, attack("Breath", "10", recharge=5)), dummy(21))
    odds = [0, 0, 1 - (2 / 3) ** 2]  # it takes one more Breath, and one Jab or Breath
    assert final_result(against_one_target(request, 2)).down_in_round[:3] == pytest.approx(odds)
    fallback = final_result(against_one_target(request, 2, budget=1))
    assert fallback.fights
    assert fallback.down_in_round[:3] == pytest.approx(odds, abs=0.015)


@pytest.mark.parametrize(("duration", "losses"), [("0 rounds", [5, 1, 1, 1]), ("2 rounds", [5, 4, 4, 1])])
def test_an_inflicted_modifier_lasts_for_its_rounds(duration, losses):
    sunder = attack("Sunder", "4", condition=f"Sundered: DR -3, {duration}", uses=1)
    request = sure_fight(hero(sunder), dummy(stats={"dr": 3}), hero(attack("Blow", "4"), name="Bo"))
    assert losses_by_round(request, 4) == losses


def test_piercing_temporary_health_and_an_items_damage_count():
    items = [{"name": "Scope", "modifiers": "damage +2"}]
    ana = profile_with(
        "armor-points", "Ana", {"hp": 9, "ac": 9, "items": items}, side="party", attacks=one_attack("4 ap 2")
    )
    temp = RunAction(action="temp", targets=(2,), inputs={"amount": 50, "rounds": 1})
    assert losses_by_round(sure_fight(ana, dummy(stats={"dr": 3}), then=[temp]), 4) == [0, 0, 5, 5]


def test_neither_temporary_health_nor_a_slow_charge_is_a_stalemate():
    temp = RunAction(action="temp", targets=(2,), inputs={"amount": 30})
    charger = hero(
        attack("Charge", "1", counter="Heat", cost=-1),
        attack("Blast", "99", counter="Heat", cost=30),
        counters=[{"name": "Heat", "maximum": 30, "starts": "empty"}],
    )
    for request in (sure_fight(hero(JAB), dummy(1), then=[temp]), sure_fight(charger, dummy(1, stats={"dr": 5}))):
        assert simulated(request, 2_000).won_in == Counter({31: 2_000})
        assert final_result(against_one_target(request, 2)).down_in_round[30] == 1


def test_a_phases_modifier_changes_the_roll_to_hit():
    phases = [{"name": "Shell", "below_percent": 100, "modifiers": "AC +6"}]
    request = make_request(hero(attack("Blow", "10", to_hit=9)), dummy(stats={"phases": phases}))
    assert losses_by_round(request, 3) == [10, 7, 7]


def test_a_tick_rolls_its_dice_or_is_named_as_an_average():
    def burning(dice, who=2):
        burn = ApplyCondition(targets=(who,), name="Seared", effect=Effect(damage=dice))
        return final_result(against_one_target(sure_fight(hero(JAB, hp=4), dummy(4), then=[burn]), 2))

    assert burning("1d4").down_in_round[0] == pytest.approx(1 / 2)
    assert burning("1d4", who=1).left_after_round["HP"][1] == pytest.approx(3 - 3 / 4)
    assert burning("1d1000").warnings == ["Some ticks have too many results, so their average is used: 1d1000."]


def test_a_later_attack_keeps_its_target_until_that_falls():
    def mean_down(hp):
        request = sure_fight(
            hero(JAB | {"times": 2, "uses": 1}), dummy(hp), dummy(hp, "Twin"), tactics=Tactics("spread")
        )
        return sum(each.times_down for each in simulated(request, 200).combatants.values()) / 200

    assert (mean_down(2), mean_down(1)) == (1, 2)


def test_an_interruption_comes_before_the_rest_of_the_turn():
    duel = hero(JAB, hp=1), dummy(1, attacks=[JAB])
    assert (
        simulated(sure_fight(*duel)).wins.value,
        simulated(sure_fight(*duel, then=[Interrupt(who=2)])).wins.value,
    ) == (1, 0)


VENT = profile_with("armor-points", "Vent", {}, side="hazard", acts_at="end", attacks=[attack("Steam", "2")])


def test_a_hazard_attacks_the_party_and_is_no_enemy():
    request = sure_fight(hero(JAB), dummy(3), VENT)
    result = simulated(request)
    assert (result.won_in, list(result.combatants)) == (Counter({3: 10}), [1, 2])
    assert result.combatants[1].left["HP"].mean.value == 496
    assert result.warnings[-1] == "Vent is taken to attack only the party."
    with pytest.raises(Refusal, match="Vent is a hazard"):
        final_result(against_one_target(request, 3))
    with pytest.raises(Refusal, match="somebody on each side"):
        simulated(sure_fight(dummy(), VENT))


def test_one_that_has_withdrawn_is_out():
    brute = dummy(name="Brute", attacks=[attack("Smash", "999")])
    assert simulated(sure_fight(hero(JAB), brute, dummy(2), then=[Withdraw(targets=(2,), how="fled")])).won_in == {
        2: 10
    }
    over = simulated(sure_fight(hero(JAB), brute, then=[Withdraw(targets=(2,), how="surrendered")]))
    assert summary.describe_simulation(over) == "This fight is decided: every enemy is down or out of the fight."


def test_a_companion_fights_but_is_no_character():
    drone = hero(JAB, name="Drone", hp=1, companion_of="Ana")
    request = sure_fight(hero(JAB), dummy(30, attacks=[JAB]), drone)
    assert losses_by_round(request, 2) == [2, 2]
    result = simulated(request)
    assert result.combatants[3].times_down == 10
    assert summary.describe_simulation(result).endswith("Hardly anyone goes down.")


def test_the_campaigns_turn_order_is_followed_or_named():
    def request(mode):
        return sure_fight(dummy(2), VENT, hero(JAB), hero(JAB, name="Bo"), turn_order=mode, begin=False)

    def lineup(mode):
        return request(mode).started(request(mode).rulesets()).fight.lineup

    assert (lineup("initiative"), lineup("sides")) == ([3, 1, 4, 2], [3, 4, 1, 2])
    for mode in ("initiative", "sides", "reroll", "picked"):
        is_named = any("taken to stay as it is" in warning for warning in simulated(request(mode)).warnings)
        assert is_named == (mode in ("reroll", "picked"))


def test_what_is_left_out_is_named_only_when_it_is_there():
    plain = sure_fight(hero(JAB), dummy(3, attacks=[JAB]))
    assert (simulated(plain).warnings, assumptions.describe_tactic(plain)) == ([], "")
    ana = hero(
        attack("Hold", "1", condition="Held: AC -1, concentration"), {"name": "Ward", "condition": "Ward: DR +1"}
    )
    boss = dummy(
        3,
        attacks=[attack("Wave", "1", aim="area", condition="Soaked: save ends", uses=1)],
        traits=[{"name": "Roar", "trigger": "hit"}],
    )
    request = sure_fight(ana, boss, then=[Ready(who=1), SetClock(clock=Clock(id=1, name="Flood", size=4))])
    assert simulated(request).warnings == [
        "Left out: reactions and reminders (Roar); wards (Ward); all but one target of an area (Wave); "
        "saves that end a condition (Soaked); the end of a sustained effect (Held); readied actions (Ana); "
        "clocks (Flood)."
    ]


def test_a_meter_that_only_several_attacks_break_is_not_called_unbreakable():
    def warnings(*attacks, **fields):
        ana = profile_with("grit", "Ana", {"hits": 9, "kind": "player"}, side="party", attacks=attacks, **fields)
        warden = profile_with("grit", "Warden", {"hits": 9, "grit": 5})
        return final_result(against_one_target(make_request(ana, warden), 2)).warnings

    blow = attack("Blow", "3")
    assert warnings(blow) == ["This party cannot break the Grit 5 of Warden on any roll."]
    assert warnings(blow | {"times": 2}) == warnings(blow, attack("Bomb", "9", uses=1)) == []


def test_the_trays_chance_is_that_of_the_whole_action():
    def chance(blow, target=None, then=()):
        request = make_request(hero(blow), target or dummy(10), then=then)
        return describe_hit_chances(request.fight, request.rules, 1, request.fight.profiles[1].attacks[0], 2)

    blow = attack("Blow", "5", to_hit=-1, times=2)
    assert chance(blow) == ("drop 25%", "On Dummy, with all 2 attacks: 75% to cost it health, and 25% to drop it")
    assert chance(blow | {"condition": "Exposed: AC -4"})[0] == "drop 35%"
    rage = ApplyCondition(targets=(1,), name="Rage", effect=Effect(modifiers=[{"stat": "damage", "amount": 5}]))
    assert chance(blow, then=[rage])[0] == "drop 75%"
    assert chance(blow | {"damage": "1d50"}, dummy(900))[0] == "hurt 75%"
    assert chance(blow | {"damage": "1d400"}, dummy(900))[0] == "1st: hurt 50%"
    assert chance(blow, VENT) == chance({"name": "Ward", "condition": "Ward: DR +1"}) == ("", "")


def test_tuning_copes_with_phases_hazards_and_piercing():
    ana = profile_with(
        "grit", "Ana", {"hits": 40, "kind": "player"}, side="party", attacks=one_attack("1d4+4 fire ap 2")
    )
    stats = {"hits": 12, "items": [{"name": "Core", "modifiers": "Grit +1"}], "phases": [{"below_percent": 50}]}
    boss = profile_with("grit", "Boss", stats, attacks=[JAB, attack("Big", "3", recharge=6)])
    vent = profile_with("grit", "Vent", {}, side="hazard", attacks=[attack("Steam", "1")])
    request = make_request(ana, vent, boss)
    found = {str(stat): stat for group in statblock_groups(request.fight) for stat in combatant_dials(request, group)}
    assert [name for name in found if found[name].is_main and not name.startswith("Ana")] == [
        "Boss: HITS",
        "Boss: Grit",
        "Boss: DR",
        "Boss: Jab, damage",
        "Boss: Big, damage",
        "Vent: Steam, damage",
    ]
    assert found["Boss: Grit"].value == 3
    tuned = tuned_request(request, {found["Ana: Blow, added damage"]: 1})
    assert tuned.fight.profiles[1].attacks[0].damage == "1d4+1 fire ap 2"
    [trial, *_] = final_result(propose(request, Aim(3))).proposals
    assert {stat.group_name for stat in trial.values} == {"Boss"}
    assert trial.outlook.winning_round == pytest.approx(3, abs=0.5)


def test_a_scenarios_attack_always_hits_unless_it_has_a_field_of_its_ruleset(tmp_path, capsys):
    attacks = [attack("Aimed", "10", to_hit=-1), attack("Volley", "3 ap 1", uses=1, times=2)]
    combatants = [
        {"name": "Ana", "ruleset": "armor-points", "side": "party", "stats": {"hp": 9, "ac": 10}, "attacks": attacks},
        {"name": "Dummy", "ruleset": "armor-points", "stats": {"hp": 16, "ac": 10}},
    ]
    path = tmp_path / "fight.json"
    path.write_text(json.dumps({"combatants": combatants, "steps": []}))
    assert forecast(path, "Dummy", False, 10, 0, Tactics.plain()) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("Dummy usually goes down in round")
    assert "strongest limited attack" in printed

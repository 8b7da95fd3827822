"""The tactics that play like a table, in fights that can be worked out by hand, and against the ordinary commands."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.report.assumptions import describe_tactic
from gritkeeper.forecast.simulation import Simulation, simulate
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.rulesets import rulesets_under
from tests.forecasts import assert_agrees_with_play, final_result, finished, make_request, profile_with
from tests.games.test_forecast_odds import TO_HP, foe, game, hero, request_for
from tests.table import grit_profile, make_profile

ON, OFF = Tactics(enemies="focus"), Tactics.plain(enemies="focus")


def attack(name, damage, **fields):
    return {"name": name, "damage": damage, **fields}


def sure_fight(*profiles, tactics=ON, **options):
    return request_for(*profiles, always_hit=range(1, len(profiles) + 1), tactics=tactics, **options)


def outcome(request, fights=4):
    return final_result(simulate(request, fights))


def played(request, fights, ends_of):
    return finished(Simulation(request).play(range(fights), ends_of=ends_of))


def spent_by(request, who=1):
    [state] = played(request, 1, [who]).ends[who].states
    return dict(state.pools.uses_spent)


def hp_left(result, who):
    return result.combatants[who].left["hp"].mean.value


def test_the_best_ability_is_judged_against_each_target_in_turn():
    ana = hero("5e", attack("Flame", "10 fire"), attack("Sword", "5 slashing"), hp=9)
    foes = foe("5e", name="Imp", hp=10, immune=["fire"]), foe("5e", name="Oaf", hp=20)
    assert outcome(sure_fight(ana, *foes)).won_in == {4: 4}
    assert outcome(sure_fight(ana, *foes, tactics=OFF)).cannot_end
    assert final_result(against_one_target(sure_fight(ana, *foes), 2)).down_in_round == [0, 1]
    assert outcome(sure_fight(ana, *foes, chosen_attacks={1: 1})).won_in == {6: 4}


@pytest.mark.parametrize(("ac", "used"), [(5, {"maul": 1}), (22, {"dart": 1})])
def test_the_roll_to_hit_counts_and_not_only_the_dice(ac, used):
    attacks = attack("Maul", "12", to_hit=0, uses=1), attack("Dart", "6", to_hit=15, uses=1)
    slayer = hero("5e", attack("Smite", "999"), name="Bo", hp=9)
    request = request_for(hero("5e", *attacks, hp=9), slayer, foe("5e", hp=99, ac=ac), always_hit=[2], tactics=ON)
    assert {name for state in played(request, 20, [1]).ends[1].states for name, _ in state.pools.uses_spent} == set(
        used
    )


def test_one_big_hit_is_preferred_to_a_larger_flurry_that_armor_stops():
    attacks = [attack("Flurry", "4", times=3), attack("Heave", "9")]
    ana = profile_with("armor-points", "Ana", {"hp": 9}, side="party", attacks=attacks)
    assert outcome(sure_fight(ana, make_profile("armor-points", "Knight", hp=12, dr=3))).won_in == {2: 4}
    assert outcome(sure_fight(ana, make_profile("armor-points", "Peasant", hp=12))).won_in == {1: 4}


def test_a_use_is_kept_if_a_free_attack_does_as_well():
    ana = hero("5e", attack("Meteor", "50", uses=1), attack("Sword", "8"), hp=9)
    assert spent_by(sure_fight(ana, foe("5e", hp=8))) == {}
    assert spent_by(sure_fight(ana, foe("5e", hp=40))) == {"meteor": 1}


def test_a_weak_attack_is_used_to_fill_the_counter_of_a_strong_one():
    attacks = attack("Jab", "5"), attack("Wind up", "1", counter="Heat", cost=-1), attack("Vent", "30", counter="Heat")
    ana = hero("5e", *attacks, counters=[{"name": "Heat", "maximum": 1, "starts": "empty"}], hp=9)
    assert outcome(sure_fight(ana, foe("5e", hp=62))).won_in == {4: 4}


def test_an_area_catches_the_stated_number_and_is_worth_as_many():
    ana = hero("5e", attack("Sword", "10"), attack("Blast", "6", aim="area"), hp=9)
    rats = [foe("5e", name=f"Rat {number}", hp=30) for number in range(4)]
    rounds = {
        count: list(outcome(sure_fight(ana, *rats, tactics=Tactics(area_targets=count))).won_in) for count in (1, 3, 9)
    }
    assert rounds == {1: [12], 3: [5 + 3], 9: [5]}  # the last rat, alone, gets the sword


@pytest.mark.parametrize("targeting", ["focus", "spread"])
def test_an_area_has_one_damage_roll_and_a_save_for_each_target(targeting):
    blast = attack("Blast", "1d100+100", aim="area", save="dex_save", dc=11, uses=1)
    slayer = foe("5e", attack("Smite", "999"), name="Slayer", hp=999)
    foes = foe("5e", name="A", hp=999), foe("5e", name="B", hp=999), slayer
    request = request_for(hero("5e", blast, hp=1), *foes, always_hit=[4], tactics=Tactics(party=targeting))
    ends = played(request, 400, [2, 3]).ends
    a, b = (
        np.array([999 - dict(each.pools.levels)["hp"] for each in ends[who].states])[ends[who].indexes]
        for who in (2, 3)
    )
    assert ((a == b) | (a // 2 == b) | (b // 2 == a)).all()
    saves = Counter(zip(a <= 100, b <= 100, strict=True))
    assert len(set(a)) > 80
    assert sorted(saves.values()) == pytest.approx([100] * 4, abs=35)


def test_the_targets_of_an_area_share_its_roll_to_hit():
    sweep = attack("Sweep", "5", aim="area", to_hit=0)
    request = request_for(hero("5e", sweep, hp=1), foe("5e", hp=5, ac=11), foe("5e", name="B", hp=5, ac=11), tactics=ON)
    assert outcome(request, 2_000).won_in[1] == pytest.approx(1_000, abs=90)


def test_an_area_shares_its_damage_in_a_game_that_asks_a_question_once_that_is_known():
    inputs = {"soak": {"kind": "die", "asked": "target", "dice": "1d2", "when": "damage > 3"}}
    games = {"soaking": {"id": "soaking", **game(layers=[{"kind": "reduce", "by": "soak"}, TO_HP], inputs=inputs)}}
    model = rulesets_under(rules_with_defaults({"games": games}))["soaking"].profile_model
    blast = {"side": "party", "attacks": [attack("Blast", "1d6", aim="area")]}
    profiles = (
        model.model_validate({"ruleset": "soaking", "name": name, "stats": {"hp": 3}} | fields)
        for name, fields in (("Ana", blast), ("X", {}), ("Y", {}))
    )
    result = outcome(make_request(*profiles, games=games, tactics=ON), 4_000)
    assert result.won_in[1] / 4_000 == pytest.approx((3 + 1 / 4) / 6, abs=0.025)  # on 3, 5 or 6; on 4 if both soak 1


def healing_fight(heal, friend_hp, foe_damage="0", **options):
    """Cleric acts, then Bo, who has 20 HP at most and wins in round 3, and then the foe."""
    friend = hero("5e", attack("Sword", "10"), name="Bo", hp=20)
    profiles = hero("5e", heal, name="Cleric", hp=20), friend, foe("5e", attack("Bite", foe_damage), hp=30)
    return sure_fight(*profiles, then=[SetValues(who=2, values={"hp": friend_hp})], **options)


@pytest.mark.parametrize(
    ("heal", "friend_hp", "hp_at_end", "spent"),
    [
        (attack("Cure", "+4", uses=9), 11, 11, {}),  # it is not low
        (attack("Cure", "+4", uses=9), 4, 12, {"cure": 2}),
        (attack("Cure", "+4", uses=1), 4, 8, {"cure": 1}),
        (attack("Cure", "+4", uses=1), 0, 4, {"cure": 1}),
        (attack("Cure", "+25%", uses=1), 4, 9, {"cure": 1}),
        (attack("Cure", "+30", uses=1), 10, 10, {}),  # most of it would be wasted
        (attack("Cure", "+30", uses=1), 2, 20, {"cure": 1}),
        (attack("Cure", "+4", uses=1, aim="self"), 4, 4, {}),
        (attack("Ward", "+4 temp", uses=1), 4, 4, {}),
    ],
)
def test_a_friend_is_healed_only_when_low_and_the_heal_is_paid_for(heal, friend_hp, hp_at_end, spent):
    request = healing_fight(heal, friend_hp)
    assert (hp_left(outcome(request), 2), spent_by(request)) == (hp_at_end, spent)


def test_the_down_are_healed_first_but_a_fallen_enemy_is_left():
    cure = attack("Cure", "+5", uses=1)
    party = hero("5e", cure, name="Cleric", hp=20), hero("5e", name="Low", hp=99), hero("5e", name="Down", hp=20)
    foes = foe("5e", cure, name="Shaman", hp=1), foe("5e", name="Fallen", hp=9)
    slayer = hero("5e", attack("Smite", "9"), name="Slayer", hp=20)
    then = [SetValues(who=who, values={"hp": hp}) for who, hp in ((2, 1), (3, 0), (5, 0))]
    result = outcome(sure_fight(*party, *foes, slayer, then=then))
    assert ([hp_left(result, who) for who in (2, 3, 5)], result.won_in) == ([1, 5, 0], {1: 4})


def test_one_who_starts_down_and_is_healed_takes_its_best_ability():
    cleric = hero("5e", attack("Cure", "+4", uses=1), name="Cleric", hp=9)
    bo = hero("5e", attack("Fist", "1"), attack("Sword", "10"), name="Bo", hp=20)
    assert outcome(sure_fight(cleric, bo, foe("5e", hp=20), then=[SetValues(who=2, values={"hp": 0})])).won_in == {2: 4}


def test_one_who_can_attack_does_not_heal_itself_without_end():
    troll = foe("5e", attack("Claw", "5"), attack("Mend", "+2"), hp=20)
    assert outcome(sure_fight(hero("5e", attack("Sword", "6"), hp=14), troll)).lost_in == {3: 4}


def burning_fight(hp, condition="Burning", **options):
    """Ana needs four attacks to win, and takes 2 as each of her turns starts, from the second on."""
    profiles = hero("5e", attack("Sword", "10"), hp=hp), foe("5e", hp=40)
    return sure_fight(*profiles, then=[ApplyCondition(targets=(1,), name=condition)], **options)


def test_a_fire_is_put_out_once_that_is_worth_the_action():
    endings = {hp: outcome(burning_fight(hp), 1) for hp in (99, 20, 5)}
    assert {hp: (*each.endings, hp_left(each, 1)) for hp, each in endings.items()} == {
        99: (4, 93),
        20: (5, 18),
        5: (5, 5),
    }
    assert outcome(burning_fight(5, tactics=OFF)).lost_in == {4: 4}


def test_only_a_condition_that_an_action_ends_is_put_out():
    def last_round(condition):
        profiles = grit_profile("Ana", 3, side="party", attacks=[attack("Gun", "1")]), grit_profile("Foe", 9, grit=0)
        return list(outcome(sure_fight(*profiles, then=[ApplyCondition(targets=(1,), name=condition)]), 1).endings)

    assert (last_round("Burning"), last_round("Bleeding")) == ([10], [-4])


def test_one_who_is_set_alight_in_every_round_still_attacks():
    imp = foe("5e", attack("Spark", "0", condition="Burning"), hp=10)
    assert outcome(sure_fight(imp, hero("5e", attack("Sword", "5"), hp=9))).won_in == {4: 4}


def table_fight(game_id):
    """Return a fight that calls for every tactic."""
    sword, cure = attack("Sword", "1d6+1"), attack("Cure", "+1d6+1", uses=2)
    torch, blast = attack("Torch", "1d4 fire", condition="Burning"), attack("Blast", "1d6+1", aim="area", uses=2)
    if game_id == "5e":
        sword, torch = sword | {"to_hit": 6}, torch | {"to_hit": 8}
        blast |= {"save": "dex_save", "dc": 13}
        party = hero(game_id, attack("Fist", "1"), sword, blast, hp=11), hero(game_id, sword, cure, name="Bo", hp=9)
        foes = foe(game_id, torch, hp=12, ac=8), foe(game_id, sword, blast, name="Orc", hp=12, ac=8)
    elif game_id == "grit":
        party = (
            grit_profile("Ana", 9, 0, "party", [attack("Fist", "1"), sword, blast]),
            grit_profile("Bo", 8, 1, "party", [sword, cure | {"aim": "area"}]),
        )
        foes = (
            grit_profile("Foe", 9, 0, attacks=[torch], grit=1),
            grit_profile("Orc", 9, 1, attacks=[sword, blast], grit=2),
        )
    else:
        party = (
            make_profile(
                game_id, "Ana", "party", [attack("Fist", "1"), attack("Blast", "4", aim="area")], vitality=1, might=2
            ),
            make_profile(game_id, "Bo", "party", [attack("Mace", "3"), cure], vitality=1, might=2),
        )
        foes = [
            make_profile(game_id, name, attacks=[attack("Flame", damage, tn=2, aim=aim)], vitality=1, defense_tn=1)
            for name, damage, aim in (("Foe", "2 fire", "target"), ("Orc", "3", "area"))
        ]
    house = {"stress-wounds": {"tags": [{"tag": "fire", "tier": "partial", "condition": "Burning"}]}}
    return request_for(party[0], foes[0], party[1], foes[1], tactics=Tactics(), house=house)


@pytest.mark.parametrize("game_id", ["grit", "stress-wounds", "5e"])
def test_the_tactics_agree_with_fights_played_through_the_commands(game_id):
    request = table_fight(game_id)
    result = assert_agrees_with_play(request, 120)
    for off in ({"best_ability": False}, {"heals": False}, {"puts_out_fires": False}, {"area_targets": 1}):
        without = outcome(replace(request, tactics=Tactics(**off)), 500)
        assert sum(map(int.__ne__, result.endings[:500], without.endings)) > 25, off  # so each tactic has been tested


def test_the_line_of_tactics_and_what_is_left_out_follow_the_fight_and_the_switches():
    request = table_fight("grit")
    assert describe_tactic(request) == (
        "The party focuses on one enemy, and the enemies spread their attacks. Each uses its best ability, "
        "heals a friend who is low and acts to end Burning. An area catches 3."
    )
    assert describe_tactic(request, is_whole_fight=False) == "Each uses its best ability."
    assert outcome(request).warnings == []
    plain = replace(request, tactics=Tactics.plain("spread", "focus"))
    assert describe_tactic(plain) == (
        "The party spreads its attacks, and the enemies focus on one target. "
        "Each uses its strongest limited attack while it can pay, and otherwise its ordinary attack."
    )
    assert outcome(plain).warnings[-1] == (
        "Left out: healing (Cure); all but one target of an area (Blast); an action that ends a condition (Burning)."
    )
    duel = grit_profile("Ana", side="party", attacks=[attack("Gun", "5", aim="area")]), grit_profile("Foe")
    assert describe_tactic(make_request(*duel, tactics=Tactics())) == ""
    assert table_fight("stress-wounds").tactics_called_for.fires == ("Burning",)  # by the fire tag alone

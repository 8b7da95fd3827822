"""Who is in each fight of an evening, with which stats, and what the forecast says of it."""

import pickle
from dataclasses import replace

import pytest

from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.forecast.evening import report
from gritkeeper.forecast.evening.plan import MAX_ENCOUNTERS, RESTORE_FULLY, USE_REMEDIES
from gritkeeper.forecast.evening.simulation import simulate_evenings
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tactics import Tactics
from tests.forecast.evening.evenings import Campaigner, forecast_of, left
from tests.forecasts import final_result, one_attack

GAME = {
    "id": "plain",
    "name": "Plain",
    "health": "hp",
    "dead": "hp == 0 and mortal",
    "stats": {"hp": {"label": "HP", "kind": "pool", "column": "health"}, "mortal": {}},
    "layers": [{"kind": "pool", "pool": "hp"}],
    "rests": {"nap": {"when": "hp > 0"}},
    "rules": [{"on": "rest", "set": {"hp": "hp + 1"}}],
}
FOCUS = Tactics("focus", "focus")


def fighter(name, hp, damage, side="enemy", mortal=0, **fields):
    return {"name": name, "side": side, "stats": {"hp": hp, "mortal": mortal}, "attacks": one_attack(damage), **fields}


OGRE = fighter("Ogre", 10, "4")  # against Ana and Bo it lands one hit, on Ana


@pytest.fixture
def gm():
    gm = Campaigner("plain", [fighter("Ana", 10, "5"), fighter("Bo", 10, "5")], {"plain": GAME})
    yield gm
    gm.campaign.close()


def run(gm, *line_up, **options):
    return forecast_of(gm.plan(*line_up, tactics=FOCUS, **options), 4).result


def hp_going_in(result):
    return [{member.name: left(member)["HP"] for member in members} for _, members in report.members_by_moment(result)]


def who(fight, name):
    return next(id_ for id_, profile in fight.profiles.items() if profile.name == name)


def tried(plan, command):
    tx = FightTransaction(plan.request.fight, plan.request.rulesets())
    command.apply(tx)
    return replace(plan, request=replace(plan.request, fight=tx.fight))


def test_a_lost_fight_ends_the_evening_and_the_sentence_names_it(gm):
    gate, foundry = gm.encounter("Gate", OGRE), gm.encounter("The Foundry", fighter("Golem", 20, "6"))
    result = run(gm, gate, gate, foundry, gate)
    assert [(each.reached, each.won, each.won_fresh) for each in result.encounters] == [(4, 4, 4)] * 2 + [
        (4, 0, 4),
        (0, 0, 4),
    ]
    assert (
        report.describe_evening(result)
        == "The party never gets through all four. It most often runs out in The Foundry."
    )
    assert hp_going_in(result)[2:] == [{"Ana": 2, "Bo": 10}, {}, {}]
    assert [row[:3] for row in report.chances_table(result).rows][2:] == [[3, "The Foundry", 1], [4, "Gate", 0]]
    rested = run(gm, gate, gate, RESTORE_FULLY, foundry)
    assert report.describe_evening(rested) == "The party gets through all three every time."


def test_a_fight_that_cannot_end_stops_the_evening(gm):
    gate, wall = gm.encounter("Gate", OGRE), gm.encounter("Wall", fighter("Wall", 100_000, "0"))
    assert report.describe_evening(run(gm, gate, wall)).endswith("stops in Wall, which nobody can finish.")


def test_the_party_is_put_in_an_encounter_that_has_none_of_it(gm):
    empty = gm.encounter("Empty", OGRE, with_party=False)
    result = run(gm, empty, empty)
    assert hp_going_in(result) == [{"Ana": 10, "Bo": 10}, {"Ana": 6, "Bo": 10}, {"Ana": 2, "Bo": 10}]
    assert result.warnings == ["Empty has nobody on the party's side, so the party is put in it."]


def test_one_who_sits_out_keeps_their_damage_and_takes_the_rests(gm):
    gate, duel = gm.encounter("Gate", OGRE), gm.encounter("Duel", OGRE)
    encounter = gm.campaign.get_encounter(duel)
    encounter.execute(RemoveCombatants(targets=(who(encounter.fight, "Ana"),)))
    result = run(gm, gate, gm.recovery("rest"), duel, gm.recovery("rest"), gate)
    assert hp_going_in(result)[1:3] == [{"Bo": 10}, {"Ana": 8, "Bo": 7}]
    assert result.warnings == ["Ana is not in Duel."]


def test_guests_and_companions_carry_over_by_name_and_allies_do_not(gm):
    cast = fighter("Cy", 9, "5", "party"), fighter("Dog", 5, "1", "party", companion_of="Cy"), OGRE
    first = gm.encounter("First", *cast, with_party=False)
    second = gm.encounter("Second", fighter("Guard", 4, "1", "ally"), *reversed(cast), with_party=False)
    assert hp_going_in(run(gm, first, second))[:2] == [{"Cy": 9, "Dog": 5}, {"Cy": 5, "Dog": 5}]


def test_the_dead_stay_dead_and_the_down_are_named_when_they_cannot_rest():
    gm = Campaigner(
        "plain", [fighter("Ana", 1, "1", mortal=1), fighter("Bo", 1, "1"), fighter("Cy", 50, "2")], {"plain": GAME}
    )
    pit = gm.encounter("Pit", OGRE)
    result = run(gm, pit, gm.recovery("rest"), pit, RESTORE_FULLY, pit)
    gm.campaign.close()
    troubles = [[report.describe_troubles(member) for member in each.members] for each in result.encounters]
    assert troubles[1:] == [[["dead 100%"], ["down 100%"], []], [["dead 100%"], [], []]]
    [warning] = result.warnings
    assert warning.startswith("Before fight 2, Bo cannot take “Rest: ")


def test_a_first_encounter_goes_on_from_now_and_is_played_from_its_start_when_repeated(gm):
    gate = gm.encounter("Gate", OGRE)
    encounter = gm.campaign.get_encounter(gate)
    encounter.execute(SetTurnOrder(alternate=True, begin=True))
    for name, hp in (("Ogre", 1), ("Ana", 7)):
        encounter.execute(SetValues(who=who(encounter.fight, name), values={"hp": hp}))
    hall = gm.encounter("Hall", OGRE)
    for forecast in (gate, hall):
        result = run(gm, gate, gate, forecast=forecast)
        assert [each["Ana"] for each in hp_going_in(result)] == [7, 7, 3]
        assert [each.is_under_way for each in result.encounters] == [True, False]


def test_the_party_starts_as_it_is_now_and_gets_the_conditions_of_a_prepared_encounter(gm):
    gate, swamp = gm.encounter("Gate", OGRE), gm.encounter("Swamp", OGRE)
    encounter, party = gm.campaign.get_encounter(swamp), gm.campaign.party
    encounter.execute(ApplyCondition(targets=(who(encounter.fight, "Bo"),), name="Bleeding"))
    party.execute(SetValues(who=who(party.fight, "Ana"), values={"hp": 9}))
    result = run(gm, gate, swamp)
    assert hp_going_in(result) == [{"Ana": 9, "Bo": 10}, {"Ana": 5, "Bo": 10}, {"Ana": 1, "Bo": 9}]
    assert [each.members[1].conditions for each in result.encounters] == [{}, {"Bleeding": 4}]


def test_between_fights_a_condition_with_a_remedy_ends_and_any_other_stays(gm):
    gate, party = gm.encounter("Gate", OGRE), gm.campaign.party
    for name in ("Bleeding", "Cursed"):
        effect = parse_details("damage +1").effect
        party.execute(ApplyCondition(targets=(who(party.fight, "Bo"),), name=name, effect=effect))
    result = run(gm, gate, USE_REMEDIES, gate)
    assert [set(each.members[1].conditions) for each in result.encounters] == [{"Bleeding", "Cursed"}, {"Cursed"}]


@pytest.mark.parametrize(
    ("details", "lasts"),
    [
        ("1 each turn", True),
        ("1 each turn, save ends", True),
        ("1 each turn, 9 rounds", False),
        ("1 each turn, while concentrating", False),
    ],
)
def test_only_a_condition_that_outlasts_a_real_fight_carries_over(gm, details, lasts):
    witch = gm.encounter("Hut", OGRE | {"attacks": one_attack("1", condition=f"Hex: {details}")})
    assert ("Hex" in run(gm, witch, witch).encounters[1].members[0].conditions) == lasts


def test_tried_stats_hold_all_evening_for_the_party_and_only_at_home_for_an_enemy(gm):
    gate, hall = gm.encounter("Gate", OGRE), gm.encounter("Hall", OGRE)
    saved = gm.plan(hall, gate, gm.recovery("heal", amount="3"), hall, forecast=gate, tactics=FOCUS)
    plan, fight = saved, saved.saved_fight
    for changed in (fighter("Ana", 30, "5", "party"), fighter("Ogre", 10, "7")):
        plan = tried(plan, EditCombatant(who=who(fight, changed["name"]), profile=gm.profile(changed)))
    result, baseline = final_result(simulate_evenings(pickle.loads(pickle.dumps(plan)), 4, saved))
    assert [each["Ana"] for each in hp_going_in(result)] == [30, 26, 22, 18]
    assert [each["Ana"] for each in hp_going_in(baseline)] == [10, 6, 5, 1]


def test_a_tried_party_size_holds_all_evening(gm):
    gate, hall = gm.encounter("Gate", OGRE), gm.encounter("Hall", OGRE)
    plan = gm.plan(gate, hall, tactics=FOCUS)
    fight = plan.saved_fight
    fewer = tried(plan, RemoveCombatants(targets=(who(fight, "Bo"),)))
    assert hp_going_in(forecast_of(fewer).result)[1] == {"Ana": 6}
    more = tried(plan, AddCombatants(profile=gm.profile(fighter("Cy", 8, "5", "party")), newcomers=(Newcomer(who=9),)))
    assert hp_going_in(forecast_of(more).result)[1] == {"Ana": 6, "Bo": 10, "Cy": 8}


def test_a_tried_house_rule_holds_all_evening_and_a_rest_still_gives_back_all():
    gm = Campaigner(
        "stress-wounds", [{"name": "Ana", "stats": {"vitality": 3, "might": 6}, "attacks": one_attack("4")}]
    )
    foe = {"name": "Ghoul", "stats": {"vitality": 3}, "attacks": one_attack("8", tn=5)}
    first, second = gm.encounter("First", foe), gm.encounter("Second", foe)
    rest = gm.recovery("rest")
    plan, rules = gm.plan(first, rest, second), gm.campaign.rules
    gm.campaign.close()
    assert rest.label == "Rest: all Stress regained, Strain regained 0"
    house = rules.house | {"stress-wounds": rules.house["stress-wounds"] | {"stress_multiplier": 20}}
    result = forecast_of(replace(plan, request=replace(plan.request, rules=copy_with(rules, house=house)))).result
    assert left(result.encounters[1].members[0])["Stress"] == 60 > left(result.members_at_end[0])["Stress"] + 15


def test_a_chosen_attack_holds_all_evening():
    ana = fighter("Ana", 30, "10") | {"attacks": [*one_attack("10"), {"name": "Tap", "damage": "5"}]}
    gm = Campaigner("plain", [ana], {"plain": GAME})
    gate, hall = gm.encounter("Gate", OGRE), gm.encounter("Hall", fighter("Rat", 1, "0"), OGRE)
    chosen = {who(gm.campaign.get_encounter(gate).fight, "Ana"): 1}
    assert [hp_going_in(run(gm, gate, hall, chosen_attacks=each))[-1]["Ana"] for each in ({}, chosen)] == [26, 18]
    gm.campaign.close()


def test_an_evening_is_seeded_and_gives_a_first_answer_early(gm):
    den = gm.encounter("Den", fighter("Ogre", 20, "2d6"))
    plan = gm.plan(den, gm.recovery("heal", amount="1d4-2"), den)
    first, *_, last = (each.result for each in simulate_evenings(plan, 3_000) if each)
    assert first.evenings <= 500 < last.evenings == 3_000
    assert 0 < last.gets_through.value < 1
    assert last == forecast_of(plan, 3_000).result != forecast_of(gm.plan(den, den, seed=1), 3_000).result
    assert report.describe_cost_of_earlier_fights(last).startswith("Fresh, the party would win Den (fight 2) ")


def test_the_first_fight_and_a_fresh_one_are_the_whole_fight_s_own_forecast(gm):
    den = gm.encounter("Den", fighter("Ogre", 30, "2d6"))
    plan = gm.plan(den, den)
    first, second = forecast_of(plan, 500).result.encounters
    assert (
        0 < first.won == first.won_fresh == second.won_fresh == final_result(simulate(plan.request, 500)).won_in.total()
    )
    assert second.won < first.won < 500


def test_simulations_that_are_dropped_for_memory_give_the_same_evenings(gm, monkeypatch):
    plan = gm.plan(gm.encounter("Gate", fighter("Rat", 9, "1d6")), gm.encounter("Den", fighter("Ogre", 20, "2d6")))
    kept = forecast_of(plan, 300)
    monkeypatch.setattr("gritkeeper.forecast.evening.simulation._MAX_IDLE_MEMORY", 0)
    assert forecast_of(plan, 300) == kept


def test_what_cannot_be_forecast_is_refused_by_name(gm):
    gate, calm = gm.encounter("Gate", OGRE), gm.encounter("Calm")
    with pytest.raises(Refusal, match="Calm has no enemies"):
        run(gm, gate, calm)
    with pytest.raises(Refusal, match="from 1 to 10 encounters"):
        run(gm, *[gate] * (MAX_ENCOUNTERS + 1))
    with pytest.raises(Refusal, match="does not fit"):
        run(gm, gate, gm.recovery("rest")._replace(inputs={"kind": "removed"}), gate)
    with pytest.raises(Refusal, match=r"^In Vault: Ogre's Blow cannot be forecast"):
        run(gm, gate, gm.encounter("Vault", fighter("Ogre", 10, "900d900")))
    with pytest.raises(Refusal, match="Nobody is on the party's side in Empty"):
        forecast_of(replace(gm.plan(gm.encounter("Empty", OGRE, with_party=False)), party={}))

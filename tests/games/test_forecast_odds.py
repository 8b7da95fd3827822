"""Forecasts of games that are data, against the same fights played through the ordinary commands."""

import json
import pickle
from collections import Counter
from itertools import product
from random import Random

import pytest

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.cli.forecast import forecast
from gritkeeper.dice.odds import formula_odds
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.fight import status
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast import exact
from gritkeeper.forecast.dials.applying import tuned_request
from gritkeeper.forecast.dials.combatant_dials import combatant_dials
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.report import assumptions, summary, tables
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.sweep import sweep
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.forecast.tuning.aim import Aim, Lock
from gritkeeper.forecast.tuning.search import propose
from gritkeeper.rulesets import rulesets_under
from tests.forecasts import (
    assert_agrees_with_play,
    brute_force,
    every_way,
    final_result,
    make_request,
    one_attack,
    take_action,
)
from tests.games.random_games import GameMaker, random_stats
from tests.hit_chances import describe_hit_chances
from tests.table import grit_profile

HP = {"hp": {"label": "Vigour", "kind": "pool", "column": "health"}}
TO_HP = {"kind": "pool", "pool": "hp"}


def game(stats=(), layers=(TO_HP,), **keys):
    return {"health": "hp", "stats": HP | dict(stats), "layers": list(layers), **keys}


def counter(maximum):
    return {"kind": "pool", "max": str(maximum), "start": "empty"}


OWN_GAMES = {
    # Round refills, lives, a rule at the end of a turn, and a check that fells.
    "mech": game(
        {
            "core": {"kind": "pool", "column": "health", "default": 2},
            "field": {"kind": "pool", "column": "guard", "refill": "round", "refill_by": "1"},
            "heat": counter(3),
            "wrecked": counter(1),
        },
        [{"kind": "pool", "pool": "field"}, TO_HP | {"lives": "core"}],
        down="core == 0 or wrecked",
        rules=[
            {"on": "hit", "if": "core < core_before", "set": {"heat": "heat + 2"}, "check": "hold"},
            {"on": "turn_end", "if": "heat > 0", "set": {"heat": "heat - 1", "hp": "max(1, hp - 1)"}},
        ],
        checks={"hold": {"dice": "1d4", "against": "heat", "fail": {"set": {"wrecked": "1"}}}},
    ),
    # The number to hit reads a pool and a die, and the margin adds damage.
    "duel": game(
        {"poise": {"kind": "pool", "column": "guard"}},
        [{"kind": "add", "by": "margin / 2"}, TO_HP],
        inputs={"parry": {"kind": "die", "dice": "1d2", "asked": "target"}},
        attack={
            "dice": "1d6",
            "against": "poise + parry",
            "critical_if": "2 * hp <= hp_max",
            "critical_doubles_dice": True,
        },
        rules=[{"on": "hit", "set": {"poise": "poise - 1"}}],
    ),
    "dodge": game(
        inputs={"dodge": {"kind": "die", "dice": "1d4", "asked": "target"}},
        attack={"dice": "1d6", "against": "dodge + hp / 2"},
    ),
    # Each rolls its own dice, and a hit calls for a check that fells.
    "steps": game(
        {"fighting": {"kind": "die"}, "vigor": {"kind": "die"}, "wild": {"kind": "die"}},
        attack={"dice": "1d4!", "stat": "fighting", "own_dice": True, "wild_die": "wild", "against": "5"},
        saves={"dice": "1d4>=3", "stats": ["vigor"]},
        rules=[{"on": "hit", "check": "stand"}],
        checks={"stand": {"dice": "1d4>=3", "stat": "vigor", "against": "1", "fail": {"set": {"hp": "0"}}}},
    ),
    "under": game(
        layers=[{"kind": "add", "by": "margin / 2"}, TO_HP],
        attack={"dice": "1d8", "under": True, "against": "hp / 3", "critical_up_to": 1, "miss_from": 7}
        | {"critical_doubles_dice": True, "advantage": True, "advantage_if": "hp < hp_max"},
    ),
    # What is asked depends on the damage.
    "block": game(
        {"blocks": {"kind": "pool", "column": "guard"}},
        [{"kind": "reduce", "by": "stance + brace", "when": "block", "wear": {"pool": "blocks"}}, TO_HP],
        inputs={
            "block": {"kind": "switch", "default": True, "when": "blocks > 0 and damage >= 3"},
            "stance": {"kind": "choice", "choices": {"Low": 0, "High": 2}, "default": "High"},
            "brace": {"default": 1},
        },
    ),
    # A turn starts with a check, and with a condition whose dice tick at once.
    "fever": game(
        conditions=[{"name": "Fever", "details": "1d2 poison each turn"}, {"name": "Dazed"}],
        cannot_attack="is_dazed",
        rules=[
            {"on": "turn_start", "if": "hp < hp_max", "give": "Fever"},
            {"on": "turn_start", "if": "is_party", "clear": "Dazed", "check": "wits"},
        ],
        checks={"wits": {"dice": "1d3", "against": "2", "fail": {"give": "Dazed"}}},
    ),
    # The down get up again, until they reach the floor.
    "troll": game(
        {"hp": HP["hp"] | {"floor": "-4", "refill": "round", "refill_by": "2"}},
        dead="hp == -4",
        ticks_when_down=True,
    ),
    "doom": game(
        {"doom": counter(40)},
        dead="doom == 40",
        rules=[{"on": "turn_end", "if": "not is_party", "set": {"doom": "doom + 1"}}],
    ),
    "ratio": game({"armor": {"column": "armor"}}, [{"kind": "convert", "to": "dealt * 2 / armor"}, TO_HP]),
    "levels": game({"hp": HP["hp"] | {"max": "4 + 3 * level"}, "level": {"label": "Level"}, "charm": {}}),
    "three-hits": game(
        {"hp": HP["hp"] | {"max": "3"}, "tough": {"label": "Toughness"}},
        [{"kind": "convert", "bands": ["tough"]}, TO_HP],
    ),
}
GAMES = {id_: shipped_definition(id_) for id_ in SHIPPED_GAMES} | {
    id_: {"id": id_, **each} for id_, each in OWN_GAMES.items()
}
RULESETS = rulesets_under(rules_with_defaults({"games": GAMES}))


def foe(game_id, *attacks, name="Foe", side="enemy", counters=(), **stats):
    fields = {"ruleset": game_id, "name": name, "side": side, "attacks": attacks, "stats": stats, "counters": counters}
    return RULESETS[game_id].profile_model.model_validate(fields)


def hero(game_id, *attacks, name="Ana", **stats):
    return foe(game_id, *attacks, name=name, side="party", **stats)


def blow(damage, **fields):
    return one_attack(damage, **fields)[0]


def request_for(*profiles, **options):
    games = {profile.ruleset: GAMES[profile.ruleset] for profile in profiles if profile.ruleset in GAMES}
    return make_request(*profiles, games=games, **options)


def give(who, name):
    return ApplyCondition(targets=(who,), name=name)


def alone(game_id, attack, *conditions, rounds=3, **stats):
    """Return a case in which one attacker of the target's own game goes first."""
    return (hero(game_id, attack, **stats), foe(game_id, **stats)), {"then": conditions}, rounds


# Each has its combatants, with the target second, then the options of the request, and how many rounds to compare.
EXACT_CASES = {
    "shields": alone("hull-and-shield", blow("1d6+1 fire", condition="Burning 1"), hull=6, shield=3, plating=1),
    "types round apart": alone("hull-and-shield", blow("1d4 fire + 1d4 cryo"), hull=5, resist=["all"]),
    "types that do not matter": alone("hull-and-shield", blow("1d4 fire + 1d4 cryo"), hull=9, resist=["plasma"]),
    "slots": alone("armor-slots", blow("1d8"), hp=4, major=3, severe=7, slots=2),
    "slots, with no roll": (
        (hero("armor-slots", blow("1d8"), hp=1), foe("armor-slots", hp=4, major=3, severe=7, slots=2)),
        {"always_hit": [1]},
        3,
    ),
    "a STR save": alone("hp-then-strength", blow("1d4+1"), rounds=2, hp=2, str=8, armor=1),
    "structure": alone("structure", blow("2d4 energy"), hp=2, structure=3, resist=["energy"]),
    "5e criticals": alone("5e", blow("1d4-2 fire + 1d2 cold", to_hit=4), rounds=2, hp=4, ac=13, resist=["fire"]),
    "5e advantage": alone("5e", blow("1d2+1", to_hit=2, condition="Prone"), hp=6, ac=14),
    "5e disadvantage": alone("5e", blow("1d3", to_hit=5), give(1, "Poisoned"), rounds=2, hp=4, ac=12),
    "5e paralysed": alone("5e", blow("1d2", to_hit=1, condition="Paralyzed"), hp=5, ac=15),
    "5e saves": alone("5e", blow("1d3+2 fire", save="dex_save", dc=12, condition="Stunned"), hp=7, dex_save=1),
    "5e saves halve each part": alone("5e", blow("1d2 fire + 1d3 cold", save="con_save", dc=11), rounds=2, hp=4),
    "5e saves for none": alone("5e", blow("1d2+1", save="wis_save", dc=12, success="none"), hp=5),
    "5e with a penalty": (
        (
            hero("5e", blow("1d3", to_hit=3), hp=5, items=[{"name": "Rust", "modifiers": "damage -2"}]),
            foe("5e", hp=3, ac=12),
        ),
        {},
        2,
    ),
    "Grit against 5e": (
        (grit_profile("Ana", side="party", attacks=one_attack("1d3")), foe("5e", hp=4, ac=9)),
        {"then": [give(1, "Prone")]},
        2,
    ),
    "turn ends, refills, lives and a check": (
        (
            hero("mech", blow("1d4"), hp=3),
            foe("mech", hp=3, core=3, field=2),
            hero("mech", blow("1d2"), name="Bo", hp=3),
        ),
        {},
        4,
    ),
    "margin": alone("duel", blow("1d2"), hp=6, poise=3),
    "own dice that explode": alone("steps", blow("1d2"), rounds=2, hp=3, fighting="d3", vigor="2d4"),
    "own dice and a wild die": alone("steps", blow("2", to_hit_dice="d6"), rounds=1, hp=3, wild="d3"),
    "own dice to save": alone("steps", blow("2", save="vigor", dc=2), rounds=2, hp=4, vigor="3d4"),
    "own dice under a number": alone("under", blow("1d2", hits_on=7), hp=7),
    "a die to beat": alone("dodge", blow("1d3"), hp=5),
    "inputs": alone("block", blow("1d6"), hp=6, blocks=1),
    "the start of a turn": ((hero("fever", blow("1d2"), hp=5), foe("fever", hp=5)), {"begin": False}, 3),
    "below 0": alone("troll", blow("1d6"), hp=7),
}


@pytest.mark.parametrize("case", EXACT_CASES)
def test_exact_odds_agree_with_brute_force(case):
    profiles, options, rounds = EXACT_CASES[case]
    request = request_for(*profiles, **options)
    result, expected = final_result(against_one_target(request, 2)), brute_force(request, 2, rounds)
    assert 0.01 < max(expected) < 0.99
    assert (result.fights, [*result.down_in_round, 0, 0][:rounds]) == (None, pytest.approx(expected, abs=1e-12))


def random_request(seed):
    """Return a small fight in a random game. A third combatant keeps the target's last check apart from the round."""
    rng = Random(seed)
    definition = GameMaker(rng).extended()
    for part in (definition.get("attack", {}), definition["checks"]["nerve"], *definition["inputs"].values()):
        if "against" in part:
            part |= {"dice": "1d4", "against": f"({part['against']}) - 7"}
        part |= {key: small for key, small in (("dice", "1d3"), ("critical_from", 3)) if key in part}
    games, attack = {"random": definition}, blow("1d2 fire + 2 cold", condition=rng.choice(("", "Marked", "Stunned")))
    if "saves" in definition and rng.random() < 0.4:
        attack |= {"save": definition["saves"]["stats"][0], "dc": 9}
    attack |= {"hits_on": 4} if definition.get("attack", {}).get("under") else {}
    model = rulesets_under(rules_with_defaults({"games": games}))["random"].profile_model
    stats = {
        id_: min(value, 5) if id_ == definition["health"] else value
        for id_, value in random_stats(rng, definition).items()
    }
    shared = {"ruleset": "random", "stats": stats}
    attacker = model.model_validate(shared | {"name": "Ana", "side": "party", "attacks": [attack]})
    target = model.model_validate(shared | {"name": "Foe"})
    return make_request(attacker, target, grit_profile("Bystander"), games=games)


@pytest.mark.parametrize(
    "seed", [1, 9, 11, 12, 13, 32, 36, 42, 46, 67, 86, 87, 97]
)  # in these, the target's fall is in doubt
def test_exact_odds_in_a_random_game_agree_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(exact, "MAX_ROUNDS", 2)
    request = random_request(seed)
    result = final_result(against_one_target(request, 2))
    assert (result.fights, [*result.down_in_round, 0][:2]) == (None, pytest.approx(brute_force(request, 2, 2)))


def test_a_target_of_200_hp_still_has_exact_odds():
    damages = ("2d6+4 slashing", "1d8+3 piercing + 2d6 radiant", "2d10 fire", "1d6+3 bludgeoning")
    party = [hero("5e", blow(each, to_hit=4 + at), name=f"Hero{at}", hp=30) for at, each in enumerate(damages)]
    result = final_result(against_one_target(request_for(foe("5e", hp=200, ac=15), *party), 1))
    assert (result.fights, sum(result.down_in_round)) == (None, pytest.approx(1))


def test_parts_of_one_type_each_stop_at_0_before_they_are_added():
    ways = Counter(max(0, first - 3) + second for first, second in product(range(1, 5), repeat=2))
    odds = {roll.amounts: roll.chance for roll in formula_odds(parse_formula("1d4-3 fire + 1d4 fire"))}
    assert odds == pytest.approx({((total, "fire"),): count / 16 for total, count in ways.items()})


@pytest.mark.parametrize(
    "target",
    [foe("hp-then-strength", hp=2, str=8), foe("5e", hp=6, ac=12), foe("mech", hp=2, core=3, field=1)],
    ids=lambda each: each.ruleset,
)
def test_the_trays_chance_to_drop_has_criticals_and_checks(target):
    request = request_for(hero(target.ruleset, blow("1d6"), hp=5), target)
    fight, rulesets = request.fight, request.rulesets()
    ways = every_way(fight, rulesets, lambda tx, dice: take_action(tx, request, 1, [2], "focus", dice))
    chance = sum(chance for chance, tx in ways if not status.is_standing(rulesets, tx.fight, 2))
    brief, _ = describe_hit_chances(fight, request.rules, 1, fight.profiles[1].attacks[0], 2)
    assert brief == f"drop {summary.percent(chance)}"


def test_the_tray_counts_the_loss_of_a_second_health_pool():
    request = request_for(hero("hp-then-strength", blow("1d4"), hp=5), foe("hp-then-strength", hp=0, str=30, armor=1))
    texts = describe_hit_chances(request.fight, request.rules, 1, request.fight.profiles[1].attacks[0], 2)
    assert texts[0] == "hurt 75%"


def test_death_saves_kill_stabilise_and_revive():
    """The foe falls in round 5, after five saves."""
    profiles = hero("5e", name="Ana", hp=5), hero("hit-points", blow("1"), name="Bo", hp=5), foe("hit-points", hp=5)
    request = request_for(*profiles, begin=False, then=[SetValues(who=1, values={"hp": 0})])
    chances = Counter({(0, 0): 1.0})  # by successes and failures, or "up"
    for _ in range(5):
        before, chances = chances, Counter()
        for (state, chance), roll in product(before.items(), range(1, 21)):
            if state != "up" and max(state) < 3:
                state = "up" if roll == 20 else (state[0] + (roll >= 10), state[1] + (roll < 10) + (roll == 1))
            chances[state] += chance / 20
    dead = sum(chance for state, chance in chances.items() if state != "up" and state[1] >= 3)
    result = final_result(simulate(request, 40_000))
    ana = result.combatants[1]
    assert result.won_in == {5: 40_000}
    assert (ana.times_dead / 40_000, ana.left["hp"].mean.value) == pytest.approx((dead, chances["up"]), abs=0.008)
    assert summary.describe_simulation(result).endswith("Someone in the party dies 2 times in 5.")


def test_a_5e_fight_with_a_hazard_agrees_with_play():
    request = request_for(
        hero("5e", blow("1d8+2", to_hit=5, condition="Prone"), hp=6, ac=12),
        foe("5e", blow("1d6+2", to_hit=5, times=2), hp=22, ac=11),
        hero("5e", blow("2d4 fire", save="dex_save", dc=13), name="Bo", hp=16, ac=13),
        foe("5e", blow("1d2", save="con_save", dc=12, condition="Poisoned"), name="Gas", side="hazard"),
    )
    result = assert_agrees_with_play(request, 120)
    ana = result.combatants[1]
    assert 0 < ana.times_dead < ana.times_down
    assert result.combatants[2].deaths_to_show is None


def test_a_mixed_fight_in_which_the_down_get_up_agrees_with_play():
    request = request_for(
        foe("troll", blow("1d6"), name="Troll", hp=4),
        hero("mech", blow("1d4+1", condition="Burning 1"), hp=5, field=2),
        foe("hp-then-strength", blow("1d4"), hp=6, str=12),
        grit_profile("Bo", side="party", kind="creature", grit=0, hits=9, attacks=one_attack("1d4")),
    )
    result = assert_agrees_with_play(request, 120)
    assert 0 < result.combatants[1].times_dead < result.combatants[1].times_down


@pytest.mark.parametrize("points", [3, 9])
def test_legendary_actions_are_used_when_the_table_offers_them(points):
    """No die is rolled. A skipped turn brings no offer, and nor do the turns next to the dragon's own."""
    legendary = {"trigger": "other_turn_end", "counter": "Legendary"}
    attacks = blow("1"), blow("2", name="Tail", **legendary), blow("5", name="Wing", cost=2, **legendary)
    counters = [{"name": "Legendary", "maximum": points, "resets": "turn"}]
    party = [
        hero("structure", blow("3"), name=name, hp=hp, structure=1)
        for name, hp in zip("ABCD", (9, 90, 9, 9), strict=True)
    ]
    dragon, whelp = foe("hit-points", *attacks, hp=40, counters=counters), foe("hit-points", name="Whelp", hp=5)
    result = assert_agrees_with_play(
        request_for(party[0], whelp, party[1], dragon, *party[2:], tactics=Tactics(enemies="focus")), 1
    )
    assert result.combatants[3].left["hp"].mean.value < 80
    assert not any("Tail" in warning for warning in result.warnings)


def test_a_counter_that_is_still_moving_is_no_stalemate():
    request = request_for(hero("doom", hp=5), foe("doom", hp=5))
    assert final_result(simulate(request, 2_000)).won_in == {40: 2_000}
    assert final_result(against_one_target(request, 2)).down_in_round[39] == 1
    assert final_result(simulate(request_for(hero("doom", hp=5), foe("troll", hp=5)), 2_000)).cannot_end


def test_a_division_by_0_names_the_combatant_and_the_formula():
    request = request_for(hero("ratio", blow("1d4"), hp=5, armor=1), foe("ratio", hp=5))
    armor = combatant_dials(request, (1,))[1]
    for job in (
        simulate(request, 100),
        against_one_target(request, 2),
        sweep(request, {armor: [1, 2]}, keeps_attacks=False),
    ):
        with pytest.raises(
            Refusal, match=r"^Foe cannot be forecast\. The formula “dealt \* 2 / armor” divides by 0\.$"
        ):
            list(job)
    assert describe_hit_chances(request.fight, request.rules, 1, request.fight.profiles[1].attacks[0], 2) == (
        "",
        "",
    )


def test_a_sweep_goes_on_past_a_value_that_divides_by_0():
    request = request_for(hero("ratio", blow("1d4"), hp=5, armor=1), foe("ratio", hp=5, armor=1))
    trials = filter(None, sweep(request, {combatant_dials(request, (2,))[1]: [0, 1]}, keeps_attacks=False))
    assert [trial.result is None for trial in trials] == [True, False] * 2


@pytest.mark.parametrize(
    ("target", "label", "rounds"),
    [
        (foe("levels", level=2), "Level", 6),
        (foe("three-hits", tough=1), "Toughness", 4),
        (foe("hit-points", hp=12), "HP", 6),
    ],
)
def test_tuning_finds_what_decides_the_length(target, label, rounds):
    request = request_for(hero("hit-points", blow("1d6"), hp=5), target)
    assert [stat.label for stat in combatant_dials(request, (2,)) if stat.is_main] == [label]
    findings = final_result(propose(request, Aim(rounds), [Lock(target.name, "how many")]))
    [trial] = findings.proposals
    tuned = pickle.loads(pickle.dumps(tuned_request(request, trial.values)))
    assert final_result(simulate(tuned, 2_000)).winning_round == pytest.approx(rounds, abs=0.55)


def test_only_the_saves_that_an_attack_calls_for_are_tunable():
    request = request_for(hero("5e", blow("1d6", save="dex_save", dc=12), hp=5), foe("5e", hp=9))
    labels = [stat.label for stat in combatant_dials(request, (2,)) if stat.is_main]
    assert labels[:2] == ["HP", "AC"]
    assert [label for label in labels if label.endswith(" save")] == ["DEX save"]


def test_tables_have_labels_and_json_has_ids():
    request = request_for(hero("troll", blow("1d6"), hp=5), foe("troll", blow("1d6"), hp=5))
    result, odds = final_result(simulate(request, 100)), final_result(against_one_target(request, 2))
    whats = [what for who, what, *_ in tables.simulation_table(result).rows if who == "Ana"]
    assert whats[:4] == ["chance to go down", "chance to die", "Vigour at the end", "chance that it costs any Vigour"]
    assert tables.one_target_table(odds).headings[-1] == "Vigour left"
    ana = tables.simulation_json(result, 0)["combatants"]["Ana"]
    assert (list(ana["left"]), ana["dies"]["value"]) == (["hp"], result.combatants[1].times_dead / 100)
    assert list(tables.one_target_json(odds)["left_after_round"]) == ["hp"]


def test_the_assumptions_name_the_checks_and_the_answers():
    text = assumptions.describe_games(request_for(hero("5e", hp=5), foe("block", hp=5)))
    assert "Checks are rolled until the fight ends: Death save." in text
    assert "Concentration on an effect is never lost." in text
    assert "(Block: yes; Stance: High; Brace: 1)" in text


def test_the_command_line_forecasts_a_shipped_game(tmp_path, capsys):
    ana = {"name": "Ana", "side": "party", "stats": {"hp": 9}, "attacks": one_attack("1d2", to_hit=0)}
    combatants = [each | {"ruleset": "5e"} for each in (ana, {"name": "Foe", "stats": {"hp": 3, "ac": 30}})]
    path = tmp_path / "fight.json"
    path.write_text(json.dumps({"combatants": combatants, "steps": []}))
    assert forecast(path, "Foe", True, 100, 0, Tactics.plain()) == 0
    assert json.loads(capsys.readouterr().out)["down_in_round"][0] == pytest.approx(1 / 20 * 3 / 4)
    assert forecast(path, None, False, 100, 0, Tactics.plain()) == 0
    assert "HP at the end" in capsys.readouterr().out


def test_a_simulated_fight_with_own_dice_agrees_with_play():
    ana = hero("steps", blow("1d4"), hp=6, fighting="d8", wild="d6", vigor="5d4")
    assert_agrees_with_play(request_for(ana, foe("steps", blow("1d4", to_hit_dice="d10"), hp=8, vigor="4d4")), 120)

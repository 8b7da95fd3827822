import json

import pytest

from tests.table import gritkeeper


def fighter(name, ruleset="grit", attack=(), **stats):
    attacks = [{"name": "Gun", "damage": "2d6", **dict(attack)}]
    return {
        "name": name,
        "ruleset": ruleset,
        "side": "party",
        "stats": stats or {"hits": 9, "kind": "player"},
        "attacks": attacks,
    }


WARDEN = {"name": "Warden", "ruleset": "grit", "stats": {"grit": 8, "dr": [{"value": 5}], "hits": 30}}


@pytest.fixture
def forecast(tmp_path):
    def forecast(combatants, *options, steps=()):
        (tmp_path / "fight.json").write_text(json.dumps({"combatants": combatants, "steps": steps}))
        result = gritkeeper("forecast", tmp_path / "fight.json", *options)
        return json.loads(result.stdout) if "--json" in options else result

    return forecast


def test_the_example_as_json_and_as_text(forecast):
    cast = [*map(fighter, "ABCD"), WARDEN]
    found = forecast(cast, "--target", "Warden", "--json")
    assert [round(each, 6) for each in found["down_in_round"][:5]] == [0, 0.339238, 0.642468, 0.018263, 0.000031]
    assert (found["exact"], round(found["left_after_round"]["DR"][0], 3)) == (True, 1.777)
    assert "2      0.3392     0.3392" in forecast(cast, "--target", "Warden").stdout


def test_large_dice_are_answered_or_refused_by_name(forecast):
    found = forecast([fighter("A", attack={"damage": "1000d1"}), WARDEN], "--target", "Warden", "--json")
    refused = forecast([fighter("A", attack={"damage": "1000d1000"}), WARDEN])
    assert (found["down_in_round"], refused.returncode != 0, "Traceback" in refused.stderr) == ([1], True, False)
    assert "A's Gun cannot be forecast: its dice have too many results." in refused.stderr


def test_it_starts_where_the_steps_end(forecast):
    steps = [{"do": "damage", "target": "Warden", "damage": "32"}, {"do": "undo"}, {"do": "redo"}, {"do": "redo"}]
    found = forecast(
        [fighter("A"), WARDEN],
        "--target",
        "Warden",
        "--json",
        steps=[*steps, {"do": "damage", "target": "Warden", "damage": "8"}],
    )
    assert found["down_in_round"][0] == pytest.approx(6 / 36)  # 10 or more: HITS 7 behind DR 3


@pytest.mark.parametrize(("attack", "chance"), [({}, 1), ({"to_hit": 0}, 0.25)])
def test_an_attack_with_only_damage_always_hits(forecast, attack, chance):
    rat = {"name": "Rat", "ruleset": "armor-points", "stats": {"hp": 1, "ac": 16}}
    found = forecast([fighter("A", "armor-points", attack, hp=5), rat], "--target", "Rat", "--json")
    assert found["down_in_round"][0] == pytest.approx(chance)


def test_without_a_target_it_simulates_by_its_seed(forecast):
    cast = [*map(fighter, "AB"), WARDEN | {"attacks": [{"name": "Fist", "damage": "1d6", "tl": 2}]}]
    first, again, other = (forecast(cast, "--json", "--fights", "500", "--seed", seed) for seed in "112")
    assert (first == again, first["party_wins"] == other["party_wins"], first["fights"]) == (True, False, 500)
    assert first["party_wins"]["low"] < sum(first["won_in_round"]) < first["party_wins"]["high"]
    assert (list(first["combatants"]["A"]["left"]), first["guesses"]) == (["HITS"], ["the odds of the players' bands"])


@pytest.mark.parametrize(
    ("cast", "options", "cause"),
    [
        ([WARDEN], ("--target", "Nobody"), "“Nobody”, who is not among"),
        ([], (), "somebody on each side"),
        ([WARDEN], ("--fights", "0"), "--fights must be from 1"),
        ([{"name": "A"}], (), "ruleset is needed"),
    ],
)
def test_what_cannot_be_forecast_exits_2_with_the_cause(forecast, cast, options, cause):
    result = forecast(cast, *options)
    assert (result.returncode, result.stdout, cause in result.stderr, "Traceback" in result.stderr) == (
        2,
        "",
        True,
        False,
    )


@pytest.mark.parametrize(("light", "falls"), [(5, 0), (4, 1)])
def test_an_attack_that_always_hits_inflicts_nothing_from_under_light(forecast, light, falls):
    torch = fighter("A", "armor-thresholds", {"damage": "4", "condition": "Burning"}, light=1, heavy=1)
    rat = {"name": "Rat", "ruleset": "armor-thresholds", "stats": {"hp": 2, "light": light, "heavy": 9}}
    assert sum(forecast([torch, rat], "--target", "Rat", "--json")["down_in_round"]) == pytest.approx(falls)

"""`gritkeeper forecast`."""

import json

import pytest

from tests.table import run_gritkeeper

WARDEN = {"name": "Warden", "ruleset": "grit", "stats": {"grit": 8, "dr": [{"value": 5}], "hits": 30}}


def fighter(name, ruleset="grit", attack=(), **stats):
    attacks = [{"name": "Gun", "damage": "2d6", **dict(attack)}]
    stats = stats or {"hits": 9, "kind": "player"}
    return {"name": name, "ruleset": ruleset, "side": "party", "stats": stats, "attacks": attacks}


@pytest.fixture
def forecast(tmp_path, run_in_process):
    """Forecast a scenario. With `--json` return the parsed output, and otherwise the finished process."""

    def forecast(combatants, *options, steps=(), run=run_in_process):
        (tmp_path / "fight.json").write_text(json.dumps({"combatants": combatants, "steps": steps}))
        result = run("forecast", tmp_path / "fight.json", *options)
        return json.loads(result.stdout) if "--json" in options else result

    return forecast


def test_the_exact_odds_against_a_target_are_printed_as_json_or_as_text(forecast):
    combatants = [*map(fighter, "ABCD"), WARDEN]
    odds = forecast(combatants, "--target", "Warden", "--json")
    assert [round(chance, 6) for chance in odds["down_in_round"][:5]] == [0, 0.339238, 0.642468, 0.018263, 0.000031]
    assert (odds["exact"], round(odds["left_after_round"]["DR"][0], 3)) == (True, 1.777)
    assert "2      0.3392     0.3392" in forecast(combatants, "--target", "Warden").stdout


def test_many_dice_with_few_results_can_be_forecast(forecast):
    odds = forecast([fighter("A", attack={"damage": "1000d1"}), WARDEN], "--target", "Warden", "--json")
    assert odds["down_in_round"] == [1]


def test_dice_with_too_many_results_are_refused_with_the_attacks_name(forecast):
    result = forecast([fighter("A", attack={"damage": "1000d1000"}), WARDEN])
    assert result.returncode != 0
    assert "A's Gun cannot be forecast: its dice have too many results." in result.stderr
    assert "Traceback" not in result.stderr


def test_the_forecast_starts_where_the_steps_end(forecast):
    hit = {"do": "damage", "target": "Warden"}
    steps = [hit | {"damage": "32"}, {"do": "undo"}, {"do": "redo"}, {"do": "redo"}, hit | {"damage": "8"}]
    odds = forecast([fighter("A"), WARDEN], "--target", "Warden", "--json", steps=steps)
    assert odds["down_in_round"][0] == pytest.approx(6 / 36)  # 10 or more: HITS 7 behind DR 3


@pytest.mark.parametrize(("attack", "chance"), [({}, 1), ({"to_hit": 0}, 0.25)])
def test_an_attack_with_only_damage_always_hits(forecast, attack, chance):
    rat = {"name": "Rat", "ruleset": "armor-points", "stats": {"hp": 1, "ac": 16}}
    odds = forecast([fighter("A", "armor-points", attack, hp=5), rat], "--target", "Rat", "--json")
    assert odds["down_in_round"][0] == pytest.approx(chance)


def test_without_a_target_it_simulates_and_the_seed_decides_the_result(forecast):
    combatants = [*map(fighter, "AB"), WARDEN | {"attacks": [{"name": "Fist", "damage": "1d6", "tl": 2}]}]
    options = ("--json", "--fights", "500", "--seed")
    result = forecast(combatants, *options, "1")
    assert forecast(combatants, *options, "1", run=run_gritkeeper) == result  # even in another process
    assert forecast(combatants, *options, "2")["party_wins"] != result["party_wins"]
    assert result["fights"] == 500
    assert result["party_wins"]["low"] < sum(result["won_in_round"]) < result["party_wins"]["high"]
    assert list(result["combatants"]["A"]["left"]) == ["HITS"]
    assert result["guesses"] == ["the odds of the players' bands"]


@pytest.mark.parametrize(
    ("combatants", "options", "cause"),
    [
        ([WARDEN], ("--target", "Nobody"), "“Nobody”, who is not among"),
        ([], (), "somebody on each side"),
        ([WARDEN], ("--fights", "0"), "--fights must be from 1"),
        ([{"name": "A"}], (), "ruleset is needed"),
    ],
)
def test_what_cannot_be_forecast_exits_2_with_the_cause(forecast, combatants, options, cause):
    result = forecast(combatants, *options)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(("light", "chance_of_down"), [(5, 0), (4, 1)])
def test_an_attack_that_always_hits_inflicts_nothing_below_the_light_threshold(forecast, light, chance_of_down):
    torch = fighter("A", "armor-thresholds", {"damage": "4", "condition": "Burning"}, light=1, heavy=1)
    rat = {"name": "Rat", "ruleset": "armor-thresholds", "stats": {"hp": 2, "light": light, "heavy": 9}}
    assert sum(forecast([torch, rat], "--target", "Rat", "--json")["down_in_round"]) == pytest.approx(chance_of_down)


def test_a_refused_step_is_named_on_standard_error(forecast, tmp_path):
    arguments = [fighter("A"), WARDEN], "--target", "Warden"
    result = forecast(*arguments, steps=[{"do": "redo"}])
    assert (result.returncode, result.stdout) == (0, forecast(*arguments).stdout)
    assert result.stderr == f"{tmp_path / 'fight.json'}: step 1 was refused: Nothing to redo.\n"


def test_the_tactics_of_a_table_are_off_unless_they_are_asked_for(forecast):
    attacks = [{"name": "Poke", "damage": "1"}, {"name": "Blast", "damage": "4", "aim": "area"}]
    rats = [{"name": name, "ruleset": "grit", "stats": {"grit": 0, "hits": 4}} for name in "XYZ"]
    combatants = [fighter("A") | {"attacks": attacks}, *rats]

    def last_round(*options):
        return forecast(combatants, "--json", "--fights", "9", *options)["last_round"]["value"]

    assert (last_round(), last_round("--best-ability"), last_round("--best-ability", "--area", "2")) == (12, 3, 2)
    assert (last_round("--like-a-table"), last_round("--like-a-table", "--no-best-ability")) == (1, 12)
    assert "Each uses its best ability. An area catches 3." in forecast(combatants, "--like-a-table").stdout
    assert "--area must be from 1 to 20" in forecast(combatants, "--area", "0").stderr


def test_the_verdict_comes_first_in_the_text_and_has_a_key_of_its_own(forecast):
    combatants = [*map(fighter, "ABCD"), WARDEN]
    assert forecast(combatants, "--fights", "200").stdout.startswith(
        "Easy. The party should win at little cost. Usually"
    )
    report = forecast(combatants, "--fights", "200", "--json")
    assert report["verdict"] == {"level": "easy", "meaning": "The party should win at little cost."}
    assert (report["sentence"][:7], report["usual_rounds"]) == ("Usually", [2, 3])

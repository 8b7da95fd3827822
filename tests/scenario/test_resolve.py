"""`gritkeeper resolve`: the worked examples in `cases/`, and scenarios that are not valid."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from gritkeeper.bundled import resource
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.cli.main import main

CASES = sorted((Path(__file__).parent / "cases").glob("*.json"))
WARDEN = {"name": "Warden", "ruleset": "grit", "stats": {"grit": 10, "dr": [{"value": 5}], "hits": 6}}
HIT = {"do": "damage", "target": "Warden", "damage": "20"}


@pytest.fixture
def resolve(tmp_path, capsys):
    """Play a scenario, and return the exit status, the result of each step, and standard error."""

    def run(content=None, steps=(HIT,), combatants=(WARDEN,), **other_fields):
        path = tmp_path / "fight.json"
        path.write_bytes(
            json.dumps({"combatants": combatants, "steps": steps, **other_fields}).encode()
            if content is None
            else content
        )
        status = main(["resolve", str(path), "--json"])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out else None, err

    return run


@pytest.mark.parametrize(
    "case",
    [*CASES, *sorted(resource("rulesets").glob("*/demo.json"))],
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_each_worked_example_gives_what_it_expects(case, capsys):
    assert b'"expect"' in case.read_bytes()
    assert (main(["resolve", str(case)]), capsys.readouterr().err) == (0, "")


def test_json_holds_the_state_after_each_step(resolve):
    status, [result], _ = resolve()
    assert status == 0
    assert result.pop("receipt")[1] == "  Grit (10 points): fills to 10, breakthrough"
    warden = {"hits": 1, "dr": [4], "grit_filled": 10, "grit_ceiling": 10, "grit_next": 10}
    warden |= {"temp": 0, "down": False, "conditions": [], "side": "enemy", "hidden": False, "withdrawn": None}
    warden |= {"readied": None, "phase": 0, "phase_name": "", "uses": {}, "counters": {}, "items": {}, "reminders": []}
    assert result.pop("combatants") == {"Warden": warden}
    assert result == {"round": 1, "active": "Warden", "refused": False, "order": ["Warden"], "clocks": {}}


def test_a_differing_expect_is_named_and_the_fight_goes_on(resolve):
    status, results, err = resolve(steps=[{**HIT, "expect": {"Warden": {"hits": True, "dr": [4]}}}, {"do": "undo"}])
    assert (status, len(results)) == (1, 2)
    assert err.endswith("step 1: Warden.hits is 1, expected true\n")


def test_a_step_on_someone_removed_is_refused(resolve):
    status, results, _ = resolve(steps=[{"do": "remove", "target": "Warden"}, HIT, {"do": "undo"}])
    assert status == 0
    assert [(result["active"], result["refused"]) for result in results] == [
        (None, False),
        (None, True),
        ("Warden", False),
    ]


def test_the_band_table_is_a_house_rule(resolve):
    vex = {"name": "Vex", "ruleset": "grit", "stats": {"kind": "player", "hits": 9, "dr": [{"value": 3}]}}
    step = {"do": "damage", "target": "Vex", "damage": "5", "defence": "DF", "outcome": "punishing"}
    house = {"grit": {"punishing": {"damage": "meets_dr", "erodes_after": ["DF"]}}}
    _, [result], _ = resolve(steps=[step], combatants=[vex], house_rules=house)
    state = result["combatants"]["Vex"]
    assert (state["hits"], state["dr"]) == (7, [2])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_notepad_saved_is_read(resolve, encoding):
    text = json.dumps({"combatants": [WARDEN], "steps": [HIT]}, indent=2).replace("\n", "\r\n")
    assert resolve(text.encode(encoding)) == resolve()


@pytest.mark.parametrize(
    ("scenario", "line"),
    [
        ({"steps": [HIT, {**HIT, "target": "Wardn"}]}, "step 2: target names “Wardn”"),
        ({"steps": [{**HIT, "target": ["Warden", "Warden"]}]}, "step 1: target names a combatant twice"),
        ({"steps": [{**HIT, "damage": "2d"}]}, "step 1: damage cannot be read"),
        ({"steps": [{**HIT, "to_ap": 1}]}, "step 1: to_ap is not a known field"),
        ({"steps": [{**HIT, "explosions": -1}]}, "step 1: explosions must be at least 0"),
        ({"steps": [{**HIT, "expect": {"Nobody": {}}}]}, "step 1: expect names “Nobody”"),
        ({"steps": [{"do": "dance"}]}, "step 1: do is “dance”"),
        ({"steps": [{"do": "heal", "target": "Warden", "amount": 1.5}]}, "step 1: amount must be a whole number"),
        ({"steps": [{"do": "next_turn", "target": "Warden"}]}, "step 1: target is not a known field"),
        ({"steps": [7]}, "step 1: must be an object"),
        ({"combatants": [WARDEN, WARDEN]}, "combatant 2 (Warden): name is already"),
        ({"combatants": [{**WARDEN, "name": "round"}]}, "combatant 1 (round): name cannot be"),
        ({"combatants": [{**WARDEN, "ruleset": "chess"}]}, "combatant 1 (Warden): ruleset “chess”"),
        ({"combatants": [{**WARDEN, "stats": {"hits": 0}}]}, "combatant 1 (Warden): stats.hits must be at least 1"),
        ({"combatants": [{**WARDEN, "stats": {"hits": 1, "hp": 1}}]}, "stats.hp is not a known field"),
        ({"house_rules": {"grit": {"cap": 1}}}, "house_rules.grit: cap is not a known field"),
        ({"content": b""}, "not valid JSON"),
        ({"content": b"[" * 100_000}, "nested too deeply"),
        ({"content": b'{"steps": [], "steps": []}'}, "steps is given twice"),
        ({"content": '{"note": "Ærø"}'.encode("cp1252")}, "save it as UTF-8"),
        ({"content": b" " * 20_000_001}, "larger than 20 MB"),
    ],
)
def test_an_invalid_scenario_gets_one_line_and_plays_nothing(resolve, scenario, line):
    status, results, err = resolve(**scenario)
    assert (status, results, err.count("\n")) == (2, None, 1)
    assert line in err


def test_a_group_shares_the_turn_and_initiative_of_its_first_member(resolve):
    rats = [WARDEN | {"name": name, "group": "Rats", "initiative": 9} for name in "AB"]
    _, results, _ = resolve(steps=[{"do": "next_turn"}] * 2, combatants=[rats[0], WARDEN, rats[1]])
    assert [result["active"] for result in results] == ["Warden", "A"]
    status, _, err = resolve(steps=[], combatants=[rats[0], rats[1] | {"initiative": 20}])
    assert (status, "initiative is not that of the first of its group" in err) == (2, True)


@pytest.mark.parametrize("shown", [True, False])
def test_a_condition_step_says_whether_the_players_see_it(tmp_path, shown):
    step = {"do": "condition", "target": "Warden", "name": "Cursed", "shown": shown}
    (tmp_path / "fight.json").write_text(json.dumps({"combatants": [WARDEN], "steps": [step]}))
    assert main(["resolve", str(tmp_path / "fight.json"), "--campaign", str(tmp_path / "c.gritkeeper")]) == 0
    with closing(open_campaign(tmp_path / "c.gritkeeper")) as campaign:
        assert [condition.shown for condition in campaign.encounter.fight.target(1).conditions] == [shown]

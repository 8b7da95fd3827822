"""`gritkeeper attack`."""

import csv
import json

import pytest

ILA = {"vitality": 3, "might": 3, "agility": 1, "shield": True}
COMBATANTS = [
    {"name": "Ila", "side": "party", "stats": ILA, "attacks": [{"name": "=Maul", "damage": "4", "stat": "might"}]},
    {"name": "Husk", "stats": {"vitality": 2, "dr": 2}, "attacks": [{"name": "Claw", "damage": "5", "tn": 2}]},
]


@pytest.fixture
def attack(tmp_path, run_in_process):
    scenario = {"combatants": [each | {"ruleset": "stress-wounds"} for each in COMBATANTS], "steps": []}
    (tmp_path / "fight.json").write_text(json.dumps(scenario))

    def attack(*options, attacker="Ila", target="husk"):
        return run_in_process("attack", tmp_path / "fight.json", "--attacker", attacker, "--target", target, *options)

    return attack


def test_the_breakdown_is_printed_as_text_and_as_json(attack):
    report = json.loads(attack("--json").stdout)
    [column] = report["columns"]
    assert column["outcomes"]["Failure"] == {"chance": pytest.approx(8 / 27), "through": 0}
    assert dict(column["through_spread"]) == pytest.approx({0: 8 / 27, 2: 12 / 27, 3: 6 / 27, 4: 1 / 27})
    assert column["stopped_by"] == {"DR": pytest.approx(2 * 19 / 27)}
    lines = attack().stdout.splitlines()
    assert lines[0] == report["sentence"] == "Ila's =Maul hurts Husk 70% of the time, and does 1.7 damage on average."
    assert ["Stopped", "by", "DR", "1.4074"] in [line.split() for line in lines]


def test_an_axis_is_printed_as_csv_that_holds_no_formula(attack):
    rows = list(csv.reader(attack("--by", "target DR", "--range", 4, 6, "--csv").stdout.splitlines()))
    assert [row[:3] for row in rows[2:]] == [["'=Maul", "5", "0.037037"], ["'=Maul", "6", "0.0"]]
    stages = json.loads(attack("--by", "target DR", "--json").stdout)["stages"]
    assert (stages[-1]["from"], stages[-1]["stopped"]) == (6, "all")


def test_defences_and_hits_are_compared(attack):
    def columns(*options):
        report = json.loads(attack(*options, "--json", attacker="Husk", target="Ila").stdout)
        return {column["name"]: column["through"] for column in report["columns"]}

    defences = columns("--compare", "defences")
    assert sorted(defences) == ["Block", "Dodge", "Parry", "Tank"]
    assert columns("--defence", "dodge") == {"Claw": defences["Dodge"]} == {"Claw": pytest.approx(14 / 3)}
    assert list(columns("--hits", 3)) == ["One big hit", "3 small hits"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--attack", "Axe"], "--attack cannot be “Axe”. It may be “=Maul”."),
        (["--target", "Ila"], "--target cannot be “Ila”. It may be “Husk”."),
        (["--defence", "Dodge"], "There is nothing that it may be."),
        (["--by", "luck"], "It may be “target dr”"),
        (["--hits", "1"], "--hits must be from 2 to 10"),
        (["--range", "1", "2"], "--range needs --by"),
    ],
)
def test_a_bad_option_is_named(attack, options, cause):
    result = attack(*options)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr

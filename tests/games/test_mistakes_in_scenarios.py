"""What the command line says of mistakes that only show once a game is played, and of games at the limits."""

import json

import pytest

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.cli.check import check
from gritkeeper.cli.resolve import resolve
from gritkeeper.definitions.reading import GameError, read_game
from gritkeeper.domain.statblock import Statblock
from gritkeeper.rulesets import rulesets_under

HP = {"kind": "pool", "pool": "hp"}


def game(stats=None, **keys):
    return {"id": "g", "health": "hp", "stats": {"hp": {"kind": "pool"}, **(stats or {})}, "layers": [HP], **keys}


@pytest.fixture
def play(tmp_path, capsys):
    def play(definition, *steps, ruleset="g"):
        combatants = [{"name": "Ana", "ruleset": ruleset, "side": "party", "stats": {"hp": 10}}]
        scenario = {"games": [definition], "combatants": combatants, "steps": steps}
        (tmp_path / "s.json").write_text(json.dumps(scenario))
        return resolve(tmp_path / "s.json", True, None), capsys.readouterr().err

    return play


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        (game(rules=[{"on": "hit", "give": "Shaken: Armr -1"}]), "In rule 1, give cannot be read. “Armr” is not"),
        (game({"w": {"kind": "pool", "at_zero": "X: blah"}}), "In stat w, at_zero cannot be read. “blah” is not"),
        (game(inputs={"a": {"default": 1.5}}), "In input a, default must be a whole number"),
        (game({"t": {"kind": "table", "default": [1]}}), "In stat t, default must be a table"),
    ],
)
def test_a_mistake_is_named_once_with_its_cause(definition, message):
    with pytest.raises(GameError, match=message) as raised:
        read_game(definition)
    assert len(raised.value.problems) == 1


def test_a_division_by_0_in_the_first_turn_names_the_combatant(play):
    status, error = play(game({"n": {}}, rules=[{"on": "turn_start", "set": {"hp": "1/n"}}]))
    assert status == 2
    assert "the first turn cannot start. The formula “1/n” divides by 0 for Ana." in error


def test_a_wrong_input_is_named_as_the_step_gives_it(play):
    step = {"do": "damage", "target": "Ana", "damage": "1", "inputs": {"x": 1}}
    assert "step 1: inputs.x must be true or false" in play(game(inputs={"x": {"kind": "switch"}}), step)[1]


def test_a_pool_keeps_its_key_in_the_state(play):
    step = {"do": "next_turn", "expect": {"Ana": {"reminders": 3}}}
    assert play(game({"reminders": {"kind": "pool", "max": 3}}), step) == (0, "")


def test_a_dying_character_takes_no_ticks_in_5e(play):
    steps = [{"do": "condition", "target": "Ana", "name": "Burning"}, {"do": "damage", "target": "Ana", "damage": "10"}]
    assert play(game(), *steps, {"do": "next_turn", "expect": {"Ana": {"failures": 0}}}, ruleset="5e") == (0, "")


def test_check_refuses_the_id_of_a_built_in_game(tmp_path, capsys):
    (tmp_path / "g.toml").write_text('id = "grit"\nhealth = "hp"\n[stats]\nhp = { kind = "pool" }\n')
    assert check(tmp_path / "g.toml") == 1
    assert "built-in" in capsys.readouterr().err


@pytest.mark.parametrize(("length", "has_hint"), [(0, True), (70, False)])
def test_the_hint_tries_no_hits_in_a_game_whose_hits_are_much_work(length, has_hint):
    pools = {f"p{number}": {"kind": "pool", "max": "hp" + "/7*7" * length} for number in range(15)}
    definition = game(pools, layers=[{"kind": "scale", "by": "1/2"}, HP], rules=[{"on": "hit", "set": {"p0": 1}}])
    ruleset = rulesets_under(rules_with_defaults({"games": {"g": definition}}))["g"]
    profile = ruleset.profile_model.model_validate({"ruleset": "g", "name": "Ana", "stats": {"hp": 10}})
    assert bool(ruleset.display.next_hit_hint(Statblock(profile).target(ruleset))) == has_hint

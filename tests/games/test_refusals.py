"""A bad definition is refused with the place and the cause, and a hostile one can do nothing but arithmetic."""

import json
from copy import deepcopy
from datetime import date
from random import Random

import pytest
import tomli_w

from gritkeeper.definitions import field_types
from gritkeeper.definitions.expressions import ExpressionError, parse_expression
from gritkeeper.definitions.reading import MAX_FILE_BYTES, GameError, game_from_toml, read_game
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from tests.fuzz.games import check_game_json
from tests.fuzz.mutators import mutate_definition
from tests.games.data_games import data_games
from tests.games.dummy import HP, Dummy, game, pool
from tests.games.random_games import IDS


def by(formula):
    return game({"kind": "reduce", "by": formula, "label": "Armor"})


def with_stats(**stats):
    return game(stats=stats)


def numbered(count, part):
    return {f"n{number}": part for number in range(count)}


REFUSALS = {
    "In layer 1 (Armor), by uses “armr”, which is not a known name": by("armr - 1"),
    "uses “hp_maxx”, which is not a known name. Did you mean hp_max?": by("hp_maxx"),
    "In layer 1, by uses “later”, which is known only after": game(
        {"kind": "add", "by": "later"}, HP | {"as": "later"}
    ),
    "The key dead uses “r”, whose kind is types, as a number": game(stats={"r": {"kind": "types"}}, dead="r"),
    "In rule 1, set.hp uses “x”": game(rules=[{"on": "hit", "set": {"hp": "x"}}]),
    "max depends on itself, in a cycle": with_stats(a=pool(max="b_max"), b=pool(max="a_max + 1")),
    "In stat a, max depends on itself": with_stats(a=pool(max="a")),
    "The key health is needed": {key: value for key, value in game().items() if key != "health"},
    "The key health names “life”, which is not among the stats": game(health="life"),
    "The key health names “hp”, whose kind is number, and must be pool": with_stats(hp={}),
    "The key format must be 1, so it may need a newer": game(format=2),
    "The key layres is not a known field": game(layres=[]),
    "The key layers must be a list": game() | {"layers": "hp"},
    "In stat a, kind must be 'number'": with_stats(a={"kind": "text"}),
    "In stat a, default must be a whole number": with_stats(a={"default": "3"}),
    "In stat a, default must be true or false": with_stats(a={"kind": "switch", "default": 2}),
    "In stat a, refill is for a pool": with_stats(a={"refill": "turn"}),
    "In stat a, refill_by needs refill": with_stats(a=pool(refill_by=1)),
    "Stat 2nd must start with a letter": with_stats(**{"2nd": {}}),
    "Stat damage cannot be called “damage”": with_stats(damage={}),
    "Stat items cannot be called “items”": with_stats(items={}),
    "Stat dead cannot be called “dead”": with_stats(dead=pool()),
    "Stat model_dump_x cannot be called": with_stats(model_dump_x={}),
    "Stat hp_max cannot be called “hp_max”, which is already the maximum of hp": with_stats(hp_max={}),
    "Input hp cannot be called “hp”, which is already a stat": game(inputs={"hp": {}}),
    "The key id starts with words that the app uses": game(id="model_dump", inputs={"a": {}}),
    "In layer 1, by is needed if there is no table": game({"kind": "reduce"}),
    "In layer 1, bands cannot be given with to": game({"kind": "convert", "to": 1, "bands": [1]}),
    "In layer 1, by has no place in a layer whose kind is pool": game(HP | {"by": 1}),
    "In layer 1, types names “hp”, whose kind is pool": game({"kind": "scale", "by": 1, "types": "hp"}),
    "In layer 1, lives must be another pool": game(HP | {"lives": "hp"}),
    "In layer 1, wear.pool names “x”": game({"kind": "reduce", "by": 1, "wear": {"pool": "x"}}),
    "In rule 1, on must be 'hit'": game(rules=[{"on": "miss"}]),
    "In rule 1, set names “a”, whose kind is number": game(stats={"a": {}}, rules=[{"on": "hit", "set": {"a": 1}}]),
    "In rule 1, check names “x”, which is not among the checks": game(rules=[{"on": "hit", "check": "x"}]),
    "In rule 1, remind has a brace with no partner": game(rules=[{"on": "hit", "remind": "DC {hp"}]),
    "In rule 1, give must have a condition's name": game(rules=[{"on": "hit", "give": "x" * 101}]),
    "In check c, dice must be like 1d20": game(checks={"c": {"against": 1, "dice": "999d999"}}),
    "by cannot be read. “0.5” is not a whole number. Write 1/2": by(0.5),
    "by must be a formula or a whole number": by(date(2020, 1, 1)),
    "by uses “nan”": by(float("nan")),
    "by is too large": by(10**30),
    "It has a number with thousands of digits": by(10**5000),
    "It has a character that is not Unicode text": by("\ud800"),
    # The limits.
    "The key stats must have at most 40 entries": with_stats(**numbered(40, {})),
    "The key layers must have at most 20 entries": game(*[HP] * 21),
    "The key rules must have at most 40 entries": game(rules=[{"on": "hit"}] * 41),
    "In layer 1 (Armor), by cannot be read. A formula has 300 characters at most": by("1" + "+1" * 150),
    "The key inputs must have at most 40 entries": game(inputs=numbered(41, {})),
    "The key checks must have at most 20 entries": game(checks=numbered(21, {"against": 1})),
    "must give and clear at most 100 conditions": game(rules=[{"on": "hit", "give": ["A", "B", "C"]}] * 34),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_the_place_and_the_cause(message):
    with pytest.raises(GameError) as refused:
        read_game(REFUSALS[message])
    assert message in str(refused.value)


def test_a_game_at_every_limit_is_played():
    rules = [{"on": "hit", "set": {"n0": "n0 - 1"}}] * 40
    layers = [{"kind": "add", "by": "0" + "+0" * 148 + "+ 1"}] * 19
    text = tomli_w.dumps(game(*layers, HP, stats=numbered(39, pool(default=50)), rules=rules))
    read = game_from_toml(text.encode().ljust(MAX_FILE_BYTES, b"#"))
    assert Dummy(read.to_json(), hp=30).hit(1)["hp", "n0"] == (10, 10)


@pytest.mark.parametrize("kind", ["number", "pool"])
def test_ids_that_python_pydantic_or_the_app_also_use_are_accepted(kind, recwarn):
    ids = [*IDS[1:], "dict", "validate", *(("temp", "dead", "down", "conditions") if kind == "number" else ())]
    for first in range(0, len(ids), 20):
        given = dict.fromkeys(ids[first : first + 20], 2)
        stats = {id_: {"kind": kind} for id_ in given}
        dummy = Dummy(game({"kind": "add", "by": "+".join(given)}, HP, stats=stats), stats={"hp": 99, **given})
        assert dummy.hit(1)["hp"] == 98 - 2 * len(given)
        assert dummy.target.stats.model_dump() == {"hp": 99, **given}
    assert not recwarn


def test_two_layers_may_share_a_name_and_the_later_one_then_has_it():
    layers = (
        {"kind": "add", "by": 1, "as": "sum"},
        {"kind": "add", "by": "sum", "as": "sum"},
        {"kind": "add", "by": "sum"},
    )
    assert Dummy(game(*layers, HP)).hit(1)["hp"] == 12


@pytest.mark.parametrize(
    "formula",
    [
        *("__import__('os')", "open(1)", "hp.real", "hp[0]", "[1]", "(1, 2)", "()", "'a' * 9", "lambda: 1", "9 ** 9"),
        *("7 // 2", "7 % 2", "1 << 9", "(x := 1)", "min(*hp, 1)", "min(1)", "floor(1, 2)", "1(2)", "(min)(1, 2)"),
        *("min(x for x in hp)", "1 is 1", "1; 2", "1 # 2", "0x10", "1e9", "1_0", "2d6", "1 = 1", "\0", "", "1 +"),
    ],
)
def test_a_formula_is_nothing_but_arithmetic(formula, recwarn):
    with pytest.raises(ExpressionError):
        parse_expression(formula)
    assert not recwarn


BAD_FILES = {
    "one byte too long": (b"#" * (MAX_FILE_BYTES + 1), "200 KB at most"),
    "not UTF-8": (b"name = '\xff'", "not UTF-8"),
    "not TOML": (b"id = 'a'\nname =", "not valid TOML"),
    "nested lists": (b"a = " + b"[" * 100_000, "nested too deeply"),
    "nested tables": (b"a = " + b"{a = " * 30_000, "nested too deeply"),
    "a dotted key": (b"a" + b".a" * 100_000 + b" = 1", "nested too deeply"),
    "a quoted key": (b"[a" + b" . \"a\".'b'" * 15_000 + b"]", "nested too deeply"),
    "a long number": (b"format = " + b"9" * 100_000, "not valid TOML"),
    "a long hexadecimal number": (b"name = 0x" + b"f" * 100_000, "thousands of digits"),
    "a lone surrogate": (b'name = "\\ud800"', "not valid TOML"),
    "a date": (tomli_w.dumps(with_stats(a={"default": date(2020, 1, 1)})).encode(), "In stat a, default"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_is_refused(case):
    content, message = BAD_FILES[case]
    with pytest.raises(GameError, match=message):
        game_from_toml(content)


def test_a_definition_that_is_too_large_is_refused_before_any_formula_is_read(monkeypatch):
    monkeypatch.delattr(field_types, "parse_expression")
    changes = [{"set": numbered(40, "1" + "+1" * 149)}] * 20
    with pytest.raises(GameError, match="200 KB at most"):
        read_game(game(checks=numbered(20, {"against": 1, "pass": changes})))


def test_damage_that_multiplies_itself_is_refused():
    dummy = Dummy(game(*[{"kind": "scale", "by": "*".join(["damage"] * 42)}] * 19, HP))
    with pytest.raises(Refusal, match="too large"):
        dummy.hit(MAX_NUMBER)


def test_a_million_lives_go_at_once_unless_a_maximum_follows_them():
    layer, lives = HP | {"lives": "lives"}, pool(default=MAX_NUMBER)
    dummy = Dummy(game(layer, stats={"hp": pool(max=1), "lives": lives, "a": pool(), "b": pool(max="a")}))
    assert dummy.hit(MAX_NUMBER - 1)["lives"] == 1
    assert len(dummy.lines[0].receipt) < 9
    dummy = Dummy(game(layer, stats={"hp": pool(max="min(1, lives)"), "lives": lives}))
    assert dummy.hit(300)["lives"] == MAX_NUMBER - 300
    with pytest.raises(Refusal, match="too many of Lives at once"):
        dummy.hit(MAX_NUMBER)


def test_rules_cannot_stack_conditions_without_end():
    rules, conditions = [{"on": "hit", "give": ["Rot"] * 9}], [{"name": "Rot", "tick": 1, "stacks": True}]
    dummy = Dummy(game(rules=rules, conditions=conditions), hp=MAX_NUMBER).hit(1).next_turn().next_turn()
    assert len(dummy.target.conditions) == 40
    assert "gives no condition past 40" in dummy.log


def test_rules_cannot_skip_every_turn_without_end():
    rules = [{"on": "turn_start", "set": {"hp": 0}}, {"on": "turn_end", "set": {"hp": 1}}]
    fight = Dummy(game(rules=rules), copies=2).next_turn().fight
    assert fight.active
    assert fight.turn.round < 10


def test_a_changed_game_is_refused_or_else_can_be_played():
    rng, accepted = Random(1), 0
    for definition in list(data_games().values()) * 6:
        accepted += check_game_json(json.dumps(mutate_definition(deepcopy(definition), rng)).encode())
    assert accepted > 10

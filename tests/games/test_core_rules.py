"""Each sentence about a game's stats, formulas, layers and rules, with its result worked out from the sentence."""

from fractions import Fraction

import pytest

from gritkeeper.definitions.expressions import parse_expression
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.effects.text import parse_modifiers
from gritkeeper.domain.ruleset.stats import modifiers_as_text
from gritkeeper.domain.values import Refusal
from tests.games.dummy import HP, Dummy, game, pool

COUNTER = pool(max=999, start="empty", floor=-999)
TYPES, TABLE = {"kind": "types"}, {"kind": "table"}


def watching(formula, *layers, on="hit", stats=None, **keys):
    """Return a game with a rule that puts the formula's value in the pool `seen`."""
    rules = [{"on": on, "set": {"seen": formula}}]
    return game(*layers, stats={"seen": COUNTER, **(stats or {})}, rules=rules, **keys)


def lost(layers, damage, stats=None, **hit):
    return 20 - Dummy(game(*layers, HP, stats=stats)).hit(damage, **hit)["hp"]


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("2 + 3 * (4 - 1)", 11),
        ("1/3 + 1/3 + 1/3", 1),
        ("90 * (1 - 30/100)", 63),
        ("7 / 2", Fraction(7, 2)),
        ("floor(-7/2) * ceil(7/2)", -16),
        ("min(3, 1, 2) + max(4, 5)", 6),
        ("(2 < 3) + (2 <= 2) + (2 > 3) + (2 >= 3) + (2 == 2) + (2 != 2)", 3),
        ("1 < 5 < 3", 0),
        ("(5 and 7) + (0 or -2) + (not 1/2)", 2),
        ("1 if 1/2 else 2", 1),
        ("0 and 1/0", 0),
        ("5 - -3 * - + -2", 11),
        ("max(max, min) + def", 12),
        ("-" * 299 + "1", -1),
        ("1" + "/1" * 149, 1),
        ("(" * 149 + "1" + ")" * 149, 1),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_formula_is_exact(formula, result):
    assert parse_expression(formula).exact({"max": 2, "min": 7, "def": 5}) == result


def test_a_result_is_rounded_down_once_at_the_end():
    assert Dummy(watching("dealt / 2 + dealt / 2")).hit(3)["seen"] == 3
    assert Dummy(watching("-dealt / 2")).hit(3)["seen"] == -2


def test_an_absent_stat_is_its_default_or_else_nothing():
    stats = {
        "a": {"default": 3},
        "b": {},
        "c": {"kind": "switch"},
        "d": pool(),
        "e": {"kind": "switch", "default": True},
    }
    definition = watching("100 * a + 10 * e + b + c + d_max", stats=stats)
    assert Dummy(definition).hit(1)["seen"] == 310
    assert Dummy(definition, a=0, b=2, c=True, d=4, e=False).hit(1)["seen"] == 7


@pytest.mark.parametrize(
    ("formula", "result"),
    [("hp", 0), ("hp_max", 20), ("hp_before", 14), ("dealt", 30), ("damage", 13), ("past", 27), ("skipped", 27)],
)
def test_the_names_that_a_rule_sees(formula, result):
    layers = {"kind": "reduce", "by": 3, "as": "past"}, {"kind": "add", "by": 9, "when": 0, "as": "skipped"}, HP
    assert Dummy(watching(formula, *layers)).hit(9).hit(30)["seen"] == result


def test_pierce_inputs_ticks_and_the_party_have_names():
    definition = watching("pierce + 10 * aim + 100 * tick + 200 * is_party", inputs={"aim": {}})
    assert Dummy(definition).hit(1, pierce=2, aim=3)["seen"] == 32
    assert Dummy(definition, side="ally").hit(1, aim=3).hit(1)["seen"] == 0
    assert Dummy(definition, side="party").give("Burning").next_turn()["seen", "hp"] == (300, 18)


def test_modifiers_change_numbers_switches_and_maxima():
    dummy = Dummy(watching("10 * t1 + flag", stats={"t1": {}, "flag": {"kind": "switch"}}), t1=2)
    assert dummy.give("Up", "t1 +3, flag +2").give("Down", "t1 -1").hit(1)["seen"] == 41
    assert dummy.give("Drained", "hp -5")["hp"] == 15
    assert dummy.clear("Drained")["hp"] == 15
    assert dummy.act("heal", amount=99)["hp"] == 20


def test_a_modifier_finds_its_stat_by_id_before_any_label():
    stats = {"armor": {"label": "guard"}, "guard": {"label": "Ward"}, "heal": {}}
    assert (
        Dummy(watching("armor + 10 * guard + 100 * heal", stats=stats)).give("Up", "guard +1, +2 heal").hit(1)["seen"]
        == 210
    )


def test_a_pool_stays_between_its_floor_and_its_maximum():
    dummy = Dummy(game(stats={"hp": pool(max="2 * con", floor=-5), "con": {}}), con=4)
    assert dummy["hp"] == 8
    assert dummy.hit(99)["hp", "down", "dead"] == (-5, True, False)
    assert dummy.act("heal", amount=5)["hp", "down"] == (0, True)
    assert dummy.act("heal", amount=99)["hp", "down"] == (8, False)


def test_a_maximum_follows_the_pool_that_it_is_worked_out_from():
    stats = {"hp": pool(max="5 * tier"), "tier": pool(default=3)}
    rules = [{"on": "hit", "set": {"tier": 2}}, {"on": "heal", "set": {"hp": 99, "tier": 3}}]
    dummy = Dummy(game(stats=stats, rules=rules))
    assert dummy.hit(1)["hp"] == 10
    assert dummy.act("heal", amount=0)["hp"] == 15


def test_what_a_condition_cuts_from_a_maximum_does_not_come_back_with_it():
    dummy = Dummy(game(stats={"hp": pool(max="10 if is_weary else 20")}, conditions=[{"name": "Weary"}]))
    assert dummy.give("Weary").clear("Weary")["hp"] == 10


@pytest.mark.parametrize("time", ["turn", "round", "fight", "rest"])
@pytest.mark.parametrize(("refill_by", "full_again"), [({}, 20), ({"refill_by": "hp_max / 8"}, 12)])
def test_a_pool_refills_at_its_own_time_only(time, refill_by, full_again):
    dummy = Dummy(game(stats={"hp": pool(default=20, refill=time, **refill_by)}), copies=2).next_turn().hit(10)
    events = {"turn": dummy.next_turn, "rest": lambda: dummy.act("rest"), "fight": lambda: dummy.do(EndFight())}
    events["round"] = events["turn"]
    if time != "rest":
        assert events["rest"]()["hp"] == 10
    assert events[time]()["hp"] == full_again


def test_the_dead_get_no_hit_healing_refill_or_rule_and_the_down_get_all():
    rules = [{"on": on, "set": {"seen": "seen + 1"}} for on in ("hit", "heal", "turn_start", "turn_end")]
    stats = {
        "hp": pool(default=5, floor=-20),
        "seen": COUNTER,
        "shield": pool(max=9, start="empty", refill="turn", refill_by=1),
    }
    dummy = Dummy(game(stats=stats, rules=rules, dead="hp <= -10"))
    assert dummy.hit(7).hit(2).act("heal", amount=1).next_turn()["hp", "seen", "shield", "down"] == (-3, 6, 2, True)
    assert dummy.hit(7)["hp", "seen", "dead"] == (-10, 7, True)
    assert dummy.hit(2).act("heal", amount=9).next_turn()["hp", "seen", "shield"] == (-10, 7, 2)


def test_the_dead_are_down_whatever_down_says():
    dummy = Dummy(game(down="hp < 0", dead="hp < 10"))
    assert dummy.hit(10)["down"] is False
    assert dummy.hit(1)["down"] is True


def test_a_hits_own_names_do_not_announce_a_death_that_does_not_last():
    dummy = Dummy(game(dead="dealt > 5")).hit(6)
    assert not dummy["dead"]
    assert "dead" not in dummy.log


@pytest.mark.parametrize(
    ("layer", "damage", "result"),
    [
        ({"kind": "scale", "by": "1/2"}, "3 fire + 3", 2),
        ({"kind": "scale", "by": "1/2", "round": "up"}, "3 fire + 3", 4),
        ({"kind": "scale", "by": 2, "types": "some"}, "3 fire + 2 cold + 1", 9),
        ({"kind": "scale", "by": 2, "types": "every"}, "3 fire + 1", 8),
        ({"kind": "scale", "by": 2, "types": "none"}, "3 fire + 1", 4),
        ({"kind": "scale", "by": -1}, "3", 0),
        ({"kind": "scale", "by": 0, "when": "damage < 4"}, "4", 4),
        ({"kind": "reduce", "by": 4}, "3 fire + 3", 2),
        ({"kind": "reduce", "by": "2 - 5"}, "3", 3),
        ({"kind": "add", "by": "5/2"}, "3 fire + 3", 8),
        ({"kind": "add", "by": -2}, "3", 3),
        ({"kind": "reduce", "table": "flat"}, "4 fire + 4 cold + 4", 4),
        ({"kind": "add", "table": "flat"}, "1 fire + 1 cold + 1", 12),
        ({"kind": "convert", "to": "damage / 3"}, "4 fire + 4", 2),
        ({"kind": "convert", "to": "1 - damage"}, "4", 0),
        ({"kind": "convert", "bands": [1, "2 * 4", 9]}, "4 fire + 4", 2),
    ],
)
def test_what_a_layer_does(layer, damage, result):
    stats = {"some": TYPES | {"default": ["Fire"]}, "every": TYPES | {"default": ["all"]}, "none": TYPES}
    assert lost([layer], damage, stats | {"flat": TABLE | {"default": {"fire": 5, "cold": 1, "all": 2}}}) == result


FIRE = {"fire": TYPES | {"default": ["fire"]}, "plus": TABLE | {"default": {"all": 3}}}
NO_FIRE = {"kind": "scale", "by": 0, "types": "fire"}


def test_a_flat_amount_comes_off_the_parts_in_order():
    assert lost([{"kind": "reduce", "by": 3}, NO_FIRE], "3 fire + 4 cold", FIRE) == 4
    assert lost([{"kind": "reduce", "by": 3}, NO_FIRE], "4 cold + 3 fire", FIRE) == 1


def test_a_hit_goes_on_at_0_and_only_a_flat_addition_raises_a_part_of_0():
    assert lost([NO_FIRE, {"kind": "add", "by": 2}], "5 fire", FIRE) == 2
    assert lost([NO_FIRE, {"kind": "add", "by": 2}, NO_FIRE], "5 fire + 1", FIRE) == 1
    assert lost([NO_FIRE, {"kind": "add", "table": "plus"}], "5 fire + 1", FIRE) == 4


def test_a_converted_hit_is_untyped():
    assert lost([{"kind": "convert", "to": "damage"}, NO_FIRE], "5 fire", FIRE) == 5


def test_a_part_that_is_dealt_as_0_is_dropped_and_a_hit_with_no_parts_does_nothing():
    assert lost([{"kind": "add", "by": 2}, NO_FIRE], "0 fire + 1", FIRE) == 3
    dummy = Dummy(watching("7", {"kind": "add", "by": 2}, HP))
    assert dummy.hit(0).hit(1, half=True).give("Bleeding", amount=0).next_turn()["hp", "seen"] == (20, 0)


@pytest.mark.parametrize(
    ("when", "worn_by"),
    [("reached", {2, 3, 4}), ("absorbed", {2, 3, 4}), ("met", {3, 4}), ("exceeded", {4})],
)
def test_when_armor_of_3_wears(when, worn_by):
    armor = {"kind": "reduce", "by": "armor - pierce", "wear": {"pool": "armor", "when": when}}
    definition = game(NO_FIRE, armor, HP, stats=FIRE | {"armor": pool(default=3)})
    assert {damage for damage in (2, 3, 4) if Dummy(definition).hit(damage)["armor"] == 2} == worn_by
    assert Dummy(definition).hit("9 fire")["armor"] == 3
    assert Dummy(definition).hit(1, pierce=3)["armor"] == (3 if when == "absorbed" else 2)


def test_wear_comes_after_the_layer_and_sees_the_damage_that_reached_it():
    armor = {"kind": "reduce", "by": "armor", "wear": {"pool": "armor", "by": "damage / 2"}}
    assert Dummy(game(armor, HP, stats={"armor": pool(default=6)})).hit(9)["hp", "armor"] == (17, 2)


@pytest.mark.parametrize(
    ("damage", "result"), [(9, (1, 3, 0)), (10, (10, 2, 0)), (25, (5, 1, 0)), (30, (0, 0, 0)), (34, (0, 0, 4))]
)
def test_a_pool_with_lives(damage, result):
    definition = watching("damage", HP | {"lives": "lives"}, stats={"lives": pool()})
    assert Dummy(definition, hp=10, lives=3).hit(damage)["hp", "lives", "seen"] == result


def test_a_pool_that_is_at_its_floor_already_costs_no_life():
    dummy = Dummy(game(HP | {"lives": "lives"}, stats={"lives": pool(default=3)}))
    assert dummy.do(SetValues(who=1, values={"hp": 0})).hit(5)["hp", "lives"] == (0, 3)


def test_a_pool_refills_to_the_maximum_that_its_lost_life_leaves():
    stats = {"hp": pool(max="4 * lives"), "lives": pool(default=3)}
    assert Dummy(game(HP | {"lives": "lives"}, stats=stats)).hit(12 + 8 + 1)["hp", "lives"] == (3, 1)


def test_temporary_health_is_spent_just_before_health_or_at_its_own_layer():
    half, shield = {"kind": "scale", "by": "1/2"}, {"kind": "pool", "pool": "shield"}
    stats = {"shield": pool(default=2)}
    implied = Dummy(game(shield, half, HP, stats=stats)).act("temp", amount=4).hit(14)
    placed = Dummy(game({"kind": "temp"}, shield, half, HP, stats=stats)).act("temp", amount=4).hit(14)
    assert (implied["hp", "temp", "shield"], placed["hp", "temp", "shield"]) == ((18, 0, 0), (16, 0, 0))


def test_a_game_with_no_layers_can_be_played_by_its_rules():
    definition = game(rules=[{"on": "hit", "set": {"hp": "hp - damage"}}]) | {"layers": []}
    assert Dummy(definition).act("temp", amount=2).hit(5)["hp"] == 17


def test_rules_run_once_in_order_and_each_sets_its_pools_at_once():
    rules = [
        {"on": "hit", "set": {"a": "b", "b": "a"}},
        {"on": "hit", "if": "a == 2", "set": {"b": "b + 4", "hp": "hp + 1"}},
        {"on": "heal", "set": {"a": 0}},
    ]
    stats = {"a": pool(default=9), "b": pool(default=9)}
    dummy = Dummy(game(stats=stats, rules=rules)).do(SetValues(who=1, values={"a": 1, "b": 2}))
    assert dummy.hit(5)["a", "b", "hp"] == (2, 5, 16)


def test_a_heal_rule_sees_what_health_was_before():
    assert Dummy(watching("hp - hp_before", on="heal")).hit(4).act("heal", amount=9)["seen"] == 4


def test_a_turn_starts_with_refills_then_rules_then_ticks_and_so_does_the_first():
    dummy = Dummy(watching("hp", on="turn_start", stats={"hp": pool(default=20, refill="turn", refill_by=3)}))
    assert dummy["seen"] == 20
    assert dummy.hit(10).give("Bleeding").next_turn()["seen", "hp"] == (13, 12)


def test_turn_end_rules_run_before_durations_end():
    dummy = Dummy(watching("might", on="turn_end", stats={"might": {}})).give("Rage", "might +4", turns=1)
    assert dummy.next_turn().next_turn()["seen"] == 4
    assert not dummy.target.conditions


@pytest.mark.parametrize(
    "definition",
    [
        game({"kind": "reduce", "by": "6 / (hp - 20)"}, HP),
        game(rules=[{"on": "hit", "set": {"hp": "6 / (hp - 19)"}}]),
        game(down="6 / (hp - 19) < 0"),
        game(stats={"guard": pool(max="6 / (hp - 19)")}),
    ],
)
def test_a_division_by_0_refuses_the_step_and_names_the_formula(definition):
    with pytest.raises(Refusal, match=r"The formula “6 / \(hp - \d+\).*” divides by 0"):
        Dummy(definition).hit(1)


def test_a_modifier_that_makes_a_maximum_divide_by_0_is_refused_and_its_end_loses_nothing():
    dummy = Dummy(game(stats={"hp": pool(max="20 / size"), "size": {"default": 1}}))
    with pytest.raises(Refusal, match="20 / size"):
        dummy.give("Shrunk", "size -1")
    dummy.give("Grown", "size +1").give("Shrunk", "size -1").clear("Grown")
    assert dummy.ruleset.display.gauges(dummy.target)
    assert dummy.clear("Shrunk")["hp"] == 10


def test_json_can_modify_a_stat_whose_id_reads_as_healing():
    [modifier] = parse_modifiers(modifiers_as_text({"heal": 2}))
    assert (modifier.stat, modifier.amount) == ("heal", 2)

"""Modifiers, piercing, temporary health and phases, in every game."""

from dataclasses import replace

import pytest

from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.fight.state import ConditionList
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.stats import BasePools
from gritkeeper.domain.statblock import target_from_state
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.rulesets import built_in_rulesets
from tests.effects import PLAIN_STATS, add, edit_stats, give_effect, health
from tests.forecasts import final_result, make_request, one_attack
from tests.table import grit_profile, log_text, make_profile


def conditions_modifying(stat, *amounts):
    return tuple(Condition(name="Spell", effect=parse_details(f"{stat} {amount:+}").effect) for amount in amounts)


@pytest.mark.parametrize(
    ("stat", "amounts", "expected"),
    [("evasion", (2, 1), 7), ("evasion", (-9,), 0), ("light", (-9,), 1), ("evasion", (), 4)],
)
def test_an_effective_stat_is_the_sum_and_never_below_its_lowest_legal_value(stat, amounts, expected):
    stats = make_profile("armor-thresholds", "Knight", evasion=4, light=3, heavy=6).stats
    target = Target(stats, BasePools(), (*conditions_modifying(stat, *amounts), *conditions_modifying("heavy", 5)))
    assert target.effective(stat) == expected


def test_an_effect_is_the_same_after_json():
    condition = Condition(name="Spell", effect=parse_details("dr -2, resist fire 50%, heals 1d4, save ends").effect)
    assert Condition.model_validate_json(condition.model_dump_json()) == condition


@pytest.mark.parametrize(
    ("combatant", "stat", "amount", "action", "inputs", "pool", "saved"),
    [
        (grit_profile("A", hits=20, grit=0, dr=1), "dr", 2, "damage", {}, "hits", 2),
        (make_profile("armor-points", "A", hp=20), "dr", 2, "damage", {}, "hp", 2),
        (make_profile("armor-points", "A", hp=20, ac=10), "ac", 2, "attack", {"roll": 11}, "hp", 4),
        (make_profile("armor-thresholds", "A", light=2, heavy=4), "evasion", 1, "attack", {}, "hp", 1),
        (make_profile("stress-wounds", "A", vitality=5), "dr", 2, "damage", {}, "stress", 2),
        (make_profile("typed-damage", "A", hp=20), "deflection", 50, "damage", {}, "hp", 2),
    ],
)
def test_each_game_reads_its_defences_with_their_modifiers(combatant, stat, amount, action, inputs, pool, saved):
    ruleset = built_in_rulesets()[combatant.ruleset]
    hit = ruleset.actions[action].model(hit=(DamagePart(amount=4),), **inputs)
    plain = target_from_state(ruleset, combatant, None)
    modified = replace(plain, conditions=conditions_modifying(stat, amount))
    without, with_it = (getattr(ruleset.resolve(target, hit).pools, pool) for target in (plain, modified))
    assert with_it - without == saved


@pytest.mark.parametrize(
    ("ruleset", "weapon", "stat"), [("armor-points", {"to_hit": 2}, "ac"), ("typed-damage", {"stat": 2}, "defence")]
)
def test_a_forecast_with_a_modifier_equals_one_with_the_stat_itself_raised(ruleset, weapon, stat):
    attacker = make_profile(ruleset, "A", "party", one_attack("1d6", **weapon), hp=5)

    def chances_down(value, conditions=()):
        request = make_request(attacker, make_profile(ruleset, "T", hp=9, **{stat: value}))
        request.fight.conditions[2] = ConditionList(conditions=conditions)
        return final_result(against_one_target(request, 2)).down_in_round[:6]

    assert chances_down(5, conditions_modifying(stat, 3)) == pytest.approx(chances_down(8))
    assert chances_down(5) != pytest.approx(chances_down(8))


each_game = pytest.mark.parametrize("game", PLAIN_STATS)


def more_health(game, amount):
    """Return a modifier that changes the maximum health by this multiple of 5."""
    step = amount // 5 if game == "stress-wounds" else amount
    return f"{built_in_rulesets()[game].health_stat} {step:+}"


def test_a_modifier_to_a_stat_that_the_game_lacks_is_refused_by_name(table):
    add(table, "grit", "Boss")
    with pytest.raises(Refusal, match="“AC” is not a stat of this game"):
        give_effect(table, "Boss", "Shield: AC +2")


@each_game
def test_a_higher_maximum_heals_nothing_and_a_lower_one_takes_health_for_good(table, game):
    add(table, game, "Boss")
    give_effect(table, "Boss", f"Size: {more_health(game, 10)}")
    assert health(table, "Boss") == 20
    table.act("Boss", "heal", amount=99)
    assert health(table, "Boss") == 30
    give_effect(table, "Boss", f"Size: {more_health(game, -5)}")
    give_effect(table, "Boss", "Size")
    assert health(table, "Boss") == 15


@pytest.mark.parametrize(
    ("dr", "effect", "damage", "pierce", "left", "lost"),
    [
        ([{"value": 3}], "DR +2", "9", 1, (2,), 5),
        ([{"value": 3}], "DR -9", "2", 0, (2,), 2),
        ([{"value": 3, "type": "fire"}], "DR +2", "4 cold + 4", 1, (3,), 7),
        ([{"value": 3, "type": "fire"}], "DR +2", "6 fire + 3", 0, (2,), 2),
        ([{"value": 1, "type": "fire"}, {"value": 2}], "DR +2", "9 fire", 0, (1, 1), 5),
    ],
)
def test_grit_dr_absorbs_with_its_modifiers_and_erodes_without_them(table, dr, effect, damage, pierce, left, lost):
    add(table, "grit", "Boss", {"dr": dr})
    give_effect(table, "Boss", f"Hardlight: {effect}")
    assert "Hardlight: DR" in log_text(table.hit("Boss", damage, pierce=pierce))
    assert (table.pools("Boss").dr, health(table, "Boss")) == (left, 20 - lost)


@pytest.mark.parametrize(
    ("game", "stats", "inputs", "lost"),
    [
        ("armor-thresholds", {"light": 12, "heavy": 14}, {"pierce": 1, "lower_by": 1}, 1),
        ("armor-points", {"dr": 3, "ap": 2}, {"pierce": 9}, 8),
        ("stress-wounds", {"dr": 3}, {"pierce": 2}, 9),
        ("typed-damage", {"deflection": 95}, {"pierce": 25}, 5),
    ],
)
def test_pierce_makes_armor_count_less(table, game, stats, inputs, lost):
    add(table, game, "Boss", stats)
    table.hit("Boss", 10, **inputs)
    assert health(table, "Boss") == 20 - lost


@each_game
def test_temporary_health_goes_first_is_not_healed_and_ends_with_the_fight(table, game):
    add(table, game, "Boss")
    table.act("Boss", "temp", amount=5)
    table.hit("Boss", 2)
    table.act("Boss", "heal", amount=9)
    assert (table.pools("Boss").temp, health(table, "Boss")) == (3, 20)
    table.do(EndFight())
    assert table.pools("Boss").temp == 0


@pytest.mark.parametrize(("new", "after_the_round"), [(4, 0), (5, 0), (6, 6)])
def test_only_a_higher_amount_replaces_temporary_health_and_its_duration(table, new, after_the_round):
    add(table, "grit", "Boss")
    table.begin()
    table.act("Boss", "temp", amount=5, rounds=0)
    table.act("Boss", "temp", amount=new)
    table.next_turns()
    assert (table.pools("Boss").temp, table.conditions("Boss")) == (after_the_round, [])


def test_temporary_health_that_is_removed_by_hand_is_in_the_receipt(table):
    who = add(table, "grit", "Boss")
    table.act("Boss", "temp", amount=5)
    assert "Temp: 5 → 0" in log_text(table.do(SetValues(who=who, values={"Temp": 0})))


@each_game
def test_a_phase_is_announced_once_and_healing_does_not_undo_it(table, game):
    half = 83 if game == "stress-wounds" else 50  # Stress is a third of its health
    who = add(table, game, "Boss", {"phases": [{"name": "Rage", "below_percent": half, "modifiers": "immune to fire"}]})
    pool = table.ruleset("Boss").editable_values(table.target("Boss"))[0].id
    announced = []
    for value in (10, 9, 20, 9, 20):
        announced += [
            value for line in table.do(SetValues(who=who, values={pool: value})).lines if line.event == "phase"
        ]
    table.hit("Boss", "9 fire")
    assert (announced, health(table, "Boss")) == ([9], 20)


@each_game
@pytest.mark.parametrize("how", ["by hand", "with the fight"])
def test_health_from_a_phase_ends_with_the_phase(table, game, how):
    who = add(table, game, "Boss", {"phases": [{"below_percent": 100, "modifiers": more_health(game, 10)}]})
    table.hit("Boss", 1)
    table.act("Boss", "heal", amount=99)
    assert health(table, "Boss") == 30
    table.do(SetValues(who=who, values={"Phases reached": 0}) if how == "by hand" else EndFight())
    assert health(table, "Boss") == 20


@each_game
def test_deleting_an_unequipped_item_takes_no_more_health(table, game):
    add(table, game, "Boss", {"items": [{"name": "Belt", "modifiers": more_health(game, 5)}]})
    assert health(table, "Boss") == 25
    table.act("Boss", "item", name="Belt", equipped=False)
    edit_stats(table, "Boss", items=[])
    assert health(table, "Boss") == 20


def test_new_armor_is_within_the_maximum_that_a_curse_leaves(table):
    add(table, "armor-points", "Nia")
    give_effect(table, "Nia", "Rust: ap -3")
    table.act("Nia", "equip", ap=10)
    assert table.pools("Nia").ap == 7

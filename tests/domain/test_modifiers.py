"""Conditions that modify a stat, at the table and in a forecast."""

from dataclasses import replace

import pytest
from gritkeeper.domain.ruleset.modifiers import DamageModifier, StatModifier

from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.fight.state import ConditionList
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.statblock import target_from_state
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.rulesets import built_in_rulesets
from tests.forecasts import final_result, make_request, one_attack
from tests.table import grit_profile, make_profile


def conditions_modifying(stat, *amounts):
    return tuple(Condition.with_modifier("Spell", StatModifier(stat, amount)) for amount in amounts)


@pytest.mark.parametrize(
    ("stat", "amounts", "expected"),
    [("evasion", (2, 1), 7), ("evasion", (-9,), 0), ("light", (-9,), 1), ("evasion", (), 4)],
)
def test_an_effective_stat_is_the_sum_and_never_below_its_lowest_legal_value(stat, amounts, expected):
    stats = make_profile("armor-thresholds", "Knight", evasion=4, light=3, heavy=6).stats
    target = Target(stats, None, (*conditions_modifying(stat, *amounts), *conditions_modifying("heavy", 5)))
    assert target.effective(stat) == expected


@pytest.mark.parametrize(
    "modifier", [StatModifier("dr", -2), DamageModifier(name="Ward", effect="resist", type="fire", percent=50)]
)
def test_a_modifier_keeps_its_type_through_json(modifier):
    stored = Condition.with_modifier("Spell", modifier).model_dump_json()
    assert Condition.model_validate_json(stored).modifier == modifier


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

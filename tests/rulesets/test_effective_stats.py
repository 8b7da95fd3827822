"""Defences that the rules read with their modifiers. tests/domain/test_modifiers.py has each game's main one."""

from dataclasses import replace

import pytest
from gritkeeper.domain.ruleset.modifiers import StatModifier

from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.prompts import IncomingHit


def modified(target, stat, amount):
    return replace(target, conditions=(Condition.with_modifier("Spell", StatModifier(stat, amount)),))


@pytest.mark.parametrize(
    ("stat", "amount", "damage", "lost"),
    [("light", 1, 2, 0), ("light", -9, 1, 1), ("heavy", 1, 4, 1), ("heavy", -1, 7, 3), ("light", 3, 4, 0)],
)
def test_a_modifier_moves_a_threshold_and_heavy_is_never_below_light(table, stat, amount, damage, lost):
    table.add_in_game("armor-thresholds", "Imp", hp=5, light=2, heavy=4)
    ruleset, target = table.ruleset("Imp"), modified(table.target("Imp"), stat, amount)
    hit = ruleset.actions["damage"].model(hit=(DamagePart(amount=damage),))
    assert ruleset.resolve(target, hit).pools.hp == 5 - lost


@pytest.mark.parametrize(
    ("stats", "amount", "tn"), [({"defense_tn": 2}, 1, 3), ({"threat": 4}, -1, 3), ({"threat": 2}, -9, 1)]
)
def test_a_modifier_changes_the_defense_tn_wherever_it_comes_from(table, stats, amount, tn):
    table.add_in_game("stress-wounds", "Husk", vitality=2, **stats)
    ruleset, target = table.ruleset("Husk"), modified(table.target("Husk"), "defense_tn", amount)
    roll = ruleset.actions["attack"].model(hit=(DamagePart(amount=1),), successes=1)
    assert ruleset.plan(target, IncomingHit(None, {}, as_attack=True)).question == f"roll against TN {tn}"
    assert f"against TN {tn}" in ruleset.resolve(target, roll).receipt[0].text


@pytest.mark.parametrize(("stat", "approach"), [("agility", "dodge"), ("armor", "tank"), ("dr", "tank")])
def test_a_modifier_changes_the_dice_of_a_defence(table, stat, approach):
    table.add_in_game("stress-wounds", "Vex", side="party", vitality=2, agility=3, dr=1)
    incoming = IncomingHit(None, {"approach": approach}, as_attack=True)
    assert table.ruleset("Vex").plan(modified(table.target("Vex"), stat, 2), incoming).note.startswith("5 dice")


def test_a_modifier_changes_the_bonus_of_a_save(table):
    table.add_in_game("armor-points", "Nia", hp=9, dex_save=1)
    plan = table.ruleset("Nia").plan(
        modified(table.target("Nia"), "dex_save", -3), IncomingHit(None, {"saving": "DEX"})
    )
    assert [field.roll.bonus for field in plan.fields if field.roll] == [-2]

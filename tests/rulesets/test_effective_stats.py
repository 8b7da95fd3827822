"""Defences that the rules read with their modifiers. tests/domain/test_modifiers.py has each game's main one."""

from dataclasses import replace

import pytest

from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.prompts import IncomingHit
from tests.effects import add, give_effect


def modified(target, stat, amount):
    return replace(target, conditions=(Condition(name="Spell", effect=parse_details(f"{stat} {amount:+}").effect),))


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


@pytest.mark.parametrize(
    ("game", "stats", "effect", "name", "roll"),
    [
        ("armor-points", {"dex_save": 2}, "DEX save +3", "DEX save", (1, 20, 5)),
        ("armor-points", {"con": 1}, "con -3", "CON check", (1, 20, -2)),
        ("stress-wounds", {"might": 3}, "Might -1", "Might", (2, 6, 0)),
        ("typed-damage", {"defence": 2}, "defence +1", "Defence stat", (1, 20, 3)),
    ],
)
def test_a_check_is_rolled_with_the_modified_stat(table, game, stats, effect, name, roll):
    add(table, game, "Nia", stats)
    give_effect(table, "Nia", f"Spell: {effect}")
    [check] = [each for each in table.ruleset("Nia").checks.options(table.target("Nia")) if each.name == name]
    assert (check.roll[0], check.roll.sides, check.roll.bonus) == roll


def test_a_stress_check_adds_a_skill_and_loses_a_die_for_each_wound(table):
    add(table, "stress-wounds", "Vex", {"agility": 3, "skills": [{"name": "Stealth", "dice": 2}]})
    table.act("Vex", "wound")
    checks, target = table.ruleset("Vex").checks, table.target("Vex")
    assert checks.skills(target) == ["Stealth"]
    assert "4 dice: Agility 3 + Stealth 2 − Wounds 1" in [check.note for check in checks.options(target, "stealth")]


def test_a_game_that_publishes_no_dice_for_checks_rolls_none(table):
    add(table, "grit", "Vex", {"kind": "player", "af": 2})
    add(table, "armor-thresholds", "Imp")
    give_effect(table, "Vex", "Cover: AF +1")
    options = [check for name in table.names for check in table.ruleset(name).checks.options(table.target(name))]
    assert (options[0].note, {check.roll for check in options}) == ("AF 3", {None})


@pytest.mark.parametrize(
    ("game", "result", "difficulty", "verdict"),
    [
        ("armor-points", 12, 12, "success"),
        ("armor-points", 11, 12, "failure"),
        ("typed-damage", 14, 3, "success"),
        ("typed-damage", 13, 3, "failure"),
        ("stress-wounds", 0, 0, "Failure"),
        ("stress-wounds", 1, 2, "Partial"),
        ("stress-wounds", 3, 2, "Success"),
        ("stress-wounds", 4, 2, "Critical"),
    ],
)
def test_a_check_is_judged_by_its_game(table, game, result, difficulty, verdict):
    assert table.campaign.rulesets[game].checks.verdict(result, difficulty) == verdict

"""Tags after a part's type, as in `4 magical fire`."""

import pytest

from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.hit import DamagePart, describe_hit, halved_hit, subtract_points
from gritkeeper.domain.damage.notation import parse_formula, types_and_tags_in, with_flat_bonus, without_types
from tests.table import log_text


def test_tags_stay_with_a_part_that_is_halved_reduced_or_given_a_new_bonus():
    hit = roll(parse_formula("9 magical fire + 4")).hit
    assert describe_hit(halved_hit(hit)) == "4 magical fire + 2"
    assert describe_hit(subtract_points(hit, 2)) == "7 magical fire + 4"
    assert with_flat_bonus("2d6+1 slashing silver + 3 fire magical", 4) == "2d6+4 slashing silver + 3 fire magical"
    assert without_types("2d6 slashing silver + 3") == "2d6+3"
    assert types_and_tags_in(parse_formula("1 fire magical + 2 + 3 magical blunt")) == ("fire", "magical", "blunt")


def test_a_part_without_tags_is_stored_without_the_key():
    assert DamagePart(amount=4, type="fire").model_dump_json() == '{"amount":4,"type":"fire"}'
    tagged = DamagePart(amount=4, type="magical", tags=("fire",))
    assert DamagePart.model_validate_json(tagged.model_dump_json()) == tagged


@pytest.mark.parametrize(
    ("damage", "lost"),
    [("4 magical fire", 4), ("4 fire magical", 4), ("4 fire blunt", 1), ("4 fire magical + 2 fire", 4)],
)
def test_a_part_is_magical_by_its_type_or_by_a_tag(table, damage, lost):
    table.add_in_game("stress-wounds", "Warden", vitality=4, dr=3)
    assert damage in log_text(table.hit("Warden", damage))
    table.reopen()
    assert table.pools("Warden").stress == 20 - lost


def test_a_part_keeps_its_tags_when_extra_successes_add_to_it(table):
    table.add_in_game("stress-wounds", "Warden", vitality=4, dr=3, defense_tn=1)
    table.hit("Warden", "4 fire magical", action="attack", successes=2)
    assert table.pools("Warden").stress == 15


WARD = {"name": "Ward", "effect": "resist", "type": "fire", "percent": 50}


@pytest.mark.parametrize(
    ("ruleset", "stats"),
    [
        ("grit", {"hits": 20, "grit": 0, "dr": [{"value": 3, "type": "fire"}]}),
        ("armor-thresholds", {"hp": 5, "light": 2, "heavy": 4, "resist": ["fire"]}),
        ("armor-points", {"hp": 20, "resist": ["fire"]}),
        ("typed-damage", {"hp": 20, "abilities": [WARD]}),
    ],
)
def test_in_the_other_games_only_the_type_counts_and_not_a_tag(table, ruleset, stats):
    table.add_in_game(ruleset, "Tagged", "Plain", "Cold tagged", "Cold", **stats)
    table.hit("Tagged", "3 fire silver + 3 fire")
    table.hit("Plain", "6 fire")
    table.hit("Cold tagged", "6 cold fire")
    table.hit("Cold", "6 cold")
    assert table.pools("Tagged") == table.pools("Plain") != table.pools("Cold") == table.pools("Cold tagged")

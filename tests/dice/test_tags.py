"""Tags after a part's type, as in `4 magical fire`."""

import pytest

from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.hit import Part, halved, in_words, lessened
from gritkeeper.domain.damage.notation import parse, with_bonus, without_types, words_in
from tests.table import told


def test_tags_stay_with_a_part_that_is_halved_reduced_or_given_a_new_bonus():
    hit = roll(parse("9 magical fire + 4")).hit
    assert in_words(halved(hit)) == "4 magical fire + 2"
    assert in_words(lessened(hit, 2)) == "7 magical fire + 4"
    assert with_bonus("2d6+1 slashing silver + 3 fire magical", 4) == "2d6+4 slashing silver + 3 fire magical"
    assert without_types("2d6 slashing silver + 3") == "2d6+3"
    assert words_in(parse("1 fire magical + 2 + 3 magical blunt")) == ("fire", "magical", "blunt")


def test_a_part_without_tags_is_stored_without_the_key():
    assert Part(amount=4, type="fire").model_dump_json() == '{"amount":4,"type":"fire"}'
    tagged = Part(amount=4, type="magical", tags=("fire",))
    assert Part.model_validate_json(tagged.model_dump_json()) == tagged


@pytest.mark.parametrize(
    ("damage", "lost"),
    [("4 magical fire", 4), ("4 fire magical", 4), ("4 fire blunt", 1), ("4 fire magical + 2 fire", 4)],
)
def test_a_part_is_magical_by_its_type_or_by_a_tag(table, damage, lost):
    table.enter("stress-wounds", "Warden", vitality=4, dr=3)
    assert damage in told(table.hit("Warden", damage))
    table.reopen()
    assert table.pools("Warden").stress == 20 - lost


def test_a_part_keeps_its_tags_when_extra_successes_add_to_it(table):
    table.enter("stress-wounds", "Warden", vitality=4, dr=3, defense_tn=1)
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
    table.enter(ruleset, "Tagged", "Plain", "Cold tagged", "Cold", **stats)
    table.hit("Tagged", "3 fire silver + 3 fire")
    table.hit("Plain", "6 fire")
    table.hit("Cold tagged", "6 cold fire")
    table.hit("Cold", "6 cold")
    assert table.pools("Tagged") == table.pools("Plain") != table.pools("Cold") == table.pools("Cold tagged")

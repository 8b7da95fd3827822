import pytest

from gritkeeper.exchange.finds import Unreadable
from gritkeeper.exchange.readers.line import described
from gritkeeper.rulesets import RULESETS


def read(ruleset, text):
    return described(text, RULESETS[ruleset](RULESETS[ruleset].house_model())).statblock.profile


@pytest.mark.parametrize("words", ["vulnerable fire", "Vulnerable to fire", "vulnerable: fire"])
def test_a_leaning_is_no_name_for_the_attack_after_it(words):
    troll = read("armor-thresholds", f"Troll, 8 HP, light 4, heavy 7, {words}, 1d10 crushing")
    assert (troll.stats.vulnerable, [each.name for each in troll.attacks]) == (("fire",), ["Attack"])


def test_an_immunity_becomes_an_ability():
    [ability] = read("typed-damage", "Imp, 30 HP, immune fire, 2d6 fire").stats.abilities
    assert (ability.name, ability.effect, ability.type) == ("Fire immunity", "immune", "fire")


@pytest.mark.parametrize(
    ("ruleset", "words", "attack"),
    [
        ("armor-points", "bite +6 2d6+3", {"name": "bite", "damage": "2d6+3", "to_hit": 6}),
        ("stress-wounds", "bite 3 TN 4", {"name": "bite", "damage": "3", "tn": 4}),
        ("stress-wounds", "bite 3 piercing", {"name": "bite", "damage": "3 piercing"}),
        ("stress-wounds", "3 piercing", {"name": "Attack", "damage": "3 piercing"}),
        ("stress-wounds", "damage 3", {"name": "Attack", "damage": "3"}),
        ("grit", "DR 2 fire, d6", {"name": "Attack", "damage": "d6"}),
        ("grit", "Claw 1d4 DF TL 2", {"name": "Claw", "damage": "1d4", "defence": "DF", "tl": 2}),
    ],
)
def test_an_attack_as_its_game_writes_it(ruleset, words, attack):
    [found] = read(ruleset, f"Rat, 1, {words}").attacks
    assert found.model_dump(include=set(attack)) == attack


@pytest.mark.parametrize(
    ("ruleset", "text", "said"),
    [
        ("armor-points", "Drake, 40, immune fire", "Armor Points has no place for “Immune to”"),
        ("grit", "Drake, 40, AC 12", "Grit has no place for “AC”"),
        ("grit", "Drake, 40, elite, 1d6", "“elite” is no stat in Grit"),
        ("grit", "Drake, 40, Bite 1d6 %% 2", "“Bite 1d6 %% 2” is not understood"),
        ("stress-wounds", "Rat, 1, bite 3", "no attack such as Bite 1d6 or Bite 3 fire"),
        ("stress-wounds", "Rat, DEX 12", "as in Rat, [12] Vitality"),
    ],
)
def test_nothing_that_was_typed_is_dropped_in_silence(ruleset, text, said):
    with pytest.raises(Unreadable, match=said):
        read(ruleset, text)


def test_a_list_may_be_given_one_at_a_time():
    assert read("armor-thresholds", "Troll, 8, resist fire, resist cold").stats.resist == ("fire", "cold")

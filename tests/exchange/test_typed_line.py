"""Creatures that are typed in one line, such as `Cultist, 9 HITS, 1d6 fire`."""

import pytest

from gritkeeper.exchange.importer.typed_line import parse_typed_line
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.rulesets import built_in_rulesets


def profile_from(ruleset, text):
    return parse_typed_line(text, built_in_rulesets()[ruleset]).statblock.profile


@pytest.mark.parametrize("words", ["vulnerable fire", "Vulnerable to fire", "vulnerable: fire"])
def test_a_vulnerability_is_not_taken_for_the_name_of_the_next_attack(words):
    troll = profile_from("armor-thresholds", f"Troll, 8 HP, light 4, heavy 7, {words}, 1d10 crushing")
    assert (troll.stats.vulnerable, [attack.name for attack in troll.attacks]) == (("fire",), ["Attack"])


def test_an_immunity_becomes_an_ability():
    [ability] = profile_from("typed-damage", "Imp, 30 HP, immune fire, 2d6 fire").stats.abilities
    assert (ability.name, ability.effect, ability.type) == ("Fire immunity", "immune", "fire")


@pytest.mark.parametrize(
    ("ruleset", "words", "attack"),
    [
        ("armor-points", "bite +6 2d6+3", {"name": "bite", "damage": "2d6+3", "to_hit": 6}),
        ("stress-wounds", "bite 3 TN 4", {"name": "bite", "damage": "3", "tn": 4}),
        ("stress-wounds", "bite 3 piercing", {"name": "bite", "damage": "3 piercing"}),
        ("stress-wounds", "3 piercing", {"name": "Attack", "damage": "3 piercing"}),
        ("stress-wounds", "damage 3", {"name": "Attack", "damage": "3"}),
        ("stress-wounds", "Club 6 blunt", {"name": "Club", "damage": "6 blunt"}),
        ("stress-wounds", "Bolt 4 magical fire", {"name": "Bolt", "damage": "4 magical fire"}),
        ("stress-wounds", "attack 3 fire", {"name": "attack", "damage": "3 fire"}),
        ("stress-wounds", "Die d8, Shield 1d4", {"name": "Shield", "damage": "2"}),
        ("armor-thresholds", "Axe 3d4+1d8", {"name": "Axe", "aspect": "3d4", "damage": "1d8"}),
        ("armor-thresholds", "Axe 2d4 + 1d6 + 1d8+2 fire", {"aspect": "2d4 + 1d6", "damage": "1d8+2 fire"}),
        ("armor-thresholds", "Axe 1d8 cold + 1d6 fire", {"aspect": "2d6", "damage": "1d8 cold + 1d6 fire"}),
        ("armor-thresholds", "Axe 1d8, Aspect 3d4", {"name": "Axe", "aspect": "3d4", "damage": "1d8"}),
        ("armor-thresholds", "Aspect Dice 3d4, Axe 1d8+1d6", {"aspect": "3d4", "damage": "1d8+1d6"}),
        ("armor-points", "attack Bite, to hit +4, damage 1d6", {"name": "Bite", "damage": "1d6", "to_hit": 4}),
        ("grit", "DR 2 fire, d6", {"name": "Attack", "damage": "d6"}),
        ("grit", "Claw 1d4 DF TL 2", {"name": "Claw", "damage": "1d4", "defence": "DF", "tl": 2}),
    ],
)
def test_an_attack_may_be_typed_as_its_game_writes_it(ruleset, words, attack):
    [actual] = profile_from(ruleset, f"Rat, 1, {words}").attacks
    assert actual.model_dump(include=set(attack)) == attack


@pytest.mark.parametrize(
    ("ruleset", "text", "message"),
    [
        ("armor-points", "Drake, 40, immune fire", "Armor Points has no place for “Immune to”"),
        ("grit", "Drake, 40, AC 12", "Grit has no place for “AC”"),
        ("grit", "Drake, 40, elite, 1d6", "“elite” is no stat in Grit"),
        ("grit", "Drake, 40, Bite 1d6 %% 2", "“Bite 1d6 %% 2” is not understood"),
        ("stress-wounds", "Rat, 1, bite 3", "no attack such as Bite 1d6 or Bite 3 fire"),
        ("stress-wounds", "Rat, 2, Vitality 3", "“2” gives Vitality a second time"),
        ("stress-wounds", "Rat, 2, TN 3, TN 4", "“TN 4” is not understood"),
        ("stress-wounds", "Rat, 2, side ally, TN 3", "“TN 3” would have no effect"),
        ("stress-wounds", "Rat, 2, side ally, Bite 3 TN 2", "“TN 2” would have no effect"),
        ("armor-thresholds", "Rat, 2, Evasion 3, AC 15", "“AC 15” would have no effect"),
        ("stress-wounds", "Rat, 2, INT 14", "“INT 14” would have no effect"),
        ("grit", "Rat, 9, TL 3", "“TL 3” belongs to an attack, and the line has none"),
        ("grit", "Rat, 9, Claw 1d4 TL 2, TL 3", "“TL 3” gives the attack something that it has already"),
        ("grit", "Rat, 9, STR 14", "“STR 14” would have no effect on Rat in Grit"),
        ("grit", "Rat, 9, init 2, DEX 14", "“DEX 14” would have no effect"),
        ("grit", "Rat, 9, Bite +4 1d6", "4 to hit” would have no effect"),
        ("grit", "Rat, 9, ruleset grit", "“ruleset grit” is no stat"),
        ("armor-points", "Rat, 9, to hit +4", "belongs to an attack"),
        ("armor-points", "Rat, 9, DC 13", "“DC 13” belongs to an attack"),
        ("armor-thresholds", "Rat, 3, Aspect 3d4", "“Aspect 3d4” belongs to an attack"),
        ("armor-thresholds", "Rat, 3, Salve +1d4, Aspect 3d4", "“Aspect Dice 3d4” would have no effect"),
        ("typed-damage", "Rat, 9, inflicts Prone", "“inflicts Prone” belongs to an attack"),
        ("stress-wounds", "Rat, DEX 12", "as in Rat, [12] Vitality"),
    ],
)
def test_nothing_that_was_typed_is_dropped_in_silence(ruleset, text, message):
    with pytest.raises(Unreadable, match=message):
        profile_from(ruleset, text)


def test_a_list_may_be_given_one_at_a_time():
    assert profile_from("armor-thresholds", "Troll, 8, resist fire, resist cold").stats.resist == ("fire", "cold")


@pytest.mark.parametrize(
    ("words", "attack_tns"),
    [("TN 3", []), ("TN 3, Bite 3 penetrating TN 2", [2]), ("Bite 3 blunt TN 4, tn 3", [4])],
)
def test_a_tn_with_no_attack_is_the_defense_tn(words, attack_tns):
    rat = profile_from("stress-wounds", f"Rat, 2, {words}")
    assert (rat.stats.defense_tn, [attack.tn for attack in rat.attacks]) == (3, attack_tns)


def test_a_field_goes_with_the_attack_before_it():
    rat = profile_from("grit", "Rat, 9, Bite 1d6, Claw 1d4, TL 3, inflicts Prone, damage 2, inflicts Slowed")
    actual = [(attack.name, attack.tl, attack.condition) for attack in rat.attacks]
    assert actual == [("Bite", None, ""), ("Claw", 3, "Prone"), ("Attack", None, "Slowed")]


def test_notes_and_the_d20_values_that_the_ruleset_uses_are_kept():
    rat = profile_from("armor-points", "Rat, 9, AC 10, STR 10, DEX 14, Bite +0 1d4, notes flees at once")
    assert (rat.notes, rat.initiative_bonus, rat.stats.save_bonus("DEX")) == ("flees at once", 2, 2)

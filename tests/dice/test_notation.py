"""Dice as GMs type them: what each spelling means, and the advice for those that are refused."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gritkeeper.dice.rolling import dice_only, roll
from gritkeeper.domain.damage.formula import format_formula
from gritkeeper.domain.damage.hit import describe_hit
from gritkeeper.domain.damage.notation import (
    RESERVED_WORDS,
    NotationError,
    arithmetic_value,
    parse_formula,
    parse_points,
    pierce_of,
    with_flat_bonus,
    without_types,
)
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from tests.dice.test_dice import LoadedDice

SPELLINGS = {
    "7 fire + 3 cold": [
        *("7 fire and 3 cold", "7 fire plus 3 cold", "7 Fire & 3 Cold", "7 fire, and 3 cold", "7[fire]+3[cold]"),
        *("7 fire damage plus 3 cold damage.", "7 points of fire damage and 3 cold", "7 (fire) + 3 (cold)"),
    ],
    "2d6 fire + 1d6 cold": ["7 (2d6) fire damage plus 3 (1d6) cold damage", "10 (2d6 fire + 1d6 cold)"],
    "2d6+3": [
        *("10 (2d6 + 3)", "10(2d6+3)", "99 (2d6+3)", "2d6+3 (10)", "2W6+3", "[[2d6+3]]", "2d6 plus 3"),
        *("2d6\u00a0+\u202f3", "\uff12\uff44\uff16\uff0b\uff13", "2d6\u200b+3", "2d6+3 dmg"),
    ],
    "1d8+30 slashing + 2d6 fire": ["1d8[slashing]+30+2d6[fire]", "1d8 (slashing) + 30 + 7 (2d6) fire"],
    "1d8 slashing + 30+2d6 fire": ["1d8 slashing + 30 + 2d6 fire"],
    "1d8 slashing + 2d6+3 fire": ["1d8[slashing]+2d6+3[fire]"],
    "2d6+3 fire": ["2d6[fire]+3", "2k6+3 fire", "2T6+3 fire"],
    "2d6 fire + 3": ["2d6 fire + 3", "2d6 fire plus 3"],
    "5-2 fire": ["5 fire - 2", "5[fire]-2", "5 fire - 2 fire"],
    "8d6/2-1d4 fire": ["8d6 fire half - 1d4"],
    "1d20+1d4": ["k20+k4", "T20 + 1t4"],
    "10d10kh8": ["10d10k8", "10k10k8", "10d10 k8"],
    "2d6-1": ["2d6 minus 1", "2d6 + -1", "2d6—1", "2d6 + (-1)", "2d6 damage - 1"],
    "2d6*2": ["2d6 x 2", "2d6x2", "2d6 × 2", "2D6 X2", "2*2d6", "2 x (2d6)", "2d6 times 2", "2d6 double", "double 2d6"],
    "(2d6+3)*2 fire": ["(2d6+3)*2 fire", "(2d6+3 fire)x2", "2d6+3 fire x 2", "2d6+3 fire doubled"],
    "8d6/2 fire": ["8d6 fire half", "8d6 half fire", "8d6 fire, halved", "8d6 fire (half)", "half of 8d6 fire"],
    "(2d6+3)/2": ["(2d6+3) ÷ 2", "(2d6+3) divided by 2", "(2d6+3)/2 rounded down", "2d6+3 half", "(2d6+3)*0.5"],
    "2d6/2 fire + 1d6/2 cold": ["2d6 fire + 1d6 cold half", "2d6 fire half + 1d6 cold half"],
    "8d6/2+2d6/2+1": ["8d6 half + 2d6 half + 1"],
    "2d6+6": ["2d6+3*2"],
    "10-1d4-1": ["10-(1d4+1)"],
    "7": ["15/2", "15 half", "7 damage", "7 hp", "7 hit points"],
    "4d6kh3": ["4d6dl1", "4d6dl", "4d6d1", "4d6k3", "4d6 drop lowest", "4d6, drop the lowest", "4d6 keep 3"],
    "4d6kl3": ["4d6dh1", "4d6 dh", "4d6 keep lowest 3", "4d6 drop highest"],
    "2d20kh1": ["2d20kh", "2d20k", "2d20 kh 1", "1d20 adv", "d20adv", "2d20 advantage", "W20 (adv)"],
    "2d20kl1+1d4+5": ["2d20kl+1d4+5", "1d20+1d4+5 dis", "1d20 with disadvantage + 1d4 + 5"],
    "2d6r1": ["2d6ro1", "2d6r<2", "2d6r=1", "2d6 reroll 1s"],
    "2d6r<=2": ["2d6r1r2", "2d6r<3", "2d6ro<3", "2d6 reroll 1s and 2s"],
    "1d6!": ["d6 exploding", "1w6e6"],
    "4dF+1": ["4df+1", "4 dF + 1"],
    "1d6 fire + 1d8": ["1d8 damage plus 1d6 fire damage"],
    "2d6 fire magical + 1d4 cold magical": ["2d6[fire, magical] + 1d4 cold magical", "(2d6 fire + 1d4 cold) magical"],
    "2d6 kinetic + 1d4 radiant + 1d4 dark + 3 x-ray": ["2d6kinetic+1d4radiant+1d4dark+3x-ray"],
    "3 holy": ["3 holy damage", '3 "holy"'],
    '3 "half"': ["3 “half”"],
    "25%": ["+25%", "+ 25 %", "+25 percent", "+25% of max hp", "+25% healing"],
    "1d6+25% temp": ["+1d6+25% temp", "+25% + 1d6 temporary hit points"],
}


@pytest.mark.parametrize(("plain", "texts"), SPELLINGS.items())
def test_each_spelling_has_its_meaning(plain, texts):
    assert {text: format_formula(parse_formula(text)) for text in texts} == dict.fromkeys(texts, plain)


@pytest.mark.parametrize(
    ("text", "faces", "hit", "shown"),
    [
        ("(2d6+3)*2 fire", [2, 4], "18 fire", "(2 + 4 + 3) × 2"),
        ("(2d6+3)/2", [2, 4], "4", "(2 + 4 + 3) ÷ 2"),
        ("9-1d6/2", [5], "7", "9 − 5 ÷ 2"),
        ("2d6r1", [1, 1, 5], "6", "1→1 + 5"),
        ("1d6r1!", [1, 6, 1], "7", "1→6! + 1"),
        ("2d6min2", [1, 3], "5", "1→2 + 3"),
        ("4dF+2", [1, -1, 0, -1], "1", "1 − 1 + 0 − 1 + 2"),
        ("4d6dl1", [3, 1, 6, 3], "12", "6 + 3 + 3"),
    ],
)
def test_the_log_shows_how_the_total_came_about(text, faces, hit, shown):
    rolled = roll(parse_formula(text), LoadedDice(faces))
    assert (describe_hit(rolled.hit), rolled.faces) == (hit, shown)


def examples_in(error):
    _, as_in, examples = str(error).rpartition(", as in ")
    return examples.removesuffix(".").split(" or ") if as_in else []


@pytest.mark.parametrize(
    ("text", "cause", "examples"),
    [
        ("2d6+3 x 2", "whole sum", ["(2d6+3)*2", "2d6+6"]),
        ("2d6+4/2", "whole sum", ["(2d6+4)/2", "2d6+2"]),
        ("2 fire + 3 cold x2", "every part", ["4 fire + 6 cold", "2 fire + 6 cold"]),
        ("2 x 1d6", "2 attacks", ["2d6", "1d6*2"]),
        ("2(1d6)", "not the average", ["1d6", "1d6*2"]),
        ("1d8 (2)", "not the average", ["1d8", "1d8*2"]),
        ("1d8+3 (1d10+3)", "not the average", ["1d8+3", "1d10+3"]),
        ("1d8 slashing (1d10)", "another choice", ["1d8 slashing", "1d8 slashing + 1d10"]),
        ("1d8 or 1d10", "choice", []),
        ("8d6 fire, half on a save", "cannot depend", ["8d6 fire"]),
        ("8d6 fire half damage if they save", "cannot depend", ["8d6 fire"]),
        ("2d6+3 fire crit ap 2", "critical hit", ["4d6+3 fire ap 2", "(2d6+3)*2 fire ap 2"]),
        ("+2d6 each", "“each” is not a damage type", []),
        ("2d6 fire and cold", "its own amount", []),
        ("1d8+STR", "its own amount", []),
        ("1d8+3/19-20", "critical range", ["1d8+3"]),
        ("1d8/x3", "critical range", ["1d8"]),
        ("1d6/1d8", "A number above 0", []),
        ("2d6/0", "A number above 0", []),
        ("2d6 x", "A number above 0", []),
        ("2d6ro<2", "unclear", ["2d6r1", "2d6r<=2"]),
        ("2d6 adv", "one die twice", []),
        ("1d6dl1", "cannot be dropped", []),
        ("5 healing", "To heal", ["+5"]),
        ("25%", "only heals", ["+25%"]),
        ("2d6+25%", "only heals", ["+2d6+25%"]),
        ("+50% fire", "no damage type", ["+50%"]),
        ("+half", "needs an amount", ["+50%"]),
        ("3x 1d4+1 force", "3 attacks", ["3d4+3 force", "(1d4+1)*3 force"]),
        ("3x 1d4+1 force + 2 fire", "3 attacks", []),
        ("2d6ro<2+4 cold", "unclear", ["2d6r1+4 cold", "2d6r<=2+4 cold"]),
        ("1d6e5+2", "top face", ["1d6!+2"]),
        ("15/2 round up", "rounds down", ["(15+1)/2"]),
        ("8d6/3 fire, rounded up", "rounds down", ["(8d6+2)/3 fire"]),
        ("2*(1d6+1)/2 round up", "“round up”", []),
        ("ceil(8d6/2)", "rounds down", ["(8d6+1)/2"]),
        ("floor(8d6/2) fire + 3 cold", "rounds down", ["8d6/2 fire + 3 cold"]),
        ("floor(2d6+3/2)", "“floor”", []),
        ("1d8 cold + 2d6+3 x 2 fire", "whole sum", ["1d8 cold + (2d6+3)*2 fire", "1d8 cold + 2d6+6 fire"]),
        ("2d6[fire]+3 x 2", "whole sum", ["(2d6+3)*2 fire", "2d6+6 fire"]),
        ("2d6 fire - 1 x 2", "whole sum", ["(2d6-1)*2 fire", "2d6-2 fire"]),
        ("2d6 crit + 3 fire", "critical hit", ["4d6+3 fire", "2d6*2+3 fire"]),
        ("1d8+3/19-20/x2 cold", "critical range", ["1d8+3 cold"]),
        ("8d6 fire half on a save + 2 cold", "cannot depend", []),
        ("2d6 fire for 3 rounds", "“for 3 rounds”", []),
        ("2d6 fire 2 hits", "“hits”", []),
        ("1d6 extra fire", "“extra”", ["1d6 fire"]),
        ("regains 2d4+2 hit points", "To heal", ["+2d4+2"]),
        ("7 and heal 3", "“heal”", []),
        ("+1/4", "percentage", ["+25%"]),
        ("2d6+2k3", "“k3”", ["2d6+2d3"]),
        ("2d6 fire k6", "“k6”", []),
        ("+2d6 damage", "heals", []),
        ("+101%", "1% to 100%", []),
        ("1d8 &", "must follow", []),
        ("1/2", "not a whole number", []),
        ("1d6*1,000", "A number above 0", []),
        ("(2d6", "not closed", []),
        ("2d6)", "closes no bracket", []),
        ("1d6rr<=6", "for ever", []),
        ("1d6r7", "never shows 7", []),
        ("1000d1000*2", "too large", []),
        ("(" * 90 + "1" + ")" * 90, "Too many brackets", []),
    ],
)
def test_what_is_in_doubt_is_refused_with_formulas_to_type_instead(text, cause, examples):
    with pytest.raises(NotationError, match=cause) as refusal:
        parse_formula(text)
    assert examples_in(refusal.value) == examples


@pytest.mark.parametrize("pattern", ["2d6 {}", "2d6{}", "7 fire {}", "2d6 {} 2", "2d6[{}]", "7 {} fire", "+2d6 {}"])
def test_no_reserved_word_becomes_a_type_or_a_tag(pattern):
    for word in [*RESERVED_WORDS, "½", "²"]:
        try:
            formula = parse_formula(pattern.format(word.upper()))
        except NotationError:
            continue
        assert {each for part in formula for each in part.type_and_tags} <= {"fire", "temp"}, word


def test_the_words_of_notation_are_reserved_and_the_usual_types_are_not():
    words = "kh x adv half and plus damage times or if vs to crit reroll extra each"
    assert set(words.split()) <= RESERVED_WORDS
    assert not RESERVED_WORDS & {type_ for types in TYPE_PRESETS.values() for type_ in types}


_PIECES = [
    *("0", "1", "2", "7", "25%", "1.5", "999999", "d6", "2d6", "1d20", "4dF", "600d6", "2W", "kh", "dl1", "r1", "ro<2"),
    *("!", "e5", "+", "-", "*", "x", "/", "(", ")", "[", "]", ",", "&", "and", "half", "double", "adv", "dis", "crit"),
    *("or", "on", "damage", "heal", "temp", "fire", "cold", '"half"', "ap 2", "ap", "/19-20", "min2", "drop lowest"),
]
_AMOUNTS = ["7", "2d6", "+1d6", "1d20+3", "(2d6+3)", "2d6 fire + 3", ""]
_texts = st.builds(
    lambda first, rest: first + "".join(space + piece for space, piece in rest),
    st.sampled_from(_AMOUNTS),
    st.lists(st.tuples(st.sampled_from([" ", " ", ""]), st.sampled_from(_PIECES)), max_size=6),
)


def check_advice(error, heals):
    for example in examples_in(error):
        words = {word for part in parse_formula(example) for word in part.type_and_tags}
        assert all(f'"{word}"' in example for word in words & RESERVED_WORDS)
        assert example.startswith("+") == (heals or "To heal" in str(error))


@settings(max_examples=1500, derandomize=True)
@given(_texts)
def test_a_text_is_read_back_from_its_plain_spelling_or_is_refused_with_examples_that_work(text):
    sign = "+" if text.strip().startswith("+") else ""
    try:
        formula = parse_formula(text)
    except NotationError as error:
        check_advice(error, heals=bool(sign))
        return
    assert parse_formula(sign + format_formula(formula)) == formula
    assert all(part.type for part in formula[:-1])
    assert all(part.amount >= 0 for part in roll(formula, random.Random(0)).hit)


@pytest.mark.parametrize("text", ["9 kinetic ap 2", "9 ap 2 kinetic", "9 kinetic (AP 2)", "9 kinetic, pierce 2."])
def test_pierce_is_no_part_of_the_amount(text):
    assert (format_formula(parse_formula(text)), pierce_of(text)) == ("9 kinetic", 2)


def test_a_critical_hit_rolls_the_dice_again_with_what_multiplies_them():
    assert format_formula(dice_only(parse_formula("(2d6r1+3)*2+1 fire + 4 cold"))) == "2d6r1*2 fire"


def test_a_formula_is_rewritten_without_changing_what_it_rolls():
    assert with_flat_bonus("(2d6+3)*2 fire and 1d4 cold ap 1", 2) == "(2d6+3)*2+2 fire + 1d4 cold ap 1"
    assert without_types("10 (2W6 + 3) fire damage, halved") == "(2d6+3)/2"
    assert without_types("+d8+25% temp") == "+d8+25%"


def test_a_number_field_takes_arithmetic_and_nothing_that_could_mean_something_else():
    values = {"7+5": 12, "-3": -3, "(7+5) x 2": 24, "15/2": 7, "\uff11\uff12": 12, "3-4*2": -5}
    assert {text: arithmetic_value(text) for text in values} == values
    assert not [text for text in ("12/12", "7/12", "17, 7", "2d6", "2 xx", "1 2", "") if arithmetic_value(text)]


@pytest.mark.parametrize(("text", "plain"), [("2W6", "2d6"), ("W20", "1d20"), ("d8e8 or W6 !", "1d8! or 1d6!")])
def test_a_games_dice_take_the_same_spellings(text, plain):
    assert parse_roll(text).notation == plain


@pytest.mark.parametrize("text", ["25%", "+25%", "5 healing", "+5 healing", "+half"])
def test_where_nothing_heals_the_advice_does_not_lead_to_healing(text):
    with pytest.raises(NotationError, match="do not belong here") as refusal:
        parse_points(text)
    assert [len(parse_points(example)) for example in examples_in(refusal.value)] == [1, 1]

"""Foundry's formulas, and the macros in its descriptions."""

from fractions import Fraction
from math import ceil, floor
from random import Random

import pytest

from gritkeeper.exchange.readers.foundry.formulas import FormulaError, evaluate
from tests.exchange.formats.foundry_actors import (
    Imported,
    action,
    activity,
    dice,
    dnd5e_actor,
    item,
    pf2e_actor,
    weapon,
)

VALUES = {"prof": "3", "mod": "-1", "details.cr": "0.5", "scale.monk.martial-arts": "d8", "loop": "@loop"}


def value_of(formula):
    return evaluate(formula, lambda path: VALUES.get(path, ""))


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("", "0"),
        ("@prof * 2", "6"),
        ("8 + @mod + @prof", "10"),
        ("@prof-1", "2"),
        ("@{prof} - @mod", "4"),
        ("+ +2", "2"),
        ("@prof / 2", "1"),
        ("ceil(@prof / 2) + floor(@details.cr)", "2"),
        ("@details.cr * 4", "2"),
        ("max(1, @mod) + min(2, @prof, 9) + abs(@mod)", "4"),
        ("round(2.5) + Math.floor(7/2)", "6"),
        ("ternary(gte(@prof, 3), 10, 20)", "10"),
        ("1d8[fire] + @mod", "1d8-1"),
        ("(@prof)d6", "3d6"),
        ("(floor(@prof / 2) + 1)d(2 * 3) + 2", "2d6+2"),
        ("(@prof - 3)d6 + 4", "4"),
        ("2@scale.monk.martial-arts", "2d8"),
        ("@scale.monk.martial-arts + 1", "1d8+1"),
        ("5 - (1d4 + 1) + 2D6", "2d6-1d4+4"),
        ("(1d6 + 1) * 2", "1d6*2+2"),
        ("2d20kh + 1d6x", "2d20kh+1d6!"),
    ],
)
def test_a_formula_is_worked_out(formula, result):
    assert str(value_of(formula)) == result


@pytest.mark.parametrize(
    "formula",
    [
        *("@nothing", "@loop", "1 +", "2(3)", "(2)3", "2floor(3)", "1/0", "(1,2)", "sqrt(4)", "fire", "x_0", "2 ** 9"),
        *("floor(1d6 / 2)", "1d6 * 1d6", "max(1d4, 2)", "(@mod)d6", "(1d4)d6", "1d6cs>4", "9999 * 9999", "1+" * 200),
    ],
)
def test_a_formula_that_cannot_be_worked_out_is_an_error(formula):
    with pytest.raises(FormulaError):
        value_of(formula)


def random_formula(random, depth):
    """Return a formula and its value."""
    if not depth:
        return random.choice([("@prof", 3), ("@mod", -1), ("@details.cr", Fraction(1, 2)), ("7", 7)])
    (left, a), (right, b) = random_formula(random, depth - 1), random_formula(random, random.randrange(depth))
    forms = [(f"({left} + {right})", a + b), (f"({left} - {right})", a - b), (f"{left} * {right}", a * b)]
    forms += [(f"max({left}, {right})", max(a, b)), (f"ceil({left} / 3)", ceil(Fraction(a) / 3))]
    return random.choice(forms)


def test_random_formulas_agree_with_arithmetic():
    random = Random(7)
    for _ in range(300):
        formula, value = random_formula(random, 3)
        assert value_of(formula).bonus == floor(value), formula


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<em>[[lookup @name lowercase]]{it}</em> is &amp;Reference[prone apply=false].", "sluice warden is prone."),
        ("[[lookup @flags.none]]{many}", "many"),
        ("a [[/save]] saving throw", "a DC 12 Dexterity saving throw"),
        ("[[/save wis dc=@abilities.cha.dc format=long]]", "DC 15 Wisdom saving throw"),
        ("[[/check ability=str skill=ath dc=14]]", "DC 14 Strength (Athletics)"),
        ("DC [[lookup @skills.ath.passive]]", "DC 13"),
        ("[[/damage average]] damage", "2d6 cold damage"),
        ("[[/damage 1d6+@prof fire & 1d4 type=acid|cold]]", "1d6+3 fire damage plus 1d4 acid or cold"),
        ("for [[/r 1d4 + @prof #rounds]] rounds", "for 1d4+3 rounds"),
        ("uses [[/item .hook000000000001]] or [[/item Dark Wave]]", "uses Hook or Dark Wave"),
        ("casts @UUID[Compendium.dnd5e.spells.Item.aB3dEfGh1jKlMn0p]{Mist}", "casts Mist"),
    ],
)
def test_dnd5e_macros_become_words(html, text):
    save = activity(
        "save", {"save.ability": ["dex"], "save.dc.calculation": "con", "damage.parts": [dice(2, 6, "cold")]}
    )
    feature = item("Spray", "feat", {"activities.a": save}, f"Now: {html}")
    assert Imported(dnd5e_actor({}, feature, weapon(_id="hook000000000001"))).texts["Spray"] == f"Now: {text}"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "@Damage[(2d6+4)[fire],1d6[persistent,acid]|options:x] damage",
            "2d6+4 fire damage plus 1d6 persistent acid damage",
        ),
        ("@Damage[(@actor.level)d4[cold]]", "3d4 cold"),
        ("@Damage[(2[splash])[acid]]", "2 acid splash"),
        ("@Damage[2d6[healing]] Hit Points", "2d6 Hit Points"),
        ("@Check[reflex|dc:20|basic]", "DC 20 basic Reflex"),
        ("@Check[type:will|dc:18|basic:false]", "DC 18 Will"),
        ("@Check[flat|dc:5]", "DC 5 flat check"),
        ("@Template[cone|distance:15]", "15-foot cone"),
        ("@Template[type:burst|distance:5]{a small burst}", "a small burst"),
        ("@UUID[Compendium.pf2e.conditionitems.Item.Prone]", "Prone"),
        ("@UUID[Compendium.pf2e.conditionitems.Item.Slowed]{Slowed 1}", "Slowed 1"),
        ("@Localize[PF2E.NPC.Abilities.Glossary.ImprovedGrab]", "See the rules for Improved Grab."),
        ("[[/act escape dc=21]]", "Escape (DC 21)"),
        ("[[/r {3d6}[acid]]] damage", "3d6 acid damage"),
        ('<span data-pf2-check="reflex" data-pf2-dc="20">basic Reflex</span>', "DC 20 basic Reflex"),
    ],
)
def test_pf2e_macros_become_words(html, text):
    assert Imported(pf2e_actor({}, action("Gush", f"<p>Now: {html}</p>"))).texts["Gush"] == f"Two actions.\nNow: {text}"

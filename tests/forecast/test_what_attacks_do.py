"""The tray's chance of hurting, which attack a forecast uses, and why it says that one does nothing."""

import pytest

from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.damage.hit import Part
from gritkeeper.forecast.exact import duel
from gritkeeper.forecast.hit_chance import chance
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.simulation import simulate
from tests.forecasts import attack, last, question
from tests.table import profile, profile_of


def in_tray(attacker, target, **asked):
    asked = question(attacker, target, **asked)
    return chance(asked.fight, asked.rulesets(), 1, attacker.attacks[0], 2)


def remarks(*profiles, **asked):
    return last(simulate(question(*profiles, **asked), 10)).remarks


def hero(damage, **more):
    return profile("A", side="party", attacks=attack(damage, **more))


def stressed(name, side="party", damage="4", **stats):
    return profile_of("stress-wounds", name, side, attack(damage, tn=2), **{"vitality": 2} | stats)


def wounds(who, count):
    return RunAction(action="wound", targets=(who,), inputs={"amount": count})


def test_armor_that_only_erodes_is_no_hurt():
    assert in_tray(hero("1d8"), profile("T", hits=30, grit=0, dr=4)) == (
        "hurt 50%",
        "On T: 50% to cost it health, and 0% to drop it",
    )


@pytest.mark.parametrize(
    "target",
    [
        profile_of("armor-points", "T", hp=30, ap=4, ac=1),
        profile_of("typed-damage", "T", hp=30, ablative=[{"name": "Ward", "value": 4}]),
    ],
)
def test_armor_that_is_spent_is_no_hurt(target):
    said = in_tray(hero("1d8"), target, house={"typed-damage": {"ablative_stops_all": True}})[0]
    assert said == {"armor-points": "hurt 50%", "typed-damage": "hurt 25%"}[target.ruleset]


def test_an_attack_that_heals_is_no_damage():
    heal, target = {"name": "Patch", "damage": "+1d6+20"}, profile("T", hits=10, grit=0)
    medic = profile("Medic", side="party", attacks=[heal])
    assert in_tray(medic, target) == ("", "")
    assert "Medic can only heal, and healing is left out." in remarks(medic, target)
    armed = profile("Medic", side="party", attacks=[heal, *attack("5")])
    assert last(duel(question(armed, target), 2)).down_in_round == [0, 1]


def test_a_tag_reaches_the_rules():
    golem = stressed("T", "enemy", dr=9)
    said = [in_tray(stressed("A", damage=damage, might=1), golem)[0] for damage in ("4 fire", "4 fire magical")]
    assert said == ["~hurt 0%", "~hurt 33%"]


def test_an_attacker_with_no_dice_is_not_blamed_on_defences():
    said = remarks(stressed("Wren", might=2), stressed("Ogre", "enemy"), then=[wounds(1, 2)])
    assert said == ["Wren's Blow cannot hit, since Wren rolls 0 dice: Might 2 − Wounds 2."]


def test_a_die_of_ones_own_is_used_and_is_no_guess():
    assert in_tray(stressed("A", might=1, die=8), stressed("T", "enemy"))[0] == "hurt 50%"


def test_an_attacker_with_no_dice_is_named_once_and_one_with_the_same_weapon_is_not():
    fight = (
        stressed("Ana", might=3),
        stressed("Wren", might=2),
        stressed("Ogre", "enemy"),
        stressed("Imp", "enemy", dr=1),
    )
    assert remarks(*fight, then=[wounds(2, 2)]) == [
        "Wren's Blow cannot hit, since Wren rolls 0 dice: Might 2 − Wounds 2."
    ]


def test_an_attack_that_always_misses_or_deals_nothing_is_not_blamed_on_defences():
    assert (
        remarks(hero("1d6"), profile_of("armor-points", "T", hp=9, ac=30))[-1] == "A's Blow cannot hit T on any roll."
    )
    assert remarks(hero("1d4-4"), profile("T", grit=0))[-1] == "A's Blow deals no damage."
    deflects = {"grit": {"odds": {"deflect": 100, "solid": 0, "clean": 0, "punishing": 0}}}
    assert remarks(hero("5"), profile("T", grit=0, attacks=attack("9")), house=deflects) == [
        "T's Blow never hurts A, on your guess at the odds of the players' bands."
    ]


def test_a_hit_that_takes_someone_down_from_their_last_wound_is_not_called_stopped():
    assert remarks(stressed("A", damage="9", might=2), stressed("T", "enemy"), then=[wounds(2, 3)]) == []


def typed(name, side="enemy", attacks=(), **stats):
    return profile_of("typed-damage", name, side, attacks, **stats)


def test_an_enemy_that_is_knocked_unconscious_is_down_and_ends_the_fight():
    attacker, target = typed("A", "party", attack("96"), hp=10), typed("T", hp=100)
    asked = question(attacker, target, sure=frozenset({1}))
    assert (last(simulate(asked, 10)).won_in, last(duel(asked, 2)).down_in_round) == ({1: 10}, [1])
    assert in_tray(attacker, target)[0] == "drop 50%"


def test_a_party_that_is_unconscious_has_lost():
    hit = DealDamage(targets=(DamageTarget(who=1),), hit=(Part(amount=96),))
    outlook = last(simulate(question(typed("A", "party", hp=100), typed("T", hp=9), then=[hit]), 10))
    assert summary.of_outlook(outlook) == "This fight is decided: the party is down."


@pytest.mark.parametrize(
    ("abilities", "expected"), [([], (0, 10)), ([{"name": "Ash", "effect": "absorb", "type": "fire"}], (10, 0))]
)
def test_one_who_is_unconscious_still_takes_ticks(abilities, expected):
    """The fight lasts four rounds, in which Burning 2 takes A from 4 HP to 0, or to 10 if A absorbs it."""
    profiles = typed("A", "party", hp=100), typed("B", "party", attack("5"), hp=9), typed("T", hp=19)
    then = [
        ApplyCondition(targets=(1,), name="Burning", amount=2),
        EditCombatant(who=1, profile=typed("A", "party", hp=100, abilities=abilities)),
        DealDamage(targets=(DamageTarget(who=1),), hit=(Part(amount=96),)),
    ]
    fate = last(simulate(question(*profiles, then=then, sure=frozenset({2})), 10)).fates[1]
    assert (fate.left["HP"].mean.value, fate.downs) == expected


def test_a_hit_under_light_inflicts_no_condition():
    attacker = profile_of("armor-thresholds", "A", "party", attack("10 fire", condition="Burning"), light=1, heavy=2)
    for light, wins in ((2, 0), (1, 1)):
        target = profile_of("armor-thresholds", "T", evasion=9, light=light, heavy=4)
        assert last(simulate(question(attacker, target), 10)).wins.value == wins

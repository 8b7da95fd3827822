"""The tray's chance of hurting, which attack a forecast uses, and why it says that one does nothing."""

import pytest

from gritkeeper.domain.commands.pools import Act
from gritkeeper.forecast.chance import chance
from gritkeeper.forecast.exact import duel
from gritkeeper.forecast.simulation import simulate
from tests.forecasts import attack, last, question
from tests.table import profile, profile_of


def in_tray(attacker, target, **asked):
    asked = question(attacker, target, **asked)
    return chance(asked.fight, asked.games(), 1, attacker.attacks[0], 2)


def remarks(*profiles, **asked):
    return last(simulate(question(*profiles, **asked), 10)).remarks


def hero(damage, **more):
    return profile("A", side="party", attacks=attack(damage, **more))


def stressed(name, side="party", damage="4", **stats):
    return profile_of("stress-wounds", name, side, attack(damage, tn=2), **{"vitality": 2} | stats)


def wounds(who, count):
    return Act(action="wound", targets=(who,), inputs={"amount": count})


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

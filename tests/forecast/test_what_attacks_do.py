"""The tray's chance of hurting, which attack a forecast uses, and why it says that one does nothing."""

import pytest

from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.simulation import simulate
from tests.forecasts import final_result, make_request, one_attack
from tests.hit_chances import describe_hit_chances
from tests.table import grit_profile, make_profile


def tray_texts(attacker, target, **options):
    request = make_request(attacker, target, **options)
    return describe_hit_chances(request.fight, request.rules, 1, attacker.attacks[0], 2)


def warnings_of(*profiles, **options):
    return final_result(simulate(make_request(*profiles, **options), 10)).warnings


def grit_attacker(damage, **more):
    return grit_profile("A", side="party", attacks=one_attack(damage, **more))


def stress_profile(name, side="party", damage="4", **stats):
    return make_profile("stress-wounds", name, side, one_attack(damage, tn=2), **{"vitality": 2} | stats)


def add_wounds(who, count):
    return RunAction(action="wound", targets=(who,), inputs={"amount": count})


def test_a_hit_that_only_erodes_armor_does_not_count_as_hurting():
    assert tray_texts(grit_attacker("1d8"), grit_profile("T", hits=30, grit=0, dr=4)) == (
        "hurt 50%",
        "On T: 50% to cost it health, and 0% to drop it",
    )


@pytest.mark.parametrize(
    "target",
    [
        make_profile("armor-points", "T", hp=30, ap=4, ac=1),
        make_profile("typed-damage", "T", hp=30, ablative=[{"name": "Ward", "value": 4}]),
    ],
)
def test_a_hit_that_only_spends_armor_does_not_count_as_hurting(target):
    text = tray_texts(grit_attacker("1d8"), target, house={"typed-damage": {"ablative_stops_all": True}})[0]
    assert text == {"armor-points": "hurt 50%", "typed-damage": "hurt 25%"}[target.ruleset]


def test_an_attack_that_heals_is_no_damage():
    heal, target = {"name": "Patch", "damage": "+1d6+20"}, grit_profile("T", hits=10, grit=0)
    medic = grit_profile("Medic", side="party", attacks=[heal])
    assert tray_texts(medic, target) == ("", "")
    assert "Medic can only heal, and healing is left out." in warnings_of(medic, target)
    armed = grit_profile("Medic", side="party", attacks=[heal, *one_attack("5")])
    assert final_result(against_one_target(make_request(armed, target), 2)).down_in_round == [0, 1]


def test_a_tag_reaches_the_rules():
    golem = stress_profile("T", "enemy", dr=9)
    text = [
        tray_texts(stress_profile("A", damage=damage, might=1), golem)[0] for damage in ("4 fire", "4 fire magical")
    ]
    assert text == ["~hurt 0%", "~hurt 33%"]


def test_an_attacker_with_no_dice_is_not_blamed_on_defences():
    text = warnings_of(stress_profile("Wren", might=2), stress_profile("Ogre", "enemy"), then=[add_wounds(1, 2)])
    assert text == ["Wren's Blow cannot hit, since Wren rolls 0 dice: Might 2 − Wounds 2."]


def test_a_die_of_ones_own_is_used_and_is_no_guess():
    assert tray_texts(stress_profile("A", might=1, die=8), stress_profile("T", "enemy"))[0] == "hurt 50%"


def test_an_attacker_with_no_dice_is_named_once_and_one_with_the_same_weapon_is_not():
    fight = (
        stress_profile("Ana", might=3),
        stress_profile("Wren", might=2),
        stress_profile("Ogre", "enemy"),
        stress_profile("Imp", "enemy", dr=1),
    )
    assert warnings_of(*fight, then=[add_wounds(2, 2)]) == [
        "Wren's Blow cannot hit, since Wren rolls 0 dice: Might 2 − Wounds 2."
    ]


def test_an_attack_that_always_misses_or_deals_nothing_is_not_blamed_on_defences():
    assert (
        warnings_of(grit_attacker("1d6"), make_profile("armor-points", "T", hp=9, ac=30))[-1]
        == "A's Blow cannot hit T on any roll."
    )
    assert warnings_of(grit_attacker("1d4-4"), grit_profile("T", grit=0))[-1] == "A's Blow deals no damage."
    deflects = {"grit": {"odds": {"deflect": 100, "solid": 0, "clean": 0, "punishing": 0}}}
    assert warnings_of(grit_attacker("5"), grit_profile("T", grit=0, attacks=one_attack("9")), house=deflects) == [
        "T's Blow never hurts A, on your guess at the odds of the players' bands."
    ]


def test_a_hit_that_takes_someone_down_from_their_last_wound_is_not_called_stopped():
    assert (
        warnings_of(stress_profile("A", damage="9", might=2), stress_profile("T", "enemy"), then=[add_wounds(2, 3)])
        == []
    )


def typed_profile(name, side="enemy", attacks=(), **stats):
    return make_profile("typed-damage", name, side, attacks, **stats)


def test_an_enemy_that_is_knocked_unconscious_is_down_and_ends_the_fight():
    attacker, target = typed_profile("A", "party", one_attack("96"), hp=10), typed_profile("T", hp=100)
    request = make_request(attacker, target, always_hit={1})
    assert (final_result(simulate(request, 10)).won_in, final_result(against_one_target(request, 2)).down_in_round) == (
        {1: 10},
        [1],
    )
    assert tray_texts(attacker, target)[0] == "drop 50%"


def test_a_party_that_is_unconscious_has_lost():
    hit = DealDamage(targets=(DamageTarget(who=1),), hit=(DamagePart(amount=96),))
    result = final_result(
        simulate(make_request(typed_profile("A", "party", hp=100), typed_profile("T", hp=9), then=[hit]), 10)
    )
    assert summary.describe_simulation(result) == "This fight is decided: the party is down."


@pytest.mark.parametrize(
    ("abilities", "expected"), [([], (0, 10)), ([{"name": "Ash", "effect": "absorb", "type": "fire"}], (10, 0))]
)
def test_one_who_is_unconscious_still_takes_ticks(abilities, expected):
    """The fight lasts four rounds, in which Burning 2 takes A from 4 HP to 0, or to 10 if A absorbs it."""
    profiles = (
        typed_profile("A", "party", hp=100),
        typed_profile("B", "party", one_attack("5"), hp=9),
        typed_profile("T", hp=19),
    )
    then = [
        ApplyCondition(targets=(1,), name="Burning", amount=2),
        EditCombatant(who=1, profile=typed_profile("A", "party", hp=100, abilities=abilities)),
        DealDamage(targets=(DamageTarget(who=1),), hit=(DamagePart(amount=96),)),
    ]
    combatant = final_result(simulate(make_request(*profiles, then=then, always_hit={2}), 10)).combatants[1]
    assert (combatant.left["HP"].mean.value, combatant.times_down) == expected


def test_a_hit_under_light_inflicts_no_condition():
    attacker = make_profile(
        "armor-thresholds", "A", "party", one_attack("10 fire", condition="Burning"), light=1, heavy=2
    )
    for light, wins in ((2, 0), (1, 1)):
        target = make_profile("armor-thresholds", "T", evasion=9, light=light, heavy=4)
        assert final_result(simulate(make_request(attacker, target), 10)).wins.value == wins

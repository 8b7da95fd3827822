"""In Typed Damage, an item's attacks, armor and abilities are all unequipped and equipped together."""

import pytest

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.fight.weapons import usable_attacks
from gritkeeper.domain.values import copy_with
from gritkeeper.forecast.request import ForecastRequest
from tests.table import log_text, make_profile

RULESET_ID = "typed-damage"
KIRA = {
    "hp": 100,
    "deflection": 10,
    "ablative": [{"name": "Dragon mail", "value": 10}, {"name": "Ward", "value": 2}],
    "deflectors": [{"name": "dragon MAIL", "percent": 40}],
    "abilities": [
        {"name": "Dragon mail", "source": "item", "effect": "resist", "type": "fire", "percent": 50},
        {"name": "Flame sword", "source": "item", "effect": "resist", "type": "cold", "percent": 25},
    ],
    "attacks": [{"name": "Flame sword", "damage": "1d8 fire"}, {"name": "Fist", "damage": "1d2"}],
}


@pytest.fixture
def kira(table):
    table.add_in_game(RULESET_ID, "Kira", side="party", **KIRA)
    table.add_in_game(RULESET_ID, "Imp", hp=9)
    table.begin()
    return table


def attacks(table):
    return [attack.name for attack in usable_attacks(table.encounter.rulesets, table.fight, table.who("Kira"))]


def test_unequipped_armor_neither_soaks_nor_deflects_nor_resists_until_it_is_equipped(kira):
    kira.hit("Kira", 4)
    kira.act("Kira", "revoke", name="Dragon mail")
    gauges = kira.ruleset("Kira").display.gauges(kira.target("Kira"))
    assert [(gauge.value, gauge.full) for gauge in gauges] == [(0, 0), (2, 2), (10, 10), (99, 100)]
    kira.hit("Kira", "22 fire")
    assert (kira.pools("Kira").hp, kira.pools("Kira").ablative) == (81, (6, 0))
    kira.act("Kira", "equip", name="dragon mail")
    kira.hit("Kira", "26 fire")
    assert (kira.pools("Kira").hp, kira.pools("Kira").ablative) == (76, (0, 0))


def test_an_unequipped_weapon_does_not_attack_in_a_fight_or_a_forecast(kira):
    kira.act("Kira", "revoke", name="Flame sword")
    assert attacks(kira) == ["Fist"]
    choice = ForecastRequest(kira.fight, kira.campaign.rules).attack_choices[kira.who("Kira")]
    assert [attack.name for attack in choice.used.values()] == ["Fist"]
    kira.encounter.undo()
    assert attacks(kira) == ["Flame sword", "Fist"]


def test_an_item_needs_no_ability_and_an_attack_can_name_its_item(table):
    bash = {"name": "Bash", "damage": "1d4", "item": "Shield"}
    table.add_in_game(RULESET_ID, "Kira", attacks=[bash], hp=50, deflectors=[{"name": "Shield", "percent": 50}])
    assert "Loses: Shield" in log_text(table.act("Kira", "revoke", name="Shield"))
    table.hit("Kira", 10)
    assert (attacks(table), table.pools("Kira").hp) == ([], 40)


def test_an_item_stays_unequipped_through_an_edit_and_into_the_next_fight(table):
    table.add_statblocks(make_profile(RULESET_ID, "Kira", side="party", **KIRA))
    table.open_new_encounter("First")
    table.begin()
    table.act("Kira", "revoke", name="Fist")
    profile = table.fight.profiles[table.who("Kira")]
    table.do(EditCombatant(who=table.who("Kira"), profile=copy_with(profile, stats=copy_with(profile.stats, hp=90))))
    carry_over.end_fight(table.encounter)
    table.open_new_encounter("Second")
    assert attacks(table) == ["Flame sword"]


def test_an_item_of_several_parts_is_listed_once_as_missing(kira):
    kira.act("Kira", "revoke", name="Dragon mail")
    assert kira.ruleset("Kira").display.hidden_losses(kira.target("Kira")) == ("without Dragon mail",)


@pytest.mark.parametrize(("meets_armor", "hp", "ablative"), [(False, 80, (10, 2)), (True, 96, (0, 0))])
def test_a_house_rule_lets_ticks_meet_armor(kira, meets_armor, hp, ablative):
    kira.set_house_rules(RULESET_ID, ticks_meet_armor=meets_armor)
    kira.apply_condition("Kira", "Bleeding", amount=20)
    kira.next_turns(2)
    assert (kira.pools("Kira").hp, kira.pools("Kira").ablative) == (hp, ablative)


@pytest.mark.parametrize("hp", [100, 90])
def test_a_new_attack_is_equipped_though_a_deleted_one_of_its_name_was_not(kira, hp):
    who, profile = kira.who("Kira"), kira.fight.profiles[kira.who("Kira")]
    kira.act("Kira", "revoke", name="Fist")
    without_fist = copy_with(profile, attacks=profile.attacks[:1], stats=copy_with(profile.stats, hp=hp))
    kira.do(EditCombatant(who=who, profile=without_fist))
    kira.do(EditCombatant(who=who, profile=copy_with(without_fist, attacks=profile.attacks)))
    assert attacks(kira) == ["Flame sword", "Fist"]


def test_a_statblock_forgets_that_a_deleted_attack_was_unequipped(table):
    profile = make_profile(RULESET_ID, "Kira", side="party", **KIRA)
    table.add_statblocks(profile)
    table.begin()
    table.act("Kira", "revoke", name="Fist")
    carry_over.end_fight(table.encounter)
    table.edit_statblock("Kira", copy_with(profile, attacks=profile.attacks[:1]))
    table.edit_statblock("Kira", profile)
    table.open_new_encounter()
    assert attacks(table) == ["Flame sword", "Fist"]

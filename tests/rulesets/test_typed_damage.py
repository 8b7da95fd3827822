import pytest

from tests.table import log_text


def ability(effect, percent=None, name=None):
    return {"name": name or effect, "effect": effect, "type": "fire", "percent": percent}


@pytest.mark.parametrize(
    ("d20", "inputs", "hits"),
    [
        (10, {"stat": 4}, True),
        (9, {"stat": 4}, False),
        (9, {"stat": 4, "modifier": 1}, True),
        (11, {"defence": 0}, True),
        (1, {"stat": 99}, False),
        (20, {"defence": 99}, True),
    ],
)
def test_an_attack_hits_on_11_or_a_natural_20(table, d20, inputs, hits):
    table.add_in_game("typed-damage", "Golem", hp=50, defence=3)
    table.hit("Golem", 5, action="attack", d20=d20, **inputs)
    assert table.pools("Golem").hp == (45 if hits else 50)


@pytest.mark.parametrize(
    ("abilities", "damage", "change"),
    [
        ([ability("absorb", 30), ability("absorb", 60), ability("vulnerable", 500)], "9 fire", 2 - 1),
        ([ability("absorb", 50), ability("immune")], "20 fire", 5),
        ([ability("absorb", 90)], "8 fire", 3 - 1),
        ([ability("absorb", 90)], "9 fire", 4 - 1),  # of 4.5, and not of 4
        ([ability("immune")], "9 fire + 1", -1),
        ([ability("immune")], "1 cold + 9 fire", -1),
        ([ability("resist", 200), ability("vulnerable", 75)], "20 fire", -10),
    ],
)
def test_abilities_apply_to_what_deflection_leaves(table, abilities, damage, change):
    table.add_in_game("typed-damage", "Imp", hp=100, deflection=20, deflectors=[{"percent": 30}], abilities=abilities)
    table.hit("Imp", 100)
    table.hit("Imp", damage)
    assert table.pools("Imp").hp == 50 + change


def test_absorbed_healing_is_capped_before_the_harm_comes_off(table):
    table.add_in_game("typed-damage", "Imp", hp=100, abilities=[ability("absorb", 50)])
    table.hit("Imp", "20 fire")
    assert table.pools("Imp").hp == 90


@pytest.mark.parametrize("cap", [50, 90])
def test_the_house_cap_also_caps_deflection(table, cap):
    table.set_house_rules("typed-damage", cap=cap)
    table.add_in_game("typed-damage", "Golem", hp=100, deflection=95)
    table.hit("Golem", 100)
    assert table.pools("Golem").hp == cap


@pytest.mark.parametrize(("amount", "conditions"), [(None, ["Poisoned"]), (0, ["Poisoned"]), (1, [])])
def test_poisoned_is_blocked_only_when_it_would_tick(table, amount, conditions):
    table.add_in_game("typed-damage", "Golem", hp=9, abilities=[ability("immune") | {"type": "poison"}])
    table.apply_condition("Golem", "Poisoned", amount=amount)
    assert table.conditions("Golem") == conditions


def test_only_pools_that_recharge_come_back(table):
    table.add_in_game("typed-damage", "Kira", hp=50, ablative=[{"value": 5}, {"value": 9, "recharges": False}])
    table.set_house_rules("typed-damage", ablative_stops_all=True)
    table.hit("Kira", 8)
    table.act("Kira", "recharge")
    assert (table.pools("Kira").hp, table.pools("Kira").ablative) == (50, (5, 6))


def test_an_item_counts_only_while_it_is_equipped(table):
    table.add_in_game("typed-damage", "Kira", hp=100, abilities=[ability("immune", name="Cloak")])
    table.act("Kira", "revoke", name="Cloak")
    table.hit("Kira", "10 fire")
    table.act("Kira", "equip", name="Cloak")
    table.hit("Kira", "10 fire")
    assert table.pools("Kira").hp == 90


def test_full_absorption_gained_later_makes_the_tick_heal_and_blocks_another(table):
    table.add_in_game("typed-damage", "Kira", hp=100)
    table.begin()
    table.apply_condition("Kira", "Burning", amount=4)
    table.apply_condition("Kira", "Poisoned")
    table.next_turns(2)
    table.act("Kira", "grant", ability=ability("absorb"))
    assert "not applied: absorbs all fire" in log_text(table.apply_condition("Kira", "Burning", amount=9))
    table.next_turns(1)
    assert table.pools("Kira").hp == 100 - 4 - 4 + 4


@pytest.mark.parametrize(("absorb", "warned"), [(25, True), (50, False)])
def test_the_editor_is_warned_of_an_absorption_that_makes_things_worse(table, absorb, warned):
    table.add_in_game("typed-damage", "Imp", hp=10, abilities=[ability("resist", 50), ability("absorb", absorb)])
    assert bool(table.ruleset("Imp").forms.stat_advice(table.target("Imp").stats)) == warned


def test_hp_that_are_left_empty_are_five_times_con(table):
    table.add_in_game("typed-damage", "Kael", con=18)
    table.add_in_game("typed-damage", "Imp", con=18, hp=7)
    assert (table.pools("Kael").hp, table.pools("Imp").hp) == (90, 7)

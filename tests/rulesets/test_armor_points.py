import pytest

from gritkeeper.domain.values import Refusal
from tests.table import log_text


@pytest.fixture
def knight(table):
    table.add_in_game("armor-points", "Knight", side="party", hp=20, ac=15, ap=10, shield_ap=4, con=-3, fine_motor=2)
    return table


@pytest.mark.parametrize(
    ("size", "ap", "cost"),
    [
        ("tiny", 10, 74),
        ("small", 10, 84),
        ("medium", 10, 99),
        ("large", 14, 113),
        ("huge", 18, 123),
        ("massive", 22, 198),
        ("gargantuan", 34, 594),
    ],
)
def test_armor_has_the_ap_and_cost_of_its_size(table, size, ap, cost):
    table.add_in_game("armor-points", "Beast", hp=5, size=size)
    assert f"{ap} AP, {cost} coins" in log_text(table.act("Beast", "equip", size=size, ap=10, cost=99))
    assert (table.target("Beast").stats.ap, table.pools("Beast").ap) == (ap, ap)


@pytest.mark.parametrize("size", ["small", "huge"])
def test_armor_of_a_size_that_does_not_fit_is_priced_but_refused(knight, size):
    with pytest.raises(Refusal, match=r"AP, \d+ coins\. It does not fit: a Medium creature wears Medium or Large"):
        knight.act("Knight", "equip", size=size, ap=10, cost=100)


def test_a_new_shield_has_all_its_ap_and_the_armor_keeps_its_damage(knight):
    knight.hit("Knight", 9)
    knight.act("Knight", "equip", piece="shield", size="large", ap=3)
    assert (knight.pools("Knight").ap, knight.target("Knight").stats.total_ap) == (5 + 7, 17)


def test_hourly_rates_are_never_below_0_and_a_smith_mends_the_rest(knight):
    knight.hit("Knight", 17)
    knight.act("Knight", "rest", hours=8)
    knight.act("Knight", "repair", hours=2)
    assert (knight.pools("Knight").hp, knight.pools("Knight").ap) == (17, 6)
    assert "about 8 coins and 2 hours" in log_text(knight.act("Knight", "smith"))
    with pytest.raises(Refusal, match="no AP to mend"):
        knight.act("Knight", "smith")


def test_death_saves_need_a_wound_and_end_when_stable_dead_or_healed(knight):
    knight.begin()
    assert knight.hit("Knight", 50).lines[0].offer is None
    with pytest.raises(Refusal, match="without a wound"):
        knight.act("Knight", "death_save", roll=12)
    assert knight.act("Knight", "wound").lines[0].offer.action == "death_save"
    knight.act("Knight", "death_save", roll=12)
    knight.act("Knight", "death_save", roll=3, fate="stable")
    assert (knight.pools("Knight").death_rolls, knight.pools("Knight").death_saves_due) == ((12, 3), False)
    knight.act("Knight", "heal", amount=1)
    knight.hit("Knight", 1)
    assert (knight.pools("Knight").death_rolls, knight.pools("Knight").death_saves_due) == ((), True)
    knight.act("Knight", "death_save", fate="dead")
    knight.act("Knight", "heal", amount=5)
    assert knight.pools("Knight").hp == 0


def test_a_miss_a_hit_for_0_and_a_negated_hit_read_differently(knight):
    assert "14 misses AC 15" in log_text(knight.hit("Knight", 5, action="attack", roll=14))
    assert "Hit (0 points): deals nothing" in log_text(knight.hit("Knight", 0, action="attack", roll=15))
    assert "saves: negated" in log_text(knight.hit("Knight", 5, save={"total": 9, "dc": 9, "success": "none"}))


def test_the_dead_are_labelled_dead_and_only_someone_else_repairs_their_armor(table):
    table.add_in_game("armor-points", "Nia", hp=1, ap=9, fine_motor=5)
    table.hit("Nia", 99)
    table.act("Nia", "death_save", fate="dead")
    assert table.ruleset("Nia").display.down_state(table.target("Nia")) == "Dead"
    with pytest.raises(Refusal, match="The dead mend nothing"):
        table.act("Nia", "repair", hours=2)
    table.act("Nia", "repair", hours=2, fine_motor=3)
    assert table.pools("Nia").ap == 8


def test_an_attack_that_only_inflicts_a_condition_needs_no_damage(table):
    table.add_in_game(
        "armor-points", "Spider", hp=9, attacks=[{"name": "Web", "condition": "Restrained", "save": "STR"}]
    )
    assert table.fight.profiles[table.who("Spider")].attacks[0].damage == "0"

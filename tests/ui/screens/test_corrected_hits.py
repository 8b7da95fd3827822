"""A corrected hit ends as it would have if it had been dealt that way at the table."""

import pytest

from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import DamagePart


def one_attack(name, damage, **fields):
    return {"attacks": [{"name": name, "damage": damage, **fields}]}


def enter(gm, *lines):
    for line in lines:
        gm.type(line)
        gm.press("Return")


def change_attacker(gm, name):
    """Choose the attacker in the open correction. None is the environment."""
    gm.editor("by").write(gm.who(name) if name else 0)


def confirm(gm):
    gm.click_button("Correct it")
    assert gm.dialog is None


def last_target(gm):
    return list(gm.encounter.log.entries(1).values())[-1].command.targets[0]


def correct_statblock(gm, name, stats=None, first_attack=None):
    """Start a correction of the entry that added this combatant, and leave it open."""
    entries = gm.encounter.log.entries(1)
    gm.view_past(next(number for number, entry in entries.items() if entry.lines and entry.lines[0].name == name))
    gm.press("E")
    form = gm.form
    form.write({"stats": stats or {}})
    if first_attack:
        form.editor("attacks").write([form.editor("attacks").read()[0] | first_attack])
        form.changed.emit()


@pytest.fixture
def typed_damage(gm):
    gm.add_in_game("typed-damage", "Ana", side="party", hp=100, **one_attack("Sword", "8", stat=2))
    gm.add_in_game("typed-damage", "Bo", side="party", hp=100, **one_attack("Sword", "8", stat=-3))
    gm.add_in_game("typed-damage", "Rat", hp=40, defence=1)
    gm.add_in_game("typed-damage", "Knight", hp=40, defence=6)
    gm.begin()
    return gm


@pytest.fixture(params=["current format", "format 1"])
def hit_rat(request, typed_damage):
    """Ana has hit the Rat for 8. Format 1 stored the target's defence with the hit, and later formats do not."""
    if request.param == "current format":
        enter(typed_damage, "/sword @rat", "10")
        assert "defence" not in last_target(typed_damage).inputs
    else:
        target = DamageTarget(who=typed_damage.who("Rat"), action="attack", inputs={"d20": 10, "stat": 2, "defence": 1})
        typed_damage.encounter.execute(
            DealDamage(targets=(target,), hit=(DamagePart(amount=8),), by=typed_damage.who("Ana"), weapon="Sword")
        )
    assert typed_damage.pools("Rat").hp == 32
    return typed_damage


def test_a_moved_hit_is_checked_against_the_new_targets_defence(hit_rat):
    hit_rat.press("Z")
    hit_rat.pick_option("Target", "Knight")
    confirm(hit_rat)
    assert (hit_rat.pools("Rat").hp, hit_rat.pools("Knight").hp) == (40, 40)
    assert "10 + 2 − 6 = 6, which misses" in hit_rat.log()[0]


def test_an_added_target_has_its_own_defence(hit_rat):
    hit_rat.press("Z")
    hit_rat.click_button("Add a target")
    confirm(hit_rat)
    assert (hit_rat.pools("Rat").hp, hit_rat.pools("Knight").hp) == (32, 40)


def test_a_hit_is_checked_against_a_corrected_defence(hit_rat):
    correct_statblock(hit_rat, "Rat", {"defence": 6})
    confirm(hit_rat)
    assert hit_rat.pools("Rat").hp == 40


def test_a_hit_takes_the_new_attackers_stat(hit_rat):
    hit_rat.press("Z")
    change_attacker(hit_rat, "Bo")
    confirm(hit_rat)
    assert "10 − 3 − 1 = 6, which misses" in hit_rat.log()[0]


def test_a_hit_takes_a_corrected_attacks_stat(hit_rat):
    correct_statblock(hit_rat, "Ana", first_attack={"stat": 0})
    confirm(hit_rat)
    assert (hit_rat.pools("Rat").hp, last_target(hit_rat).inputs["stat"]) == (40, 0)


def test_a_defence_that_the_gm_typed_stays(typed_damage):
    enter(typed_damage, "/sword @rat")
    typed_damage.type("10")
    typed_damage.widget("Their stat").setText("0")
    typed_damage.press("Return")
    correct_statblock(typed_damage, "Rat", {"defence": 6})
    confirm(typed_damage)
    assert (typed_damage.pools("Rat").hp, last_target(typed_damage).inputs["defence"]) == (32, 0)


@pytest.fixture
def armor_points(gm):
    gm.add_in_game("armor-points", "Ana", side="party", hp=20, **one_attack("Sword", "1d8", to_hit=4))
    gm.add_in_game(
        "armor-points", "Mage", side="party", hp=20, **one_attack("Fire", "2d6", save="DEX", dc=25, success="none")
    )
    gm.add_in_game("armor-points", "Orc", hp=20, ac=15)
    gm.add_in_game("armor-points", "Rat", hp=20, ac=10, dex_save=30)
    gm.begin()
    return gm


def fire_at(gm, name, *answers):
    gm.attack("Mage", name)
    enter(gm, *answers)


def test_a_save_that_the_app_rolled_takes_the_new_targets_bonus(armor_points):
    fire_at(armor_points, "Orc", "7")
    face = last_target(armor_points).inputs["save"]["total"]
    armor_points.press("Z")
    armor_points.pick_option("Target", "Rat")
    confirm(armor_points)
    assert (last_target(armor_points).inputs["save"]["total"], last_target(armor_points).rolled) == (
        face + 30,
        f"1d20+30: {face} +30",
    )
    assert (armor_points.pools("Orc").hp, armor_points.pools("Rat").hp) == (20, 20)


def test_a_save_is_checked_against_a_corrected_dc(armor_points):
    fire_at(armor_points, "Orc", "7")
    assert armor_points.pools("Orc").hp == 13
    correct_statblock(armor_points, "Mage", first_attack={"dc": 1})
    confirm(armor_points)
    assert armor_points.pools("Orc").hp == 20


def test_a_total_rolled_at_the_table_is_kept_with_a_warning(armor_points):
    enter(armor_points, "/sword @rat", "12", "5")
    correct_statblock(armor_points, "Ana", first_attack={"to_hit": 1})
    assert (
        "would now be rolled with 1d20+1, and not 1d20+4. Its result of 12 is kept."
        in armor_points.correction_preview()
    )
    confirm(armor_points)
    assert armor_points.pools("Rat").hp == 15


def test_a_miss_stays_an_attack_from_an_attacker_who_lacks_the_weapon(armor_points):
    enter(armor_points, "/sword @orc", "12")
    armor_points.press("Z")
    change_attacker(armor_points, "Mage")
    confirm(armor_points)
    assert "12 misses AC 15" in armor_points.log()[0]
    armor_points.press("Z")
    armor_points.pick_option("Target", "Rat")
    assert "never rolled" in armor_points.correction_preview()


def test_a_defence_is_checked_against_the_new_attackers_tn_and_conditions(gm):
    gm.add_in_game("stress-wounds", "Ogre", vitality=4, **one_attack("Club", "6", tn=4, condition="Prone"))
    gm.add_in_game("stress-wounds", "Imp", vitality=4, **one_attack("Club", "6", tn=3))
    gm.add_in_game("stress-wounds", "Vex", side="party", vitality=3, agility=3)
    gm.begin()
    gm.attack("Ogre", "Vex")
    gm.press("1")
    enter(gm, "3")
    assert (gm.pools("Vex").stress, gm.chips("Vex")) == (12, ["Prone"])
    gm.press("Z")
    change_attacker(gm, "Imp")
    confirm(gm)
    assert (gm.pools("Vex").stress, last_target(gm).inputs["tn"], last_target(gm).inputs.get("riders")) == (15, 3, None)


@pytest.fixture
def armor_thresholds(gm):
    gm.add_in_game(
        "armor-thresholds", "Kara", side="party", light=2, heavy=4, **one_attack("Torch", "12", condition="Prone")
    )
    gm.add_in_game("armor-thresholds", "Bo", side="party", light=2, heavy=4)
    gm.add_in_game("armor-thresholds", "Goblin", evasion=9, light=2, heavy=4, hp=9)
    gm.begin()
    return gm


def hit_from_the_environment(gm, line):
    gm.choose_attacker("Environment")
    enter(gm, line)


def test_evasion_applies_to_a_plain_number_only_while_it_is_from_a_combatant(armor_thresholds):
    hit_from_the_environment(armor_thresholds, "12@gob")
    for name, hp in (("Bo", 8), (None, 6)):
        armor_thresholds.press("Z")
        change_attacker(armor_thresholds, name)
        confirm(armor_thresholds)
        assert armor_thresholds.pools("Goblin").hp == hp


def test_a_direct_hit_stays_direct_from_another_combatant(armor_thresholds):
    armor_thresholds.press("Shift+D")
    enter(armor_thresholds, "12@gob")
    armor_thresholds.press("Z")
    change_attacker(armor_thresholds, "Bo")
    confirm(armor_thresholds)
    assert armor_thresholds.pools("Goblin").hp == 6


def test_a_weapons_condition_does_not_go_to_an_attacker_who_lacks_it(armor_thresholds):
    enter(armor_thresholds, "/torch @gob")
    assert armor_thresholds.chips("Goblin") == ["Prone"]
    armor_thresholds.press("Z")
    change_attacker(armor_thresholds, "Bo")
    confirm(armor_thresholds)
    assert (armor_thresholds.pools("Goblin").hp, armor_thresholds.chips("Goblin")) == (8, [])


@pytest.mark.parametrize(
    ("ruleset", "stats", "defence"),
    [("grit", {"hits": 20}, "roll AF"), ("stress-wounds", {"vitality": 4}, "defend")],
)
def test_a_player_must_defend_once_it_is_from_an_enemy(gm, ruleset, stats, defence):
    gm.add_in_game(ruleset, "Hound", **stats)
    gm.add_in_game(ruleset, "Wolf", **stats)
    gm.add_in_game(ruleset, "Vex", side="party", **stats, **({"kind": "player"} if ruleset == "grit" else {}))
    gm.begin()
    hit_from_the_environment(gm, "7@vex")
    gm.press("Z")
    change_attacker(gm, "Hound")
    gm.click_button("Correct it")
    assert defence in gm.correction_preview() or gm.control("Kind of hit").currentText().lower() == defence
    change_attacker(gm, None)
    assert gm.correction_preview().startswith("Change what is on the left")


def test_a_miss_that_is_moved_asks_for_its_damage(armor_points):
    enter(armor_points, "/sword @orc", "12")
    armor_points.press("Z")
    armor_points.pick_option("Target", "Rat")
    assert (
        armor_points.correction_preview()
        == "It now hits, and its damage was never rolled. Type the total, or 1d8 to roll it."
    )
    armor_points.click_button("Correct it")
    enter(armor_points, "5")
    assert (armor_points.dialog, armor_points.pools("Rat").hp) == (None, 15)


@pytest.mark.parametrize(
    ("ruleset", "stats", "roll", "low", "high"),
    [
        ("armor-points", {"hp": 20, "ac": 15}, "roll", "3", 18),
        ("typed-damage", {"hp": 20}, "d20", "3", 18),
        ("stress-wounds", {"vitality": 4}, "successes", "0", 1),
    ],
)
def test_a_miss_whose_roll_is_raised_asks_for_its_damage(gm, ruleset, stats, roll, low, high):
    gm.add_in_game(ruleset, "Ana", side="party", **one_attack("Sword", "1d8"), **stats)
    gm.add_in_game(ruleset, "Orc", **stats)
    gm.begin()
    unhurt = gm.pools("Orc")
    enter(gm, "/sword @orc", low)
    gm.press("Z")
    gm.editor(roll).write(high)
    assert "never rolled" in gm.correction_preview()
    gm.editor("damage").write("1d8")
    confirm(gm)
    assert gm.pools("Orc") != unhurt


def test_a_negating_save_that_is_moved_asks_for_its_damage(armor_points):
    fire_at(armor_points, "Rat", "")
    armor_points.press("Z")
    armor_points.pick_option("Target", "Orc")
    assert "never rolled. Type the total, or 2d6" in armor_points.correction_preview()


def test_an_earlier_correction_that_turns_a_miss_into_a_hit_gives_a_warning(armor_points):
    enter(armor_points, "/sword @orc", "12")
    correct_statblock(armor_points, "Orc", {"ac": 14})
    assert "never rolled" not in armor_points.correction_preview()
    armor_points.form.write({"stats": {"ac": 10}})
    assert "“Ana → Orc · Sword” now hits, but its damage was never rolled." in armor_points.correction_preview()


def test_an_attack_total_of_zero_is_not_taken_for_unrolled_damage(armor_thresholds):
    target = DamageTarget(who=armor_thresholds.who("Goblin"), action="attack")
    armor_thresholds.encounter.execute(
        DealDamage(targets=(target,), hit=(DamagePart(amount=0),), by=armor_thresholds.who("Bo"))
    )
    correct_statblock(armor_thresholds, "Goblin", {"evasion": 2})
    assert "What will change" in armor_thresholds.correction_preview()
    assert "never rolled" not in armor_thresholds.correction_preview()

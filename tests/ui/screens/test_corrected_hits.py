"""A corrected hit ends as it would have if it had been dealt that way at the table."""

import pytest

from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import DamagePart


def attack(name, damage, **rest):
    return {"attacks": [{"name": name, "damage": damage, **rest}]}


def say(gm, *lines):
    for line in lines:
        gm.type(line)
        gm.press("Return")


def move_to(gm, name, at=0):
    choice = gm.dialog.slip.targets[at].choice
    choice.setCurrentIndex(choice.findText(name))


def set_from(gm, name):
    gm.dialog.slip.form.editor("by").write(gm.who(name) if name else 0)


def preview(gm):
    gm.settle()
    return gm.shown_text(gm.dialog.consequences).replace("\xa0", " ")


def confirm(gm):
    gm.click(gm.dialog.confirm)
    assert gm.dialog is None


def last_aim(gm):
    return list(gm.encounter.log.entries(1).values())[-1].command.targets[0]


def correct_statblock(gm, name, stats=None, first_attack=None):
    entries = gm.encounter.log.entries(1)
    gm.screen.history_browser.go_to(
        next(at for at, entry in entries.items() if entry.lines and entry.lines[0].name == name)
    )
    gm.press("E")
    form = gm.dialog.slip.form
    form.write({"stats": stats or {}})
    if first_attack:
        form.editor("attacks").write([form.editor("attacks").read()[0] | first_attack])
        form.changed.emit()


@pytest.fixture
def typed(gm):
    gm.add_in_game("typed-damage", "Ana", side="party", hp=100, **attack("Sword", "8", stat=2))
    gm.add_in_game("typed-damage", "Bo", side="party", hp=100, **attack("Sword", "8", stat=-3))
    gm.add_in_game("typed-damage", "Rat", hp=40, defence=1)
    gm.add_in_game("typed-damage", "Knight", hp=40, defence=6)
    gm.begin()
    return gm


@pytest.fixture(params=["today", "format 1"])
def hit_rat(request, typed):
    if request.param == "today":
        say(typed, "/sword @rat", "10")
        assert "defence" not in last_aim(typed).inputs
    else:
        aim = DamageTarget(who=typed.who("Rat"), action="attack", inputs={"d20": 10, "stat": 2, "defence": 1})
        typed.encounter.execute(
            DealDamage(targets=(aim,), hit=(DamagePart(amount=8),), by=typed.who("Ana"), weapon="Sword")
        )
    assert typed.pools("Rat").hp == 32
    return typed


def test_a_moved_hit_meets_the_new_targets_defence(hit_rat):
    hit_rat.press("Z")
    move_to(hit_rat, "Knight")
    confirm(hit_rat)
    assert (hit_rat.pools("Rat").hp, hit_rat.pools("Knight").hp) == (40, 40)
    assert "10 + 2 − 6 = 6, which misses" in hit_rat.log()[0]


def test_an_added_target_has_its_own_defence(hit_rat):
    hit_rat.press("Z")
    hit_rat.click(hit_rat.dialog.slip.adder)
    confirm(hit_rat)
    assert (hit_rat.pools("Rat").hp, hit_rat.pools("Knight").hp) == (32, 40)


def test_a_hit_meets_a_corrected_defence(hit_rat):
    correct_statblock(hit_rat, "Rat", {"defence": 6})
    confirm(hit_rat)
    assert hit_rat.pools("Rat").hp == 40


def test_a_hit_takes_the_new_attackers_stat(hit_rat):
    hit_rat.press("Z")
    set_from(hit_rat, "Bo")
    confirm(hit_rat)
    assert "10 − 3 − 1 = 6, which misses" in hit_rat.log()[0]


def test_a_hit_takes_a_corrected_attacks_stat(hit_rat):
    correct_statblock(hit_rat, "Ana", first_attack={"stat": 0})
    confirm(hit_rat)
    assert (hit_rat.pools("Rat").hp, last_aim(hit_rat).inputs["stat"]) == (40, 0)


def test_a_defence_that_the_gm_typed_stays(typed):
    say(typed, "/sword @rat")
    typed.type("10")
    next(field for field in typed.prompt.fields if field.blank.label == "Their stat").write(0)
    typed.press("Return")
    correct_statblock(typed, "Rat", {"defence": 6})
    confirm(typed)
    assert (typed.pools("Rat").hp, last_aim(typed).inputs["defence"]) == (32, 0)


@pytest.fixture
def points(gm):
    gm.add_in_game("armor-points", "Ana", side="party", hp=20, **attack("Sword", "1d8", to_hit=4))
    gm.add_in_game(
        "armor-points", "Mage", side="party", hp=20, **attack("Fire", "2d6", save="DEX", dc=25, success="none")
    )
    gm.add_in_game("armor-points", "Orc", hp=20, ac=15)
    gm.add_in_game("armor-points", "Rat", hp=20, ac=10, dex_save=30)
    gm.begin()
    return gm


def fire_at(gm, name, *answers):
    gm.attack("Mage", name)
    say(gm, *answers)


def test_a_save_that_the_app_rolled_takes_the_new_targets_bonus(points):
    fire_at(points, "Orc", "7")
    face = last_aim(points).inputs["save"]["total"]
    points.press("Z")
    move_to(points, "Rat")
    confirm(points)
    assert (last_aim(points).inputs["save"]["total"], last_aim(points).rolled) == (face + 30, f"1d20+30: {face} +30")
    assert (points.pools("Orc").hp, points.pools("Rat").hp) == (20, 20)


def test_a_save_meets_a_corrected_dc(points):
    fire_at(points, "Orc", "7")
    assert points.pools("Orc").hp == 13
    correct_statblock(points, "Mage", first_attack={"dc": 1})
    confirm(points)
    assert points.pools("Orc").hp == 20


def test_a_total_from_the_table_stands_with_a_caution(points):
    say(points, "/sword @rat", "12", "5")
    correct_statblock(points, "Ana", first_attack={"to_hit": 1})
    assert "would now be rolled with 1d20+1, and not 1d20+4. Its result of 12 stands." in preview(points)
    confirm(points)
    assert points.pools("Rat").hp == 15


def test_a_miss_stays_an_attack_from_one_who_lacks_the_weapon(points):
    say(points, "/sword @orc", "12")
    points.press("Z")
    set_from(points, "Mage")
    confirm(points)
    assert "12 misses AC 15" in points.log()[0]
    points.press("Z")
    move_to(points, "Rat")
    assert "never rolled" in preview(points)


def test_a_defence_meets_the_new_attackers_tn_and_conditions(gm):
    gm.add_in_game("stress-wounds", "Ogre", vitality=4, **attack("Club", "6", tn=4, condition="Prone"))
    gm.add_in_game("stress-wounds", "Imp", vitality=4, **attack("Club", "6", tn=3))
    gm.add_in_game("stress-wounds", "Vex", side="party", vitality=3, agility=3)
    gm.begin()
    gm.attack("Ogre", "Vex")
    gm.press("1")
    say(gm, "3")
    assert (gm.pools("Vex").stress, gm.chips("Vex")) == (12, ["Prone"])
    gm.press("Z")
    set_from(gm, "Imp")
    confirm(gm)
    assert (gm.pools("Vex").stress, last_aim(gm).inputs["tn"], last_aim(gm).inputs.get("riders")) == (15, 3, None)


@pytest.fixture
def thresholds(gm):
    gm.add_in_game(
        "armor-thresholds", "Kara", side="party", light=2, heavy=4, **attack("Torch", "12", condition="Prone")
    )
    gm.add_in_game("armor-thresholds", "Bo", side="party", light=2, heavy=4)
    gm.add_in_game("armor-thresholds", "Goblin", evasion=9, light=2, heavy=4, hp=9)
    gm.begin()
    return gm


def from_the_environment(gm, line):
    gm.choose(gm.tray.marks.attacker_menu, "Environment")
    say(gm, line)


def test_a_number_meets_evasion_once_it_is_from_a_combatant_and_not_after(thresholds):
    from_the_environment(thresholds, "12@gob")
    for name, hp in (("Bo", 8), (None, 6)):
        thresholds.press("Z")
        set_from(thresholds, name)
        confirm(thresholds)
        assert thresholds.pools("Goblin").hp == hp


def test_a_direct_hit_stays_direct_from_another_combatant(thresholds):
    thresholds.press("Shift+D")
    say(thresholds, "12@gob")
    thresholds.press("Z")
    set_from(thresholds, "Bo")
    confirm(thresholds)
    assert thresholds.pools("Goblin").hp == 6


def test_a_weapons_condition_does_not_go_to_an_attacker_who_lacks_it(thresholds):
    say(thresholds, "/torch @gob")
    assert thresholds.chips("Goblin") == ["Prone"]
    thresholds.press("Z")
    set_from(thresholds, "Bo")
    confirm(thresholds)
    assert (thresholds.pools("Goblin").hp, thresholds.chips("Goblin")) == (8, [])


@pytest.mark.parametrize(
    ("game", "stats", "asked"),
    [("grit", {"hits": 20}, "roll AF"), ("stress-wounds", {"vitality": 4}, "defend")],
)
def test_a_player_must_defend_once_it_is_from_an_enemy(gm, game, stats, asked):
    gm.add_in_game(game, "Hound", **stats)
    gm.add_in_game(game, "Wolf", **stats)
    gm.add_in_game(game, "Vex", side="party", **stats, **({"kind": "player"} if game == "grit" else {}))
    gm.begin()
    from_the_environment(gm, "7@vex")
    gm.press("Z")
    set_from(gm, "Hound")
    gm.click(gm.dialog.confirm)
    assert asked in preview(gm) or gm.dialog.slip.targets[0].action.currentText().lower() == asked
    set_from(gm, None)
    assert preview(gm).startswith("Change what is on the left")


def test_a_miss_that_is_moved_asks_for_its_damage(points):
    say(points, "/sword @orc", "12")
    points.press("Z")
    move_to(points, "Rat")
    assert preview(points) == "It now hits, and its damage was never rolled. Type the total, or 1d8 to roll it."
    points.click(points.dialog.confirm)
    say(points, "5")
    assert (points.dialog, points.pools("Rat").hp) == (None, 15)


@pytest.mark.parametrize(
    ("game", "stats", "roll", "low", "high"),
    [
        ("armor-points", {"hp": 20, "ac": 15}, "roll", "3", 18),
        ("typed-damage", {"hp": 20}, "d20", "3", 18),
        ("stress-wounds", {"vitality": 4}, "successes", "0", 1),
    ],
)
def test_a_miss_whose_roll_is_raised_asks_for_its_damage(gm, game, stats, roll, low, high):
    gm.add_in_game(game, "Ana", side="party", **attack("Sword", "1d8"), **stats)
    gm.add_in_game(game, "Orc", **stats)
    gm.begin()
    whole = gm.pools("Orc")
    say(gm, "/sword @orc", low)
    gm.press("Z")
    gm.dialog.slip.editor(roll).write(high)
    assert "never rolled" in preview(gm)
    gm.dialog.slip.editor("damage").write("1d8")
    confirm(gm)
    assert gm.pools("Orc") != whole


def test_a_negating_save_that_is_moved_asks_for_its_damage(points):
    fire_at(points, "Rat", "")
    points.press("Z")
    move_to(points, "Orc")
    assert "never rolled. Type the total, or 2d6" in preview(points)


def test_an_earlier_correction_that_makes_a_miss_hit_cautions(points):
    say(points, "/sword @orc", "12")
    correct_statblock(points, "Orc", {"ac": 14})
    assert "never rolled" not in preview(points)
    points.dialog.slip.form.write({"stats": {"ac": 10}})
    assert "“Ana → Orc · Sword” now hits, but its damage was never rolled." in preview(points)


def test_an_attack_total_of_nothing_is_not_taken_for_unrolled_damage(thresholds):
    aim = DamageTarget(who=thresholds.who("Goblin"), action="attack")
    thresholds.encounter.execute(DealDamage(targets=(aim,), hit=(DamagePart(amount=0),), by=thresholds.who("Bo")))
    correct_statblock(thresholds, "Goblin", {"evasion": 2})
    assert "WHAT WILL DIFFER" in preview(thresholds).upper()
    assert "never rolled" not in preview(thresholds)

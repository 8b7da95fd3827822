"""Corrections of hits, rolls and checks in games that are data."""

import pytest

from gritkeeper.campaign.games.shipped import shipped_definition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.values import copy_with
from tests.games.awkward_games import add_games, join, levels, profile_in

SWORD = {"name": "Sword", "damage": "2d6 slashing", "to_hit": 4}


def swing(gm, roll, rolled="", **inputs):
    """The Orc attacks Ana for 7, and its second dice show 5."""
    inputs |= {"roll": roll, "bonus": 4, "critical_dice": [{"amount": 5, "type": "slashing"}]}
    target = DamageTarget(who=gm.who("Ana"), action="attack", inputs=inputs, rolled=rolled)
    hit = (DamagePart(amount=7, type="slashing"),)
    return gm.do(DealDamage(targets=(target,), hit=hit, by=gm.who("Orc"), weapon="Sword"))


def logged_target(gm):
    commands = [entry.command for entry in gm.encounter.log.entries(1).values()]
    return next(command for command in commands if isinstance(command, DealDamage)).targets[0]


@pytest.fixture
def fifth(gm):
    add_games(gm, "5e")
    gm.orc_joined = join(gm, "5e", "Orc", attacks=[SWORD], hp=30)
    join(gm, "5e", "Ana", "party", hp=90, ac=12, immune=["cold"])
    return gm


def test_a_roll_corrected_to_a_natural_20_gets_the_dice_that_were_rolled_for_it(fifth):
    gm = fifth
    swing(gm, 14, edge="advantage")
    gm.press("Z")
    assert gm.correction_field("dice").read() == "5 slashing"
    gm.correction_field("roll").write(24)
    gm.click_button("Correct it")
    assert levels(gm, "Ana")["hp"] == 90 - 12
    assert logged_target(gm).inputs["edge"] == "advantage"


@pytest.mark.parametrize(("field", "text", "lost"), [("damage", "cold", 0), ("dice", "9", 16), ("dice", "", 7)])
def test_the_second_dice_can_be_changed_and_follow_the_type_of_the_hit(fifth, field, text, lost):
    gm = fifth
    swing(gm, 24)
    gm.press("Z")
    gm.correction_field(field).write(text)
    gm.click_button("Correct it")
    assert levels(gm, "Ana")["hp"] == 90 - lost


def test_a_corrected_bonus_reaches_the_kept_die_of_a_roll_with_advantage(fifth):
    gm = fifth
    swing(gm, 11, "2d20kh1+4: 3 7 +4", edge="advantage")
    stronger = profile_in(gm, "5e", "Orc", attacks=[SWORD | {"to_hit": 5}], hp=30)
    gm.correct(gm.orc_joined, copy_with(gm.encounter.log.entry(gm.orc_joined.entry).command, profile=stronger))
    target = logged_target(gm)
    assert (target.inputs["roll"], target.inputs["bonus"], target.rolled) == (12, 5, "2d20kh1+5: 3 7 +5")
    assert levels(gm, "Ana")["hp"] == 83


def test_a_roll_keeps_its_advantage_when_it_is_moved_and_the_gm_is_told(fifth):
    gm = fifth
    join(gm, "5e", "Bo", "party", hp=90)
    gm.apply_condition("Ana", "Restrained")
    swing(gm, 19, "2d20kh1+4: 3 15 +4", edge="advantage")
    gm.press("Z")
    gm.widget("Target").setCurrentText("Bo")
    assert "would now be rolled with 1d20+4, and not 2d20kh1+4" in gm.correction_preview()
    gm.click_button("Correct it")
    assert logged_target(gm).inputs["edge"] == "advantage"


def test_a_hit_with_a_save_can_be_moved_to_a_game_with_none(fifth):
    gm = fifth
    add_games(gm, "hit-points")
    join(gm, "hit-points", "Crate", hp=20)
    gm.hit("Ana", 8, saving="dex_save", save={"total": 15, "dc": 10})
    gm.move_last_hit_to("Crate")
    assert (levels(gm, "Ana")["hp"], levels(gm, "Crate")["hp"]) == (90, 12)


def test_a_hit_is_corrected_with_the_inputs_that_its_game_had_then(gm):
    add_games(gm, "ablating-armor")
    join(gm, "ablating-armor", "Thug", hp=20)
    gm.hit("Thug", 4)
    old = shipped_definition("ablating-armor")
    add_games(gm, old | {"inputs": {}, "layers": [each for each in old["layers"] if "when" not in each]})
    gm.press("Z")
    gm.toggle("Head shot")
    gm.click_button("Correct it")
    assert levels(gm, "Thug")["hp"] == 12
    assert "4: Head shot, " in gm.log()[0]


def test_a_forgotten_death_save_is_inserted_and_then_corrected(fifth):
    gm = fifth
    down = gm.hit("Ana", 90)
    gm.view_past(down.entry)
    gm.menu("insert_entry")
    gm.pick_option("What was forgotten", "A check: Death save")
    gm.correction_field("roll").write(1)
    gm.click_button("Insert it")
    assert levels(gm, "Ana")["failures"] == 2
    gm.view_past(gm.encounter.log.page(gm.encounter.done, 1)[0][0])
    gm.menu("correct")
    gm.correction_field("roll").write(20)
    gm.click_button("Correct it")
    assert (levels(gm, "Ana")["hp"], levels(gm, "Ana")["failures"]) == (1, 0)

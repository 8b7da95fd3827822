"""The rules of the shipped game 5e."""

import json

import pytest

from gritkeeper.cli.main import main
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, SetValues
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.action_builder import ActionBuilder
from tests.fifth_edition import add, play_5e, state
from tests.table import log_text

SAVES = ("hp", "successes", "failures", "dead")


@pytest.fixture
def fight(table):
    play_5e(table)
    attacks = [
        {"name": "Sting", "damage": "1d1+5 piercing", "to_hit": 4},
        {"name": "Sting: venom", "damage": "4 poison", "trigger": "after_hit", "save": "con", "dc": 12},
        {"name": "Spit", "damage": "3 acid", "ranged": True},
    ]
    traits = [{"name": "Shrug", "uses": 1, "trigger": "failed_save"}]
    add(table, "Wasp", {"hp": 50, "resist": ["fire"]}, 20, attacks=attacks, traits=traits)
    traits = [{"name": "Often", "uses": 1, "per": "rest"}, {"name": "Seldom", "uses": 1, "per": "long_rest"}]
    add(table, "Tam", {"hp": 10, "ac": 12}, 10, side="party", traits=traits)
    table.begin()
    return table


def pending_attack(table, index=0):
    return ActionBuilder(table.encounter).build_attack(table.who("Wasp"), table.target("Wasp").attacks[index])


@pytest.mark.parametrize(
    ("rolls", "expected"),
    [
        ((10, 9, 19, 10), (0, 3, 0, False)),
        ((1, 9), (0, 0, 3, True)),
        ((2, 10, 20), (1, 0, 0, False)),
    ],
)
def test_death_saves(fight, rolls, expected):
    fight.hit("Tam", 19)
    for roll in rolls:
        fight.act("Tam", "check_death_save", roll=roll)
    assert state(fight, "Tam", *SAVES) == expected
    with pytest.raises(Refusal, match="not due"):
        fight.act("Tam", "check_death_save", roll=10)


def test_a_stable_character_who_is_hit_starts_again(fight):
    fight.hit("Tam", 10)
    fight.hit("Tam", 1, **{"5e:critical": True})
    fight.act("Tam", "check_stabilize", total=10)
    assert state(fight, "Tam", *SAVES) == (0, 3, 0, False)
    fight.hit("Tam", 1)
    assert state(fight, "Tam", *SAVES) == (0, 0, 1, False)


def test_the_dead_come_back_only_by_hand(fight):
    fight.hit("Tam", 20)
    fight.act("Tam", "heal", amount=5)
    assert state(fight, "Tam", *SAVES) == (0, 0, 3, True)
    fight.do(SetValues(who=fight.who("Tam"), values={"hp": 1, "failures": 2}))
    fight.hit("Tam", 1)
    assert state(fight, "Tam", *SAVES) == (0, 0, 0, False)


def test_rests(fight):
    fight.do(SetValues(who=fight.who("Tam"), values={"hp": 0, "Often uses": 0, "Seldom uses": 0}))
    with pytest.raises(Refusal, match="Short"):
        fight.act("Tam", "rest", kind="short")
    fight.act("Tam", "check_stabilize", total=15)
    with pytest.raises(Refusal, match="Long"):
        fight.act("Tam", "rest", kind="long")
    fight.act("Tam", "rest", kind="short")
    assert (state(fight, "Tam", *SAVES), fight.pools("Tam").uses_spent) == ((1, 0, 0, False), (("seldom", 1),))
    fight.act("Tam", "rest", kind="long")
    assert (state(fight, "Tam", "hp"), fight.pools("Tam").uses_spent) == (10, ())


def test_petrified_halves_once_and_ends_concentration(fight):
    fight.apply_condition("Wasp", "Concentrating")
    fight.apply_condition("Wasp", "Petrified")
    fight.hit("Wasp", "9 fire + 5 cold + 3")
    assert (state(fight, "Wasp", "hp"), fight.conditions("Wasp")) == (43, ["Petrified"])


@pytest.mark.parametrize(
    ("attack", "attacker_has", "answer", "dice"),
    [
        (0, "Deafened", {}, "2d20kh1+4"),
        (0, "Deafened", {"edge": "normal"}, "1d20+4"),
        (0, "Poisoned", {}, "1d20+4"),
        (2, "Deafened", {}, "2d20kl1"),
    ],
)
def test_advantage_against_the_prone(fight, attack, attacker_has, answer, dice):
    fight.apply_condition("Tam", "Prone")
    fight.apply_condition("Wasp", attacker_has)
    pending = pending_attack(fight, attack).with_answer(fight.who("Tam"), answer)
    assert str(pending.plan_for(fight.encounter, fight.who("Tam")).fields[0].roll) == dice


@pytest.mark.parametrize(("total", "hp", "follows"), [(24, 3, True), (12, 4, True), (11, 10, False)])
def test_a_critical_doubles_only_the_dice_and_a_hit_offers_its_own_follow_up(fight, total, hp, follows):
    who = fight.who("Tam")
    update = fight.do(pending_attack(fight).with_answer(who, {"roll": total}).to_command(fight.encounter, [who]))
    assert (state(fight, "Tam", "hp"), "can use Sting: venom on Tam" in log_text(update)) == (hp, follows)
    update = fight.do(pending_attack(fight, 2).with_answer(who, {"roll": 19}).to_command(fight.encounter, [who]))
    assert "venom" not in log_text(update)


def test_typed_dice_keep_the_type_that_they_were_given_in_a_critical(fight):
    builder, who = ActionBuilder(fight.encounter), fight.who("Wasp")
    builder.amounts_are_attacks, builder.marks.overrides = True, {"type": "fire", "by": None}
    fight.do(builder.build_amount("4d1").with_answer(who, {"roll": 20}).to_command(fight.encounter, [who]))
    assert state(fight, "Wasp", "hp") == 46


def test_a_trait_turns_one_failed_save_and_is_not_spent_on_a_success(fight):
    for total, hp in ((15, 45), (2, 40), (2, 30)):
        inputs = {"save": {"total": total, "dc": 15}, "saving": "dex", "pass_with": "Shrug"}
        fight.do(DealDamage(targets=(DamageTarget(who=1, inputs=inputs),), hit=(DamagePart(amount=10),)))
        assert state(fight, "Wasp", "hp") == hp


def test_a_scenario_answers_each_check_against_its_own_dc(tmp_path, capsys):
    def step(do, expected, **fields):
        return {"do": do, "target": "Mage", **fields, "expect": {"Mage": {"reminders": expected}}}

    steps = [
        step("condition", [], name="Concentrating"),
        *(step("damage", ["Concentration save"], damage=damage) for damage in ("4", "70", "4")),
        step("check_concentration", ["Concentration save"], total=10),
        step("check_concentration", [], total=29),
    ]
    mage = {"name": "Mage", "ruleset": "5e", "stats": {"hp": 99}}
    (tmp_path / "mage.json").write_text(json.dumps({"name": "Mage", "combatants": [mage], "steps": steps}))
    assert main(["resolve", str(tmp_path / "mage.json")]) == 0
    assert "29 fails (DC 30)" in capsys.readouterr().out


def test_a_corrected_hit_changes_the_dc_of_its_own_save(fight):
    fight.apply_condition("Wasp", "Concentrating")
    first = fight.hit("Wasp", 22)
    fight.hit("Wasp", 2)
    for against in (11, 10):
        fight.act("Wasp", "check_concentration", total=12, against=against)
    assert fight.conditions("Wasp") == ["Concentrating"]
    fight.correct(first, fight.damage_command("Wasp", 26))
    assert fight.conditions("Wasp") == []


def test_a_save_against_no_damage_speaks_only_of_the_save(fight):
    add(fight, "Ghost", {"hp": 9}, 5, attacks=[{"name": "Wail", "condition": "Frightened", "save": "wis", "dc": 12}])
    ghost = fight.target("Ghost")
    note = fight.ruleset("Ghost").display.attack_note(ghost.profile, ghost.attacks[0])
    assert note == "DC 12 WIS save, no effect if saved"
    update = fight.hit("Tam", 0, saving="wis_save", save={"total": 3, "dc": 12})
    assert [step.rule for step in update.lines[0].receipt] == ["WIS save"]

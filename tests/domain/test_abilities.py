"""Uses, counters, triggers, concentration, items, hazards and dice ticks."""

import pytest

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.abilities import GiveItem, UseAbility
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.placement import Withdraw
from gritkeeper.domain.commands.roster import ApplyTuning
from gritkeeper.domain.commands.statblock_sync import restarted_fight
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.values import Refusal
from tests.effects import add, attack, give_effect, health, offers, value_of
from tests.table import grit_profile, log_text


def claw(**fields):
    return {"name": "Claw", "damage": "1", **fields}


@pytest.mark.parametrize(("per", "left"), [("turn", [0, 0, 0, 1]), ("round", [0, 0, 1, 1]), ("fight", [0, 0, 0, 0])])
def test_uses_and_counters_come_back_with_their_period_and_never_on_an_extra_turn(table, per, left):
    add(table, "grit", "Vex", initiative=20)
    counters = [{"name": "Ammo", "maximum": 1, "resets": per}]
    add(table, "grit", "Boss", initiative=(17, 7), counters=counters, attacks=[claw(uses=1, per=per, counter="Ammo")])
    table.begin()
    table.next_turns()
    attack(table, "Boss", "Claw", "Vex")
    for expected in left:
        assert (value_of(table, "Boss", "Claw uses"), value_of(table, "Boss", "Ammo counter")) == (expected, expected)
        table.next_turns()


def test_the_next_fight_refills_a_fights_uses_and_a_days_wait_for_a_rest(table):
    attacks = [claw(uses=2), claw(name="Nova", uses=2, per="rest")]
    table.add_statblocks(grit_profile("Vex", side="party", attacks=attacks))
    table.open_new_encounter()
    table.begin()
    for weapon in ("Claw", "Nova"):
        attack(table, "Vex", weapon, "Vex")
    carry_over.end_fight(table.encounter)
    table.open_new_encounter()
    assert (value_of(table, "Vex", "Claw uses"), value_of(table, "Vex", "Nova uses")) == (2, 1)
    table.act("Vex", "rest")
    assert value_of(table, "Vex", "Nova uses") == 2


def test_a_spent_recharge_is_offered_until_a_roll_is_high_enough(table):
    add(table, "grit", "Boss", attacks=[claw(recharge=5)])
    table.begin()
    attack(table, "Boss", "Claw", "Boss")
    for roll in (4, 5):
        assert offers(table.do(NextTurn())) == ["Claw"]
        table.act("Boss", "recharge_ability", name="Claw", roll=roll)
    assert offers(table.do(NextTurn())) == []


def test_options_of_one_action_recharge_together_but_other_uses_are_apart(table):
    breaths = [claw(name=f"Breath: {kind}", recharge=5) for kind in ("fire", "sleep")]
    add(table, "grit", "Boss", attacks=[*breaths, *(claw(name=f"Spell: {kind}", uses=1) for kind in ("web", "fog"))])
    table.begin()
    attack(table, "Boss", "Breath: sleep", "Boss")
    attack(table, "Boss", "Spell: web", "Boss")
    assert [value_of(table, "Boss", f"{name} uses") for name in ("Breath", "Spell: web", "Spell: fog")] == [0, 0, 1]
    assert offers(table.do(NextTurn())) == ["Breath"]
    table.act("Boss", "recharge_ability", name="Breath", roll=5)
    assert value_of(table, "Boss", "Breath uses") == 1


def test_one_action_pays_once_and_is_one_undo_step(table):
    add(table, "grit", "Boss", attacks=[claw(uses=2, times=3)])
    add(table, "grit", "Vex")
    for continues in (False, True, True):
        attack(table, "Boss", "Claw", "Vex", continues=continues)
    for step, expected in ((table.encounter.undo, (20, 2)), (table.encounter.redo, (17, 1))):
        step()
        assert (health(table, "Vex"), value_of(table, "Boss", "Claw uses")) == expected


def test_an_undo_of_a_later_attack_takes_no_other_kind_of_step_with_it(table):
    add(table, "grit", "Vex")
    attack(table, None, "", "Vex", continues=True)
    table.encounter.undo()
    assert table.names == ["Vex"]


def test_a_reaction_is_offered_against_the_attacker_unless_its_owner_has_surrendered(table):
    boss = add(
        table, "grit", "Boss", {"grit": 3}, attacks=[claw(trigger="breakthrough"), claw(name="Spit", trigger="hit")]
    )
    vex = add(table, "grit", "Vex")
    assert offers(table.hit("Boss", 1, by="Vex")) == ["Spit"]
    update = table.hit("Boss", 5, by="Vex")
    assert (offers(update), update.lines[1].offer.against) == (["Claw", "Spit"], vex)
    table.do(Withdraw(targets=(boss,), how="surrendered"))
    assert offers(table.hit("Boss", 1, by="Vex")) == []


@pytest.mark.parametrize(
    "ending",
    [
        lambda table: table.hit("Mage", 99),
        lambda table: table.remove("Mage"),
        lambda table: table.do(Withdraw(targets=(table.who("Mage"),), how="fled")),
        lambda table: table.act("Mage", "stop_concentrating"),
        lambda table: give_effect(table, "Mage", "Haste: concentration"),
    ],
)
def test_concentration_ends_with_its_source(table, ending):
    mage = add(table, "grit", "Mage", attacks=[{"name": "Ward", "condition": "Ward: HITS +5, concentration"}])
    table.do(UseAbility(by=mage, name="Ward", targets=(add(table, "grit", "Vex"),)))
    table.act("Vex", "heal", amount=9)
    assert (offers(table.hit("Mage", 1)), health(table, "Vex")) == (["concentration"], 25)
    ending(table)
    assert (table.conditions("Vex"), health(table, "Vex")) == ([], 20)


@pytest.mark.parametrize("caster", ["Vex", "Orla"])
def test_concentration_that_began_between_fights_ends_with_the_next_one(table, caster):
    table.add_statblocks(grit_profile("Vex", side="party"), grit_profile("Orla", side="party"))
    effect = parse_details("concentration").effect
    table.campaign.party.execute(
        ApplyCondition(targets=(table.key("Vex"),), name="Ward", effect=effect, by=table.key(caster))
    )
    table.open_new_encounter()
    table.begin()
    assert table.conditions("Vex") == ["Ward"]
    carry_over.end_fight(table.encounter)
    assert table.statblock("Vex").state is None


def test_an_item_is_given_with_what_it_has_spent_and_leaves_its_owners_other_attacks(table):
    attacks = [
        claw(then=["Stab"]),
        claw(name="Stab", item="Spear"),
        claw(name="Zap", item="Spear", uses=3, counter="Cell"),
    ]
    stats = {"items": [{"name": "Spear", "modifiers": "DR +1"}]}
    boss = add(table, "grit", "Boss", stats, attacks=attacks, counters=[{"name": "Cell", "maximum": 5}])
    vex = add(table, "grit", "Vex")
    attack(table, "Boss", "Zap", "Vex")
    table.do(GiveItem(who=boss, to=vex, name="spear"))
    assert (value_of(table, "Vex", "Zap uses"), value_of(table, "Vex", "Cell counter")) == (2, 4)
    assert [table.target(name).modifier_to("dr") for name in ("Boss", "Vex")] == [0, 1]
    assert [(each.name, each.then) for each in table.target("Boss").attacks] == [("Claw", ())]


def test_a_hazard_shows_no_stats_in_the_log_and_cannot_be_hurt(table):
    add(table, "grit", "Vent", side="hazard")
    add(table, "stress-wounds", "Fog", side="hazard")
    table.begin()
    table.next_turns()
    assert log_text(table.do(NextTurn())) == "Vent · turn starts"
    for harm in (lambda: table.hit("Vent", 1), lambda: table.act("Fog", "wound", amount=9)):
        with pytest.raises(Refusal, match="is a hazard"):
            harm()


@pytest.mark.parametrize("command", [NextTurn(), ApplyTuning(removed=(1,))])
def test_a_dice_tick_keeps_its_roll_in_a_replay(table, command):
    add(table, "grit", "Vex")
    add(table, "grit", "Boss", {"hits": 1_000_000})
    table.begin()
    first = give_effect(table, "Boss", "Acid: 20d1000 each turn")
    table.do(command)
    replay = table.replay(first, table.encounter.log.entry(first.entry).command)
    assert health(table, "Boss") < 1_000_000
    assert (replay.differences, replay.cautions) == ([], [])


def test_a_fight_from_the_start_has_everyone_on_their_first_side(table):
    who = add(table, "grit", "Sergeant")
    table.begin()
    table.set_placement("Sergeant", side="ally")
    fight = restarted_fight(table.encounter.fight_before_start(), table.fight, table.encounter.rulesets)
    assert fight.profiles[who].side == "enemy"

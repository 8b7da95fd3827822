"""Extra turns, companions, the round's start and end, the GM's picks, and setting the round."""

import random

import pytest

from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.placement import SetLeader, Withdraw
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import (
    ActNow,
    Delay,
    MoveInTurnOrder,
    NextTurn,
    SetInitiative,
    SetRound,
    SetTurnOrder,
    slots_to_pick_from,
)
from gritkeeper.domain.fight.state import EXTRA_SLOT_STEP, Fight, Placement, combatant_of, is_extra_slot
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.values import Refusal, copy_with
from tests.table import grit_profile


def add(table, name, initiative=None, side="enemy", arrives=0, **fields):
    newcomer = Newcomer(who=table.fight.order.last_id + 1, initiative=initiative)
    profile = copy_with(grit_profile(name, hits=40, grit=5, side=side), **fields)
    table.do(AddCombatants(profile=profile, newcomers=(newcomer,), placement=Placement(arrives=arrives)))


def slot_name(fight, slot_id):
    return fight.profiles[combatant_of(slot_id)].name + ("+" if is_extra_slot(slot_id) else "")


def order(table):
    return " ".join(slot_name(table.fight, id_) for id_ in table.fight.order.slot_ids if table.fight.owner_of(id_))


def play(table, count):
    """Pass the turn, and return each turn as its name and round, such as "Boss+1"."""
    turns = []
    for _ in range(count):
        table.do(NextTurn())
        turns.append(f"{slot_name(table.fight, table.fight.turn.active_slot)}{table.round}")
    return " ".join(turns)


def picks(table):
    tx = FightTransaction(table.fight, table.encounter.rulesets)
    return [slot_name(table.fight, slot_id) for slot_id in slots_to_pick_from(tx)]


def set_initiative(table, name, initiative):
    table.do(SetInitiative(who=table.who(name), initiative=initiative))


@pytest.fixture
def boss(table):
    """The order is Boss 17, Ana 15, Boss 7, Bo 6, and it is the Boss's first turn."""
    add(table, "Boss", (17, 7))
    add(table, "Ana", 15, "party")
    add(table, "Bo", 6, "party")
    table.begin()
    return table


@pytest.mark.parametrize(
    ("initiatives", "expected"),
    [
        ((5, 3), "Ana Bo Boss Boss+"),
        ((7, 7), "Ana Boss Boss+ Bo"),
        ((2, 30, 16), "Boss Boss+ Ana Bo Boss+"),
        (("end", 10), "Ana Boss Bo Boss+"),
        (("start", "end"), "Boss Ana Bo Boss+"),
        (1, "Ana Bo Boss"),
    ],
)
def test_new_initiatives_put_every_turn_in_its_place_and_the_main_one_first(boss, initiatives, expected):
    set_initiative(boss, "Boss", initiatives)
    assert (order(boss), boss.active) == (expected, "Boss")


def test_a_delayed_turn_comes_last_whichever_of_the_two_it_is(boss):
    boss.do(Delay())
    assert play(boss, 5) == "Boss+1 Bo1 Boss1 Boss2 Ana2"
    play(boss, 1)
    boss.do(Delay())
    assert (boss.active, play(boss, 2)) == ("Bo", "Boss+2 Boss3")


def test_act_now_takes_the_extra_turn_early_and_gives_no_third(boss):
    set_initiative(boss, "Bo", 10)
    play(boss, 1)
    boss.do(ActNow(who=boss.who("Boss")))
    assert play(boss, 2) == "Boss+1 Bo1"
    with pytest.raises(Refusal, match="no turn left"):
        boss.do(ActNow(who=boss.who("Boss")))
    assert play(boss, 4) == "Boss2 Ana2 Bo2 Boss+2"


@pytest.mark.parametrize(("turns", "next_up"), [(0, "Ana"), (2, "Bo")])
def test_removal_during_either_turn_takes_both_away(boss, turns, next_up):
    play(boss, turns)
    boss.remove("Boss")
    assert (boss.active, boss.round, len(boss.fight.order.slot_ids)) == (next_up, 1, 2)


def test_the_extra_turn_that_is_being_taken_cannot_be_dropped(boss):
    play(boss, 2)
    with pytest.raises(Refusal, match="taking that extra turn"):
        set_initiative(boss, "Boss", 17)


def test_dragging_one_turn_past_the_other_keeps_the_main_one_first_and_gives_no_turn(boss):
    play(boss, 1)
    boss.do(MoveInTurnOrder(targets=(boss.who("Boss"),), before=None))
    assert (order(boss), play(boss, 7)) == ("Ana Boss Bo Boss+", "Bo1 Boss+1 Ana2 Boss2 Bo2 Boss+2 Ana3")


@pytest.mark.parametrize("through_the_list", [False, True])
def test_a_new_turn_whose_place_has_passed_waits_for_the_next_round(boss, through_the_list):
    play(boss, 3)
    ana = boss.who("Ana")
    boss.do(
        SetTurnOrder(initiatives={ana: (15, 9)}) if through_the_list else SetInitiative(who=ana, initiative=(15, 9))
    )
    assert play(boss, 3) == "Boss2 Ana2 Ana+2"


def test_a_reinforcement_has_none_of_its_turns_until_it_arrives(boss):
    add(boss, "Late", (20, 1), arrives=2)
    assert play(boss, 9) == "Ana1 Boss+1 Bo1 Late2 Boss2 Ana2 Boss+2 Bo2 Late+2"


def test_a_fallen_or_fled_boss_loses_both_turns(boss):
    boss.do(Withdraw(targets=(boss.who("Boss"),), how="fled"))
    assert play(boss, 4) == "Ana1 Bo1 Ana2 Bo2"


def test_the_end_of_the_round_is_nothing_to_delay_for_and_follows_a_delayed_turn(boss):
    add(boss, "Vent", acts_at="end")
    boss.do(Delay())
    play(boss, 3)
    with pytest.raises(Refusal, match="Nobody is left"):
        boss.do(Delay())
    assert (boss.active, play(boss, 2)) == ("Boss", "Vent1 Boss2")


def test_two_at_the_rounds_end_can_swap_and_one_dragged_away_leaves_it(boss):
    add(boss, "Vent", "end")
    add(boss, "Lava", "end")
    boss.do(MoveInTurnOrder(targets=(boss.who("Vent"),), before=None))
    assert order(boss).endswith("Lava Vent")
    boss.do(MoveInTurnOrder(targets=(boss.who("Vent"),), before=boss.who("Ana")))
    assert order(boss) == "Boss Vent Ana Boss+ Bo Lava"


def test_a_companion_follows_its_leader_and_keeps_the_place_when_the_leader_leaves(boss):
    add(boss, "Pip", side="party", companion_of="ana")
    set_initiative(boss, "Ana", 8)
    assert (order(boss), play(boss, 1)) == ("Boss Ana Pip Boss+ Bo", "Ana1")
    boss.remove("Ana")
    assert (boss.active, play(boss, 4)) == ("Pip", "Boss+1 Bo1 Boss2 Pip2")
    add(boss, "Rat", 12)
    assert order(boss) == "Boss Rat Pip Boss+ Bo"
    add(boss, "Ana", 1, "party")
    assert order(boss) == "Boss Rat Boss+ Bo Ana Pip"


def test_a_companion_acts_alone_once_its_leader_has_fled(boss):
    add(boss, "Pip", side="party", companion_of="Ana")
    boss.do(Withdraw(targets=(boss.who("Ana"),), how="fled"))
    assert play(boss, 2) == "Pip1 Boss+1"


def test_companions_do_not_chain_and_leave_or_keep_out_of_mixed_groups(boss):
    boss.add("Rat 1", "Rat 2")
    boss.set_placement("Rat 1", "Rat 2", grouped=True)
    boss.do(SetLeader(targets=(boss.who("Rat 1"),), leader=boss.who("Boss")))
    assert boss.fight.group_of(boss.who("Rat 2")) == [boss.who("Rat 2")]
    with pytest.raises(Refusal, match="both be a companion"):
        boss.do(SetLeader(targets=(boss.who("Boss"),), leader=boss.who("Ana")))
    with pytest.raises(Refusal, match="grouped only with other companions"):
        boss.set_placement("Rat 1", "Rat 2", grouped=True)


@pytest.mark.parametrize("round_", [1, 9])
def test_setting_the_round_keeps_who_has_acted_and_the_time_that_conditions_have_left(boss, round_):
    play(boss, 5)
    boss.apply_condition("Bo", "Marked", rounds=2)
    left = boss.target("Bo").conditions[0].last_round - boss.round
    boss.do(SetRound(round=round_))
    assert boss.target("Bo").conditions[0].last_round == round_ + left
    assert play(boss, 3) == f"Boss+{round_} Bo{round_} Boss{round_ + 1}"


def test_setting_the_round_brings_in_those_who_are_due_and_sends_nobody_away(boss):
    add(boss, "Late", (20, 1), arrives=3)
    boss.do(SetRound(round=4))
    boss.do(SetRound(round=2))
    assert play(boss, 5) == "Ana2 Boss+2 Bo2 Late+2 Late3"


def test_the_picks_keep_the_rounds_start_and_end_and_include_next_rounds_arrivals(boss):
    add(boss, "Vent", "end")
    add(boss, "Late", 1, arrives=2)
    assert picks(boss) == ["Ana", "Boss+", "Bo"]
    boss.do(ActNow(who=boss.who("Bo")))
    assert picks(boss) == ["Bo"]
    play(boss, 3)
    assert picks(boss) == ["Vent"]
    play(boss, 1)
    assert picks(boss) == ["Boss", "Ana", "Bo", "Late"]
    boss.do(NextTurn(to_slot=boss.who("Late")))
    assert (boss.active, boss.round) == ("Late", 2)


def test_side_by_side_a_newcomer_and_a_turncoat_join_the_end_of_their_side(table):
    table.campaign.rulebook.revise("order", turn_order="sides")
    add(table, "Vent", "end")
    add(table, "Ana", side="party")
    table.add("X", "Y")
    table.do(SetTurnOrder(by_side=True, enemies_first=True, begin=True))
    table.add("Z")
    assert order(table) == "X Y Z Ana Vent"
    table.set_placement("X", "Y", side="ally")
    assert (order(table), play(table, 4)) == ("Z Ana X Y Vent", "Z1 Ana1 Y1 Vent1")


def random_command(fight, rng):
    who, other = rng.choice(fight.lineup), rng.choice(fight.lineup)
    slots = [slot_id for slot_id in fight.order.slot_ids if fight.owner_of(slot_id)]
    initiatives = tuple(rng.choice([1, 5, 5, 9, "start", "end", None]) for _ in range(rng.randint(1, 3)))
    newcomer = Newcomer(who=fight.order.last_id + 1, initiative=initiatives)
    late = Placement(arrives=rng.choice([0, min(99, fight.turn.round + 1)]))
    commands = [
        *[NextTurn()] * 4,
        NextTurn(initiatives={who: initiatives}),
        Delay(),
        Resume(),
        ActNow(who=who),
        Ready(who=who),
        Interrupt(who=who),
        SetInitiative(who=who, initiative=initiatives),
        SetLeader(targets=(who,), leader=rng.choice([other, other, None])),
        Withdraw(targets=(who,), how=rng.choice(["fled", None, None])),
        MoveInTurnOrder(targets=(rng.choice(slots),), before=rng.choice([*slots, None])),
        AddCombatants(profile=grit_profile("New"), newcomers=(newcomer,), placement=late),
    ]
    return rng.choice([*commands, RemoveCombatants(targets=(who,))] if len(fight.profiles) > 3 else commands)


def check_order(fight: Fight):
    slots = list(fight.order.slot_ids)
    assert sorted(slots) == sorted(fight.participants)
    assert [slot_id for turn in fight.split_by_turn(slots) for slot_id in turn] == slots
    assert fight.active in fight.profiles
    for who in fight.lineup:
        assert fight.slots_of(who) == [who + number * EXTRA_SLOT_STEP for number in range(len(fight.slots_of(who)))]
        if (leader := fight.participants[who].leader) in fight.profiles:
            assert slots.index(leader) < slots.index(who)
            assert fight.participants[leader].initiative == fight.participants[who].initiative


def test_random_commands_keep_the_order_whole_and_start_nobodys_main_turn_twice_in_a_round(boss):
    for seed in range(25):
        rng, fight, started = random.Random(seed), boss.fight, set()
        for _ in range(60):
            tx = FightTransaction(fight, boss.encounter.rulesets)
            try:
                random_command(fight, rng).apply(tx)
            except Refusal:
                continue
            fight = tx.fight
            check_order(fight)
            starts = {(line.who, line.round) for line in tx.lines if line.summary.startswith("turn starts")}
            assert started.isdisjoint(starts), seed
            started |= starts

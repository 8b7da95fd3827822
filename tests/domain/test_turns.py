import pytest

from gritkeeper.domain.commands.turn_order import ActNow, Delay, MoveInTurnOrder, NextTurn, SetInitiative, SetTurnOrder
from gritkeeper.domain.values import Refusal


@pytest.fixture
def abc(table):
    """B is active, Burning, and has had its tick."""
    for name, initiative in (("A", 15), ("B", 10), ("C", 5)):
        table.add(name, initiative=initiative, grit=6, hits=20)
    table.afflict("B", "Burning")
    table.begin()
    table.next_turns()
    table.hit("B", 1)
    assert (table.active, table.pools("B").filled) == ("B", 3)
    return table


def test_nothing_ticks_before_begin(table):
    table.add("A", grit=6)
    table.afflict("A", "Burning")
    with pytest.raises(Refusal, match="not begun"):
        table.do(NextTurn())
    assert table.pools("A").filled == 0
    table.begin()
    assert (table.round, table.active, table.pools("A").filled) == (1, "A", 2)


def test_the_sides_can_alternate(table):
    table.add("X", "Y", "Z")
    table.add("Ana", "Bo", side="party")
    table.do(SetTurnOrder(alternate=True, begin=True))
    assert table.names == ["Ana", "X", "Bo", "Y", "Z"]


def test_a_delayed_creature_acts_later_with_no_second_reset_or_tick(abc):
    abc.do(Delay())
    assert [abc.active, *abc.next_turns()] == ["C", "B"]
    assert (abc.round, abc.pools("B").filled) == (1, 3)
    assert abc.next_turns(3) == ["A", "B", "C"]


def test_a_delayed_turn_ends_only_when_it_is_taken(abc):
    abc.afflict("C", "Stunned")
    abc.next_turns()
    abc.add("D", initiative=1)
    abc.do(Delay())
    assert (abc.active, abc.conditions("C")) == ("D", ["Stunned"])
    abc.next_turns(2)
    assert abc.conditions("C") == []


def test_the_last_in_the_round_cannot_delay(abc):
    abc.next_turns()
    with pytest.raises(Refusal, match="Nobody is left to wait for"):
        abc.do(Delay())


def test_one_who_delays_can_cut_back_in(abc):
    abc.add("D", initiative=1)
    abc.do(Delay())
    abc.do(ActNow(who=abc.who("B")))
    assert abc.next_turns(3) == ["B", "D", "A"]


@pytest.mark.parametrize(
    ("change", "following"),
    [
        (lambda t: t.remove("C"), ["A", "B"]),
        (lambda t: t.remove("A"), ["C", "B"]),
        (lambda t: t.add("D", initiative=7), ["D", "C", "A"]),
        (lambda t: t.add("D", initiative=20), ["C", "D", "A"]),
        (lambda t: t.do(SetInitiative(who=t.who("B"), initiative=1)), ["C", "A", "C", "B"]),
        (lambda t: t.do(SetInitiative(who=t.who("B"), initiative=30)), ["C", "B", "A"]),
        (lambda t: t.do(SetInitiative(who=t.who("C"), initiative=30)), ["C", "C", "A"]),
        (lambda t: t.do(MoveInTurnOrder(targets=(t.who("A"),), before=None)), ["C", "B", "C", "A"]),
    ],
)
def test_changing_the_order_never_replays_the_active_turn_and_costs_nobody_one(abc, change, following):
    change(abc)
    assert (abc.active, abc.round, abc.pools("B").filled) == ("B", 1, 3)
    assert abc.next_turns(len(following)) == following


def test_removing_the_active_one_moves_on(abc):
    abc.remove("B")
    assert (abc.active, abc.round) == ("C", 1)
    abc.remove("C")
    assert (abc.active, abc.round) == ("A", 2)
    abc.remove("A")
    assert abc.active is None
    abc.add("D")
    assert abc.next_turns() == ["D"]


def test_a_downed_enemy_is_skipped_and_a_downed_ally_is_not(abc):
    abc.add("Friend", side="ally", initiative=1)
    abc.hit("A", 99)
    abc.hit("Friend", 99)
    assert abc.next_turns(3) == ["C", "Friend", "B"]
    assert abc.round == 2


def test_nobody_is_skipped_when_all_are_downed_enemies(abc):
    for name in "ABC":
        abc.hit(name, 99)
    assert abc.next_turns(3) == ["C", "A", "B"]


def test_downed_enemies_are_still_skipped_when_an_ally_is_down_too(abc):
    abc.add("Friend", side="ally", initiative=1)
    for name in abc.names:
        abc.hit(name, 99)
    assert abc.next_turns(2) == ["Friend", "Friend"]


def test_a_groups_turn_goes_to_one_who_is_standing(table):
    table.add("Ana", "Bo", side="ally")
    table.place("Ana", "Bo", grouped=True)
    table.hit("Ana", 99)
    table.begin()
    assert table.active == "Bo"


def test_a_rounds_ticks_are_dealt_in_turn_order(table):
    table.enter("typed-damage", "A", "B", hp=50)
    table.do(SetTurnOrder(initiatives={table.who("A"): 1, table.who("B"): 9}, begin=True))
    for name in "AB":
        table.afflict(name, "Burning", 1)
    table.next_turns()
    assert [line.name for line in table.do(NextTurn()).lines if line.event == "hit"] == ["B", "A"]


def test_an_enemy_that_its_tick_drops_is_skipped_and_takes_no_more_ticks(abc):
    abc.afflict("C", "Burning", 99)
    abc.afflict("C", "Bleeding")
    lines = abc.do(NextTurn()).lines
    assert [line.by for line in lines if line.event == "hit"] == ["Burning"]
    assert abc.active == "A"


def test_a_tie_is_stable_can_be_dragged_and_survives_a_restart(table):
    table.add("A", "B", initiative=15)
    table.add("C", initiative=3)
    table.do(SetTurnOrder(initiatives={table.who("C"): 4}, begin=True))
    assert table.names == ["A", "B", "C"]
    table.afflict("C", "Marked", anchor="A", turns=1)
    table.do(MoveInTurnOrder(targets=(table.who("B"),), before=table.who("A")))
    table.reopen()
    assert table.names == ["B", "A", "C"]
    assert table.next_turns(4) == ["B", "C", "B", "A"]
    assert table.conditions("C") == ["Marked"]
    table.next_turns()
    assert table.conditions("C") == []


def test_a_dragged_initiative_fits_between_its_neighbours(abc):
    abc.do(MoveInTurnOrder(targets=(abc.who("C"),), before=abc.who("B")))
    assert [abc.fight.participants[who].initiative for who in abc.fight.lineup] == [15, 10, 10]


def test_undoing_a_turn_brings_back_the_meter_ticks_and_expired_conditions(abc):
    abc.afflict("A", "Stunned")
    abc.next_turns(2)
    before = abc.fight
    abc.next_turns()
    assert (abc.pools("B").filled, abc.conditions("A")) == (2, [])
    abc.campaign.encounter.undo()
    assert abc.fight == before


def test_act_now_is_for_this_round_only_and_nobody_gains_a_turn(abc):
    abc.add("D", initiative=1)
    abc.do(ActNow(who=abc.who("D")))
    assert abc.next_turns(6) == ["D", "C", "A", "B", "C", "D"]
    with pytest.raises(Refusal, match="no turn left"):
        abc.do(ActNow(who=abc.who("A")))


@pytest.mark.parametrize(
    ("duration", "turns_it_outlasts"),
    [
        ({"turns": 1}, 1),  # C's own next turn
        ({"turns": 2}, 4),
        ({"turns": 1, "anchor": "B"}, 3),  # B's present turn began too early to count
        ({"turns": 1, "anchor": "A", "at_start": True}, 1),
        ({"rounds": 0}, 1),
        ({"rounds": 1}, 4),
    ],
)
def test_when_a_duration_ends(abc, duration, turns_it_outlasts):
    abc.afflict("C", "Marked", **duration)
    abc.next_turns(turns_it_outlasts)
    assert abc.conditions("C") == ["Marked"]
    abc.next_turns()
    assert abc.conditions("C") == []


def test_a_duration_of_0_rounds_given_before_the_fight_does_not_last_for_ever(table):
    table.add("A")
    table.afflict("A", "Marked", rounds=0)
    table.begin()
    table.next_turns()
    assert table.conditions("A") == []


def test_a_removed_anchors_place_still_counts(abc):
    abc.afflict("C", "Marked", anchor="A", turns=2)
    abc.remove("A")
    assert abc.next_turns(3) == ["C", "B", "C"]
    assert abc.conditions("C") == ["Marked"]
    abc.next_turns()
    assert abc.conditions("C") == []


def test_applying_a_condition_again_replaces_it_and_puts_it_last(abc):
    abc.afflict("B", "Bleeding")
    abc.afflict("B", "burning", 5)
    assert [c.caption for c in abc.fight.conditions[abc.who("B")].conditions] == ["Bleeding 1", "Burning 5"]

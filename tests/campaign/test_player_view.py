"""What the players' view of a fight shows, and how it hides secret turns."""

import pytest

from gritkeeper.campaign.players.visible_fight import visible_fight
from gritkeeper.domain.commands.turn_order import ActNow, Delay
from gritkeeper.domain.views.player_moments import best_moment
from gritkeeper.domain.views.player_view import Disclosure, PlayerPerspective


def perspective(table, **disclosure):
    fight, _ = visible_fight(table.encounter)
    return PlayerPerspective(fight, table.campaign.rulesets, Disclosure(**disclosure))


def descriptions(table, **disclosure):
    return list(map(str, perspective(table, **disclosure).view().combatants))


def round_acting_and_next(table):
    view = perspective(table).view()
    return (
        view.round,
        [combatant.name for combatant in view.combatants if combatant.acting],
        [combatant.name for combatant in view.combatants if combatant.is_next],
    )


@pytest.mark.parametrize(
    ("disclosure", "expected"),
    [
        ({}, "Queen: Grit 4 of 6; DR 3 of 3; Unhurt"),
        ({"health": "numbers"}, "Queen: Grit 4 of 6; DR 3 of 3; HITS 40 of 40"),
        ({"health": "nothing"}, "Queen: Grit 4 of 6; DR 3 of 3"),
        ({"defences": "nothing"}, "Queen: Unhurt"),
    ],
)
def test_the_gm_chooses_what_is_shown_of_enemies_and_the_party_is_shown_in_full(table, disclosure, expected):
    table.add("Queen", hits=40, grit=6, dr=3)
    table.add("Vex", side="party", hits=9)
    table.hit("Queen", 4)
    assert descriptions(table, **disclosure) == [expected, "Vex: HITS 9 of 9"]


@pytest.mark.parametrize(
    ("lost", "words"), [(1, "Hurt"), (20, "Hurt"), (21, "Badly hurt"), (31, "Barely standing"), (40, "Down")]
)
def test_an_enemys_health_is_shown_in_words(table, lost, words):
    table.add("Ogre", hits=40, grit=0)
    table.hit("Ogre", lost)
    assert perspective(table).view().combatants[0].state == words


def test_two_healths_with_the_same_word_give_the_same_view(table):
    table.add_in_game("stress-wounds", "Husk", vitality=4)
    table.add_in_game("armor-points", "Drake", hp=40, ac=17)
    views = set()
    for _ in range(3):
        table.hit("Husk", 1)
        table.hit("Drake", 1)
        views.add(perspective(table).view())
    assert len(views) == 1
    assert ("AC 17" in descriptions(table)[1], "AC 17" in descriptions(table, defences="all")[1]) == (False, True)


@pytest.mark.parametrize("order", [("Ana", "Stalker", "Bo"), ("Bo", "Ana", "Stalker"), ("Stalker", "Bo", "Ana")])
def test_a_hidden_turn_holds_back_the_round_ticks_and_endings_but_not_hits(table, order):
    for name in order:
        table.add_in_game("typed-damage", name, side="enemy" if name == "Stalker" else "party", hp=40)
    table.set_placement("Stalker", hidden=True)
    table.apply_condition("Ana", "Slowed", turns=1)
    table.apply_condition("Bo", "Burning", amount=2)
    table.begin()
    table.next_turns(order.index("Ana"))
    before = perspective(table).view()
    assert table.next_turns() == ["Stalker"]
    assert (perspective(table).view(), table.conditions("Ana")) == (before, [])
    table.reopen()
    assert perspective(table).view() == before
    table.hit("Ana", 5, by="Stalker")
    assert "Ana: Deflection 0%; HP 35 of 40; Slowed · this turn" in descriptions(table)
    assert round_acting_and_next(table) == (1, ["Ana"], ["Bo"])
    table.next_turns()
    assert round_acting_and_next(table) == (table.round, ["Bo"], ["Ana"])


def test_who_is_next_follows_delay_and_act_now_and_passes_over_the_fallen_and_the_unseen(table):
    table.add("A", "B", "C", "D", "E", hits=1, grit=0)
    table.set_placement("B", arrives=2)
    table.begin()
    table.hit("C", 1)
    assert round_acting_and_next(table) == (1, ["A"], ["D"])
    table.do(ActNow(who=table.who("E")))
    assert round_acting_and_next(table) == (1, ["A"], ["E"])
    table.do(Delay())
    table.next_turns()
    assert round_acting_and_next(table) == (1, ["D"], ["A"])


def test_a_combatant_who_hides_in_its_own_turn_leaves_nobody_acting(table):
    table.add("Ana", "Rogue", "Bo")
    table.begin()
    table.next_turns()
    table.set_placement("Rogue", hidden=True)
    assert round_acting_and_next(table) == (1, [], ["Bo"])


def test_a_number_does_not_tell_of_a_hidden_namesake_and_a_group_counts_only_those_in_sight(table):
    table.add("Goblin", "Goblin", "Rat", "Rat", "Rat", "Imp", "Imp")
    table.set_placement("Rat 1", "Rat 2", "Rat 3", grouped=True)
    table.set_placement("Goblin 2", "Rat 1", hidden=True)
    table.set_placement("Imp 1", "Imp 2", alias="Raven")
    assert [combatant.name for combatant in perspective(table).view().combatants] == [
        "Goblin",
        "Rat × 2",
        "Raven 1",
        "Raven 2",
    ]


def test_a_banner_names_no_hidden_combatant(table):
    table.add("Queen", "Stalker", hits=20, grit=3, dr=2)
    table.add("Orla", side="party")
    table.set_placement("Stalker", hidden=True)
    table.set_placement("Queen", alias="It")

    def moment_of_hit(*hit, **by):
        lines = table.hit(*hit, **by).lines
        moment = best_moment(perspective(table).moments(lines))
        table.encounter.undo()
        return moment

    assert moment_of_hit("Queen", 3, by="Orla")[:3] == ("breakthrough", "Orla → It", "Any hit now erodes DR")
    assert moment_of_hit("Queen", 3, by="Stalker").subject == "It"
    assert moment_of_hit("Queen", 99, by="Orla").call_out == "down"
    assert moment_of_hit("Stalker", 3, by="Orla") is None


def test_removing_whoever_acted_before_a_hidden_turn_leaves_nobody_acting(table):
    table.add("Ana", "Orc", "Stalker", "Rat", "Rat")
    table.set_placement("Stalker", hidden=True)
    table.set_placement("Rat 1", "Rat 2", grouped=True)
    table.begin()
    table.next_turns()
    table.remove("Orc")
    assert round_acting_and_next(table) == (1, [], ["Rat × 2"])


def test_hiding_whoever_acted_before_a_hidden_turn_does_not_turn_the_clock_back(table):
    table.add("Dragon", "Stalker", "Ana")
    table.set_placement("Stalker", hidden=True)
    table.begin()
    table.next_turns()
    table.set_placement("Dragon", hidden=True)
    assert round_acting_and_next(table) == (1, [], ["Ana"])


def test_a_fallen_member_does_not_give_away_its_hidden_groups_turn(table):
    table.add("Ana", "Orc", "Stalker", "Bo")
    table.set_placement("Orc", "Stalker", grouped=True)
    table.set_placement("Stalker", hidden=True)
    table.begin()
    table.hit("Orc", 99)
    before = perspective(table).view()
    assert (table.next_turns(), perspective(table).view()) == (["Stalker"], before)


def test_a_group_shows_the_meter_that_is_being_filled(table):
    table.add("Rat", "Rat", grit=5)
    table.set_placement("Rat 1", "Rat 2", grouped=True)
    table.hit("Rat 2", 4)
    assert descriptions(table) == ["Rat × 2: Grit 4 of 5; 2 standing"]

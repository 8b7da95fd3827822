import pytest

from gritkeeper.campaign.players.visible_fight import witnessed
from gritkeeper.domain.commands.turn_order import ActNow, Delay
from gritkeeper.domain.views.player_view import Disclosure, PlayerPerspective


def audience(table, **disclosure):
    return PlayerPerspective(witnessed(table.encounter)[0], table.campaign.rulesets, Disclosure(**disclosure))


def told(table, **disclosure):
    return list(map(str, audience(table, **disclosure).view().seen))


def turn(table):
    view = audience(table).view()
    return (
        view.round,
        [seen.name for seen in view.seen if seen.acting],
        [seen.name for seen in view.seen if seen.is_next],
    )


@pytest.mark.parametrize(
    ("disclosure", "said"),
    [
        ({}, "Queen: Grit 4 of 6; DR 3 of 3; Unhurt"),
        ({"health": "numbers"}, "Queen: Grit 4 of 6; DR 3 of 3; HITS 40 of 40"),
        ({"health": "nothing"}, "Queen: Grit 4 of 6; DR 3 of 3"),
        ({"defences": "nothing"}, "Queen: Unhurt"),
    ],
)
def test_the_gm_chooses_what_is_told_of_enemies_and_the_party_is_told_in_full(table, disclosure, said):
    table.add("Queen", hits=40, grit=6, dr=3)
    table.add("Vex", side="party", hits=9)
    table.hit("Queen", 4)
    assert told(table, **disclosure) == [said, "Vex: HITS 9 of 9"]


@pytest.mark.parametrize(
    ("lost", "words"), [(1, "Hurt"), (20, "Hurt"), (21, "Badly hurt"), (31, "Barely standing"), (40, "Down")]
)
def test_health_in_words(table, lost, words):
    table.add("Ogre", hits=40, grit=0)
    table.hit("Ogre", lost)
    assert audience(table).view().seen[0].state == words


def test_two_healths_with_the_same_word_give_the_same_view(table):
    table.enter("stress-wounds", "Husk", vitality=4)
    table.enter("armor-points", "Drake", hp=40, ac=17)
    views = set()
    for _ in range(3):
        table.hit("Husk", 1)
        table.hit("Drake", 1)
        views.add(audience(table).view())
    assert len(views) == 1
    assert ("AC 17" in told(table)[1], "AC 17" in told(table, defences="all")[1]) == (False, True)


@pytest.mark.parametrize("order", [("Ana", "Stalker", "Bo"), ("Bo", "Ana", "Stalker"), ("Stalker", "Bo", "Ana")])
def test_a_hidden_turn_holds_back_the_round_ticks_and_endings_but_not_hits(table, order):
    for name in order:
        table.enter("typed-damage", name, side="enemy" if name == "Stalker" else "party", hp=40)
    table.place("Stalker", hidden=True)
    table.afflict("Ana", "Slowed", turns=1)
    table.afflict("Bo", "Burning", amount=2)
    table.begin()
    table.next_turns(order.index("Ana"))
    before = audience(table).view()
    assert table.next_turns() == ["Stalker"]
    assert (audience(table).view(), table.conditions("Ana")) == (before, [])
    table.reopen()
    assert audience(table).view() == before
    table.hit("Ana", 5, by="Stalker")
    assert "Ana: Deflection 0%; HP 35 of 40; Slowed · this turn" in told(table)
    assert turn(table) == (1, ["Ana"], ["Bo"])
    table.next_turns()
    assert turn(table) == (table.round, ["Bo"], ["Ana"])


def test_who_is_next_follows_delay_and_act_now_and_passes_over_the_fallen_and_the_unseen(table):
    table.add("A", "B", "C", "D", "E", hits=1, grit=0)
    table.place("B", arrives=2)
    table.begin()
    table.hit("C", 1)
    assert turn(table) == (1, ["A"], ["D"])
    table.do(ActNow(who=table.who("E")))
    assert turn(table) == (1, ["A"], ["E"])
    table.do(Delay())
    table.next_turns()
    assert turn(table) == (1, ["D"], ["A"])


def test_one_who_hides_in_its_own_turn_just_goes(table):
    table.add("Ana", "Rogue", "Bo")
    table.begin()
    table.next_turns()
    table.place("Rogue", hidden=True)
    assert turn(table) == (1, [], ["Bo"])


def test_a_number_does_not_tell_of_a_hidden_namesake_and_a_group_counts_only_those_in_sight(table):
    table.add("Goblin", "Goblin", "Rat", "Rat", "Rat", "Imp", "Imp")
    table.place("Rat 1", "Rat 2", "Rat 3", grouped=True)
    table.place("Goblin 2", "Rat 1", hidden=True)
    table.place("Imp 1", "Imp 2", alias="Raven")
    assert [seen.name for seen in audience(table).view().seen] == ["Goblin", "Rat × 2", "Raven 1", "Raven 2"]


def test_a_moment_names_nobody_unseen(table):
    table.add("Queen", "Stalker", hits=20, grit=3, dr=2)
    table.add("Orla", side="party")
    table.place("Stalker", hidden=True)
    table.place("Queen", alias="It")

    def moment(*hit, **by):
        lines = table.hit(*hit, **by).lines
        said = audience(table).moment(lines)
        table.encounter.undo()
        return said

    assert moment("Queen", 3, by="Orla") == ("breakthrough", "Orla → It", "Any hit now erodes DR")
    assert moment("Queen", 3, by="Stalker").said == "It"
    assert moment("Queen", 99, by="Orla").word == "down"
    assert moment("Stalker", 3, by="Orla") is None


def test_removing_whoever_acted_before_a_hidden_turn_leaves_nobody_acting(table):
    table.add("Ana", "Orc", "Stalker", "Rat", "Rat")
    table.place("Stalker", hidden=True)
    table.place("Rat 1", "Rat 2", grouped=True)
    table.begin()
    table.next_turns()
    table.remove("Orc")
    assert turn(table) == (1, [], ["Rat × 2"])


def test_hiding_whoever_acted_before_a_hidden_turn_does_not_turn_the_clock_back(table):
    table.add("Dragon", "Stalker", "Ana")
    table.place("Stalker", hidden=True)
    table.begin()
    table.next_turns()
    table.place("Dragon", hidden=True)
    assert turn(table) == (1, [], ["Ana"])


def test_a_fallen_member_does_not_give_away_its_hidden_groups_turn(table):
    table.add("Ana", "Orc", "Stalker", "Bo")
    table.place("Orc", "Stalker", grouped=True)
    table.place("Stalker", hidden=True)
    table.begin()
    table.hit("Orc", 99)
    before = audience(table).view()
    assert (table.next_turns(), audience(table).view()) == (["Stalker"], before)


def test_a_group_shows_the_meter_that_is_being_filled(table):
    table.add("Rat", "Rat", grit=5)
    table.place("Rat 1", "Rat 2", grouped=True)
    table.hit("Rat 2", 4)
    assert told(table) == ["Rat × 2: Grit 4 of 5; 2 standing"]

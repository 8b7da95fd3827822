"""A recap agrees with the Journal's nights and rows, with End's summary, and with the characters' pages."""

import pytest

from gritkeeper.campaign.careers.fight_reader import FightReader
from gritkeeper.campaign.journal.fights import describe_fight
from gritkeeper.campaign.recaps import closing_recap, night_recap
from gritkeeper.cli import print_command
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.commands.roster import RemoveCombatants
from tests.campaign.test_recaps import add_many, next_round, recap, story
from tests.game_nights import Calendar


@pytest.fixture
def two_nights(table, monkeypatch):
    """Return the hits on either side of the break. The Wolf is added on the second night, before play goes on."""
    calendar = Calendar(table, monkeypatch)
    calendar.go_to("03-06 20:00")
    table.add("Ana", "Bo", side="party")
    table.add("Ogre", hits=30, grit=0)
    add_many(table, "Goblin", 2, hits=3)
    table.begin()
    table.hit("Goblin 1", 25, by="Bo")
    next_round(table)
    first = table.hit("Bo", 4, by="Ogre")
    calendar.go_to("03-13 20:00")
    table.add("Wolf")
    second = table.hit("Goblin 2", 5, by="Ana")
    next_round(table)
    for name in ("Ogre", "Ogre", "Wolf"):
        table.hit(name, 15, by="Ana")
    table.do(EndFight())
    return first, second


def nights(table, for_players=False):
    campaign = table.campaign
    in_order = reversed(campaign.journal.nights())
    return [night_recap(campaign, "", each.encounters, for_players, night_id=each.id) for each in in_order]


def rows(table):
    campaign, journal = table.campaign, table.campaign.journal
    return [describe_fight(campaign, journal, each, table.encounter.id).met for each in reversed(journal.nights())]


@pytest.mark.parametrize("for_players", [False, True])
def test_each_night_tells_its_own_part_of_a_fight(table, two_nights, for_players):
    first, second = (each.passages[0].paragraphs for each in nights(table, for_players))
    assert first[:2] == (
        "The party fought an Ogre and two Goblins.",
        "In the first round, Bo brought down a Goblin. The fight paused in the second round, with the Ogre and a "
        "Goblin still standing.",
    )
    assert second[:2] == (
        "In the second round, the party resumed the fight with an Ogre and two Goblins. A Goblin was already out of "
        "it. A Wolf joined in later.",
        "In the second round, Ana brought down the last Goblin. In the last round, Ana struck down the Ogre and the "
        "Wolf. The party won in the third round.",
    )
    assert ("worst hit" in first[2], "worst hit" in second[2]) == (True, False)
    assert [dict(each.figures)["Enemies down"] for each in nights(table, for_players)] == ["1 of 3", "3 of 3"]
    assert ("Bo brought down" in story(table), "paused" in story(table)) == (True, False)
    assert [row.split(" · ")[1] for row in rows(table)] == ["Ogre and Goblin × 2", "Ogre, Goblin × 2 and Wolf"]


def test_corrections_leave_each_hit_in_its_night(table, two_nights):
    def biggest():
        return [
            tuple(dict(each.figures).get(f"Biggest hit {how}") for how in ("dealt", "taken")) for each in nights(table)
        ]

    first, second = two_nights
    table.encounter.undo()
    table.correct(second, table.damage_command("Goblin 2", 40, by="Ana"))
    assert biggest() == [("25", "4"), ("40", None)]
    for amount in (5, 1, 1):
        table.correct(first, table.damage_command("Ana", amount, by="Ogre"), inserted=True)
    assert biggest() == [("25", "5"), ("40", None)]
    for _ in range(4):
        table.encounter.undo()
    assert biggest() == [("25", "4"), ("15", None)]


def test_a_hit_on_the_fallen_counts_nowhere_and_one_before_the_first_round_everywhere(table):
    table.add("Ana", side="party")
    table.add("Turret", hits=15)
    table.hit("Turret", 12, by="Ana")
    table.begin()
    for amount in (9, 20):
        table.hit("Turret", amount, by="Ana")
    reader = FightReader(table.campaign, table.encounter.id)
    list(reader.read())
    career = reader._parts[table.who("Ana")].figures
    assert (career.dealt, career.biggest_hit.damage) == (21, 12)
    assert recap(table).attackers == closing_recap(table.encounter).attackers
    assert (recap(table).attackers[1][:3], dict(recap(table).figures)["Biggest hit dealt"]) == (
        ("Ana", "2", "21"),
        "12",
    )


def test_the_most_telling_blow_fells_the_foe_who_took_the_most_hits(table):
    table.add("Ana", "Bo", side="party")
    table.add("Ogre", hits=30, grit=0)
    table.add("Imp", hits=3, grit=2)
    table.begin()
    table.hit("Imp", 9, by="Bo")
    for amount in (14, 14, 14):
        table.hit("Ogre", amount, by="Ana")
    assert "Ana landed the most telling blow, which felled the Ogre." in story(table, for_players=True)
    assert dict(recap(table, for_players=True).figures)["Breakthrough"] == "1"
    assert "Breakthrough" not in dict(recap(table, for_players=True, defences="nothing").figures)


@pytest.mark.parametrize(("other", "short"), [("Imp", "the giant"), ("Fire Giant", "the Robed giant")])
def test_a_long_name_is_shortened_unless_that_is_ambiguous_and_a_vent_does_not_stand(table, other, short):
    table.add("Ana", side="party")
    table.add("Robed giant", "Reactor Vent")
    table.add(other, side="ally")
    table.begin()
    table.do(EndFight())
    assert f"with {short} still standing and the " in story(table)
    assert "Vent still active." in story(table)


def test_the_journals_row_counts_one_who_was_removed_in_the_fight_as_the_recap_does(table):
    table.add("Ana", side="party")
    table.add(*(f"Goblin {number}" for number in range(1, 6)))
    table.set_placement("Goblin 4", arrives=3)
    table.do(RemoveCombatants(targets=(table.who("Goblin 5"),)))
    table.begin()
    for name in ("Goblin 4", "Goblin 3"):
        table.do(RemoveCombatants(targets=(table.who(name),)))
    assert rows(table) == ["Goblin × 3"]
    assert "three Goblins" in story(table)


def test_the_command_line_prints_only_the_last_nights_part(table, two_nights, monkeypatch):
    monkeypatch.setattr(print_command, "recap_printout", str)
    told = print_command._recap(table.campaign, [])
    assert ("resumed the fight" in told, "Bo brought down" in told) == (True, False)

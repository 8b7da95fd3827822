"""The sentences and figures of a recap, and what the players' version leaves out."""

from contextlib import closing

import pytest

from gritkeeper.campaign.clocks import add_clock
from gritkeeper.campaign.recaps import fight_recap, night_recap
from gritkeeper.domain.characters.rewards import Recipient, Reward, Rewards
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.encounter import EndFight, RenameFight, WriteNotes
from gritkeeper.domain.commands.placement import Withdraw
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.recap.english import at_first_mention, plural, points_of
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.exchange.writers.recap import recap_markdown
from gritkeeper.scenario.demo import demo_campaign
from tests import fifth_edition
from tests.table import grit_profile, run_sql


def recap(table, for_players=False, **settings):
    return fight_recap(table.campaign, table.encounter.id, for_players, Disclosure(**settings))


def story(table, for_players=False, **settings):
    [passage] = recap(table, for_players, **settings).passages
    return " ".join(passage.paragraphs)


def add_many(table, name, count, **fields):
    first = table.fight.order.last_id + 1
    newcomers = tuple(Newcomer(who=who) for who in range(first, first + count))
    table.do(AddCombatants(profile=grit_profile(name, **fields), newcomers=newcomers))


def next_round(table):
    round_ = table.round
    while table.round == round_:
        table.next_turns()


@pytest.fixture
def ford(table):
    """Ana and Bo have just met a troll with a phase, and three goblins."""
    table.add("Ana", "Bo", side="party")
    table.add("River Troll", hits=40, grit=4, phases=[{"name": "Frenzy", "below_percent": 50}])
    add_many(table, "Goblin", 3, hits=3)
    table.begin()
    return table


def test_a_fight_is_told_from_the_meeting_to_what_the_party_carries_on(ford):
    ford.hit("River Troll", 10, by="Ana")
    ford.hit("Bo", 12, by="River Troll")
    next_round(ford)
    ford.act("Bo", "heal", amount=4)
    ford.hit("Goblin 1", 5, by="Bo")
    ford.hit("Goblin 3", 5, by="Bo")
    ford.hit("River Troll", 21, by="Ana")
    next_round(ford)
    ford.hit("River Troll", 21, by="Ana")
    ford.do(Withdraw(targets=(ford.who("Goblin 2"),), how="fled"))
    ford.apply_condition("Ana", "Prone")
    ford.do(EndFight())
    assert recap(ford).passages[0].paragraphs == (
        "The party fought a River Troll and three Goblins.",
        "In the first round, Ana broke through the River Troll's defences, and the Troll brought down Bo, who "
        "got back up a round later. In the second round, Bo struck down two Goblins, and the Troll entered the "
        "Frenzy phase. In the last round, Ana took down the Troll, and the last Goblin fled. The party won in "
        "three rounds.",
        "Ana landed the party's biggest hit, which dealt 21 damage to the River Troll. The worst hit on the party "
        "came from the Troll, and dealt 12 damage to Bo.",
        "Bo carries on with 4 of 10 HITS. Ana is Prone.",
    )
    figures = dict(recap(ford).figures)
    assert (figures["Rounds"], figures["Enemies down"], figures["Biggest hit dealt"]) == ("3", "3 of 4", "21")
    assert [row[0] for row in recap(ford).attackers] == ["Attacker", "Ana", "River Troll", "Bo"]
    assert recap(ford, for_players=True).attackers == ()


def test_a_running_fight_is_told_as_it_stands(ford):
    assert story(ford) == (
        "The party is fighting a River Troll and three Goblins. It is now the first round, with every enemy still "
        "standing. The party is unhurt so far."
    )


def test_a_fight_that_has_not_begun_has_nothing_to_tell(table):
    table.add("Lurker")
    assert story(table) == story(table, for_players=True) == "There is nothing to tell yet."
    table.do(EndFight())
    assert ("Lurker" in story(table), "Lurker" in str(recap(table, for_players=True))) == (True, False)


def test_a_defeat_is_not_called_a_victory(ford):
    ford.hit("Ana", 30, by="River Troll")
    ford.do(Withdraw(targets=(ford.who("Bo"),), how="fled"))
    ford.do(EndFight())
    assert "After one round, the party fled." in story(ford)
    assert "Ana is still down." in story(ford)


def test_the_rewards_are_told_but_not_who_got_them(ford):
    ford.add_statblocks(grit_profile("Morvane", side="party"))
    given = (Reward(balance="XP", amount=100), Reward(balance="gold", amount=50, is_split=True))
    ford.do(EndFight(rewards=Rewards(given=given, recipients=(Recipient(key=ford.key("Morvane"), name="Morvane"),))))
    told = story(ford, for_players=True)
    assert ("The party earned 100 XP each and 50 gold to share." in told, "Morvane" in told) == (True, False)


def test_one_who_falls_again_is_not_left_standing(ford):
    ford.hit("Bo", 1)
    for _ in range(3):
        ford.act("Bo", "heal", amount=1)
        ford.hit("Bo", 30, by="River Troll")
        next_round(ford)
    told = story(ford)
    assert "Bo, who got back up a round later. In the third round, the Troll struck down Bo again." in told


def test_sides_clocks_and_late_arrivals_are_told(ford):
    ford.do(add_clock(ford.encounter, "Flood", 1, each_round=True))
    ford.do(add_clock(ford.encounter, "Doom", 1, each_round=True, secret=True))
    next_round(ford)
    add_many(ford, "Goblin", 2)
    ford.set_placement("River Troll", side="ally")
    told = story(ford, for_players=True)
    for words in ("Two more Goblins joined in later.", "the clock “Flood” filled up", "came over to the party's side"):
        assert words in told
    assert ("Doom" in told, "Doom" in story(ford)) == (False, True)


def test_the_players_version_has_no_secret_and_the_gms_names_them(table):
    table.add("Ana", side="party")
    table.add("Morvane", "Sniper", hits=30)
    table.set_placement("Morvane", alias="Old man")
    table.set_placement("Sniper", hidden=True)
    table.do(RenameFight(name="The trap"))
    table.do(WriteNotes(notes="He lies"))
    table.begin()
    table.hit("Ana", 4, by="Sniper")
    table.apply_condition("Ana", "Marked for death")
    table.do(EndFight())
    assert str(recap(table, for_players=True)).splitlines() == [
        "The fight with the Old man",
        "The party fought an Old man. It ended after one round, with the man still standing.",
        "The worst hit on the party cost Ana 4 HITS.",
        "Ana carries on with 6 of 10 HITS.",
        "Round: 1",
        "Enemies down: 0 of 1",
        "Biggest hit taken: 4 HITS",
    ]
    assert "Ana is Marked for death. The players never saw the Sniper. They met Morvane as “Old man”." in story(table)


def test_an_alias_that_is_dropped_in_sight_is_told_and_one_put_on_out_of_sight_is_not(table):
    table.add("Ana", side="party")
    table.add("Morvane", "Xu")
    table.set_placement("Morvane", alias="Old man")
    table.begin()
    table.set_placement("Morvane", alias="")
    table.set_placement("Xu", hidden=True)
    table.set_placement("Xu", hidden=False, alias="Beggar woman")
    told = story(table, for_players=True)
    assert told.startswith("The party is fighting Morvane, Xu and a Beggar woman. At first they knew Morvane only as")
    assert "Xu dropped out of the fight" in told


def test_a_round_that_only_a_hidden_combatant_saw_is_not_counted(table):
    table.add("Sniper", initiative=20)
    table.add("Ana", side="party", initiative=10)
    table.add("Imp", initiative=5)
    table.set_placement("Sniper", hidden=True)
    table.begin()
    next_round(table)
    table.do(EndFight())
    assert (recap(table).figures[0].value, recap(table, for_players=True).figures[0].value) == ("2", "1")


@pytest.mark.parametrize(
    ("health", "defences", "hit", "has_breakthrough"),
    [
        ("numbers", "all", "Ana landed the party's biggest hit, which cost the River Troll 21 HITS.", True),
        ("words", "usual", "which took the River Troll from unhurt to badly hurt.", True),
        ("nothing", "nothing", None, False),
    ],
)
def test_the_players_version_obeys_the_settings(ford, health, defences, hit, has_breakthrough):
    ford.hit("River Troll", 25, by="Ana")
    told = str(recap(ford, for_players=True, health=health, defences=defences))
    assert hit in told if hit else "landed" not in told
    assert ("broke through" in told, "Breakthrough" in told) == (has_breakthrough, has_breakthrough)
    assert ("25" in told, "21" in told) == (False, health == "numbers")


def test_it_follows_undo_and_corrections(ford):
    hit = ford.hit("Goblin 1", 9, by="Ana")
    ford.next_turns()
    assert "Ana brought down a Goblin" in story(ford, for_players=True)
    ford.correct(hit, ford.damage_command("Goblin 1", 9, by="Bo"))
    assert "Bo brought down a Goblin" in story(ford, for_players=True)
    ford.encounter.undo()
    assert "Ana brought down a Goblin" in story(ford, for_players=True)
    ford.encounter.undo()
    ford.encounter.undo()
    assert "brought down" not in story(ford, for_players=True)


def test_a_horde_is_summed_up(table):
    table.add("Ana", "Bo", side="party")
    add_many(table, "Goblin", 200, hits=1)
    table.add(*["Ash", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Gorse", "Hazel"])
    table.begin()
    for attacker, ids in (("Ana", range(3, 120)), ("Bo", range(120, 150)), (None, range(150, 183))):
        targets = tuple(DamageTarget(who=who) for who in ids)
        table.do(DealDamage(targets=targets, hit=(DamagePart(amount=9),), by=attacker and table.who(attacker)))
    told = story(table, for_players=True)
    assert "fighting 200 Goblins, Ash, Birch, Cedar and five others." in told
    assert "180 Goblins fell, 117 of them to Ana." in told
    assert len(told) < 400


def test_a_defined_game_is_told_in_its_own_terms(table):
    fifth_edition.play_5e(table)
    fifth_edition.add(table, "Ana", {"hp": 20, "ac": 12}, side="party")
    fifth_edition.add(table, "Ogre", {"hp": 10, "ac": 11})
    table.begin()
    table.hit("Ana", 7, by="Ogre")
    table.hit("Ogre", 15, by="Ana")
    table.do(EndFight())
    assert story(table, for_players=True) == (
        "The party fought an Ogre. Ana brought down the Ogre. The party won in a single round. Ana landed the most "
        "telling blow, which felled the Ogre outright. The worst hit on the party came from the Ogre, and cost Ana "
        "7 HP. Ana carries on with 13 of 20 HP."
    )


def test_every_demo_fight_has_a_short_recap():
    with closing(demo_campaign()) as campaign:
        for id_ in campaign.encounter_summaries():
            told = str(fight_recap(campaign, id_, for_players=True))
            assert (told.startswith("The fight with "), len(told) < 1000, "Stalker" in told) == (True, True, False)


def test_a_night_tells_each_fight_and_keeps_its_name_and_notes_from_the_players(ford):
    ford.hit("Bo", 6, by="River Troll")
    ford.do(EndFight())
    ids = [ford.encounter.id, ford.campaign.new_encounter("Never played")]
    ford.open_new_encounter("The traitor")
    ford.add("Cy", side="party")
    ford.add("Wolf")
    ford.begin()
    ford.hit("Cy", 2, by="Wolf")
    ids.append(ford.encounter.id)
    gm, players = (night_recap(ford.campaign, "Betrayal", ids, each, "Bo is next") for each in (False, True))
    assert (gm.title, [each.heading for each in gm.passages[1:]]) == (
        "Betrayal",
        ["The traitor", "At the end of the night", "Notes"],
    )
    headings = ["The fight with the River Troll", "The fight with the Wolf", "At the end of the night"]
    assert (players.title, [each.heading for each in players.passages]) == ("The story so far", headings)
    assert players.passages[-1].paragraphs == (
        "The worst hit on the party came from the River Troll, and cost Bo 6 HITS.",
        "Cy now has 8 of 10 HITS.",
    )
    assert dict(players.figures)["Fights"] == "2"


def test_a_night_of_many_fights_tells_the_latest(table):
    ids = []
    for number in range(14):
        table.open_new_encounter(f"Room {number}")
        table.add("Rat")
        table.begin()
        ids.append(table.encounter.id)
    first, *fights = night_recap(table.campaign, "Long", ids, for_players=False).passages
    assert (first.paragraphs, fights[0].heading, len(fights)) == (("These are the last 12 fights.",), "Room 2", 12)


def test_a_damaged_log_is_reported_in_place_of_the_recap(ford):
    ford.hit("Bo", 6)
    ford.next_turns()
    ford.campaign.close()
    run_sql(ford.campaign.path, f"UPDATE entry SET changes = '[[1]]' WHERE number = {ford.encounter.done - 1}")
    ford.reopen()
    assert "is damaged" in story(ford) == story(ford, for_players=True)


def test_markdown_keeps_names_and_notes_as_text(table):
    table.add("*Ana*", side="party")
    table.add("[x](y) <b>|")
    table.begin()
    table.hit("*Ana*", 1, by="[x](y) <b>|")
    markdown = recap_markdown(night_recap(table.campaign, "# 1", [table.encounter.id], False, "- a\n# b\n\n1. c"))
    assert markdown.startswith("# \\# 1\n\n## ")
    assert "\\[x\\](y) \\<b\\>\\|" in markdown
    assert "\\*Ana\\* now has" in markdown
    assert "## Notes\n\n\\- a  \n\\# b\n\n1\\. c\n\n- **Round:** 1\n" in markdown


@pytest.mark.parametrize(
    ("name", "first_mention", "many"),
    [
        ("Ash Drake", "an Ash Drake", "Ash Drakes"),
        ("Hive Queen", "the Hive Queen", "Hive Queens"),
        ("Dire Wolf", "a Dire Wolf", "Dire Wolves"),
        ("Priest of Ash", "a Priest of Ash", "Priests of Ash"),
        ("Harpy", "a Harpy", "Harpies"),
        ("Lich (young)", "a Lich (young)", "Liches (young)"),
        ("Shaman", "a Shaman", "Shamans"),
        ("Old man", "an Old man", "Old men"),
        ("Sgt Wolf", "Sgt Wolf", "Sgt Wolves"),
        ("Grak the Troll", "Grak the Troll", "Grak the Trolls"),
        ("Xu's hound", "Xu's hound", "Xu's hounds"),
        ("The Drowned", "The Drowned", "Drowned"),
        ("Ember", "Ember", "Embers"),
        ("K-9", "K-9", None),
        ("魔王", "魔王", None),
    ],
)
def test_articles_and_plurals(name, first_mention, many):
    assert (at_first_mention(name), plural(name)) == (first_mention, many)


def test_one_point_of_a_gauge():
    assert [points_of(1, label) for label in ("Wounds", "Stress", "HP")] == ["1 Wound", "1 Stress", "1 HP"]

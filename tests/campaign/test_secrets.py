"""What the GM typed is hidden from the players, and the display shows only the live fight."""

import pytest

from gritkeeper.campaign.players.feed import PlayerFeed, handout_view, player_log
from gritkeeper.campaign.scene import Update
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition
from gritkeeper.domain.commands.damage import FullRestore
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.values import copy_with
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.exchange.writers.log import write_player_log_csv, write_player_log_markdown
from tests.table import grit_profile, log_text, run_sql


def display(table):
    return PlayerFeed(table.campaign, lambda update: None).frame(Disclosure(), Update("opened")).view


def on_display(table):
    return list(map(str, display(table).combatants))


def on_handout(table):
    return list(map(str, handout_view(table.encounter, Disclosure()).combatants))


def handout_names(table):
    return [combatant.name for combatant in handout_view(table.encounter, Disclosure()).combatants]


@pytest.mark.parametrize("name", ["Morvane", "Xu", "K-9", "Ra'zi", "魔王"])
def test_a_condition_that_the_gm_typed_is_secret_in_this_fight_and_the_next(table, name):
    table.add_statblocks(grit_profile("Vex", side="party"))
    table.add(name, grit=0)
    table.set_placement(name, alias="Old Man")
    table.begin()
    table.apply_condition("Vex", f"Cursed by {name}")
    table.apply_condition("Vex", f"{name}s Fluch")
    assert on_display(table) == on_handout(table) == ["Vex: HITS 10 of 10", "Old Man: Grit 0 of 0, broken; Unhurt"]
    table.remove(name)
    assert on_display(table) == ["Vex: HITS 10 of 10"]
    carry_over.end_fight(table.encounter)
    table.open_new_encounter()
    assert len(table.conditions("Vex")) == 2
    assert on_display(table) == on_handout(table) == ["Vex: HITS 10 of 10"]


def test_the_gm_can_show_their_own_condition_and_hide_one_of_the_catalogue(table):
    table.add("Vex", side="party")
    vex = table.who("Vex")
    table.do(ApplyCondition(targets=(vex,), name="Blessed", shown=True))
    table.apply_condition("Vex", "Poisoned")
    assert on_handout(table) == ["Vex: HITS 10 of 10; Blessed; Poisoned"]
    table.do(ChangeCondition.for_index(table.fight, vex, 1, shown=False))
    table.apply_condition("Vex", "Poisoned")
    assert on_handout(table) == ["Vex: HITS 10 of 10; Blessed"]


def test_a_condition_made_secret_in_the_catalogue_is_hidden_at_once_with_its_warning(table):
    table.add_in_game("stress-wounds", "Ana", side="party", vitality=1)
    table.hit("Ana", 3)
    table.hit("Ana", 2)
    table.apply_condition("Ana", "Bleeding")
    assert on_handout(table)[0].endswith("Tick will Wound; Bleeding 1")
    catalogues = table.campaign.rules.conditions
    secret = [copy_with(condition, shown=False) for condition in catalogues["stress-wounds"]]
    table.campaign.rulebook.revise("secret", conditions=catalogues | {"stress-wounds": secret})
    assert not any(word in on_handout(table)[0] for word in ("Tick", "Bleeding"))


def test_a_pools_name_and_a_timed_ability_are_secret_until_shown(table):
    pools = [{"name": "Strahd's ward", "value": 5}, {"name": "Shield", "value": 2, "shown": True}]
    table.add_in_game("typed-damage", "Count", hp=9, ablative=pools)
    table.act("Count", "grant", ability={"name": "Burning", "effect": "immune", "type": "cold"})
    assert on_handout(table) == ["Count: Ablative 5 of 5; Shield 2 of 2; Unhurt"]
    table.do(ChangeCondition.for_index(table.fight, table.who("Count"), 0, shown=True))
    assert on_handout(table)[0].endswith("Unhurt; ▲ Burning")


def test_an_alias_hides_the_portrait(table):
    table.add("Morvane")
    who = table.who("Morvane")
    table.do(EditCombatant(who=who, profile=copy_with(table.fight.profiles[who], portrait="face")))
    table.begin()
    assert display(table).combatants[0].portrait == "face"
    table.set_placement("Morvane", alias="Old Man")
    assert display(table).combatants[0].portrait == ""


def test_a_coming_phase_is_secret_and_erosion_is_not(table):
    table.add("Vex", side="party")
    table.add("Boss", hits=20, grit=4, phases=[{"below_percent": 50, "grit": 8}])
    table.begin()
    table.hit("Boss", 15)
    meter = display(table).combatants[1].gauges[0]
    assert (meter.full, meter.next_full, meter.uneroded) == (4, 4, 4)
    table.hit("Boss", 1, explosions=1)
    assert display(table).combatants[1].gauges[0].erosion_text == "4 → 3"
    table.next_turns()
    meter = display(table).combatants[1].gauges[0]
    assert (meter.full, meter.erosion_text) == (7, "8 → 7")


def test_when_a_hidden_combatant_opens_a_round_its_hit_shows_and_the_ticks_do_not(table):
    table.add_in_game("typed-damage", "Stalker", hp=9)
    table.add_in_game("typed-damage", "Ana", side="party", hp=40)
    table.set_placement("Stalker", hidden=True)
    table.begin()
    table.next_turns()
    table.apply_condition("Ana", "Bleeding", amount=3)
    table.next_turns()
    table.hit("Ana", 1, by="Stalker")
    assert (display(table).round, on_display(table)) == (1, ["Ana: Deflection 0%; HP 39 of 40; Bleeding 3"])
    table.next_turns()
    assert (display(table).round, on_display(table)) == (2, ["Ana: Deflection 0%; HP 36 of 40; Bleeding 3"])


def test_a_hidden_combatant_takes_its_number_on_both_screens_when_it_is_first_seen(table):
    table.add("Goblin", "Goblin", "Goblin")
    second = table.who("Goblin 2")
    assert "Goblin 2 is now Goblin 3, Goblin 3 is now Goblin 2" in log_text(
        table.set_placement("Goblin 2", hidden=True)
    )
    assert handout_names(table) == ["Goblin 1", "Goblin 2"]
    table.begin()
    table.add("Goblin")
    assert (handout_names(table), table.who("Goblin 4")) == (["Goblin 1", "Goblin 2", "Goblin 3"], second)
    table.set_placement("Goblin 4", hidden=False)
    assert handout_names(table) == table.names == ["Goblin 1", "Goblin 4", "Goblin 2", "Goblin 3"]


def test_a_combatant_who_has_been_seen_keeps_its_number(table):
    table.add("Goblin", "Goblin", "Goblin")
    table.begin()
    table.set_placement("Goblin 2", hidden=True)
    table.add("Goblin")
    table.set_placement("Goblin 2", hidden=False)
    assert handout_names(table) == table.names == ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4"]


def test_a_reinforcement_takes_its_number_as_it_arrives(table):
    table.add("Goblin", "Goblin", "Goblin")
    table.set_placement("Goblin 2", hidden=True)
    table.set_placement("Goblin 2", arrives=2)
    table.begin()
    table.next_turns(2)
    assert (table.round, handout_names(table)) == (2, ["Goblin 1", "Goblin 2"])


def test_a_number_that_the_gm_typed_is_never_changed(table):
    table.add("Agent 47")
    table.do(EditCombatant(who=table.who("Agent 47"), profile=grit_profile("Agent 1")))
    table.add("Spy")
    table.do(EditCombatant(who=table.who("Spy"), profile=grit_profile("Agent 99")))
    table.set_placement("Agent 1", hidden=True)
    table.begin()
    assert (table.names, handout_names(table)) == (["Agent 1", "Agent 99"], ["Agent 99"])


def test_those_who_share_an_alias_keep_their_numbers_and_a_double_joins_the_real_ones(table):
    table.add("Priest", "Cultist", "Thief", "Guard", "Guard", "Doppelganger")
    table.set_placement("Priest", "Cultist", "Thief", alias="Figure")
    table.set_placement("Doppelganger", alias="Guard")
    table.begin()
    table.remove("Priest")
    table.add("Guard")
    assert handout_names(table) == ["Figure 2", "Figure 3", "Guard 1", "Guard 2", "Guard 3", "Guard 4"]


def test_the_display_keeps_to_the_live_fight_and_between_fights_shows_the_party_as_they_are(table):
    table.add_statblocks(grit_profile("Vex", side="party"))
    table.add("Old foe")
    table.begin()
    table.hit("Vex", 4)
    carry_over.end_fight(table.encounter)
    finished = table.encounter.id
    assert (display(table).has_ended, on_display(table)) == (True, ["Vex: HITS 6 of 10"])
    table.campaign.party.execute(FullRestore(targets=(table.key("Vex"),)))
    assert on_display(table) == ["Vex: HITS 10 of 10"]

    def begin_fight_against(enemy):
        table.open_new_encounter(enemy)
        table.add(enemy)
        table.begin()
        return table.encounter.id

    paused = begin_fight_against("Rat")
    begin_fight_against("Bat")
    for elsewhere in (finished, table.campaign.new_encounter("Prepared")):
        table.encounter.switch_to(elsewhere)
        table.reopen()
        assert [combatant.name for combatant in display(table).combatants] == ["Vex", "Bat"]
    table.encounter.switch_to(paused)
    assert [combatant.name for combatant in display(table).combatants] == ["Vex", "Rat"]
    table.encounter.switch_to(finished)
    table.campaign.delete_encounter(paused)
    assert (display(table).round, on_display(table)) == (0, ["Vex: HITS 10 of 10"])


def test_the_players_log_tells_the_fight_and_no_secret(table, tmp_path):
    table.add("Vex", side="party")
    table.add("Stalker", "Morvane", grit=2, hits=8, notes="A vampire")
    table.set_placement("Stalker", hidden=True)
    table.set_placement("Morvane", alias="Old Man")
    table.begin()
    table.hit("Morvane", 5, by="Vex")
    table.next_turns()
    table.hit("Vex", 3, by="Stalker")
    table.apply_condition("Vex", "Cursed by Morvane")
    table.next_turns()
    table.apply_condition("Vex", "Prone")
    carry_over.end_fight(table.encounter)
    list(write_player_log_markdown(table.encounter, Disclosure(), tmp_path / "log.md"))
    assert (tmp_path / "log.md").read_text("utf-8").splitlines() == [
        "# The fight",
        "",
        "## Round 1",
        "",
        "- Vex · is here; HITS 10 of 10",
        "- Old Man · is here; Grit 0 of 2; Unhurt",
        "- Vex · turn starts",
        "- Vex → Old Man · hit; Grit 2 of 2, broken; Hurt; breakthrough",
        "- Vex · HITS 7 of 10",
        "- Old Man · turn starts",
        "- Old Man · Grit 0 of 2",
        "- Vex · now Prone",
        "- The fight ends",
    ]
    list(write_player_log_csv(table.encounter, Disclosure(), tmp_path / "log.csv"))
    rows = (tmp_path / "log.csv").read_text("utf-8-sig").splitlines()
    assert (len(rows), rows[0], rows[5]) == (10, "Round,From,To,What", "1,,Vex,HITS 7 of 10")


@pytest.mark.parametrize("hidden", [False, True])
def test_removing_the_last_combatant_of_a_round_is_logged_in_that_round_whoever_opens_the_next(table, hidden):
    table.add("Stalker", "Rat", "Imp")
    table.set_placement("Stalker", hidden=hidden)
    table.begin()
    table.next_turns(2)
    table.remove("Imp")
    lines = [line for lines in player_log(table.encounter, Disclosure()) for line in lines]
    assert [(line.round, line.name) for line in lines if line.summary == "is gone"] == [(1, "Imp")]


def test_a_damaged_log_does_not_show_that_a_hidden_combatant_has_begun_a_round(table):
    table.add("Lurker", initiative=20)
    table.add("Vex", side="party", initiative=10)
    table.set_placement("Lurker", hidden=True)
    table.begin()
    assert (table.next_turns(2), table.round, display(table).round) == (["Vex", "Lurker"], 2, 1)
    run_sql(table.campaign.path, f"UPDATE entry SET changes = '[7]' WHERE number = {table.encounter.done}")
    table.reopen()
    assert (display(table).round, handout_view(table.encounter, Disclosure()).round) == (0, 0)
    assert handout_names(table) == ["Vex"]
    table.next_turns()
    assert display(table).round == 2

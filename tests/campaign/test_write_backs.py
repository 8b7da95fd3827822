"""What passes between fights, the party and the bestiary."""

import pytest

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import FullRestore, RunAction, SetValues
from gritkeeper.domain.commands.encounter import WriteNotes
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer
from gritkeeper.domain.values import Refusal
from gritkeeper.domain.views.summary import attacker_summary
from tests.table import grit_profile, make_profile


@pytest.fixture
def begun(table):
    """Return a table whose fight has begun, with Ila from the party in it."""
    table.add_statblocks(make_profile("armor-points", "Ila", side="party", hp=20, ap=10))
    table.begin()
    return table


def set_ilas_values(table, **values):
    table.do(SetValues(who=table.who("Ila"), values=values))


def test_goblins_keep_their_numbers_and_a_renamed_one_keeps_its_statblock(table):
    table.add_statblocks(grit_profile("Goblin"), grit_profile("Ogre"))
    table.add_from_statblock("Goblin", 3)
    table.remove("Goblin 2")
    table.add_from_statblock("Goblin")
    table.add_from_statblock("Ogre")
    table.do(EditCombatant(who=table.who("Goblin 3"), profile=grit_profile("Snag")))
    table.edit_statblock("Goblin", grit_profile("Goblin", hits=7))
    assert table.names == ["Goblin 1", "Snag", "Goblin 4", "Ogre"]
    assert [table.pools(name).hits for name in table.names] == [7, 7, 7, 10]


def test_a_prepared_encounter_stays_in_sync_with_the_bestiary_and_the_party_until_it_starts(table):
    table.add_statblocks(grit_profile("Goblin"), grit_profile("Vex", side="party"))
    table.add_from_statblock("Goblin", 2)
    table.edit_statblock("Goblin", grit_profile("Hobgoblin", hits=14))
    table.add_statblocks(grit_profile("Orla", side="party"))
    table.campaign.party.execute(SetPlacement(targets=(table.key("Vex"),), absent=True))
    table.reopen()
    assert (table.names, table.pools("Hobgoblin 2").hits) == (["Hobgoblin 1", "Hobgoblin 2", "Orla"], 14)
    table.begin()
    table.edit_statblock("Hobgoblin", grit_profile("Hobgoblin", hits=3))
    table.do(EditCombatant(who=table.who("Hobgoblin 1"), profile=grit_profile("Hobgoblin 1", hits=50)))
    table.add_statblocks(grit_profile("Tamsin", side="party"))
    assert (len(table.names), table.pools("Hobgoblin 2").hits) == (3, 14)
    assert table.statblock("Hobgoblin").profile.stats.hits == 3


def test_two_running_fights_reopen_exactly_each_with_its_history(table):
    table.add("Warden", grit=0)
    table.begin()
    table.next_turns(2)
    table.hit("Warden", 4)
    first, paused = table.encounter.id, table.fight
    table.open_new_encounter()
    table.add("Goblin")
    table.begin()
    second = table.fight
    table.reopen()
    assert (table.fight, table.encounter.undo_label) == (second, "begin the fight")
    table.encounter.switch_to(first)
    assert (table.fight, table.round, table.encounter.undo_label) == (paused, 3, "4 to Warden")


def test_wounds_armor_and_lasting_conditions_start_the_next_fight_and_timed_ones_do_not(begun):
    begun.act("Ila", "wound", amount=2)
    set_ilas_values(begun, AP=3)
    begun.apply_condition("Ila", "Cursed")
    begun.apply_condition("Ila", "Dazed", turns=5)
    carry_over.end_fight(begun.encounter)
    begun.open_new_encounter()
    begun.reopen()
    assert (begun.pools("Ila").wounds, begun.pools("Ila").ap, begun.conditions("Ila")) == (2, 3, ["Cursed"])


@pytest.mark.parametrize(("choose_party_version", "hp_and_wounds"), [(True, (20, 1)), (False, (12, 0))])
def test_a_conflict_with_the_party_must_be_resolved_before_the_end(begun, choose_party_version, hp_and_wounds):
    set_ilas_values(begun, HP=12)
    begun.campaign.party.execute(RunAction(action="wound", targets=(begun.key("Ila"),), inputs={"amount": 1}))
    assert list(carry_over.find_conflicts(begun.encounter)) == [begun.who("Ila")]
    with pytest.raises(Refusal, match="Ila has changed elsewhere"):
        carry_over.end_fight(begun.encounter)
    carry_over.resolve_conflicts(begun.encounter, [begun.who("Ila")] if choose_party_version else [])
    carry_over.end_fight(begun.encounter)
    pools = begun.statblock("Ila").state.pools
    assert (pools["hp"], pools["wounds"]) == hp_and_wounds


def test_undo_reopens_an_ended_fight_and_names_who_has_changed_since(begun):
    set_ilas_values(begun, HP=12)
    begun.apply_condition("Ila", "Dazed", turns=5)
    running = begun.fight
    carry_over.end_fight(begun.encounter)
    with pytest.raises(Refusal, match="This fight is over"):
        begun.hit("Ila", 1)
    begun.encounter.undo()
    assert (begun.fight, begun.statblock("Ila").state) == (running, None)
    begun.encounter.redo()
    begun.campaign.party.execute(RunAction(action="heal", targets=(begun.key("Ila"),), inputs={"amount": 2}))
    assert begun.encounter.undo().note == "Ila has changed since, and stays as they are today."
    assert (begun.fight, begun.statblock("Ila").state.pools["hp"]) == (running, 14)


def test_a_member_who_leaves_in_mid_fight_is_written_back_to_the_party(begun):
    set_ilas_values(begun, HP=12)
    begun.remove("Ila")
    assert begun.statblock("Ila").state.pools["hp"] == 12
    begun.campaign.party.execute(FullRestore(targets=(begun.key("Ila"),)))
    assert begun.statblock("Ila").state is None


def test_a_kept_enemy_comes_back_damaged_and_its_original_statblock_stays_unhurt(table):
    table.add_statblocks(grit_profile("Queen", hits=40, dr=6))
    table.add_from_statblock("Queen")
    table.begin()
    table.do(EditCombatant(who=table.who("Queen"), profile=grit_profile("Old Scar", hits=40, dr=6)))
    table.do(SetValues(who=table.who("Old Scar"), values={"DR": 2}))
    carry_over.end_fight(table.encounter, [table.who("Old Scar")])
    table.open_new_encounter()
    table.add_from_statblock("Old Scar")
    table.add_from_statblock("Queen")
    assert (table.pools("Old Scar").dr, table.target("Old Scar").stats.dr[0].value) == ((2,), 6)
    assert table.pools("Queen").dr == (6,)


def test_an_encounter_can_be_duplicated_reset_and_deleted_and_a_reset_can_be_undone(table):
    table.add_statblocks(grit_profile("Goblin", grit=0))
    table.add_from_statblock("Goblin", 2, grouped=True, hidden=True)
    table.begin()
    table.hit("Goblin 1", 4)
    table.do(WriteNotes(notes="They flee at dawn."))
    played, campaign = table.fight, table.campaign
    copy = campaign.get_encounter(campaign.duplicate_encounter(table.encounter.id, "Again")).fight
    assert (copy.is_prepared, copy.pools[1].hits, copy.participants[2].hidden, copy.group_of(1)) == (
        True,
        10,
        True,
        [1, 2],
    )
    campaign.reset_encounter(table.encounter.id)
    assert (table.fight.is_prepared, table.pools("Goblin 1").hits, table.fight.info.notes) == (
        True,
        10,
        "They flee at dawn.",
    )
    campaign.history.undo()
    assert campaign.get_encounter(1).fight == played
    for id_ in campaign.encounter_summaries():
        campaign.delete_encounter(id_)
    assert [outline.name for outline in campaign.encounter_summaries().values()] == ["First encounter"]
    assert table.names == []


def test_the_summary_credits_each_attacker(table):
    table.add("Vex", "Orla", side="party")
    table.add("Warden", grit=10, dr=5, hits=30)
    table.begin()
    table.hit("Warden", 20, by="Vex")
    table.hit("Warden", 3, by="Orla")
    table.hit("Warden", 9, by="Orla")
    table.encounter.undo()
    assert summary_rows(table) == [
        ("Attacker", "Landed", "Damage", "Breakthroughs", "DR stripped", "HITS removed"),
        ("Vex", "1", "20", "1", "1", "5"),
        ("Orla", "1", "3", "0", "1", "0"),
    ]


def summary_rows(table):
    return attacker_summary(table.encounter.log.lines(), table.encounter.rulesets_in_play())


@pytest.mark.parametrize(
    ("ruleset", "stats", "inputs", "columns"),
    [
        (
            "armor-points",
            {"hp": 20, "ap": 2},
            {"save": {"total": 15, "dc": 9}},
            {"AP stripped": "2", "HP removed": "3"},
        ),
        ("armor-thresholds", {"light": 2, "heavy": 9}, {}, {"HP removed": "2"}),
        ("stress-wounds", {"vitality": 3}, {}, {"Wounds dealt": "1"}),
        ("typed-damage", {"hp": 20, "ablative": [{"value": 4}]}, {}, {"Ablative stripped": "4", "HP removed": "6"}),
        ("typed-damage", {"hp": 20, "abilities": [{"name": "A", "effect": "absorb", "type": "fire"}]}, {}, {}),
    ],
)
def test_the_summary_has_each_games_own_columns_and_counts_what_got_past_a_save(table, ruleset, stats, inputs, columns):
    table.add_in_game(ruleset, "It", **stats)
    table.hit("It", "10 fire", **inputs)
    assert (
        dict(zip(*summary_rows(table), strict=True))
        == {"Attacker": "Environment", "Landed": "1", "Damage": "10"} | columns
    )


def test_a_group_takes_one_turn_and_a_reinforcement_waits_for_its_round(table):
    table.add_statblocks(grit_profile("Drone", hits=1, grit=0), grit_profile("Stalker"))
    table.add("Vex", side="party")
    table.add_from_statblock("Drone", 3, grouped=True)
    table.add_from_statblock("Stalker", arrives=3)
    table.begin()
    table.hit("Drone 1", 5)
    assert table.next_turns(6) == ["Drone 2", "Vex", "Drone 2", "Vex", "Drone 2", "Stalker"]


def test_several_of_one_kept_enemy_are_each_kept_and_an_ally_for_a_day_stays_an_enemy(table):
    table.add_statblocks(grit_profile("Hound", grit=0))
    table.add_from_statblock("Hound")
    table.do(SetPlacement(targets=(1,), side="ally"))
    carry_over.store_combatant(table.encounter, 1, with_state=False)
    assert table.statblock("Hound").profile.side == "enemy"
    table.hit("Hound", 2)
    carry_over.store_combatant(table.encounter, 1, with_state=True)
    table.do(
        AddCombatants(profile=table.fight.profiles[1], newcomers=(Newcomer(who=2),), origin=table.fight.origins[1])
    )
    carry_over.end_fight(table.encounter, [1, 2])
    assert table.bestiary == ["Hound", "Hound 1", "Hound 2"]


def test_the_end_of_a_fight_is_no_step_of_the_campaigns_history(begun):
    set_ilas_values(begun, HP=12)
    carry_over.end_fight(begun.encounter)
    assert begun.campaign.history.undo_label == "stock"


def test_the_summary_does_not_count_healing_by_absorption_as_damage(table):
    table.add_in_game("typed-damage", "Imp", hp=20, abilities=[{"name": "A", "effect": "absorb", "type": "fire"}])
    table.hit("Imp", 10)
    table.hit("Imp", "6 fire")
    assert summary_rows(table) == [("Attacker", "Landed", "Damage", "HP removed"), ("Environment", "2", "16", "10")]


def test_changes_kept_from_a_fight_join_those_made_in_the_party_meanwhile(table):
    table.add_statblocks(make_profile("armor-points", "Kara", side="party", hp=20, ap=14))
    table.begin()
    table.act("Kara", "equip", ap=20)
    table.edit_statblock("Kara", make_profile("armor-points", "Kara", side="party", hp=30, ap=14))
    kara = table.who("Kara")
    table.do(EditCombatant(who=kara, profile=table.fight.profiles[kara].with_name("The knight")))
    carry_over.end_fight(table.encounter, [kara])
    kept = table.statblock("Kara")
    assert (kept.profile.stats.hp, kept.profile.stats.ap, kept.state) == (30, 20, None)


def test_a_condition_that_is_ended_for_the_party_stays_on_an_enemy_who_is_kept(table):
    table.add_statblocks(grit_profile("Ana", side="party"))
    table.add("Ogre")
    table.begin()
    for name in table.names:
        table.apply_condition(name, "Cursed")
    carry_over.end_fight(table.encounter, [table.who("Ogre")], ["Cursed"])
    assert (table.statblock("Ana").state, table.statblock("Ogre").state.conditions[0].name) == (None, "Cursed")

"""Changing, removing and losing a game that is in use."""

import subprocess
import sys
from contextlib import nullcontext

import pytest

from gritkeeper.campaign.long_work import Cancelled
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets import rulesets_under
from tests.games.ships import (
    HULL,
    LAYERS,
    PLATING,
    RESIST,
    SHIELD,
    WITHOUT_PLATING,
    add_ship,
    levels,
    ship,
    ship_profile,
    stat_line,
    stats,
)
from tests.table import child_environment, integrity_faults_of, run_sql


@pytest.fixture
def games(table):
    table.campaign.games.save(ship())
    return table.campaign.games


def preview(games, game):
    return {title: [effect.text for effect in effects] for title, effects in games.change_for(game).run().sections}


def assert_sound(table):
    assert (table.campaign.damaged_records.messages, integrity_faults_of(table.campaign.path)) == ([], [])


def test_the_preview_says_what_happens_to_the_stats_and_changes_nothing(table, games):
    table.add_statblocks(ship_profile(table, "Drone", hull=5, plating=2, resist=["fire"]))
    done, changed = table.campaign.history.done, {"kind": "table"}
    new = stats(plating=None, hull={"label": "Frame"}, resist=changed, speed={"label": "Speed", "default": 3})
    sections = preview(games, ship(name="Boats", stats=new, layers=[SHIELD, HULL]))
    assert sections["The game"][:5] == [
        "Ships is renamed Boats.",
        "Hull is renamed Frame. Modifiers and spreadsheets may use either name.",
        "Resists was a list of damage types, and becomes a table of damage types.",
        "Speed is added, as a number. Everyone has 3 until you give another value.",
        "Plating is removed. Undo brings it back, with everyone's values.",
    ]
    assert "The layer Plating is removed." in sections["The game"]
    assert sections["The bestiary (1 of this game)"] == [
        "Drone: what it gives for Plating and Resists no longer counts.",
        "Drone: Plating 2 · Hull 5  →  Frame 5",
    ]
    assert (table.campaign.history.done, stat_line(table, "Drone")) == (done, "Plating 2 · Hull 5")


def test_the_preview_says_who_would_be_down_dead_or_up_again(table, games):
    for name, hull in (("Wreck", 4), ("Skiff", 6), ("Barge", 30)):
        add_ship(table, name, hull=hull)
    assert "First encounter (prepared)" in preview(games, ship(down="hull < 5"))
    table.begin()
    table.hit("Wreck", 4)
    lines = preview(games, ship(down="hull == 6", dead="hull > 20"))["First encounter (running, in round 1)"]
    assert lines == ["Wreck: would be up again.", "Skiff: would be down.", "Barge: would be dead."]


def test_the_preview_names_what_no_longer_applies_and_a_division_by_zero(table, games):
    with_saves = stats(evade={"label": "Evade"})
    games.save(ship(stats=with_saves, saves={"stats": ["evade"]}))
    attacks = [{"name": "Mine", "damage": "4", "save": "evade", "dc": 12, "condition": "Dented: Plating -1"}]
    gear = {"items": [{"name": "Slab", "modifiers": "Plating +2"}]}
    gear["phases"] = [{"name": "Panic", "below_percent": 50, "modifiers": "Evade +1"}]
    table.add_statblocks(ship_profile(table, "Layer", hull=9, attacks=attacks, **gear))
    table.add_statblocks(ship_profile(table, "Shielded", hull=9, shield=1))
    dividing = [{"kind": "scale", "by": "1 / shield_max"}, HULL]
    lines = preview(games, ship(stats=stats(plating=None), layers=dividing))["The bestiary (2 of this game)"]
    assert lines[:4] == [
        "Layer: a hit would be refused. The formula “1 / shield_max” divides by 0.",
        "Layer: the item Slab no longer gives Plating +2.",
        "Layer: the phase Panic no longer gives Evade +1.",
        "Layer: the attack Mine loses its Save and DC.",
    ]
    assert lines[4].startswith("Layer: the attack Mine inflicts what no longer applies.")
    assert not any("Shielded" in line for line in lines)


def test_a_rest_that_the_game_forbids_is_no_warning(table, games):
    add_ship(table, "Raider", hull=5)
    forbidding = ship(rests={"dock": {"when": "hull > 10"}})
    assert preview(games, forbidding)["First encounter (prepared)"] == ["Nobody's numbers change."]


def test_the_preview_warns_when_a_new_stat_takes_over_a_modifier(table, games):
    games.save(ship(stats=stats(plating={"label": "Armor"})))
    table.add_statblocks(ship_profile(table, "Tank", hull=9, items=[{"name": "Slab", "modifiers": "Armor +2"}]))
    lines = preview(games, ship(stats=stats(extra={"label": "Armor"})))["The bestiary (1 of this game)"]
    assert lines[0] == "Tank: the item Slab would modify another stat, which now has that name: Armor +2."


def test_a_change_is_one_step_for_the_lists_the_party_and_the_fight(table, games):
    table.add_statblocks(ship_profile(table, "Drone", hull=5, plating=2), ship_profile(table, "Plain", hull=3))
    table.add_statblocks(ship_profile(table, "Ours", "party", hull=10, plating=3))
    table.begin()
    table.hit("Ours", 5)
    history, before = table.campaign.history, (table.fight, table.campaign.party.fight)
    assert len(games.change_for(ship(**WITHOUT_PLATING)).run().refreshed) == 2
    games.save(ship(**WITHOUT_PLATING))
    for _ in range(2):
        assert (stat_line(table, "Drone"), stat_line(table, "Ours")) == ("Hull 5", "Hull 10")
        assert levels(table, "Ours") == {"shield": 0, "hull": 8}
        assert type(table.target("Ours").profile) is table.ruleset("Ours").profile_model
        assert history.undo().label == "change Ships"
        assert (table.fight, table.campaign.party.fight) == before
        assert (stat_line(table, "Drone"), stat_line(table, "Ours")) == ("Plating 2 · Hull 5", "Plating 3 · Hull 10")
        assert history.redo().note == ""
    assert carry_over.find_conflicts(table.encounter) == {}
    carry_over.end_fight(table.encounter)
    assert stat_line(table, "Ours") == "Hull 8 of 10"
    history.undo()
    assert stat_line(table, "Ours") == "Plating 2 of 3 · Hull 8 of 10"
    assert_sound(table)


def test_a_change_that_is_cancelled_while_it_is_saved_changes_nothing(table, games):
    table.add_statblocks(*(ship_profile(table, f"Drone {number}", hull=5, plating=2) for number in range(1001)))
    table.campaign.long_work.show = lambda text: nullcontext(lambda fraction: True)
    with pytest.raises(Cancelled):
        games.change_for(ship(**WITHOUT_PLATING)).save()
    table.reopen()
    assert {each.summary for each in table.campaign.statblocks.bestiary.values()} == {"Plating 2 · Hull 5"}
    assert "plating" in table.campaign.games.definition("ships").stats


def test_saving_a_game_as_it_is_makes_no_step_but_another_order_of_stats_does(table, games):
    history, game = table.campaign.history, games.definition("ships")
    games.save(game)
    assert history.undo_label == "add Ships"
    games.save(copy_with(game, stats=dict(reversed(game.stats.items()))))
    assert (history.undo_label, next(iter(games.definition("ships").stats))) == ("change Ships", "resist")


def test_a_game_cannot_take_another_games_name(games):
    with pytest.raises(Refusal, match="already has a game named grit"):
        games.save(ship(name="grit"))


def test_renaming_twice_keeps_modifiers_and_erosion(table, games):
    games.save(ship(stats=stats(plating={"label": "Armor"})))
    add_ship(table, "Tank", hull=20, plating=1, items=[{"name": "Slab", "modifiers": "Armor +2"}])
    table.begin()
    table.hit("Tank", 5)
    for label in ("Scales", "Hide"):
        games.save(ship(name=f"{label} ships", stats=stats(plating={"label": label})))
    table.hit("Tank", 5)
    table.reopen()
    erosion = [(step.gauge, step.before, step.after) for step in table.encounter.erosion.of(table.who("Tank"))]
    assert erosion == [("plating", 3, 2), ("plating", 2, 1)]
    assert levels(table, "Tank")["hull"] == 15


def test_a_value_outlasts_two_other_kinds_and_a_removal(table, games):
    add_ship(table, "Tank", hull=20, plating=4)
    table.begin()
    as_switch = {"stats": stats(plating=None) | {"plating": {"kind": "switch"}}, "layers": [HULL]}
    games.save(ship(**as_switch))
    profile = table.target("Tank").profile
    table.do(EditCombatant(who=1, profile=copy_with(profile, stats=copy_with(profile.stats, plating=True))))
    games.save(ship(**WITHOUT_PLATING))
    table.do(EditCombatant(who=1, profile=table.target("Tank").profile.with_name("Tub")))
    table.reopen()
    table.campaign.history.undo()
    assert table.target("Tub").stats.plating is True
    table.campaign.history.undo()
    assert levels(table, "Tub")["plating"] == 4
    assert_sound(table)


def test_a_correction_replays_each_entry_under_the_game_as_it_then_was(table, games):
    add_ship(table, "Tank", hull=50, plating=3, resist=["fire"])
    table.begin()
    first = table.hit("Tank", 5)  # 2 past the plating, which wears to 2
    games.save(ship(**WITHOUT_PLATING))
    second = table.hit("Tank", "8 fire")  # halved, with no plating
    doubled = [{"kind": "scale", "by": "boost"}, PLATING, HULL]
    games.save(ship(stats=stats(resist={"kind": "switch"}, boost={"default": 2}), layers=doubled))
    table.hit("Tank", "4 fire")  # doubled, less 2
    assert levels(table, "Tank") == {"shield": 0, "plating": 1, "hull": 38}
    past = Snapshot(table.encounter, first.entry)
    assert (past.fight.profiles[1].stats.resist, past.rulesets["ships"].report(past.fight.target(1))["hull"]) == (
        ("fire",),
        48,
    )
    assert "plating" not in type(Snapshot(table.encounter, second.entry).fight.profiles[1].stats).model_fields
    table.correct(first, table.damage_command("Tank", 3))  # the plating stops it, and does not wear
    assert levels(table, "Tank") == {"shield": 0, "plating": 2, "hull": 41}
    assert_sound(table)


@pytest.mark.parametrize("way", ["ends", "ends twice", "is saved first", "is kept", "leaves"])
def test_what_happens_at_a_fights_end_happens_once_to_a_member(table, games, way):
    refill = stats(hull={"refill": "fight", "refill_by": "3"}, fights={"kind": "pool", "max": "9", "start": "empty"})
    games.save(ship(stats=refill, rules=[{"on": "fight_end", "set": {"fights": "fights + 1"}}]))
    table.add_statblocks(ship_profile(table, "Ours", "party", hull=20))
    add_ship(table, "Raider", hull=5)
    table.begin()
    table.hit("Ours", 10)
    who = table.who("Ours")
    if way == "is saved first":
        carry_over.store_combatant(table.encounter, who, with_state=True)
    if way == "leaves":
        table.remove("Ours")
    carry_over.end_fight(table.encounter, kept=[who] if way == "is kept" else [])
    if way == "ends twice":
        table.encounter.undo()
        carry_over.end_fight(table.encounter)
        carry_over.store_combatant(table.encounter, who, with_state=True)
    table.open_new_encounter()
    assert (levels(table, "Ours")["hull"], levels(table, "Ours")["fights"]) == (13, 1)


def test_a_game_in_use_cannot_be_removed(table, games):
    keys = table.add_statblocks(ship_profile(table, "Drone", hull=5), ship_profile(table, "Ours", "party", hull=5))
    add_ship(table, "Raider", hull=5)
    with pytest.raises(Refusal, match="the statblocks Ours and Drone, and by the encounter First encounter"):
        games.remove("ships")
    table.remove("Raider")
    table.campaign.statblocks.write("delete", dict.fromkeys(keys))
    table.campaign.rulebook.revise("default", ruleset="ships")
    with pytest.raises(Refusal, match="default game"):
        games.remove("ships")
    table.campaign.history.undo()
    games.remove("ships")
    table.reopen()
    assert ("ships" in table.campaign.rulesets, table.names) == (False, [])
    assert_sound(table)


def test_neither_undo_nor_redo_takes_a_game_from_under_its_users(table, games):
    history = table.campaign.history
    games.remove("ships")
    history.undo()
    add_ship(table, "Raider", hull=5)
    with pytest.raises(Refusal, match="“remove Ships” cannot be redone, since Ships is used by the encounter First"):
        history.redo()
    carry_over.store_combatant(table.encounter, 1, with_state=False)
    table.remove("Raider")
    with pytest.raises(Refusal, match="“add Ships” cannot be undone, since Ships is used by the statblock Raider"):
        history.undo()


def test_a_step_that_brings_someone_back_brings_their_game_back(table, games):
    add_ship(table, "Raider", hull=5)
    table.encounter.undo()
    table.campaign.history.undo()
    with pytest.raises(Refusal, match="Redo that on the Rules screen first"):
        table.encounter.redo()
    table.add_statblocks()  # so the game can no longer be redone
    assert_sound(table)
    table.encounter.redo()
    assert (table.campaign.history.undo_label, levels(table, "Raider")["hull"]) == ("bring back Ships", 5)


@pytest.mark.parametrize("damage", ["'$.games.ships.health', 'gone'", "'$.games.ships', 7", "'$.games.ships.id', 'x'"])
@pytest.mark.parametrize("has_sound_version", [True, False])
def test_a_damaged_definition_is_flagged_and_the_campaign_opens(table, games, damage, has_sound_version):
    add_ship(table, "Raider", hull=5, plating=2)
    table.campaign.rulebook.revise("default", ruleset="ships")
    table.campaign.close()
    which = "id = (SELECT max(id) FROM rules_revision)" if has_sound_version else "id > 1"
    run_sql(table.campaign.path, f"UPDATE rules_revision SET data = json_set(data, {damage}) WHERE {which}")
    table.reopen()
    campaign = table.campaign
    assert (table.names, campaign.rules.ruleset) == (["Raider"], "ships")
    assert campaign.damaged_records.messages[-1].lower().startswith("the game ships is damaged")
    assert any("The game" in fault for fault in integrity_faults_of(campaign.path))
    assert ("plating" in rulesets_under(campaign.rules)["ships"].stats_model.model_fields) == has_sound_version
    campaign.games.save(ship(layers=[RESIST, *LAYERS]))
    assert levels(table, "Raider") == {"shield": 0, "plating": 2, "hull": 5}


def test_opening_a_campaign_reads_no_game_that_it_is_not_playing(table, games):
    table.add_statblocks(ship_profile(table, "Drone", hull=5))
    table.add("Rat")
    script = (
        "import pathlib, sys; from gritkeeper.campaign.files.open import read_campaign;"
        "campaign = read_campaign(pathlib.Path(sys.argv[1])); campaign.statblocks.bestiary, campaign.party;"
        "print([name for name in ('gritkeeper.definitions', 'evalidate') if name in sys.modules])"
    )
    command = [sys.executable, "-c", script, table.campaign.path]
    assert subprocess.run(command, env=child_environment(), capture_output=True, text=True).stdout == "[]\n"

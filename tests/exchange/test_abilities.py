"""Abilities, phases, items and hazards in spreadsheets, conversions, notes and typed lines."""

import csv
import json

import pytest

from gritkeeper.campaign.bestiary.search import Search
from gritkeeper.campaign.bestiary.starters import starter_statblocks, starters_file
from gritkeeper.exchange.importer.convert import convert_native
from gritkeeper.exchange.importer.typed_line import parse_typed_line
from gritkeeper.exchange.parsing.read_result import NativeStatblock, Unreadable
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv
from gritkeeper.rulesets import built_in_rulesets

RULESETS = built_in_rulesets()
LIMITS = {"name", "uses", "per", "recharge", "counter", "cost", "trigger", "phase", "item", "aim", "times", "then"}


def add_starters(table, *names):
    statblocks = [each for each in starter_statblocks("grit") if each.profile.name in names]
    return table.campaign.statblocks.add("add", statblocks)


def exported_rows(table, tmp_path, *names):
    list(write_csv(table.campaign, add_starters(table, *names), tmp_path / "out.csv"))
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_simple_bestiary_gets_no_new_columns(table, tmp_path):
    [row] = exported_rows(table, tmp_path, "Slag Hound")
    assert ",".join(row) == (
        "Name,Ruleset,Side,Role,HITS,DR,Attack 1,Damage 1,Attack 1 tl,Trait 1,Trait 1 text,Init. bonus,Tags,Notes"
    )
    assert row["HITS"] == "12"


def test_a_sheet_shows_counters_and_items_in_words_and_no_health_for_a_hazard(table, tmp_path):
    vent, vex, orla = exported_rows(table, tmp_path, "Coolant vent", "Vex", "Orla")
    assert (vent["HITS"], vent["Always acts at"]) == ("", "end")
    assert (vex["Equipped items"], orla["Ability counters"]) == ("Grenade belt", "Charge 3")


@pytest.mark.parametrize("ruleset", ["grit", "armor-points"])
@pytest.mark.parametrize("is_native", [False, True])
def test_a_heading_that_only_sounds_like_ours_goes_to_the_notes(importer, ruleset, is_native):
    extra = {"Items": "rope; 2 torches", "Cost": "50", "Uses": "3", "Turns": "2", "Trigger": "noise", "Times": "dusk"}
    headings, cells = ",".join(extra), ",".join(extra.values())
    game = RULESETS[ruleset].name if is_native else ""
    phases = {"A": "3", "B": "two; then it flees", "C": "[1]"}
    rows = "".join(f"{name},{game},9,12,Bite,1d6,{cells},{text}\n" for name, text in phases.items())
    result = importer.run(f"Name,Ruleset,HP,AC,Attack,Damage,{headings},Phases\n{rows}", ruleset=ruleset)
    for name, text in phases.items():
        statblock = result.statblock(name)
        notes = statblock["notes"].splitlines()
        assert {f"{heading}: {cell}" for heading, cell in (extra | {"Phases": text}).items()} <= set(notes)
        assert not any((statblock["stats"].get("phases"), statblock["stats"].get("items"), statblock.get("turns")))
        assert statblock["attacks"][0].keys() & LIMITS == {"name"}


def test_a_gms_own_sheet_may_give_abilities(importer):
    sheet = (
        "Name,Side,HP,Turns a round,Ability counters,Equipped items,Attack,Damage,Damage type,Attack counter,"
        "Trait,Trait uses,Always acts at\n"
        "Saint,,48,2,Heat 6,Plate: DR +1,Lance,2d6 ap 2,fire,Heat,Roar,3,\n"
        "Vent,hazard,,,,,Steam,1d6,fire,Pressure,,,End\n"
    )
    result = importer.run(sheet)
    saint, vent = result.statblock("Saint"), result.statblock("Vent")
    assert (saint["turns"], saint["counters"][0]["maximum"], saint["traits"][0]["uses"]) == (2, 6, 3)
    assert saint["stats"]["items"] == [{"name": "Plate", "modifiers": "DR +1"}]
    assert (saint["attacks"][0]["damage"], saint["attacks"][0]["counter"]) == ("2d6 fire ap 2", "Heat")
    assert (vent["side"], vent["acts_at"]) == ("hazard", "end")
    assert "Steam names the counter “Pressure”" in vent["notes"]


def portable_part(profile):
    return (
        profile.model_dump(include={"side", "turns", "acts_at", "companion_of", "counters", "traits"}),
        [(attack.model_dump(include=LIMITS), attack.pierce, attack.gives_temp) for attack in profile.attacks],
        [(phase.name, phase.below_percent) for phase in profile.stats.phases],
        [item.name for item in profile.stats.items],
    )


@pytest.mark.parametrize("source", RULESETS)
def test_a_conversion_keeps_every_starters_abilities(source):
    for data, starter in zip(
        json.loads(starters_file(source).read_bytes())["statblocks"], starter_statblocks(source), strict=True
    ):
        for id_, ruleset in RULESETS.items():
            profile = convert_native(NativeStatblock(data, {}), RULESETS, id_).statblock.profile
            assert (profile.ruleset, portable_part(profile)) == (id_, portable_part(starter.profile))
            for attack in profile.attacks:
                ruleset.check_condition_text(attack.condition)


def test_a_conversion_reports_the_modifiers_that_have_no_place():
    stats = {"hp": 30, "ac": 12, "phases": [{"name": "Rage", "below_percent": 50, "modifiers": "AC -1, damage +2"}]}
    attacks = [{"name": "Ward", "condition": "Warded: AC +2, DR +1, 2 rounds", "aim": "friend"}]
    data = {"name": "Ogre", "ruleset": "armor-points", "stats": stats, "attacks": attacks}
    converted = convert_native(NativeStatblock(data, {}), RULESETS, "grit")
    ogre = converted.statblock.profile
    assert (ogre.attacks[0].condition, ogre.stats.phases[0].modifiers) == ("Warded: DR +1, 2 rounds", "damage +2")
    reported = [guess for guess in converted.guesses if "no place" in guess]
    assert [guess.replace("−", "-") for guess in reported] == [
        "Grit has no place for “AC +2” of Ward",
        "Grit has no place for “AC -1” of Rage",
    ]


def test_a_note_has_every_ability_in_words(table, tmp_path):
    list(write_notes(table.campaign, add_starters(table, "Hive Queen", "Coolant vent"), tmp_path / "notes"))
    queen, vent = ((tmp_path / "notes" / f"{name}.md").read_text("utf-8") for name in ("Hive Queen", "Coolant vent"))
    words = ("recharge 5–6", "Brood shriek", "twice a fight", "on a breakthrough", "costs 1 Egg", "Frenzy", "× 2")
    assert [word for word in words if word not in queen] == []
    assert ("Freezing jet" in vent, "HITS" in vent, "|" in vent) == (True, False, False)


def test_a_hazard_is_listed_with_no_health_and_is_found_as_one(table):
    add_starters(table, "Drone", "Hive Queen")
    lair = parse_typed_line("Lair, hazard, Rockfall 2d6 kinetic", RULESETS["grit"]).statblock
    table.campaign.statblocks.add("add", [lair])
    search = Search(table.campaign.statblocks.index, table.campaign.rulesets, "Weakest")
    assert [each.name for each in search.find("")] == ["Drone", "Hive Queen", "Lair"]
    assert [each.summary for each in search.find("hazard")] == ["Hazard · Rockfall 2d6 kinetic"]


@pytest.mark.parametrize(
    ("ruleset", "words", "damage"),
    [
        ("grit", "9 kinetic ap 2", "9 kinetic ap 2"),
        ("grit", "Bite 1d6 fire, ap 2", "1d6 fire ap 2"),
        ("grit", "Bite 1d6 AF TL 2 ap 2", "1d6 ap 2"),
        ("armor-points", "Bite +4 1d6 ap 2, AP 3", "1d6 ap 2"),
        ("armor-thresholds", "Axe 3d4+1d8 fire ap 2", "1d8 fire ap 2"),
        ("stress-wounds", "Club 2d6 blunt ap 2", "7 blunt ap 2"),
        ("typed-damage", "Lance 2d6 pierce 20", "2d6 ap 20"),
    ],
)
def test_a_typed_attack_may_pierce(ruleset, words, damage):
    [attack] = parse_typed_line(f"Imp, 5 HP, {words}", RULESETS[ruleset]).statblock.profile.attacks
    assert attack.damage == damage


@pytest.mark.parametrize("line", ["Gloam, 2d6+2 HP", "Gloam 2d6+2 hp", "Gloam, HITS 2d6+2, Bite d6"])
def test_typed_health_may_be_dice(line):
    parsed = parse_typed_line(line, RULESETS["grit"])
    assert (parsed.health_dice, parsed.statblock.profile.name, parsed.statblock.profile.stats.hits) == (
        "2d6+2",
        "Gloam",
        9,
    )


def test_a_typed_line_may_give_turns_and_uses():
    boss = parse_typed_line("Boss, 40, turns 2, Flare 3d6 fire, recharge 5", RULESETS["grit"]).statblock.profile
    vent = parse_typed_line("Vent, hazard, at end, 1d6 fire", RULESETS["grit"]).statblock.profile
    assert (boss.turns, boss.attacks[0].recharge, vent.side, vent.acts_at) == (2, 5, "hazard", "end")
    with pytest.raises(Unreadable, match="A hazard has no stats"):
        parse_typed_line("Vent, hazard, 9 HITS", RULESETS["grit"])

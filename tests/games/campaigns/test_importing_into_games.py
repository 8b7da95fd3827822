"""Imports, typed lines, spreadsheets and conversions, for games that are data."""

import json
from copy import deepcopy

import pytest

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.domain.statblock import Statblock
from gritkeeper.exchange.importer.convert import convert_creature, convert_native
from gritkeeper.exchange.importer.damage_types import damage_types_in
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
from gritkeeper.exchange.importer.typed_line import parse_typed_line
from gritkeeper.exchange.parsing.limits import split_limits
from gritkeeper.exchange.parsing.read_result import NativeStatblock, Unreadable
from gritkeeper.exchange.readers import grids, records, rows
from gritkeeper.exchange.readers.foundry import documents
from gritkeeper.exchange.writers.spreadsheet import write_csv
from gritkeeper.rulesets import rulesets_under
from tests.fifth_edition import CLAY_HOUND, KILN_DRAKE, MELEE


def game(id_, **stats):
    return {"id": id_, "health": "body", "stats": stats, "layers": [{"kind": "pool", "pool": "body"}]}


GAMES = {id_: shipped_definition(id_) for id_ in SHIPPED_GAMES}
GAMES["fixed"] = game("fixed", body={"kind": "pool", "max": "3"}, guts={})
GAMES["derived"] = game("derived", body={"kind": "pool", "max": "10 + 4 * might"}, might={})
GAMES["odd"] = game(
    "odd",
    body={"kind": "pool"},
    tier={"label": "Tier 2"},
    attack={},
    size={},
    role={},
    first={"label": "Twin"},
    second={"label": "Twin"},
    flying={"kind": "switch"},
    solid={"kind": "switch", "default": True},
    hates={"kind": "types", "default": ["fire"]},
    weak={"label": "Weaknesses", "kind": "table", "default": "cold 1"},
)
GAMES["steps"] = game("steps", body={"kind": "pool"}, spirit={"kind": "die"})
GAMES["steps"]["attack"] = {"against": "4", "own_dice": True}
GAMES["under"] = game("under", body={"kind": "pool"}) | {"attack": {"against": "0", "under": True}}
GAMES["copy"] = GAMES["odd"] | {"id": "copy"}
RULES = rules_with_defaults({"games": GAMES})
RULESETS = rulesets_under(RULES)


def as_json(converted):
    return converted.statblock.profile.model_dump(mode="json", exclude_defaults=True) | {"guesses": converted.guesses}


def imported(record, ruleset="5e"):
    return as_json(convert_creature(records.read(deepcopy(record)), RULESETS[ruleset]))


def attacks_of(*actions, **fields):
    named = [{"name": name, "desc": text} for name, text in actions]
    profile = imported({"name": "It", "hp": 9, "ac": 10, "actions": named, **fields})
    return {attack.pop("name"): attack for attack in profile["attacks"]}


def read_sheet(text, ruleset):
    [grid] = grids.from_text(text, RULESETS[ruleset])
    return [result.read() for result in rows.read_grid(grid, RULESETS[ruleset], RULESETS, {})]


def test_a_legendary_creature():
    drake = imported(KILN_DRAKE)
    assert drake["stats"] == {
        "hp": 256,
        "ac": 19,
        "con_save": 9,
        "immune": ["fire"],
        "condition_immune": ["charmed", "poisoned"],
        "resist": ["cold", "nonmagical-piercing", "nonmagical-slashing"],
    }
    assert (drake["counters"], drake["guesses"]) == (
        [{"name": "Legendary actions", "maximum": 3, "resets": "turn"}],
        [],
    )
    legendary, area = {"counter": "Legendary actions", "trigger": "other_turn_end"}, {"aim": "area", "save": "dex_save"}
    ash = {"damage": "2d6 fire", "dc": 15, "success": "none", "condition": "Prone", "cost": 2}
    assert {attack.pop("name"): attack for attack in drake["attacks"]} == {
        "Bite": {"damage": "2d10+4 piercing", "to_hit": 9, "then": ["Claw"]},
        "Claw": {"damage": "2d6+4 slashing", "to_hit": 9, "times": 2},
        "Tail": {"damage": "2d8+4 bludgeoning", "to_hit": 9},
        "Fire Breath": {"damage": "18d6 fire", "dc": 21, "recharge": 5, **area},
        "Ash Cloud (legendary)": {**ash, **area, **legendary},
        "Tail Attack (legendary)": {"damage": "2d8+4 bludgeoning", "to_hit": 9, **legendary},
    }
    resistance = drake["traits"][0]
    assert (resistance["uses"], resistance["per"], resistance["trigger"]) == (3, "long_rest", "failed_save")
    assert "at times" not in drake["notes"]


def test_a_campaign_gains_no_damage_type_for_nonmagical():
    converted = convert_creature(records.read(deepcopy(KILN_DRAKE)), RULESETS["5e"])
    assert set(damage_types_in(converted.statblock)) <= set(GAMES["5e"]["damage_types"])


@pytest.mark.parametrize("ruleset", ["grit", "hit-points"])
def test_other_games_gain_the_limits_and_note_the_rest(ruleset):
    drake = imported(KILN_DRAKE, ruleset)
    assert [(attack.get("recharge"), attack.get("times")) for attack in drake["attacks"][1:4:2]] == [
        (None, 2),
        (5, None),
    ]
    assert "Condition immunities: charmed, poisoned" in drake["notes"]
    assert "from nonmagical attacks" in drake["notes"]
    assert ("Bite +9 to hit" in drake["notes"]) == (ruleset == "hit-points")
    assert len(imported(CLAY_HOUND, ruleset)["attacks"]) == 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Gust (Recharge 4–6)", ("Gust", {"recharge": 4})),
        ("Gust (Recharges after a Short or Long Rest)", ("Gust", {"uses": 1, "per": "rest"})),
        ("Gust (2/Day, or 3/Day at home)", ("Gust (2/Day, or 3/Day at home)", {"uses": 2, "per": "long_rest"})),
        ("Gust (Recharge 1) (Cloud Form)", ("Gust (Recharge 1) (Cloud Form)", {})),
    ],
)
def test_limits_in_a_name(name, expected):
    assert split_limits(name) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It makes two claw attacks and one bite attack.", {"Claws": (2, ["Bite"])}),
        ("It makes three melee attacks or two ranged attacks.", {"Bite": (3, []), "Claws": (3, []), "Dart": (2, [])}),
        ("It makes two attacks, using Bite or Dart in any order.", {"Bite": (2, []), "Dart": (2, [])}),
        ("It makes two melee attacks, only one of which is a bite.", {"Claws": (2, [])}),
        ("It makes a bite attack for each of its heads.", {}),
    ],
)
def test_multiattack(text, expected):
    melee = MELEE.format(3, "1d6", "slashing")
    attacks = attacks_of(
        ("Multiattack", text), ("Bite", melee), ("Claws", melee), ("Dart", melee.replace("Melee", "Ranged"))
    )
    sequences = {name: (attack.get("times", 1), attack.get("then", [])) for name, attack in attacks.items()}
    assert {name: each for name, each in sequences.items() if each != (1, [])} == expected


@pytest.mark.parametrize(
    ("more", "on_hit", "on_failure"),
    [
        ("The target is grappled (escape DC 9).", "Grappled", None),
        ("The target is grappled. Until this grapple ends, it is restrained.", "Restrained", None),
        ("If the target is prone, it howls.", None, None),
        (
            "It must pass a DC 9 Wisdom saving throw or be stunned until the end of its next turn.",
            None,
            "Stunned: 1 turn",
        ),
        (
            "Wisdom Saving Throw: DC 9. Failure: It has the Charmed condition. "
            "It repeats the save at the end of each turn.",
            None,
            "Charmed: DC 9 WIS save ends",
        ),
    ],
)
def test_conditions(more, on_hit, on_failure):
    attacks = attacks_of(("Bite", f"{MELEE.format(3, '1d6', 'slashing')} {more}"))
    assert (attacks["Bite"].get("condition"), attacks.get("Bite: save", {}).get("condition")) == (on_hit, on_failure)


def test_traits_that_can_be_played():
    traits = [
        ["Knit", "It regains 4 hit points at the start of its turn."],
        ["Runes", "Its weapon attacks are magical, and it has a damage threshold of 6."],
    ]
    bite = ("Bite", MELEE.format(3, "1d6", "slashing"))
    attacks = attacks_of(bite, traits=traits)
    assert attacks["Knit"] == {"damage": "+4", "aim": "self", "trigger": "turn_start"}
    assert attacks["Bite"]["damage"] == "1d6 slashing magical"
    assert imported({"name": "It", "hp": 9, "traits": traits})["stats"]["threshold"] == 6


def test_foundry_keeps_limits_in_fields():
    save = {
        "type": "save",
        "save": {"ability": "dex", "dc": {"formula": "14"}},
        "activation": {"type": "legendary", "value": 2},
    }
    save["damage"] = {"parts": [{"number": 2, "denomination": 6}], "onSave": "half"}
    system = {"activities": {"a": save}, "uses": {"max": "1", "recovery": [{"period": "recharge", "formula": "6"}]}}
    system["description"] = {"value": "Pass a [[/save]] saving throw or take [[/damage]] cold damage."}
    actor = {"attributes": {"hp": {"max": 30, "dt": 5}}, "resources": {"legact": {"max": 2}}}
    actor["traits"] = {"di": {"value": ["slashing"], "bypasses": ["mgc"]}, "ci": {"value": ["prone"]}}
    creature = documents.read(
        {"name": "It", "system": actor, "items": [{"name": "Gust", "type": "feat", "system": system}]}
    )
    it = as_json(convert_creature(creature, RULESETS["5e"]))
    assert it["stats"] == {"hp": 30, "threshold": 5, "immune": ["nonmagical-slashing"], "condition_immune": ["prone"]}
    [gust], [counter] = it["attacks"], it["counters"]
    assert (gust["damage"], gust["success"], gust["recharge"], gust["cost"]) == ("2d6 cold", "none", 6, 2)
    assert counter["maximum"] == 2


@pytest.mark.parametrize(
    ("ruleset", "line", "stats"),
    [
        ("5e", "goblins 7 hp ac 15", {"hp": 7, "ac": 15}),
        ("5e", "Guard 2 hp 7 dex save +3 spear +4 1d6", {"hp": 7, "dex_save": 3}),
        (
            "5e",
            "Ooze, 7, immune to conditions prone, resists all",
            {"hp": 7, "condition_immune": ["prone"], "resist": ["all"]},
        ),
        ("hull-and-shield", "Drone 6 hull shield 3", {"hull": 6, "shield": 3}),
        ("fixed", "Rat guts 2", {"guts": 2}),
        ("fixed", "Rat, 3 hp", {}),
        ("derived", "Ox, 30 body", {"might": 5}),
        ("derived", "Ox, might 2", {"might": 2}),
        (
            "odd",
            "Bat, 4, flying, size 2, weak fire 5, weak all 1",
            {"body": 4, "flying": True, "size": 2, "weak": "fire 5, all 1"},
        ),
    ],
)
def test_typed_lines(ruleset, line, stats):
    assert as_json(parse_typed_line(line, RULESETS[ruleset])).get("stats", {}) == stats


def test_a_typed_line_is_refused_if_a_part_has_no_place():
    with pytest.raises(Unreadable, match="no place for “AC”"):
        parse_typed_line("goblins 7 hp ac 15", RULESETS["hit-points"])


@pytest.mark.parametrize(
    ("ruleset", "sheet", "stats"),
    [
        (
            "5e",
            "Name,HP,Saves,Condition Immunities,Resists,Damage threshold\n"
            "It,9,Dex +2,Prone,acid; nonmagical-piercing,3",
            {
                "hp": 9,
                "dex_save": 2,
                "condition_immune": ["prone"],
                "resist": ["acid", "nonmagical-piercing"],
                "threshold": 3,
            },
        ),
        (
            "odd",
            "Name,Body,Tier 2,Attack,Size,Weaknesses,Hates\nIt,9,1,2,3,fire 5,-",
            {"body": 9, "tier": 1, "attack": 2, "size": 3, "weak": "fire 5", "hates": []},
        ),
        ("derived", "Name,HP\nIt,21", {"might": 3}),
        ("fixed", "Name,Role\nIt,Pest", {}),
    ],
)
def test_sheets_in_a_games_own_words(ruleset, sheet, stats):
    [creature] = read_sheet(sheet, ruleset)
    assert as_json(convert_creature(creature, RULESETS[ruleset])).get("stats", {}) == stats


ODD = {"body": 9, "tier": 1, "attack": 2, "size": -3, "role": 4, "first": 5, "second": 6, "flying": True}
ODD |= {"solid": False, "hates": [], "weak": ""}


def test_a_sheet_that_is_exported_and_imported_loses_nothing(table, tmp_path):
    table.campaign.rulebook.revise("games", **dict(RULES))
    given = [
        {"ruleset": "odd", "name": "Odd", "role": "Pest", "stats": ODD, "attacks": [{"name": "Nip", "damage": "1"}]},
        {"ruleset": "odd", "name": "Even", "stats": {"body": 2, "weak": "all 2, fire 1", "hates": ["all", "ice"]}},
        {"ruleset": "fixed", "name": "Rat", "stats": {}},
        {key: value for key, value in imported(KILN_DRAKE).items() if key != "guesses"},
    ]
    profiles = [RULESETS[each["ruleset"]].profile_model.model_validate(each) for each in given]
    list(write_csv(table.campaign, table.add_statblocks(*profiles), tmp_path / "all.csv"))
    [batch] = read_sources(ImportRequest([tmp_path / "all.csv"], "grit", RULES))
    back = [Statblock.from_json(json.loads(row.record.data), RULESETS).profile for row in batch.rows]
    assert [each.model_dump(exclude_defaults=True) for each in back] == [
        each.model_dump(exclude_defaults=True) for each in profiles
    ]


def converted(data, to):
    return convert_native(NativeStatblock(data, {}), RULESETS, to)


@pytest.mark.parametrize("ruleset", [id_ for id_ in RULESETS if id_ != "5e"])
def test_a_statblock_converts_to_any_game_and_back(ruleset):
    drake = {key: value for key, value in imported(KILN_DRAKE).items() if key != "guesses"}
    there = converted(drake, ruleset).statblock
    back = converted(there.profile.model_dump(mode="json"), "5e").statblock
    assert [attack.recharge for attack in back.profile.attacks] == [
        attack.get("recharge") for attack in drake["attacks"]
    ]
    if ruleset in GAMES:
        assert back.profile.stats.hp == {"fixed": 3, "derived": 258}.get(ruleset, 256)


def test_stats_of_the_same_label_convert():
    stats = {key: value for key, value in ODD.items() if key not in ("first", "second")}
    assert as_json(converted({"ruleset": "odd", "name": "It", "stats": stats}, "copy"))["stats"] == stats


def test_dice_are_read_from_a_sheet_and_a_typed_line():
    text = "Name,Body,Spirit,Attack,To hit,Damage\nOrc,5,d8,Axe,d10!,1d8!\n"
    converted = convert_creature(read_sheet(text, "steps")[0], RULESETS["steps"])
    profile = converted.statblock.profile
    assert (profile.stats.spirit, profile.attacks[0].to_hit_dice, profile.attacks[0].to_hit) == ("1d8", "1d10!", 0)
    assert as_json(parse_typed_line("orc 5 body spirit d8", RULESETS["steps"]))["stats"]["spirit"] == "1d8"
    [by_label] = read_sheet("Name,Body,Spirit,Attack,Dice to hit,Damage\nOrc,5,d8,Axe,d10!,1d8!\n", "steps")
    assert convert_creature(by_label, RULESETS["steps"]).statblock.profile == profile
    [under] = read_sheet("Name,Body,Attack,To hit,Damage\nOrc,5,Axe,45%,1d8\n", "under")
    assert convert_creature(under, RULESETS["under"]).statblock.profile.attacks[0].hits_on == 45


def test_dice_survive_an_export(table, tmp_path):
    table.campaign.rulebook.revise("games", games=RULES.games, conditions=RULES.conditions)
    axe = {"name": "Axe", "damage": "1d8", "to_hit_dice": "5d6>=5"}
    fields = {"ruleset": "steps", "name": "Orc", "stats": {"body": 5, "spirit": "d8! or d6!"}, "attacks": [axe]}
    profile = RULESETS["steps"].profile_model.model_validate(fields)
    list(write_csv(table.campaign, table.add_statblocks(profile), tmp_path / "orc.csv"))
    [batch] = read_sources(ImportRequest([tmp_path / "orc.csv"], "grit", RULES))
    assert Statblock.from_json(json.loads(batch.rows[0].record.data), RULESETS).profile == profile

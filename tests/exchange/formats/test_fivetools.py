"""The monsters of 5etools: their tags, their nested entries, and their copies."""

import pytest

from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.readers.apps.fivetools.tags import without_tags
from tests.exchange.formats.app_files import MINER, PICK, attacks, creature, creatures, outline, profile, rows, write


def copy_of(name="Foreman", base="Salt Miner", fields=None, **copy):
    return {"name": name, "source": "Mine", "_copy": {"name": base, "source": "mine", **copy}, **(fields or {})}


def modified(**mods):
    return creatures({"monster": [copy_of(_mod=mods), MINER]})[0]


@pytest.mark.parametrize("document", [MINER, [MINER], {"monster": [MINER], "action": [{"name": "A", "entries": []}]}])
def test_a_monster_is_read_bare_or_in_a_file(document):
    (row,) = rows(document)
    stats = profile(row)["stats"]
    assert (stats["hp"], stats["ac"], stats["resist"], stats["con_save"]) == (27, 14, ["cold"], 3)
    assert attacks(row) == [("Pick", 4, "1d8+2 piercing")]
    assert (row.guesses, row.unread) == ((), ())
    assert "14 (hide armor)" in profile(row)["notes"]


@pytest.mark.parametrize(
    ("tagged", "words"),
    [
        ("{@atk mw,rw} {@hit -1} to hit. {@h}2", "Melee or Ranged Weapon Attack: -1 to hit. Hit: 2"),
        ("{@atkr m} {@hit 7}, reach 5 ft.", "Melee Attack Roll: +7, reach 5 ft."),
        ("{@actSave dex} {@dc 13}. {@actSaveFail 2} Ow.", "Dexterity Saving Throw: DC 13. Second Failure: Ow."),
        ("{@actSaveSuccess} Half. {@actSaveFailBy 5} Ow.", "Success: Half. Failure by 5 or More: Ow."),
        ("Spit {@recharge 4}, {@recharge}", "Spit (Recharge 4-6), (Recharge 6)"),
        ("{@variantrule Cone [Area]|X|Cone} {@condition prone|X}", "Cone prone"),
        ("{@quickref Sight||2||dim} {@book Almanac|a|8|tides} {@dice 1d6|a die}", "dim Almanac a die"),
        ("{@i a {@b {@creature eel|X|eels}} b}", "a eels b"),
        ("{@chance 25} {@skillCheck stealth 5} {@newTag word|X}", "25 percent +5 word"),
        ("a} {b} {@hit 4", "a} {b} {@hit 4"),
    ],
)
def test_tags_become_words(tagged, words):
    assert without_tags(tagged) == words


def test_tags_nested_past_the_limit_are_refused():
    with pytest.raises(Unreadable, match="nested more than 50"):
        without_tags("{@b " * 100_000)


def test_lists_tables_and_spells_keep_their_words():
    rays = {"type": "list", "items": [{"type": "item", "name": "Frost Ray", "entry": "It is {@dc 12}."}, "Or none."]}
    table = {"type": "table", "colLabels": ["d4", "Mood"], "rows": [[{"roll": {"min": 1, "max": 2}}, "Sour"]]}
    spells = {
        "name": "Spellcasting",
        "displayAs": "bonus",
        "headerEntries": ["It casts:"],
        "will": ["{@spell drip}"],
        "daily": {"2e": ["{@spell gush}", "{@spell seep}"]},
        "spells": {"1": {"slots": 3, "spells": ["{@spell damp}"]}},
    }
    miner = creature(MINER | {"action": [{"name": "Rays", "entries": ["One:", rays, table]}], "spellcasting": [spells]})
    assert outline(miner) == [("trait", "Brine"), ("action", "Rays"), ("bonus_action", "Spellcasting")]
    assert miner.entries[1].text == "One:\nFrost Ray. It is DC 12.\nOr none.\nd4 | Mood\n1-2 | Sour"
    assert miner.entries[2].text == "It casts:\nAt will: drip\n2/day each: gush, seep\nLevel 1 (3 slots): damp"


@pytest.mark.parametrize(
    ("ac", "value", "is_guess"),
    [
        ([12], 12, False),
        ("13 (hide)", 13, False),
        ([{"ac": 16, "condition": "while curled up"}, 11], 11, True),
        ([{"ac": 12, "condition": "by day"}], 12, True),
        ([{"special": "11 + the spell's level"}], 11, True),
    ],
)
def test_an_ac_that_leaves_room_for_doubt_is_a_guess(ac, value, is_guess):
    miner = creature(MINER | {"ac": ac})
    assert (miner.armor_class, bool(miner.guesses)) == (value, is_guess)


def test_low_scores_are_not_taken_for_modifiers():
    spore = creature(MINER | {"str": 5, "dex": 1, "con": 3})
    assert (spore.scores, spore.guesses) == ({"STR": 5, "DEX": 1, "CON": 3}, [])


def test_special_values_are_reported():
    miner = creature(MINER | {"ac": [{"special": "its maker's"}], "hp": {"special": "20 + 5 for each level"}})
    assert (miner.health, miner.guesses) == (20, ["HP 20, from “20 + 5 for each level”"])
    assert (miner.armor_class, miner.unread) == (None, [("AC", "its maker's")])
    assert "half its maker's" in rows(MINER | {"hp": {"special": "half its maker's"}})[0].error
    assert creature(MINER | {"hp": {"special": "2d8"}}).health == 9


@pytest.mark.parametrize(
    ("initiative", "bonus"), [({"proficiency": 2}, 8), ({"initiative": 0}, 0), (-1, -1), ({"advantageMode": "adv"}, 2)]
)
def test_initiative(initiative, bonus):
    assert profile(rows(MINER | {"initiative": initiative})[0])["initiative_bonus"] == bonus


def test_initiative_that_needs_a_missing_rating_is_reported():
    assert [each.what for each in creature(MINER | {"initiative": {"proficiency": 1}, "cr": None}).unread] == [
        "Initiative"
    ]


def test_a_conditional_resistance_is_never_flat():
    resist = [
        "cold",
        {"resist": ["acid", "fire", "thunder"], "preNote": "one of:"},
        {"resist": ["necrotic", "poison"], "note": "(at night)", "cond": True},
        {"resist": ["piercing", "slashing"], "note": "from nonmagical attacks", "cond": True},
        {"special": "see its hat"},
    ]
    miner = creature(MINER | {"resist": resist})
    assert miner.damage_traits["resist"] == ["cold"]
    assert miner.qualified_traits["resist"] == ["nonmagical-piercing", "nonmagical-slashing"]
    assert "one of: acid, fire, thunder; necrotic, poison (at night)" in miner.unmapped_fields["Resists, at times"]
    assert (miner.qualified_notes, miner.unread) == ([], [("Resists", "see its hat")])


def test_a_lair_is_joined_and_variants_are_kept():
    lair = ["At 20:", {"type": "list", "items": ["Salt falls.", {"name": "Flood", "entries": ["Brine rises."]}]}]
    group = {"name": "Pit", "source": "Mine", "lairActions": lair, "regionalEffects": ["Wells sour."]}
    variant = {"type": "variant", "name": "Driller", "entries": [PICK]}
    boss = MINER | {"legendaryGroup": {"name": "Pit", "source": "Mine"}, "variant": [variant], "legendaryActions": 2}
    miner = creature({"monster": [boss], "legendaryGroup": [group]})
    assert outline(miner)[1:] == [("action", "Pick"), ("lair", "Lair action 1"), ("lair", "Flood")]
    assert (miner.legendary_actions, miner.unmapped_fields["Regional effects"], miner.unread) == (2, "Wells sour.", [])
    assert miner.unmapped_fields["Variant"].startswith("Driller. Melee Weapon Attack: +4")
    assert "Its lair, “Pit” (Mine)" in str(creature(boss).unread[0])


def test_a_copy_has_its_base_with_its_own_fields_and_can_be_read_again():
    chain = [copy_of("Boss", "Foreman", {"resist": None}), copy_of(fields={"hp": {"average": 40}}), MINER]
    boss, foreman, miner = rows({"monster": chain})
    assert [profile(row)["stats"]["hp"] for row in (boss, foreman, miner)] == [40, 40, 27]
    assert (profile(boss)["stats"]["resist"], attacks(boss)) == ([], attacks(miner))
    assert rows(boss.source)[0].record == boss.record


@pytest.mark.parametrize(
    ("mod", "names"),
    [
        ({"mode": "appendArr", "items": {"name": "Kick"}}, ["Pick", "Kick"]),
        ({"mode": "prependArr", "items": [{"name": "Kick"}]}, ["Kick", "Pick"]),
        ({"mode": "insertArr", "index": -1, "items": {"name": "Kick"}}, ["Pick", "Kick"]),
        ({"mode": "replaceArr", "replace": "Pick", "items": {"name": "Kick"}}, ["Kick"]),
        ({"mode": "replaceArr", "replace": {"regex": "^p", "flags": "i"}, "items": {"name": "Kick"}}, ["Kick"]),
        ({"mode": "replaceOrAppendArr", "replace": "Axe", "items": {"name": "Kick"}}, ["Pick", "Kick"]),
        ({"mode": "renameArr", "renames": {"rename": "Pick", "with": "Adze"}}, ["Adze"]),
        ({"mode": "replaceName", "replace": "(P)ick", "with": "$1eck"}, ["Peck"]),
        ({"mode": "removeArr", "names": "Pick"}, []),
        ("remove", []),
    ],
)
def test_changes_to_a_list(mod, names):
    foreman, miner = creatures({"monster": [copy_of(_mod={"action": mod}), MINER]})
    assert ([name for section, name in outline(foreman) if section == "action"], foreman.unread) == (names, [])
    assert outline(miner)[1:] == [("action", "Pick")]


def test_changes_to_text_and_numbers():
    text = [{"mode": "replaceTxt", "replace": r"\bthe miner|damage", "with": "Oru", "flags": "i"}]
    saves = {"mode": "addSaves", "saves": {"dex": 1}}
    foreman = modified(
        **{"*": [*text, {"mode": "scalarAddHit", "scalar": 2}], "_": [saves, {"mode": "maxSize", "max": "S"}]},
        hp={"mode": "scalarMultProp", "prop": "average", "scalar": 0.5, "floor": True},
        trait={"mode": "appendArr", "items": {"name": "Glare", "entries": ["<$title_short_name$>: <$dc__con$>"]}},
    )
    assert (foreman.health, foreman.size, foreman.saves) == (13, "Small", {"DEX": 5, "CON": 3})
    assert [entry.text for entry in foreman.entries] == [
        "Oru ignores thirst.",
        "The foreman: 12",
        "Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 6 (1d8 + 2) piercing Oru.",
    ]


def test_changes_to_spells():
    caster = MINER | {"spellcasting": [{"name": "Spells", "will": ["a", "b"], "spells": {"1": {"spells": ["c"]}}}]}
    mods = [
        {"mode": "addSpells", "daily": {"1": ["d"]}, "spells": {"1": {"slots": 2, "spells": ["e"]}}},
        {"mode": "removeSpells", "will": ["a"]},
        {"mode": "replaceSpells", "spells": {"1": [{"replace": "c", "with": "f"}]}},
    ]
    foreman = creatures({"monster": [copy_of(_mod={"_": mods}), caster]})[0]
    assert foreman.entries[1].text == "At will: b\n1/day: d\nLevel 1 (2 slots): f, e"


@pytest.mark.parametrize(
    "mod",
    [
        {"mode": "somethingNew"},
        {"mode": "removeArr", "names": "Axe"},
        {"mode": "replaceTxt", "replace": "(.*)*z", "with": ""},
        {"mode": "replaceTxt", "replace": "(.|.)" * 30 + "z", "with": ""},
    ],
)
def test_a_change_that_is_not_made_is_reported_even_when_read_again(mod):
    row = rows({"monster": [copy_of(_mod={"action": mod}), MINER]})[0]
    assert attacks(row) == [("Pick", 4, "1d8+2 piercing")]
    assert mod["mode"] in row.unread[0].text
    assert rows(row.source)[0].unread == row.unread


def test_a_base_or_template_that_is_missing_is_named():
    whole, part = copy_of(base="Ghost"), copy_of("Part", "Ghost", {"hp": {"average": 9}})
    circle = [copy_of("A", "B"), copy_of("B", "A")]
    found = rows({"monster": [whole, part, *circle, copy_of(_templates=[{"name": "Icy"}]), MINER]})
    assert found[0].error.startswith("It is a copy of “Ghost” (mine), which is not in this file")
    assert "What it copies from “Ghost”" in str(found[1].unread[0])
    assert all("It is a copy of" in row.error for row in found[2:4])
    assert "the template “Icy”" in found[4].unread[0].text


def test_a_base_and_a_template_may_be_in_the_files_beside_it(tmp_path):
    write(tmp_path, "bestiary-mine.json", {"monster": [MINER]})
    icy = {"name": "Icy", "apply": {"_root": {"dex": 18}, "_mod": {"resist": {"mode": "appendArr", "items": "acid"}}}}
    templates = write(tmp_path, "template.json", {"monsterTemplate": [icy]})
    (row,) = rows(write(tmp_path, "bestiary-b.json", {"monster": [copy_of(_templates=[{"name": "Icy"}])]}), templates)
    assert (profile(row)["initiative_bonus"], profile(row)["stats"]["resist"], row.unread) == (4, ["cold", "acid"], ())


@pytest.mark.parametrize(
    ("copies", "cause"),
    [
        ([copy_of(f"C{number}") for number in range(600)], "copies written out"),
        ([copy_of(_mod={"trait": [{"mode": "replaceTxt", "replace": "a", "with": "a" * 9000}] * 3})], "written out"),
        ([copy_of(f"C{number}", f"C{number + 1}") for number in range(2000)], "nested more than 50"),
    ],
)
def test_copies_that_multiply_are_refused(copies, cause):
    large = MINER | {"trait": [{"name": "Long", "entries": ["a" * 100_000]}]}
    (row,) = rows({"monster": [*copies, large]})
    assert cause in row.error

"""Whatever a source says is used, kept or reported, and a file that cannot be read is named for what it is."""

import json

import pytest

from gritkeeper.exchange.parsing.read_result import MAX_LINES
from tests.exchange.reading.rows import read_all, read_one


def record(**fields):
    return read_one(json.dumps({"name": "Rat", **fields}))


def cell(heading, text):
    return read_one(f'Name,HP,{heading}\nRat,3,"{text}"')


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("5 [14]", 14), ("14 [5]", 14), ("-1 [20]", 20), ("7 (12)", 12), ("12 (15 with a shield)", 12),
        ("15/12", 15), ("15; 12 asleep", 15), ("17, touch 11", 17), ("hide armor 13", 13), ("16*", 16),
    ],
)  # fmt: skip
def test_an_armor_class(text, value):
    assert cell("AC", text).stats("ac") == record(hp=3, ac=text).stats("ac") == (value,)


@pytest.mark.parametrize(
    ("fields", "unread"),
    [
        ({"ac": "as plate"}, "AC: “as plate”"),
        ({"natural_armor": 15}, "AC: “Natural armor 15”"),
        ({"notes": "Tough: AC 17 from the front"}, "AC: “AC 17”"),
        ({"initiative": "fast"}, "Initiative: “fast”"),
        ({"init_roll": "+4"}, "Initiative: “Init roll +4”"),
        ({"special_attacks": "rend (2d6)"}, "An attack: “Special attacks rend (2d6)”"),
        ({"moves": "kick +3 (1d6)"}, "An attack: “Moves kick +3 (1d6)”"),
    ],
)
def test_what_looks_important_and_is_not_read_is_reported_and_kept(fields, unread):
    rat = record(hp=3, **fields)
    assert rat.unread == [unread]
    assert str(*fields.values()) in rat.profile["notes"]
    assert ("with none given" in rat.guesses) != unread.startswith("AC")


@pytest.mark.parametrize(
    ("fields", "health"),
    [
        ({"hit_dice": 4}, 18),
        ({"hd": "3+1"}, 14),
        ({"hd": "½"}, 2),
        ({"hp": "4 HD"}, 18),
        ({"hit_dice": "2d6+2"}, 9),
        ({"hit_dice": 4, "size": "Large", "constitution": 14}, 30),
    ],
)
def test_a_count_of_hit_dice_is_never_hit_points(fields, health):
    rat = record(**fields)
    assert rat.stats("hp") == (health,)
    assert "only hit dice" in rat.guesses


def test_hit_points_win_over_hit_dice():
    assert record(hit_dice=4, hp=20).stats("hp") == record(hd="4 (20 hp)").stats("hp") == (20,)


def test_a_rounding_error_of_a_spreadsheet_is_no_fraction():
    assert read_one("Name,HP\nRat,55.00000000000001").stats("hp") == (55,)
    assert "not a whole number" in read_all("Name,HP\nRat,55.5")[0].error


@pytest.mark.parametrize("word", ["frightened", "spells", "see below", "visual", "&amp;", "stoneskin"])
def test_a_stray_word_is_no_resistance(word):
    rat = record(hp=3, damage_resistances=f"cold, {word}")
    assert rat.stats("resist") == (["cold"],)
    assert word.strip("&amp;") in rat.profile["notes"]


@pytest.mark.parametrize("word", ["bite", "each", "melee", "weapon", "Strength"])
def test_a_stray_word_is_no_type_of_an_attack(word):
    attacks = read_one(f"Name,HP,Attack,Damage\nRat,3,Bite,1d6 {word}").attacks
    assert attacks == ([] if word == "Strength" else ["Bite 1d6"])


def test_conditions_among_immunities_are_told_from_damage_types():
    rat = read_one("Rat\nHP 3\nImmunities Poison, Fire; Charmed, Prone", "5e")
    assert rat.stats("immune", "condition_immune") == (["poison", "fire"], ["charmed", "prone"])


@pytest.mark.parametrize(
    ("stats", "initiative"), [([10, 14, 10, 10, 10, 10], 2), ([5, 1, 3, 1, 1, 1], -5), ([0, 3, 1, -1, 0, 2], 3)]
)
def test_six_abilities_are_scores_or_modifiers(stats, initiative):
    assert record(hp=3, stats=stats).stats("initiative_bonus") == (initiative,)


def test_a_record_may_have_the_games_own_stats_and_groups_of_fields():
    rat = read_one(json.dumps({"name": "Rat", "defenses": {"hp": {"max": 9, "formula": "2d8"}}, "grit": 1}), "grit")
    assert rat.stats("hits", "grit") == (9, 1)


@pytest.mark.parametrize(
    "line", ["senses: -", "desc: Hit: hard", "desc: *Sly* and quick", "image: ![[a b.png|200]]", "tags:\n\t- vermin"]
)
def test_a_common_slip_in_yaml_loses_nothing(line):
    assert read_one(f"```statblock\nname: Rat\n{line}\nhp: 3\n```").stats("hp") == (3,)


def test_a_yaml_key_that_is_given_twice_keeps_both():
    lists = "".join(f"actions:\n  - name: {name}\n    desc: +2 to hit, 1d4 acid\n" for name in ("Bite", "Spit"))
    assert len(read_one(f"```statblock\nname: Rat\nhp: 3\n{lists}```").attacks) == 2


def test_the_prose_beside_a_fence_is_kept():
    assert "It steals soap." in read_one("It steals soap.\n```statblock\nname: Rat\nhp: 3\n```").profile["notes"]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.pdf", b"%PDF-1.7", "a PDF"),
        ("a.docx", b"PK\x03\x04", "word processor"),
        ("a.txt", b"{\\rtf1", "word processor"),
        ("a.csv", b"\x89PNG\r\n", "a picture"),
        ("a.zip", b"PK\x03\x04", "an archive"),
        ("a.txt", b"Buy milk.", "no statblocks"),
        ("a.html", b"<p>Buy milk.</p>", "no statblocks"),
        ("a.html", b"<div>" * 300, "nested more than"),
        ("a.yaml", b"[" * 60 + b"]" * 60, "nested more than"),
        ("a.txt", b"\n" * MAX_LINES + b"HP 3\n", "2,000,000 lines"),
        ("a.txt", b"Rat\nHP 3\n" * 100_001, "more than 100,000 statblocks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_for_what_it_is(tmp_path, name, content, kind):
    (path := tmp_path / name).write_bytes(content)
    [row] = read_all(path)
    assert kind in row.error


@pytest.mark.parametrize(("name", "encoding"), [("Łowca żab", "cp1250"), ("Μινώταυρος", "cp1253"), ("火の竜", "cp932")])
def test_a_file_that_is_not_unicode_is_never_garbled_in_silence(importer, name, encoding):
    content = f"Name,HP\n{name},3\n".encode(encoding)
    assert "encoding" in importer.run(content).report
    assert importer.run(content, "a.csv", "grit", "--encoding", encoding).names == [name]


def test_a_unicode_file_stays_unicode_whatever_is_chosen(importer):
    assert importer.run("Name,HP\nŁowca,3\n", "a.csv", "grit", "--encoding", "cp1251").names == ["Łowca"]


@pytest.mark.parametrize("ruleset", ["armor-points", "5e"])
def test_a_table_gives_a_save_in_any_game_that_has_them(ruleset):
    text = "Name,HP,AC,Attack,Damage,Save,DC,On Save,Recharge\nImp,9,5 [14],Hex,2W6 Feuer,Wisdom,11,no damage,5-6"
    imp = read_one(text, ruleset)
    assert (imp.stats("ac"), imp.attacks) == ((14,), ["Hex WIS 11 none 2W6 fire"])
    assert imp.profile["attacks"][0]["recharge"] == 5


@pytest.mark.parametrize(
    "actions",
    [
        "Sabre: +4 to hit, 1d6+2 slashing | Sling: +3 to hit, 1d4 bludgeoning",
        "<h4>Sabre</h4><p>Melee Weapon Attack: +4 to hit. Hit: 5 (1d6 + 2) slashing damage.</p>"
        "<h4>Sling</h4><p>Ranged Weapon Attack: +3 to hit. Hit: 2 (1d4) bludgeoning damage.</p>",
    ],
)
def test_several_actions_in_one_field(actions):
    expected = ["Sabre +4 1d6+2 slashing", "Sling +3 1d4 bludgeoning"]
    assert cell("Actions", actions).attacks == record(hp=3, actions=actions).attacks == expected


@pytest.mark.parametrize(
    ("fields", "attacks"),
    [
        ({"attack": {"name": "Thorns", "modifier": "+1", "damage": "1d8"}}, ["Thorns +1 1d8"]),
        (
            {"attack1": "Pike", "damage1": "1d6", "attack2": "Bow", "damage2": "1d8", "to_hit": "+3"},
            ["Pike +3 1d6", "Bow +3 1d8"],
        ),
        (
            {"attack": "Pike", "damage": "1d6", "to_hit": "+3", "attack2": "Bow", "damage2": "1d8"},
            ["Pike +3 1d6", "Bow 1d8"],
        ),
        (
            {"attacks": [{"name": "**Melee** `pf2:1` Jaws", "desc": "+14, Damage 2d8 piercing"}]},
            ["Jaws +14 2d8 piercing"],
        ),
        (
            {"atk": "3 rend +7 (1d10) or 1 breath", "traits": [{"name": "Breath", "desc": "DC 15 DEX or 4d6 damage."}]},
            ["rend ×3 +7 1d10", "Breath DEX 15 none 4d6"],
        ),
    ],
)
def test_the_attacks_of_a_record(fields, attacks):
    assert record(hp=3, **fields).attacks == attacks


@pytest.mark.parametrize(
    ("text", "is_doubted"), [("272 (5d8 + 5)", True), ("45 (5d8 + 5)", False), ("1 (1d4-4)", False)]
)
def test_hit_points_that_their_dice_cannot_roll_are_a_guess(text, is_doubted):
    assert ("cannot roll" in record(hp=text).guesses) == is_doubted


@pytest.mark.parametrize("date", ["01.kwi", "4-Jan", "01/04/2026"])
def test_a_challenge_rating_that_a_spreadsheet_made_a_date_is_only_a_note(date):
    row = cell("CR", date)
    assert not row.profile["tags"]
    assert date in row.profile["notes"]


@pytest.mark.parametrize(
    ("value", "kept"), [('"Old Tongue" only', "only"), ("[Giant](a.md#b), [Orc](c.md)", "Giant, Orc")]
)
def test_a_yaml_value_may_start_with_a_link_or_a_quotation(value, kept):
    assert kept in read_one(f"```statblock\nname: Rat\nhp: 3\nlanguages: {value}\n```").profile["notes"]


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"name": "Rat", "hp": 3}\n```\n',
        "```yaml\nname: Rat\nhp: 3\n```",
        "```statblock\nname:\xa0Rat\nhp:\xa03\ntraits:\n\xa0\xa0- name: Small\n```",
    ],
)
def test_data_as_it_is_copied_from_a_web_page(text):
    assert read_one(text).stats("hp") == (3,)


def test_a_trait_with_a_save_and_damage_is_kept_and_reported():
    row = record(
        hp=3, traits=[{"name": "Spikes", "desc": "Anyone near takes 2d8 cold damage (DC 17 basic Reflex save)."}]
    )
    assert (row.attacks, list(row.traits)) == ([], ["Spikes"])
    assert "2d8 cold damage" in row.unread[0]

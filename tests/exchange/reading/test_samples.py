"""Small files of our own making, each in a shape that is easy to misread."""

import pytest

from gritkeeper.cli.main import main
from gritkeeper.domain.damage.notation import bounds_of, parse_formula
from tests.exchange.reading.rows import SAMPLES, read_all, read_one

SHRIKE = ["Beak +5 1d8+3 piercing", "Talon +5 2d4+3 slashing"]
# For each creature: its name, HP, AC, initiative and attacks.
EXPECTED = {
    "half-speed.md": [("Kite Wyrm", 60, 15, 0, ["Gust DEX 14 none 2d6+3 bludgeoning"])],
    "parts-lost.md": [
        ("Cinder Newt", 30, 13, 0, [
            "Bite +5 1d8+3 piercing + 1d6 fire", "Ram +5 2d6+1 bludgeoning + 2d8 necrotic",
            "Squall DEX 12 none 2d4 lightning + 2d4 thunder", "Spit +5 2d6+2 acid",
        ])
    ],
    "choice-of-types.md": [
        ("Prism Adept", 40, 12, 0, ["Shard +5 3d6+2 acid", "Staff +5 1d6+2 bludgeoning + 2d8 cold"])
    ],
    "net.md": [("Bog Trapper", 18, 12, 0, ["Snare +4 0"])],
    "dice-roller.md": [("Hedge Reaper", 16, 13, 0, ["Sickle +4 1d6+2 slashing"])],
    "pf2e-layout.md": [("Moss Stag", 48, 19, 8, ["antler +11 2d6+4 piercing"])],
    "pf1e-layout.md": [("Fen Lurker", 30, 17, 3, ["bite +6 1d8+3"])],
    "old-school-ac.csv": [("Pit Newt", 9, 14, 0, ["Bite 1d6"]), ("Dune Beetle", 22, 15, 0, ["Jaws 2d4"])],
    "modifiers-as-scores.md": [("Wick Thief", 11, 13, 2, ["claw ×2 +3 1d6"])],
    "foundry-pf2e.json": [("Dock Sneak", 28, 18, 3, ["Hook +10 1d8+3 piercing"])],
    "foundry-formulas.json": [("Bell Tyrant", 150, 15, 10, ["Toll CON 17 half 6d8 thunder"])],
    "foundry-v3-no-dc.json": [("Tar Toad", 30, 12, 0, ["Fumes CON 13 half 3d6 poison"])],
    "kobold-list.json": [("Reed Stalker", 37, 15, 3, [])],
    "actions-cell.csv": [("Cliff Shrike", 33, 14, 0, SHRIKE)],
    "spaced-keys.json": [("Cliff Shrike", 33, 14, 3, SHRIKE)],
    "5etools.json": [("Salt Miner", 27, 14, 2, ["Pick +4 1d8+2 piercing"])],
    "fight-club.xml": [("Peat Digger", 22, 13, 1, ["Spade +3 1d6+1 bludgeoning"])],
    "plain-text.txt": [("Orchard Ward", 22, 14, 1, ["Bough +4 1d10+2 bludgeoning"])],
    "homebrewery.md": [("Tide Imp", 13, 12, 0, ["Pinch +3 1d4+1 slashing"])],
    "cairn.md": [("Gallows Crow", 5, 10, 2, ["peck 1d6"])],
    "german.md": [("Moorwicht", 21, 13, 0, ["Hieb +4 1d8+2 slashing"])],
    "french.csv": [("Rôdeur des tourbes", 19, 14, 0, [])],
    "false-types.json": [("Wax Monk", 30, 12, 0, []), ("Calm Ox", 30, 11, 0, [])],
    "json-attack-fields.json": [("Toll Ogre", 7, 10, 0, ["Maul +2 1d10+3"])],
    "open5e-v2.json": [("Reef Ram", 45, 14, 3, ["Butt +5 2d6+4 bludgeoning"])],
    "lone-dash.md": [("Mute Broom", 8, 12, 0, [])],
    "tetra-cube.monster": [("Chalk Golem", 22, 13, 0, [])],
    "dice-in-cells.csv": [("Brass Bull", 40, 10, 0, ["Slam 2d6 x 2"]), ("One-Eye", 12, 10, 0, ["Aim 2d8kh"])],
    "hit-dice-count.md": [("Crypt Ape", 18, 13, 0, [])],
    "russian-excel.csv": [("Болотный страж", 19, 10, 0, [])],
    "pipe-table.md": [("Ash Monk", 14, 12, 0, []), ("Kiln Rat", 3, 11, 0, [])],
    "obsidian-links.md": [("Lamp Witch", 22, 12, 0, ["Wick +4 1d6+2 slashing"])],
}  # fmt: skip


def outline(rows):
    return [(row.name, *row.stats("hp", "ac", "initiative_bonus"), row.attacks) for row in rows]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_its_values(name):
    assert outline(read_all(SAMPLES / name)) == EXPECTED[name]


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - {"russian-excel.csv"}))
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_a_sample_gives_the_same_when_it_is_pasted(name, line_end):
    assert outline(read_all((SAMPLES / name).read_text("utf-8").replace("\n", line_end))) == EXPECTED[name]


def test_every_sample_is_tested():
    others = {"typed-dice.scenario.json", "grit-notes.txt"}
    assert {path.name for path in SAMPLES.iterdir()} == EXPECTED.keys() | others


@pytest.mark.parametrize(
    ("name", "stats"),
    [
        ("modifiers-as-scores.md", {"con": 1}),
        ("5etools.json", {"resist": ["cold"]}),
        ("open5e-v2.json", {"size": "large", "con": 2}),
        ("obsidian-links.md", {"resist": ["fire"]}),
    ],
)
def test_other_stats(name, stats):
    assert read_one(SAMPLES / name).stats(*stats) == tuple(stats.values())


def test_what_is_no_stat_is_a_condition_a_trait_or_a_guess():
    assert read_one(SAMPLES / "net.md").profile["attacks"][0]["condition"] == "Restrained"
    assert read_one(SAMPLES / "modifiers-as-scores.md").traits["Gloom"]["text"] == "Torches near it gutter."
    assert "HP 18: the average of 4d8" in read_one(SAMPLES / "hit-dice-count.md").guesses
    assert "<" not in str(read_one(SAMPLES / "actions-cell.csv").profile)


def test_words_that_are_no_damage_types_are_notes():
    monk, ox = read_all(SAMPLES / "false-types.json")
    assert monk.stats("resist") == ox.stats("resist") == (["cold"],)
    assert "piercing & slashing from nonmagical attacks" in monk.profile["notes"]
    assert "frightened" in ox.profile["notes"]


def test_dice_in_cells_are_doubled_and_kept():
    parts = [parse_formula(row.profile["attacks"][0]["damage"])[0] for row in read_all(SAMPLES / "dice-in-cells.csv")]
    assert [(part.type, bounds_of(part.terms)) for part in parts] == [(None, (4, 24)), (None, (1, 8))]


def test_a_scenario_takes_dice_as_they_are_typed():
    assert main(["resolve", str(SAMPLES / "typed-dice.scenario.json")]) == 0


def test_notes_in_the_words_of_grit():
    lurker, thug = read_all(SAMPLES / "grit-notes.txt", "grit")
    stats = [(row.name, *row.stats("grit", "hits"), row.profile["stats"]["dr"][0]["value"]) for row in (lurker, thug)]
    assert stats == [("Vent Lurker", 4, 16, 2), ("Scrap Thug", 2, 6, 1)]
    [claws] = lurker.profile["attacks"]
    assert (claws["name"], claws["damage"], claws["defence"], claws["tl"]) == ("Claws", "2d4 kinetic", "AF", 3)
    assert (lurker.traits["Pounce"]["uses"], lurker.traits["Pounce"].get("per", "fight")) == (1, "fight")

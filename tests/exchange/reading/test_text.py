"""Statblocks that are written for people: pasted from a book or a page, or in a GM's own notes."""

import pytest

from gritkeeper.campaign.default_rules import rules_with_defaults
from tests.exchange.reading.rows import read_all, read_one
from tests.exchange.reading.sample_texts import LAYOUTS, TRAIT


def assert_is_the_heron(heron):
    stats = heron.stats("role", "hp", "ac", "initiative_bonus", "size", "str_save", "dex_save", "wis_save", "resist")
    assert (heron.name, *stats) == ("Marsh Heron", "Beast", 30, 14, 3, "large", 1, 5, 3, ["cold"])
    assert heron.attacks == ["Beak +5 1d8+3 piercing + 1d6 cold", "Wing Gust STR 12 half 2d6 thunder"]
    assert list(heron.traits) == ["Reed Cover", "Beak", "Wing Gust"]
    assert " ".join(heron.traits["Reed Cover"]["text"].split()) == TRAIT
    assert (heron.profile["attacks"][1]["recharge"], heron.profile["tags"]) == (5, ["CR 2"])
    assert (heron.guesses, heron.unread) == ("", [])
    assert "Speed: 30 ft., fly 40 ft." in heron.profile["notes"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_statblock(layout):
    assert_is_the_heron(read_one(LAYOUTS[layout]))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_several_may_be_pasted_at_once(layout):
    herons = read_all("\n".join([LAYOUTS[layout]] * 3))
    assert len(herons) == 3
    for heron in herons:
        assert_is_the_heron(heron)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Bog Rat: AC 6 [13], HD 1 (4hp), Att 2 × claw (1d3), 1 × bite (1d4), THAC0 18 [+1], MV 90’, ML 7",
            (4, 13, 0, ["claw ×2 +1 1d3", "bite +1 1d4"]),
        ),
        ("Bog Rat: AC 6, HD 2+1, Att 1 bite (1d4), THAC0 17", (10, 13, 0, ["bite +2 1d4"])),
        ("Bog Rat (AC 12, HP 4; bite +2, 1d4)", (4, 12, 0, ["bite +2 1d4"])),
        ("Bog Rat 4 hp ac 12 bite +2 1d4", (4, 12, 0, ["bite +2 1d4"])),
        ("Bog Rat – 4 HP, 14 DEX, bite (d4) or spit (d6, blast)", (4, 10, 2, ["bite 1d4", "spit 1d6"])),
        ("**Bog Rat** AC 12 | HP 4 | Init +3 | Bite +2 (1d4)", (4, 12, 3, ["Bite +2 1d4"])),
        (
            "Bog Rat\nAC 12, HP 4, ATK 2 bite +2 (1d4 + disease), MV near, S -1, D +2, C +0, I -3, W +1, Ch -3",
            (4, 12, 2, ["bite ×2 +2 1d4"]),
        ),
        (
            "Bog Rat\nhp 4\nac 12\ninit +1\nbite +2 1d4\nSpit: +3 to hit, 1d6 acid",
            (4, 12, 1, ["bite +2 1d4", "Spit +3 1d6 acid"]),
        ),
        (
            "Name: Bog Rat\nArmour: 12\nAC: 12\nHit Dice: 1\nNo. of Attacks: 2 claws/1 bite\nDamage: 1d3/1d3/1d6",
            (4, 12, 0, ["claws ×2 1d3", "bite 1d6"]),
        ),
        (
            "# Bog Rat\n\n| AC | HP |\n|---|---|\n| 12 | 4 |\n\n### Bite\n+2 to hit, 1d4 acid damage",
            (4, 12, 0, ["Bite +2 1d4 acid"]),
        ),
        ("# Bog Rat\n\n| | |\n|---|---|\n| AC | 12 |\n| Hit Points | 4 |", (4, 12, 0, [])),
        (
            "Bog Rat CR 1/3\nXP 135\nN Small animal\nInit +3; Senses scent; Perception +4\nDEFENSE\n"
            "AC 14, touch 14, flat-footed 11 (+3 Dex, +1 size)\nhp 5 (1d8+1)\nFort +3, Ref +5, Will +1\nOFFENSE\n"
            "Speed 40 ft.\nMelee bite +1 (1d4 plus disease)\nSTATISTICS\nStr 10, Dex 17, Con 13, Int 2, Wis 13, Cha 4",
            (5, 14, 3, ["bite +1 1d4"]),
        ),
        (
            "Bog Rat Creature 1\nN Small Animal\nPerception +5; low-light vision\nSkills Stealth +7\n"
            "Str +1, Dex +3, Con +2, Int -4, Wis +1, Cha -3\nAC 15; Fort +6, Ref +7, Will +3\n"
            "HP 18; Immunities disease\n"
            "Speed 30 feet\nMelee [one-action] jaws +7 (agile, finesse), Damage 1d6+1 piercing\n"
            "Spew [two-actions] It deals 2d6 acid damage in a cone (DC 17 basic Reflex save).",
            (18, 15, 5, ["jaws +7 1d6+1 piercing", "Spew DEX 17 half 2d6 acid"]),
        ),
        (
            "Bog Rat\nBête de taille P, sans alignement\nClasse d'armure 12\nPoints de vie 4 (1d6 + 1)\n"
            "FOR DEX CON INT SAG CHA\n8 14 12 2 10 4\nActions\n"
            "Morsure vive. Attaque au corps à corps : +4 pour toucher. Touché : 4 (1d4 + 2) dégâts perforants.",
            (4, 12, 2, ["Morsure vive +4 1d4+2 piercing"]),
        ),
        (
            "Bog Rat\nKleines Tier, gesinnungslos\nRüstungsklasse 12\nTrefferpunkte 4 (1W6 + 1)\n"
            "STÄ GES KON INT WEI CHA\n8 14 12 2 10 4\nAktionen\n"
            "Biss. Nahkampf-Waffenangriff: +4 zum Treffen. Treffer: 4 (1W4 + 2) Stichschaden.",
            (4, 12, 2, ["Biss +4 1d4+2 piercing"]),
        ),
        (
            "Bog Rat\nBestia Pequeña, sin alineamiento\nClase de Armadura: 12\nPuntos de golpe: 4\n"
            "FUE DES CON INT SAB CAR\n8 14 12 2 10 4\nAcciones\n"
            "Mordisco. Ataque con arma cuerpo a cuerpo: +4 al ataque. Impacto: 4 (1d4 + 2) de daño perforante.",
            (4, 12, 2, ["Mordisco +4 1d4+2 piercing"]),
        ),
        (
            "name: Bog Rat\nhp: 4\nactions:\n  - name: Bite\n    desc: Attack: +2 to hit. Hit: 1d4 acid damage.",
            (4, 10, 0, ["Bite +2 1d4 acid"]),
        ),
    ],
)
def test_other_games_and_languages(text, expected):
    rat = read_one(text)
    assert (rat.name, *rat.stats("hp", "ac", "initiative_bonus"), rat.attacks) == ("Bog Rat", *expected)


def test_notes_with_no_empty_lines_between_creatures():
    rows = read_all(
        "rat\nhits 3\nbite 1d4\nSneaky: hides well\nCat: Grit 1 / HITS 5\nDog (guard)\nHITS 8, DR 1", "grit"
    )
    assert [(row.name, *row.stats("hits"), row.attacks, list(row.traits)) for row in rows] == [
        ("rat", 3, ["bite 1d4"], ["Sneaky"]),
        ("Cat", 5, [], []),
        ("Dog", 8, [], []),
    ]


def test_notes_in_the_words_of_a_game_of_ones_own():
    stats = {"frame": {"kind": "pool", "label": "Hull Frame"}, "plating": {}, "flying": {"kind": "switch"}}
    stats["wards"] = {"kind": "types"}
    game = {"id": "mechs", "health": "frame", "stats": stats, "layers": [{"kind": "pool", "pool": "frame"}]}
    rules = rules_with_defaults({"ruleset": "mechs", "games": {"mechs": game}, "damage_types": ["rail"]})
    text = "Walker\nHull Frame 12 / Plating 3 / flying\nWards: fire, rail\nCannon 2d6 rail\n\nDrone: 2 hull frame"
    walker, drone = read_all(text, "mechs", rules)
    assert walker.stats("frame", "plating", "flying", "wards") == (12, 3, True, ["fire", "rail"])
    assert (walker.attacks, drone.name, drone.stats("frame")) == (["Cannon 2d6 rail"], "Drone", (2,))


def test_stats_in_a_sentence_start_no_statblock():
    text = "Spider\nAC 12\nHP 9\nActions\nWeb. It spins a web. The web has AC 10, 5 hit points, and burns well.\n"
    spider = read_one(text + "\nThe nest has AC 15 and 20 hit points.")
    assert spider.stats("hp", "ac") == (9, 12)
    assert "The nest has AC 15" in str(spider.profile)


def test_the_rest_of_a_note_about_one_creature_is_kept():
    rat = read_one("---\nhabitat: docks\n---\nSeen at night.\n\n## Rat\nHP 3\n\n## Rumours\nIt talks.")
    assert all(text in rat.profile["notes"] for text in ("Habitat: docks", "Seen at night.", "It talks."))


def test_text_between_statblocks_is_reported():
    rat, between, cat = read_all("## Rat\nHP 3\n\n## The cellar\nIt is dark down here.\n\n## Cat\nHP 5")
    assert (rat.name, cat.name, between.name) == ("Rat", "Cat", "The cellar")
    assert "part of no statblock" in between.error


def test_a_second_health_with_no_name_is_reported():
    assert read_one("Rat\nHP 3\nHP 5").unread == ["A second HP: “HP 5”"]


def test_a_statblock_with_no_name_is_given_one():
    assert read_one("Grit 2 / DR 1 / HITS 6", "grit").name == "Unnamed"


def test_a_statblock_with_no_health_is_left_out_with_the_reason():
    [row] = read_all("Rat\nArmor Class 12\nSpeed 20 ft.")
    assert (row.name, row.error) == ("Rat", "HP is missing.")


def test_an_asterisk_between_numbers_multiplies():
    assert read_one("## Rat\n**HP** 3\n\nBite 1d4*2\n\nClaw 1d6*2").attacks == ["Bite 1d4×2", "Claw 1d6×2"]


def test_an_armor_class_in_words_is_reported():
    rat = read_one("Rat\nArmor Class as leather\nHit Points 3")
    assert (rat.unread, rat.guesses) == (["AC: “as leather”"], "AC 10, since its own is not understood")


@pytest.mark.parametrize(
    "line", ["Temp HP: 5", "Flees after taking 2 hits.", "Potion of healing (2d4+2 HP)", "The Big Book (2014), pg. 347"]
)
def test_a_line_that_only_mentions_health_or_a_number_is_a_note(line):
    rat = read_one(f"Rat\nHP 3\n{line}\nAC 12")
    assert (rat.name, rat.stats("hp", "ac"), rat.attacks) == ("Rat", (3, 12), [])


@pytest.mark.parametrize(
    ("ruleset", "text", "stats", "attack"),
    [
        (
            "grit",
            "Rat (Grit/DR/HITS 5/0/20)\nBite 2d6, DF TL 3, drags it off",
            {"grit": 5, "hits": 20},
            {"defence": "DF", "tl": 3},
        ),
        (
            "grit",
            "Rat: no grit, DR 0, 9 hits\nBite: 2d6 kinetic ap 2, at TL 4",
            {"hits": 9},
            {"damage": "2d6 kinetic ap 2"},
        ),
        (
            "grit",
            "Rat\nHITS 9\nBite 1d4\nBelow 50% HITS: Grit 6",
            {"phases": [{"below_percent": 50, "grit": 6}]},
            {"damage": "1d4"},
        ),
        (
            "stress-wounds",
            "Rat (Threat 2)\nVit 3 / Will 2\nBite 6 blunt, TN 3",
            {"threat": 2, "vitality": 3, "willpower": 2},
            {"damage": "6 blunt", "tn": 3},
        ),
        (
            "stress-wounds",
            "Rat\nVitality 3\nBite, damage 7, TN 3, blunt",
            {"vitality": 3},
            {"damage": "7 blunt", "tn": 3},
        ),
        ("armor-thresholds", "Rat - Evasion 6 - HP 8\nBite (Aspect Dice 2d8, damage d8)", {"hp": 8}, {"aspect": "2d8"}),
        ("typed-damage", "Rat\nHP 40\nBite: 2d6 fire, stat 6", {"hp": 40}, {"stat": 6}),
        (
            "hull-and-shield",
            "Rat: Shields 6, Hull 14. Bite 2d6+1 x2",
            {"shield": 6, "hull": 14},
            {"damage": "2d6+1", "times": 2},
        ),
        ("5e", "Rat (3): AC 6; HD 1; hp 4; #AT 1; D 1-8", {"ac": 13, "hp": 4}, {"damage": "1d8"}),
        (
            "5e",
            "Rat\nAC 6 [13]\nHP 4\nSpit. Dexterity Saving Throw: DC 12.\nFailure: 1d6 Acid damage.\n"
            "Success: Half damage.",
            {"ac": 13},
            {"dc": 12, "success": None},
        ),
    ],
)
def test_a_gms_untidy_notes(ruleset, text, stats, attack):
    rat = read_one(text, ruleset)
    [found] = rat.profile["attacks"]
    assert (rat.name, rat.stats(*stats)) == ("Rat", tuple(stats.values()))
    assert {name: found.get(name) for name in attack} == attack


def test_resistances_may_have_percentages():
    rat = read_one("Rat\nHP 40\nResist fire 25%, immune poison", "typed-damage")
    abilities = [(each["effect"], each["type"], each.get("percent")) for each in rat.profile["stats"]["abilities"]]
    assert abilities == [("resist", "fire", 25), ("immune", "poison", None)]


def test_a_table_may_have_a_creature_in_each_column():
    rows = read_all("| Stat | Rat | Cat |\n|---|---|---|\n| HP | 3 | 5 |\n| Attack | Bite 1d4 | Claw 1d6 |")
    assert [(row.name, *row.stats("hp"), *row.attacks) for row in rows] == [
        ("Rat", 3, "Bite 1d4"),
        ("Cat", 5, "Claw 1d6"),
    ]


@pytest.mark.parametrize("more", [", SV D12 W13 P14 B15 S16 (1)", "\n\n- Travels in groups of 1d6."])
def test_what_only_looks_like_dice_is_no_attack(more):
    assert read_one(f"Newt: AC 12, HP 9, bite (1d6){more}").attacks == ["bite 1d6"]


def test_a_pipe_table_may_have_a_short_rule():
    assert read_one("| Name | HP |\n|:-|-:|\n| *Fen Imp* | 10 |").name == "Fen Imp"


def test_a_dash_for_no_value_does_not_join_the_next_line():
    assert read_one("Hound\nHit Points 32\nLanguages --\nChallenge 2 (450 XP)").profile["tags"] == ["CR 2"]


def test_a_note_gives_uses_conditions_and_the_games_own_fields_together():
    text = "Kess\nHITS 30\nBaton: 1d8 energy, AF vs TL 4, target is Stunned\nBomb (1/fight): 3d6 kinetic, AF vs TL 3"
    attacks = read_one(text, "grit").profile["attacks"]
    assert {each["name"]: (each["tl"], each.get("uses"), each.get("condition", "")) for each in attacks} == {
        "Baton": (4, None, "Stunned"),
        "Bomb": (3, 1, ""),
    }


def test_a_number_that_is_part_of_a_name_is_no_count():
    assert read_one("7 Headed Hydra\nHP 70").name == "7 Headed Hydra"


@pytest.mark.parametrize(
    ("line", "attacks"),
    [
        ("Melee fist +9, Damage 1d4 cold plus 1 chaotic and 1 good", ["fist +9 1d4 cold + 1 chaotic + 1 good"]),
        ("Melee ray +9, Damage 5d8 fire or cold damage plus 1d6 lawful", ["ray +9 5d8 fire + 1d6 lawful"]),
        ("Damage: 1d6 claw, 1d10 bite", ["claw 1d6", "bite 1d10"]),
        ("Atq 1 × zarpa (1d3), cabra: 1 × cuerno (6d6 puntos de daño)", ["zarpa 1d3", "cuerno 6d6"]),
    ],
)
def test_no_part_of_a_list_of_attacks_is_lost(line, attacks):
    assert read_one(f"Beast\nHP 9\n{line}").attacks == attacks


def test_listed_dice_that_are_not_understood_are_reported():
    assert "1d6" in read_one("Beast\nHP 9\nAtq 1 × zarpa (1d3) o 1 × aliento (1d6 por DG)").unread[0]

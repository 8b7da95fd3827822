"""A bare number means what it usually means in the target's game, and never skips a defence in silence."""

import pytest

from gritkeeper.ui.board.dialogs.condition import NOBODY

BITE = {"name": "Bite", "damage": "1d6 kinetic", "defence": "AF", "tl": 2}
BILE = {"name": "Bile", "damage": "1d8 corrosive", "defence": "EF", "tl": 3}
RIFLE = {"name": "Rifle", "damage": "2d6 kinetic"}
PISTOL = {"name": "Pistol", "damage": "1d6 kinetic"}
FLAMER = {"name": "Flamer", "damage": "1d8 plasma"}


def enter(gm, text):
    gm.type(text)
    gm.press("Return")


def answers(gm):
    return [each.accessibleName() for each in gm.prompt.answers]


@pytest.fixture
def camp(gm):
    """The example of Armor Thresholds, on Kara's turn."""
    axe = {"name": "Axe", "damage": "1d8", "aspect": "3d4"}
    gm.add_in_game("armor-thresholds", "Kara", side="party", light=2, heavy=4, attacks=[axe])
    gm.add_in_game("armor-thresholds", "Goblin", evasion=9, light=2, heavy=4)
    gm.begin()
    return gm


@pytest.mark.parametrize("typed", ["12@gob", "7+5@gob", None])
def test_a_combatants_number_is_an_attack_total(camp, typed):
    if typed:
        enter(camp, typed)
    else:
        camp.drag(camp.number(12), "Goblin")
    assert camp.log()[0] == "Kara → Goblin · 12: Evasion 9 leaves 3 damage, 3 is Light, HP 5 → 4"


def test_the_environments_number_is_plain_damage(camp):
    camp.choose(camp.tray.marks.attacker_menu, "Environment")
    enter(camp, "4@gob")
    assert camp.pools("Goblin").hp == 3


def test_direct_makes_one_hit_plain_damage(camp):
    camp.press("Shift+D")
    camp.type("4@gob")
    assert camp.tray.chip.caption == "4 · direct"
    camp.press("Return")
    enter(camp, "4@gob")
    assert (camp.pools("Goblin").hp, camp.tray.marks.direct.isChecked()) == (3, False)


def test_a_forgotten_hit_is_inserted_as_an_attack_total(camp):
    camp.next_turns(1)
    camp.screen.history_browser.go_to(camp.encounter.done - 1)
    camp.press("Ins")
    enter(camp, "12")
    assert camp.pools("Goblin").hp == 4


def hunt(gm, *attacks):
    gm.add("Hound", attacks=attacks)
    gm.add("Brick", side="party", hits=20, dr=3)
    gm.begin()


@pytest.mark.parametrize(
    ("attacks", "roll"), [([BITE], "AF against TL 2"), ([], "AF"), ([BITE, BITE | {"tl": 5}], "AF")]
)
def test_an_enemys_number_asks_a_grit_player_for_the_band(gm, attacks, roll):
    hunt(gm, *attacks)
    enter(gm, "7@brick")
    gm.press("Return")
    assert (gm.prompt.title.text(), gm.pools("Brick").hits) == (f"Brick: roll {roll}", 20)
    gm.press("2")
    assert (gm.pools("Brick").hits, gm.pools("Brick").dr) == (16, (2,))


def test_the_defence_is_that_of_the_attack_with_the_typed_type(gm):
    hunt(gm, BITE, BILE)
    enter(gm, "7 corrosive@brick")
    assert gm.prompt.title.text() == "Brick: roll EF against TL 3"


def test_attacks_that_differ_only_in_their_defence_ask_which(gm):
    hunt(gm, BITE, BILE | {"damage": "3 kinetic"})
    enter(gm, "7@brick")
    assert answers(gm) == ["1: AF against TL 2: Bite", "2: EF against TL 3: Bile"]
    gm.press("2", "2")
    assert (gm.pools("Brick").hits, gm.pools("Brick").dr) == (16, (3,))


def test_another_games_attack_asks_for_the_band_too(gm):
    gm.add_in_game("armor-points", "Drake", hp=9, attacks=[{"name": "Claw", "damage": "7"}])
    gm.add("Brick", side="party", dr=3)
    gm.attack("Drake", "Brick")
    assert gm.prompt.title.text() == "Brick: roll AF"


def test_direct_counts_while_the_band_is_being_asked(gm):
    hunt(gm, BITE)
    enter(gm, "7@brick")
    gm.click(gm.tray.marks.direct)
    gm.press("Return")
    assert (gm.prompt, gm.pools("Brick").hits, gm.pools("Brick").dr) == (None, 16, (3,))


def test_the_preview_says_that_a_friends_number_meets_no_defence(demo):
    demo.type("5@vex")
    assert "Plain damage no defence is rolled" in demo.screen.dealer.card.text()


def test_a_forgotten_hit_on_a_player_needs_its_band(gm):
    hunt(gm, BITE)
    gm.next_turns(1)
    gm.screen.history_browser.go_to(gm.encounter.done - 1)
    gm.press("Ins")
    enter(gm, "7")
    assert "Brick: roll AF against TL 2." in gm.shown_text(gm.dialog)
    gm.dialog.slip.editor("outcome").write("solid")
    gm.press("Return")
    assert (gm.pools("Brick").hits, gm.pools("Brick").dr) == (16, (2,))


@pytest.mark.parametrize("game", ["armor-points", "typed-damage"])
def test_where_the_table_has_rolled_to_hit_a_number_lands_at_once(gm, game):
    gm.add_in_game(game, "Orc", hp=20, attacks=[RIFLE, FLAMER])
    gm.add_in_game(game, "Ana", side="party", hp=20)
    gm.begin()
    enter(gm, "7@ana")
    assert (gm.prompt, gm.pools("Ana").hp) == (None, 13)


def siege(gm, *attacks):
    gm.add("Vex", side="party", attacks=attacks)
    gm.add("Turret", hits=30, grit=0, dr=[{"value": 5, "type": "kinetic"}])
    gm.add("Drone", hits=30, grit=0, dr=1)
    gm.begin()


@pytest.mark.parametrize(
    "other", [PISTOL, {"name": "Medkit", "damage": "+1d6"}, {"name": "Net", "condition": "Grappled"}]
)
def test_a_number_has_the_type_that_all_the_weapons_share(gm, other):
    siege(gm, other, RIFLE)
    enter(gm, "9@tur")
    assert (gm.encounter.undo_label, gm.pools("Turret").hits) == ("9 kinetic to Turret", 26)


def test_types_that_differ_are_asked_for_only_where_it_matters_and_only_once(gm):
    siege(gm, RIFLE, FLAMER)
    enter(gm, "9@dro")
    assert gm.encounter.undo_label == "9 to Drone"
    gm.type("9@tur")
    assert "which damage type?" in gm.screen.dealer.card.text()
    gm.press("Return", "Return")
    assert answers(gm) == ["1: kinetic: kinetic DR absorbs 5 (5 → 4), HITS 30 → 26", "2: plasma: HITS 30 → 21"]
    gm.press("2")
    enter(gm, "3@tur")
    assert (gm.encounter.undo_label, gm.pools("Turret").hits) == ("3 plasma to Turret", 18)
    gm.press("Ctrl+Z")
    enter(gm, "3@tur")
    assert gm.prompt.title.text() == "Turret: which damage type?"


def test_tab_picks_the_first_weapons_type(gm):
    siege(gm, RIFLE, FLAMER)
    gm.type("9@tur")
    gm.press("Tab", "Return")
    assert gm.encounter.undo_label == "9 kinetic to Turret"


@pytest.mark.parametrize(
    ("game", "stats"),
    [
        ("armor-thresholds", {"light": 2, "heavy": 6, "resist": ["kinetic"]}),
        ("armor-points", {"hp": 20, "resist": ["kinetic"]}),
        ("typed-damage", {"hp": 20, "abilities": [{"name": "Hide", "effect": "immune", "type": "kinetic"}]}),
    ],
)
def test_the_type_is_asked_in_every_game(gm, game, stats):
    gm.add_in_game(game, "Ana", side="party", attacks=[RIFLE, FLAMER], **stats)
    gm.add_in_game(game, "Ogre", **stats)
    gm.begin()
    enter(gm, "9@ogre")
    assert gm.prompt.title.text() == "Ogre: which damage type?"


def test_weapons_that_are_resisted_alike_are_not_dealt_as_untyped(gm):
    gm.add_in_game("armor-points", "Ana", side="party", hp=9, attacks=[RIFLE, FLAMER])
    gm.add_in_game("armor-points", "Ogre", hp=20, resist=["kinetic", "plasma"])
    gm.begin()
    enter(gm, "8@ogre")
    assert (gm.prompt, gm.pools("Ogre").hp) == (None, 16)


def test_a_number_keeps_its_weapons_tags_and_each_typed_tag_is_checked(gm):
    gm.add_in_game(
        "stress-wounds", "Ila", side="party", vitality=3, attacks=[{"name": "Wand", "damage": "4 fire magical"}]
    )
    gm.add_in_game("stress-wounds", "Husk", vitality=4, dr=3)
    gm.begin()
    enter(gm, "6@husk")
    assert gm.pools("Husk").stress == 14
    enter(gm, "4 fire magicl@husk")
    assert ("Did you mean magical?" in gm.shown_text(gm.tray), gm.pools("Husk").stress) == (True, 14)


@pytest.mark.parametrize(
    ("game", "stats", "note"),
    [
        ("armor-points", {"hp": 20, "ac": 15}, "no save, and no roll against AC 15"),
        ("typed-damage", {"hp": 20}, "no roll to hit"),
        ("stress-wounds", {"vitality": 3}, "no roll against its Defense TN"),
    ],
)
def test_the_preview_names_the_roll_that_is_left_to_the_table(gm, game, stats, note):
    gm.add_in_game(game, "Orc", "Ana", **stats)
    gm.begin()
    gm.type("7@ana")
    assert f"Plain damage {note}" in gm.screen.dealer.card.text()


def test_with_attack_on_even_the_environments_number_asks_for_the_band(gm):
    gm.add("Brick", side="party", dr=3)
    gm.add_in_game("armor-points", "Drake", hp=9)
    gm.press("R")
    enter(gm, "7@brick")
    assert gm.prompt.title.text() == "Brick: roll AF"


def test_a_forgotten_hit_from_the_environment_is_plain_damage(camp):
    camp.next_turns(1)
    camp.screen.history_browser.go_to(camp.encounter.done - 1)
    camp.press("Ins")
    camp.dialog.slip.editor("by").write(NOBODY)
    enter(camp, "4")
    assert camp.pools("Goblin").hp == 3


def move_the_last_hit_to(gm, name):
    gm.press("Z")
    gm.dialog.slip.targets[0].choice.setCurrentText(name)
    gm.press("Return")


def test_a_number_that_is_moved_to_another_games_target_meets_its_evasion(camp):
    camp.add("Drone", hits=30)
    enter(camp, "12@dro")
    move_the_last_hit_to(camp, "Goblin")
    assert (camp.pools("Drone").hits, camp.pools("Goblin").hp) == (30, 4)


def test_a_number_that_is_moved_to_a_player_needs_its_band(gm):
    hunt(gm, BITE)
    enter(gm, "7@hound")
    move_the_last_hit_to(gm, "Brick")
    assert "Brick: roll AF against TL 2. Give the result" in gm.shown_text(gm.dialog)
    gm.dialog.slip.editor("outcome").write("solid")
    gm.press("Return")
    assert (gm.pools("Brick").hits, gm.pools("Brick").dr) == (16, (2,))


def test_a_direct_hit_stays_direct_when_it_is_corrected(gm):
    hunt(gm, BITE)
    gm.press("Shift+D")
    enter(gm, "7@brick")
    gm.press("Z", "9", "Return")
    assert (gm.dialog, gm.pools("Brick").hits, gm.pools("Brick").dr) == (None, 14, (3,))


def test_the_field_for_a_players_total_takes_a_sum(camp):
    camp.attack("Kara", "Goblin")
    enter(camp, "7+5")
    assert camp.pools("Goblin").hp == 4


def test_the_fields_for_initiative_a_roll_to_hit_and_a_death_save_take_a_sum(gm):
    gm.add_in_game("armor-points", "Ana", side="party", hp=1, attacks=[{"name": "Axe", "damage": "3"}])
    gm.add_in_game("armor-points", "Orc", hp=9, ac=12)
    gm.press("N")
    enter(gm, "70+5")
    gm.press("Return")
    gm.attack("Ana", "Orc")
    enter(gm, "7+5")
    gm.hit("Ana", 1)
    gm.act("Ana", "wound")
    gm.press("O")
    enter(gm, "14-2")
    initiative = gm.fight.participants[gm.who("Ana")].initiative
    assert (initiative, gm.pools("Orc").hp, gm.pools("Ana").death_rolls) == (75, 6, (12,))


def test_an_enemys_number_asks_a_stress_and_wounds_player_to_defend_unless_it_is_direct(gm):
    gm.add_in_game("stress-wounds", "Husk", vitality=4, attacks=[{"name": "Claw", "damage": "4", "tn": 2}])
    gm.add_in_game("stress-wounds", "Ila", side="party", vitality=3)
    gm.begin()
    enter(gm, "6@ila")
    assert (gm.prompt.title.text(), gm.pools("Ila").stress) == ("Ila: defend against TN 2", 15)
    gm.press("Escape", "Shift+D")
    enter(gm, "6@ila")
    assert (gm.prompt, gm.pools("Ila").stress) == (None, 9)


@pytest.mark.parametrize(
    ("game", "bonus", "shown"),
    [("armor-points", "to_hit", "Attack total (d20+6)"), ("typed-damage", "stat", "needs 5 on the d20")],
)
def test_with_attack_on_a_number_has_its_weapons_bonus_to_hit(gm, game, bonus, shown):
    gm.add_in_game(game, "Orc", hp=20, attacks=[RIFLE | {bonus: 6}])
    gm.add_in_game(game, "Ana", side="party", hp=20)
    gm.begin()
    gm.press("R")
    enter(gm, "7@ana")
    assert shown in gm.shown_text(gm.prompt)

"""A plain number, such as 7, means what it usually does in the target's game, and never silently skips a defence."""

import pytest

from gritkeeper.ui.board.dialogs.condition import NOBODY

BITE = {"name": "Bite", "damage": "1d6 kinetic", "defence": "AF", "tl": 2}
BILE = {"name": "Bile", "damage": "1d8 corrosive", "defence": "EF", "tl": 3}
RIFLE = {"name": "Rifle", "damage": "2d6 kinetic"}
PISTOL = {"name": "Pistol", "damage": "1d6 kinetic"}
FLAMER = {"name": "Flamer", "damage": "1d8 plasma"}


@pytest.fixture
def thresholds_fight(gm):
    """It is Kara's turn against a Goblin, in Armor Thresholds."""
    axe = {"name": "Axe", "damage": "1d8", "aspect": "3d4"}
    gm.add_in_game("armor-thresholds", "Kara", side="party", light=2, heavy=4, attacks=[axe])
    gm.add_in_game("armor-thresholds", "Goblin", evasion=9, light=2, heavy=4)
    gm.begin()


@pytest.mark.parametrize("typed", ["12@gob", "7+5@gob", None])
def test_a_combatants_number_is_an_attack_total(gm, thresholds_fight, typed):
    if typed:
        gm.enter(typed)
    else:
        gm.drag(gm.number(12), "Goblin")
    assert gm.log()[0] == "Kara → Goblin · 12: Evasion 9 leaves 3 damage, 3 is Light, HP 5 → 4"


def test_the_environments_number_is_plain_damage(gm, thresholds_fight):
    gm.choose_attacker("Environment")
    gm.enter("4@gob")
    assert gm.pools("Goblin").hp == 3


def test_direct_makes_one_hit_plain_damage(gm, thresholds_fight):
    gm.press("Shift+D")
    gm.type("4@gob")
    assert gm.typed_chip().caption == "4 · direct"
    gm.press("Return")
    gm.enter("4@gob")
    assert (gm.pools("Goblin").hp, gm.button("Direct").isChecked()) == (3, False)


def test_a_forgotten_hit_is_inserted_as_an_attack_total(gm, thresholds_fight):
    gm.next_turns(1)
    gm.go_back_to_entry(gm.encounter.done - 1)
    gm.press("Ins")
    gm.enter("12")
    assert gm.pools("Goblin").hp == 4


def start_hound_against_brick(gm, *attacks):
    """Begin a Grit fight on the turn of an enemy with these attacks. Brick is a player with 20 HITS and DR 3."""
    gm.add("Hound", attacks=attacks)
    gm.add("Brick", side="party", hits=20, dr=3)
    gm.begin()


@pytest.mark.parametrize(
    ("attacks", "roll"), [([BITE], "AF against TL 2"), ([], "AF"), ([BITE, BITE | {"tl": 5}], "AF")]
)
def test_an_enemys_number_asks_a_grit_player_for_the_band(gm, attacks, roll):
    start_hound_against_brick(gm, *attacks)
    gm.enter("7@brick")
    gm.press("Return")
    assert (gm.prompt_title(), gm.pools("Brick").hits) == (f"Brick: roll {roll}", 20)
    gm.press("2")
    assert (gm.pools("Brick").hits, gm.pools("Brick").dr) == (16, (2,))


def test_the_defence_is_that_of_the_attack_with_the_typed_type(gm):
    start_hound_against_brick(gm, BITE, BILE)
    gm.enter("7 corrosive@brick")
    assert gm.prompt_title() == "Brick: roll EF against TL 3"


def test_attacks_that_differ_only_in_their_defence_ask_which(gm):
    start_hound_against_brick(gm, BITE, BILE | {"damage": "3 kinetic"})
    gm.enter("7@brick")
    assert gm.prompt_answers() == ["1: AF against TL 2: Bite", "2: EF against TL 3: Bile"]
    gm.press("2", "2")
    assert (gm.pools("Brick").hits, gm.pools("Brick").dr) == (16, (3,))


def test_another_games_attack_asks_for_the_band_too(gm):
    gm.add_in_game("armor-points", "Drake", hp=9, attacks=[{"name": "Claw", "damage": "7"}])
    gm.add("Brick", side="party", dr=3)
    gm.attack("Drake", "Brick")
    assert gm.prompt_title() == "Brick: roll AF"


def test_direct_counts_while_the_band_is_being_asked(gm):
    start_hound_against_brick(gm, BITE)
    gm.enter("7@brick")
    gm.toggle_mark("Direct")
    gm.press("Return")
    assert (gm.prompt, gm.pools("Brick").hits, gm.pools("Brick").dr) == (None, 16, (3,))


def test_the_preview_says_that_a_number_between_allies_meets_no_defence(demo):
    demo.type("5@vex")
    assert "Plain damage no defence is rolled" in demo.receipt_card.text()


def test_a_forgotten_hit_on_a_player_needs_its_band(gm):
    start_hound_against_brick(gm, BITE)
    gm.next_turns(1)
    gm.go_back_to_entry(gm.encounter.done - 1)
    gm.press("Ins")
    gm.enter("7")
    assert "Brick: roll AF against TL 2." in gm.shown_text(gm.dialog)
    gm.correction_field("outcome").write("solid")
    gm.press("Return")
    assert (gm.pools("Brick").hits, gm.pools("Brick").dr) == (16, (2,))


@pytest.mark.parametrize("ruleset_id", ["armor-points", "typed-damage"])
def test_a_number_lands_at_once_in_games_where_the_roll_to_hit_comes_first(gm, ruleset_id):
    gm.add_in_game(ruleset_id, "Orc", hp=20, attacks=[RIFLE, FLAMER])
    gm.add_in_game(ruleset_id, "Ana", side="party", hp=20)
    gm.begin()
    gm.enter("7@ana")
    assert (gm.prompt, gm.pools("Ana").hp) == (None, 13)


def start_vex_against_machines(gm, *attacks):
    """Begin a Grit fight on the turn of a player with these attacks. Only the Turret's DR depends on the type."""
    gm.add("Vex", side="party", attacks=attacks)
    gm.add("Turret", hits=30, grit=0, dr=[{"value": 5, "type": "kinetic"}])
    gm.add("Drone", hits=30, grit=0, dr=1)
    gm.begin()


@pytest.mark.parametrize(
    "other", [PISTOL, {"name": "Medkit", "damage": "+1d6"}, {"name": "Net", "condition": "Grappled"}]
)
def test_a_number_has_the_type_that_all_the_weapons_share(gm, other):
    start_vex_against_machines(gm, other, RIFLE)
    gm.enter("9@tur")
    assert (gm.encounter.undo_label, gm.pools("Turret").hits) == ("9 kinetic to Turret", 26)


def test_types_that_differ_are_asked_for_only_where_it_matters_and_only_once(gm):
    start_vex_against_machines(gm, RIFLE, FLAMER)
    gm.enter("9@dro")
    assert gm.encounter.undo_label == "9 to Drone"
    gm.type("9@tur")
    assert "which damage type?" in gm.receipt_card.text()
    gm.press("Return", "Return")
    assert gm.prompt_answers() == ["1: kinetic: kinetic DR absorbs 5 (5 → 4), HITS 30 → 26", "2: plasma: HITS 30 → 21"]
    gm.press("2")
    gm.enter("3@tur")
    assert (gm.encounter.undo_label, gm.pools("Turret").hits) == ("3 plasma to Turret", 18)
    gm.press("Ctrl+Z")
    gm.enter("3@tur")
    assert gm.prompt_title() == "Turret: which damage type?"


def test_tab_picks_the_first_weapons_type(gm):
    start_vex_against_machines(gm, RIFLE, FLAMER)
    gm.type("9@tur")
    gm.press("Tab", "Return")
    assert gm.encounter.undo_label == "9 kinetic to Turret"


@pytest.mark.parametrize(
    ("ruleset_id", "stats"),
    [
        ("armor-thresholds", {"light": 2, "heavy": 6, "resist": ["kinetic"]}),
        ("armor-points", {"hp": 20, "resist": ["kinetic"]}),
        ("typed-damage", {"hp": 20, "abilities": [{"name": "Hide", "effect": "immune", "type": "kinetic"}]}),
    ],
)
def test_the_type_is_asked_in_every_game(gm, ruleset_id, stats):
    gm.add_in_game(ruleset_id, "Ana", side="party", attacks=[RIFLE, FLAMER], **stats)
    gm.add_in_game(ruleset_id, "Ogre", **stats)
    gm.begin()
    gm.enter("9@ogre")
    assert gm.prompt_title() == "Ogre: which damage type?"


def test_weapons_that_are_resisted_alike_are_not_dealt_as_untyped(gm):
    gm.add_in_game("armor-points", "Ana", side="party", hp=9, attacks=[RIFLE, FLAMER])
    gm.add_in_game("armor-points", "Ogre", hp=20, resist=["kinetic", "plasma"])
    gm.begin()
    gm.enter("8@ogre")
    assert (gm.prompt, gm.pools("Ogre").hp) == (None, 16)


def test_a_number_keeps_its_weapons_tags_and_each_typed_tag_is_checked(gm):
    gm.add_in_game(
        "stress-wounds", "Ila", side="party", vitality=3, attacks=[{"name": "Wand", "damage": "4 fire magical"}]
    )
    gm.add_in_game("stress-wounds", "Husk", vitality=4, dr=3)
    gm.begin()
    gm.enter("6@husk")
    assert gm.pools("Husk").stress == 14
    gm.enter("4 fire magicl@husk")
    assert ("Did you mean magical?" in gm.shown_text(gm.tray), gm.pools("Husk").stress) == (True, 14)


@pytest.mark.parametrize(
    ("ruleset_id", "stats", "note"),
    [
        ("armor-points", {"hp": 20, "ac": 15}, "no save, and no roll against AC 15"),
        ("typed-damage", {"hp": 20}, "no roll to hit"),
        ("stress-wounds", {"vitality": 3}, "no roll against its Defense TN"),
    ],
)
def test_the_preview_names_the_roll_that_the_app_does_not_make(gm, ruleset_id, stats, note):
    gm.add_in_game(ruleset_id, "Orc", "Ana", **stats)
    gm.begin()
    gm.type("7@ana")
    assert f"Plain damage {note}" in gm.receipt_card.text()


def test_with_attack_on_even_the_environments_number_asks_for_the_band(gm):
    gm.add("Brick", side="party", dr=3)
    gm.add_in_game("armor-points", "Drake", hp=9)
    gm.press("R")
    gm.enter("7@brick")
    assert gm.prompt_title() == "Brick: roll AF"


def test_a_forgotten_hit_from_the_environment_is_plain_damage(gm, thresholds_fight):
    gm.next_turns(1)
    gm.go_back_to_entry(gm.encounter.done - 1)
    gm.press("Ins")
    gm.correction_field("by").write(NOBODY)
    gm.enter("4")
    assert gm.pools("Goblin").hp == 3


def test_a_number_that_is_moved_to_another_games_target_meets_its_evasion(gm, thresholds_fight):
    gm.add("Drone", hits=30)
    gm.enter("12@dro")
    gm.move_last_hit_to("Goblin")
    assert (gm.pools("Drone").hits, gm.pools("Goblin").hp) == (30, 4)


def test_a_number_that_is_moved_to_a_player_needs_its_band(gm):
    start_hound_against_brick(gm, BITE)
    gm.enter("7@hound")
    gm.move_last_hit_to("Brick")
    assert "Brick: roll AF against TL 2. Give the result" in gm.shown_text(gm.dialog)
    gm.correction_field("outcome").write("solid")
    gm.press("Return")
    assert (gm.pools("Brick").hits, gm.pools("Brick").dr) == (16, (2,))


def test_a_direct_hit_stays_direct_when_it_is_corrected(gm):
    start_hound_against_brick(gm, BITE)
    gm.press("Shift+D")
    gm.enter("7@brick")
    gm.press("Z", "9", "Return")
    assert (gm.dialog, gm.pools("Brick").hits, gm.pools("Brick").dr) == (None, 14, (3,))


def test_the_field_for_a_players_total_takes_a_sum(gm, thresholds_fight):
    gm.attack("Kara", "Goblin")
    gm.enter("7+5")
    assert gm.pools("Goblin").hp == 4


def test_the_fields_for_initiative_a_roll_to_hit_and_a_death_save_take_a_sum(gm):
    gm.add_in_game("armor-points", "Ana", side="party", hp=1, attacks=[{"name": "Axe", "damage": "3"}])
    gm.add_in_game("armor-points", "Orc", hp=9, ac=12)
    gm.press("N")
    gm.enter("70+5")
    gm.press("Return")
    gm.attack("Ana", "Orc")
    gm.enter("7+5")
    gm.hit("Ana", 1)
    gm.act("Ana", "wound")
    gm.press("O")
    gm.enter("14-2")
    initiative = gm.fight.participants[gm.who("Ana")].initiative
    assert (initiative, gm.pools("Orc").hp, gm.pools("Ana").death_rolls) == (75, 6, (12,))


def test_an_enemys_number_asks_a_stress_and_wounds_player_to_defend_unless_it_is_direct(gm):
    gm.add_in_game("stress-wounds", "Husk", vitality=4, attacks=[{"name": "Claw", "damage": "4", "tn": 2}])
    gm.add_in_game("stress-wounds", "Ila", side="party", vitality=3)
    gm.begin()
    gm.enter("6@ila")
    assert (gm.prompt_title(), gm.pools("Ila").stress) == ("Ila: defend against TN 2", 15)
    gm.press("Escape", "Shift+D")
    gm.enter("6@ila")
    assert (gm.prompt, gm.pools("Ila").stress) == (None, 9)


@pytest.mark.parametrize(
    ("ruleset_id", "bonus", "shown"),
    [("armor-points", "to_hit", "Attack total (d20+6)"), ("typed-damage", "stat", "needs 5 on the d20")],
)
def test_with_attack_on_a_number_has_its_weapons_bonus_to_hit(gm, ruleset_id, bonus, shown):
    gm.add_in_game(ruleset_id, "Orc", hp=20, attacks=[RIFLE | {bonus: 6}])
    gm.add_in_game(ruleset_id, "Ana", side="party", hp=20)
    gm.begin()
    gm.press("R")
    gm.enter("7@ana")
    assert shown in gm.shown_text(gm.prompt)

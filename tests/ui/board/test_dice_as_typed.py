"""The same spellings of dice in the tray, the prompts, the forms and corrections."""

import re

import pytest

from gritkeeper.domain.views.ability_facts import attack_rows
from gritkeeper.ui.board.dialogs.initiative_text import parse_initiatives


@pytest.fixture
def post(gm):
    gm.campaign.rulebook.add_damage_types("types", ["fire", "cold", "force"])
    gm.add("Medic", side="party", attacks=[{"name": "Tonic", "damage": "+1d4+25%"}])
    gm.add("Post", hits=100, grit=0)
    gm.begin()


def test_the_tray_deals_what_was_meant(gm, post):
    lost = {"7 fire and 3 cold": 10, "(2d1+3)/2": 2, "9 (3W1) x 2": 6, "/W1 double": 2, "/half of 9d1": 4}
    lost |= {"1d20 adv damage - 20": 0, "4dF-4 fire": 0}
    for text, points in lost.items():
        before = gm.pools("Post").hits
        gm.enter(f"{text} @post")
        assert (text, before - gm.pools("Post").hits) == (text, points)
    assert gm.encounter.log.entry(gm.encounter.done).lines[0].event == "hit"


@pytest.mark.parametrize("text", ["1d20 adv", "2d20kh+3", "/W20", "/roll 4dF", "/r (2d6+3)*2"])
def test_a_d20_and_a_plain_roll_hurt_nobody(gm, post, text):
    gm.select("Post")
    gm.enter(text)
    assert (gm.pools("Post").hits, gm.encounter.log.entry(gm.encounter.done).lines[0].event) == (100, "roll")


@pytest.mark.parametrize(("text", "advice"), [("2d6 crit", "as in 4d6 or 2d6*2."), ("7 for", "Did you mean force?")])
def test_a_reserved_word_brings_advice_and_no_offer_to_add_it(gm, post, text, advice):
    gm.enter(f"{text} @post")
    assert gm.tray.message.text().endswith(advice)
    assert not gm.tray.type_prompt.isVisible()


def test_a_player_gives_the_dice_of_a_heal_and_the_percentage_is_added(gm, post):
    gm.hit("Post", 60)
    gm.attack("Medic", "Post")
    gm.press("3", "Return")
    assert gm.log()[0] == "Medic → Post · Tonic, heal: 25% of 100 is 25, plus 3, HITS 40 → 68"


def test_a_prompt_takes_dice_and_the_log_shows_them(gm):
    gm.add_in_game("armor-points", "Mage", hp=20, attacks=[{"name": "Gust", "damage": "10", "save": "DEX", "dc": 13}])
    gm.add_in_game("armor-points", "Orc", hp=40)
    gm.begin()
    gm.enter("/gust @orc")
    gm.enter("1d2rr1+12")
    [target] = gm.encounter.log.entry(gm.encounter.done).command.targets
    assert (target.inputs["save"]["total"], target.rolled[:11]) == (14, "1d2rr1+12: ")


@pytest.mark.parametrize(("typed", "hit"), [("half", "4 fire"), ("3d1 x 2", "6 fire"), ("2 and 1 cold", "3 cold")])
def test_a_correction_takes_them(gm, post, typed, hit):
    gm.hit("Post", "9 fire")
    gm.view_past(gm.encounter.done)
    gm.press("E")
    gm.editor("damage").write(typed)
    gm.click_button("Correct it")
    assert any(f"· {hit}:" in line for line in gm.log())


def test_a_correction_changes_a_percentage(gm, post):
    gm.hit("Post", 60)
    gm.enter("+25% @post")
    gm.view_past(gm.encounter.done)
    gm.press("E")
    assert gm.editor("percent").read() == 25
    gm.editor("percent").write(50)
    gm.click_button("Correct it")
    assert gm.pools("Post").hits == 90


def test_a_statblocks_sheet_shows_them_as_they_were_typed(gm):
    gm.add("Ogre", attacks=[{"name": "Slam", "damage": "(2d6r<3+3)*2"}, {"name": "Mend", "damage": "+25%"}])
    facts = [row.fact for row in attack_rows(gm.ruleset("Ogre"), gm.fight.profiles[1], gm.target("Ogre"))]
    assert [tuple(fact)[1].split(" · ")[0] for fact in facts] == ["(2d6r<3+3)*2", "heals 25%"]


def test_an_initiative_may_be_dice_and_may_be_below_0():
    assert parse_initiatives("2W1 x 3, end, 1d1-4, 7+5") == (6, "end", -3, 12)


def test_dice_after_a_conditions_name_are_its_tick(gm, post):
    gm.enter("/Burning 3W1 x 2 @post")
    gm.next_turns(2)
    assert gm.pools("Post").hits == 94


@pytest.mark.parametrize(
    ("texts", "advice", "lost"),
    [
        (("heal 2d1+2", "cure wounds 2d1+2", "regains 2d1+2 hp", "2d1+2 healing", "2d1+2 hp"), "+2d1+2", -4),
        (("1/4 hp", "+1/4", "a quarter", "1 quarter", "heal a quarter"), "+25%", -25),
        (("1/4 hp",), "40/4", 10),
        (("8 fire to Post", "Post takes 8 fire", "deal 8 fire on the post"), "8 fire @post", 8),
        (("heal Post for 3", "Post regains 3 hp"), "+3 @post", -3),
        (("takes 9 cold", "cold 9"), "9 cold", 9),
        (("floor(9d1/2)",), "9d1/2", 4),
    ],
)
def test_a_refused_entry_has_advice_that_does_what_was_meant(gm, post, texts, advice, lost):
    gm.hit("Post", 50)
    gm.select("Post")
    for text in texts:
        gm.tray.begin_typing(text)
        gm.press("Return")
        assert f" {advice}" in gm.tray.message.text()
        assert gm.pools("Post").hits == 50
        gm.press("Esc")
    gm.enter(advice)
    assert gm.pools("Post").hits == 50 - lost


@pytest.mark.parametrize(
    ("text", "caption", "hint"),
    [
        ("2d1 fire + 3", "2 fire + 3 untyped", "The 3 is untyped. To make it fire, type 2d1+3 fire."),
        ("1 cold+30+2d1 fire", "1 cold + 32 fire", "The 30 is fire. To make it cold, type 1+30 cold + 2d1 fire."),
        ("1[cold]+30+2d1[fire]", "31 cold + 2 fire", ""),
        ("7 fire + 3 cold", "7 fire + 3 cold", ""),
    ],
)
def test_the_tray_shows_where_a_number_after_a_type_goes(gm, post, text, caption, hint):
    gm.type(text)
    assert gm.tray.typed_chip.caption == caption
    assert (gm.tray.message.text() if gm.tray.message.isVisible() else "") == hint


@pytest.mark.parametrize(("text", "shown"), [("3w6 Feuer", "Known: .*fire, cold"), ("8 fire Post", "type @post")])
def test_an_unknown_type_brings_the_known_ones_or_the_target(gm, post, text, shown):
    gm.enter(text)
    assert re.search(shown, gm.tray.type_prompt.message.text())


def test_k_and_t_are_dice_unless_they_start_an_attacks_name(gm):
    gm.add("Droid", attacks=[{"name": "T8 cannon", "damage": "3"}])
    gm.begin()
    gm.tray.begin_typing("t8")
    assert gm.tray.typed_chip.caption.startswith("T8 cannon")
    gm.press("Esc")
    gm.enter("/roll 2k6+3")
    assert gm.encounter.log.entry(gm.encounter.done).lines[0].event == "roll"

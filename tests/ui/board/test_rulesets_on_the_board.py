"""Each game's own words, forms and actions in the window; and a game that the window has never heard of."""

import re
from pathlib import Path

import pytest
from PySide6.QtTest import QTest

import gritkeeper.ui
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.domain.names import base_name
from gritkeeper.rulesets import built_in_rulesets
from tests.table import make_profile, pdf_pages


def add(gm, ruleset, **fields):
    gm.press("Ins")
    gm.type("Imp")
    gm.dialog.ruleset.write(ruleset)
    gm.fill(**fields)
    gm.press("Return")


def cells(gm, name):
    model = gm.screen.model
    return [model.index(model.places[gm.who(name)], column).data() for column in (2, 3, 4)]


def test_a_toy_ruleset_goes_through_form_table_drag_file_and_print(candles, gm, tmp_path):
    add(gm, "candles", stats_candles=5, stats_shade=2, stats_motto="Burn bright")
    assert gm.screen.model.headers[2:5] == ["Ward", "Shade", "Candles"]
    gm.pick_up(gm.number(8))
    gm.hover("Imp")
    assert gm.screen.dealer.card.text().splitlines()[1:] == ["Shade 2 dims it", "Candles 6 5 → 3"]
    gm.window.grab()
    gm.drop()
    gm.app.show_campaign(open_campaign(gm.campaign.path))
    assert cells(gm, "Imp") == ["", "Shade 2", "Candles 3 of 5"]
    gm.press("Ctrl+P")
    gm.dialog.save_pdf(tmp_path / "imp.pdf")
    assert all(text in pdf_pages(tmp_path / "imp.pdf")[0] for text in ("Imp", "Candles", "now 3", "Burn bright"))
    for layout in range(1, gm.dialog.layouts.count()):
        gm.dialog.layouts.setCurrentRow(layout)
        assert gm.dialog.status.text() == "1 page"
    gm.press("Escape", "Ctrl+6", "End")
    assert "Points to snuff one" in gm.shown_text(gm.app.screens["rules"])


def test_nothing_in_the_ui_names_a_ruleset():
    words = [
        word for id_, ruleset in built_in_rulesets().items() for word in (id_, id_.replace("-", "_"), ruleset.name)
    ]
    named = re.compile(rf"\b({'|'.join(map(re.escape, words))})\b")
    sources = list(Path(gritkeeper.ui.__file__).parent.rglob("*.py"))
    assert len(sources) > 40
    assert [path.name for path in sources if named.search(path.read_text(encoding="utf-8"))] == []


def test_the_columns_carry_one_games_words_and_give_way_in_a_mixed_fight(gm):
    gm.add_in_game("armor-points", "Knight", hp=20, ac=15, ap=10, dr=3)
    assert gm.screen.model.headers[2:5] == ["AC", "AP", "HP"]
    gm.add_in_game("stress-wounds", "Husk", vitality=2)
    assert gm.screen.model.headers[2:5] == ["Guard", "Armor", "Health"]
    assert cells(gm, "Knight") == ["AC 15", "DR 3; AP 10 of 10", "HP 20 of 20"]
    assert cells(gm, "Husk") == ["TN 1", "DR 0", "Stress 10 of 10, Wound Threshold 6; Wounds 0 of 3"]


@pytest.mark.parametrize(
    ("ruleset", "fields", "message"),
    [
        ("armor-thresholds", {"stats_light": 5, "stats_heavy": 4}, "Heavy cannot be below Light (5)."),
        ("armor-thresholds", {"stats_light": 0, "stats_heavy": 4}, "Light must be at least 1."),
        (
            "armor-thresholds",
            {"stats_light": 1, "stats_heavy": 1, "stats_resist": ["f1re"]},
            "Resists must be one word",
        ),
        ("stress-wounds", {"stats_vitality": 0}, "Vitality must be at least 1."),
        ("armor-points", {"stats_hp": 5, "stats_ap": -1}, "Armor AP must be at least 0."),
        (
            "typed-damage",
            {"stats_hp": 5, "stats_ablative": [{"value": -2}]},
            "Ablative armor: Points must be at least 0.",
        ),
        (
            "typed-damage",
            {"stats_hp": 5, "stats_abilities": [{"name": "A", "effect": "absorb", "type": "fire", "percent": 101}]},
            "Percent of absorption must be at most 100.",
        ),
    ],
)
def test_invalid_stats_are_refused_at_the_field(gm, ruleset, fields, message):
    add(gm, ruleset, **fields)
    assert message in gm.shown_text(gm.dialog.form)
    assert (gm.names, gm.dialog.focusWidget().property("wrong")) == ([], True)


@pytest.mark.parametrize("encounter", range(1, 6))
def test_every_action_of_every_demo_fight_opens_and_every_statblock_prints(demo, encounter, tmp_path):
    demo.encounter.turn_to(encounter)
    for kind in demo.ruleset(demo.names[0]).actions.values():
        if kind.in_menu:
            demo.tool(kind.label)
            assert demo.dialog.windowTitle().startswith(kind.label)
            demo.press("Escape")
    demo.press("Ctrl+A", "Ctrl+P")
    demo.dialog.save_pdf(tmp_path / "all.pdf")
    text = " ".join(pdf_pages(tmp_path / "all.pdf"))
    assert all(
        base_name(each.name) in text and each.attacks[0].formula in text for each in demo.fight.profiles.values()
    )


def test_the_fall_to_0_hp_offers_a_check_without_taking_the_keys(gm):
    gm.add_in_game("armor-thresholds", "Imp", "Elf", hp=1, light=1, heavy=9)
    gm.select("Imp")
    gm.press("1", "Return", "J", "1", "Return")
    assert "Imp is downed" in gm.shown_text(gm.screen.turn_bar)
    gm.press("O", "1", "4")
    gm.fill(passed=True)
    gm.press("Return")
    assert gm.log()[0] == "Imp · check at 0 HP: Fortitude 14 passed"
    gm.tool("Dismiss", gm.screen.turn_bar)
    assert not gm.screen.turn_bar.isVisible()


def test_an_offer_outlasts_its_cancelled_form_but_not_a_heal(gm):
    gm.add_in_game("armor-points", "Pell", side="party", hp=5, ap=1)
    gm.act("Pell", "wound")
    gm.hit("Pell", 9)
    assert gm.screen.table.call_outs == {gm.who("Pell"): "incapacitated"}
    gm.press("O", "R")
    assert 1 <= gm.dialog.form.read()["roll"] <= 20
    gm.press("Escape", "Escape")  # the first asks whether to discard the roll
    assert gm.screen.turn_bar.isVisible()
    gm.type("+2@p")
    gm.press("Return")
    assert not gm.screen.turn_bar.isVisible()


def test_a_condition_that_needs_an_amount_gets_one_by_every_route(gm):
    gm.add_in_game("typed-damage", "Imp", hp=50)
    gm.select("Imp")
    gm.press("E")
    gm.fill(attacks=[{"name": "Cut", "damage": "1", "condition": "Bleding"}])
    gm.press("Return")
    assert "Did you mean Bleeding?" in gm.shown_text(gm.dialog)
    gm.press("Return")
    assert "Bleeding needs its amount, as in Bleeding 3." in gm.shown_text(gm.dialog)
    gm.fill(attacks=[{"name": "Cut", "damage": "1", "condition": "bleeding 4"}])
    gm.press("Return")
    gm.attack("Imp", "Imp")
    gm.press("2", "0", "Return", "C", "b", "u", "Return")
    assert "Burning needs its amount." in gm.shown_text(gm.dialog)
    gm.press("2", "Return")
    gm.begin()
    assert gm.pools("Imp").hp == 50 - 1 - 4 - 2


def test_the_source_of_a_condition_is_shown_and_can_be_changed(demo):
    demo.press("C")
    assert demo.dialog.form.read()["source"] == demo.who("Orla")
    demo.fill(name="Frightened", source=demo.who("Vex"))
    demo.press("Return")
    assert demo.log()[0].startswith("Vex → Hive Queen · Frightened")


def test_the_ruleset_is_picked_by_keys(gm):
    gm.press("Ins", "I", "Shift+Tab", "Down", "Down", "Tab", "Tab", "Tab", "Tab", "9", "Return")
    assert (gm.ruleset("i").name, gm.pools("i").hp) == ("Armor Points", 9)


def test_the_sizing_calculator_answers_as_it_is_typed_and_equips_what_fits(gm):
    gm.add_in_game("armor-points", "Knight", hp=20)
    gm.select("Knight")
    gm.tool("New armor")
    gm.fill(ap=10, cost=200, size="huge")
    assert gm.dialog.refusal.text().startswith("Huge armor: 18 AP, 250 coins. It does not fit")
    gm.fill(size="large")
    assert "Large armor: 14 AP, 230 coins" in gm.dialog.card.text()
    gm.press("Return")
    assert cells(gm, "Knight")[1] == "AP 14 of 14"


def test_the_turn_bar_spends_and_refills(gm):
    def has():
        return [deed.label for deed in gm.screen.turn_bar.deeds[:3]]

    gm.add_in_game("stress-wounds", "Ila", side="party", vitality=3, strain=3)
    gm.begin()
    gm.tool("Action", gm.screen.turn_bar)
    gm.tool("Extra Maneuver, 2 Strain", gm.screen.turn_bar)
    assert (has(), gm.pools("Ila").strain) == (["Action: spent", "Maneuver ×2", "Reaction"], 1)
    gm.press("N")
    assert has() == ["Action", "Maneuver", "Reaction"]


def test_a_condition_that_needs_a_tag_asks_for_it(gm):
    gm.add_in_game("stress-wounds", "Husk", vitality=3)
    gm.select("Husk")
    gm.press("/", "w", "e", "Return", "Return")
    assert "Weakened needs its tag." in gm.shown_text(gm.dialog)
    gm.press("b", "l", "Return")
    assert gm.chips("Husk") == ["Weakened blunt · 1 turn"]


def test_abilities_are_granted_unequipped_and_netted_in_the_inspector(gm):
    cloak = {"name": "Cloak", "source": "item", "effect": "resist", "type": "fire", "percent": 90}
    gm.add_in_game("typed-damage", "Kira", hp=50, abilities=[cloak])
    gm.select("Kira")
    for amount in "23":
        gm.press("/", "b", "u", "Return", amount, "Return")
    gm.press("T", "Down", "Return")
    gm.dialog.form.write(
        {"ability": {"name": "Hex", "effect": "vulnerable", "type": "fire", "percent": 100}, "rounds": 2}
    )
    gm.press("Return")
    details = gm.screen.inspector.details
    assert gm.sentences(details)[0] == "fire  25% more (vulnerable 100 − resist 75, resistance is at the cap)"
    gm.tool("Unequip")
    assert gm.sentences(details) == ["fire  100% more", "Cloak  unequipped"]
    gm.act("Kira", "grant", ability={"name": "Ward", "effect": "immune", "type": "fire"})
    gm.screen.inspector.conditions.removal_asked.emit(0)
    assert gm.chips("Kira") == ["Burning 3 · muted", "Hex · 2 rounds", "Ward"]


def test_a_query_at_the_foot_of_a_long_form_is_scrolled_into_sight(gm):
    gm.press("Ins")
    gm.fill(name="Ogre", stats_hits=9, attacks=[{"name": "Club", "damage": "1 kinetc"}] * 14)
    gm.press("Return")
    QTest.qWait(30)
    assert not gm.dialog.form.query.take.visibleRegion().isEmpty()


def test_the_condition_form_says_what_is_usual(demo):
    demo.press("C")
    demo.fill(name="Stunned")
    assert demo.dialog.form.editor("lasts").widget.currentText() == "Default: 1 turn"
    demo.fill(name="Burning")
    assert demo.dialog.form.editor("amount").widget.placeholderText() == "2 fire"


def test_a_smiths_price_is_shown_for_each_of_the_party(gm):
    gm.add_in_game("armor-points", "Kara", "Oz", hp=20, ap=9)
    gm.hit("Kara", 2)
    gm.hit("Oz", 6)
    gm.press("Ctrl+A")
    gm.tool("Pay a smith")
    assert re.findall(r"(\w+) about (\d) coins", gm.dialog.card.text()) == [("Kara", "2"), ("Oz", "6")]


def test_a_complaint_under_a_long_list_is_scrolled_into_sight(gm):
    gm.press("Ins")
    gm.fill(name="Ogre", stats_hits=9, attacks=[{"name": "Club"}, *[{"name": "Club", "damage": "1"}] * 20])
    gm.press("Return")
    QTest.qWait(30)
    assert not gm.dialog.form.first_message.visibleRegion().isEmpty()


def test_the_preview_says_what_of_an_attack_another_game_does_not_play(gm):
    gm.add_in_game("armor-points", "Drake", hp=9, attacks=[{"name": "Breath", "damage": "6", "save": "DEX", "dc": 13}])
    gm.add_in_game("armor-thresholds", "Elf", light=1, heavy=9)
    gm.select("Drake")
    gm.pick_up(gm.screen.inspector.attacks.chips[0])
    gm.hover("Elf")
    assert gm.screen.dealer.card.text().endswith("does not play: DEX save DC 13 for half")


def test_nobody_spends_a_reaction_between_fights(gm):
    gm.add_statblocks(make_profile("stress-wounds", "Ila", side="party", vitality=3, strain=4))
    gm.press("Ctrl+4")
    facts = [fact.name for section in gm.app.screens["party"].inspector.details.sections for fact in section.facts]
    assert ("Dodge" in facts, "Reaction" in facts, "Initiative" in facts) == (True, False, False)

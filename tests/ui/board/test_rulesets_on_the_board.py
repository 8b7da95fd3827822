"""The window shows each ruleset's own words, forms and actions, even for a ruleset that it has never heard of."""

import re
from pathlib import Path

import pytest
from PySide6.QtWidgets import QPushButton

import gritkeeper.ui
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.domain.names import base_name
from gritkeeper.rulesets import built_in_rulesets
from tests.table import make_profile, pdf_pages

GAUGE_COLUMNS = slice(2, 5)


def add_imp_by_form(gm, ruleset, **fields):
    gm.press("Ins")
    gm.type("Imp")
    gm.dialog.ruleset.write(ruleset)
    gm.fill(**fields)
    gm.press("Return")


def gauge_cells(gm, name):
    return gm.rows(gm.combatant_table)[gm.names.index(name)][GAUGE_COLUMNS]


def gauge_headers(gm):
    return gm.screen.model.headers[GAUGE_COLUMNS]


def test_a_toy_ruleset_goes_through_form_table_drag_file_and_print(candles, gm, tmp_path):
    add_imp_by_form(gm, "candles", stats_candles=5, stats_shade=2, stats_motto="Burn bright")
    assert gauge_headers(gm) == ["Ward", "Shade", "Candles"]
    gm.pick_up(gm.number(8))
    gm.hover("Imp")
    assert gm.receipt_card.text().splitlines()[1:] == ["Shade 2 dims it", "Candles 6 5 → 3"]
    gm.window.grab()
    gm.drop()
    gm.app.show_campaign(open_campaign(gm.campaign.path))
    assert gauge_cells(gm, "Imp") == ["", "Shade 2", "Candles 3 of 5"]
    gm.press("Ctrl+P")
    gm.dialog.save_pdf(tmp_path / "imp.pdf")
    assert all(text in pdf_pages(tmp_path / "imp.pdf")[0] for text in ("Imp", "Candles", "now 3", "Burn bright"))
    layouts, statuses = gm.widget("Layout"), []
    for layout in range(1, layouts.count()):
        layouts.setCurrentRow(layout)
        gm.wait_until(lambda: not gm.dialog.status.text().startswith("Counting"))
        statuses.append(gm.dialog.status.text())
    assert statuses.count("1 page") == 4
    assert "There is nothing to recap until a fight has been played." in statuses
    assert any(re.fullmatch(r"\d+ pages", status) for status in statuses)  # the pack
    gm.press("Escape", "Ctrl+6", "End")
    assert "Points to snuff one" in gm.shown_text(gm.app.current_screen)


def test_nothing_in_the_ui_names_a_ruleset():
    words = [
        word for id_, ruleset in built_in_rulesets().items() for word in (id_, id_.replace("-", "_"), ruleset.name)
    ]
    named = re.compile(rf"\b({'|'.join(map(re.escape, words))})\b")
    sources = list(Path(gritkeeper.ui.__file__).parent.rglob("*.py"))
    assert len(sources) > 40
    assert [path.name for path in sources if named.search(path.read_text(encoding="utf-8"))] == []


def test_the_headers_use_one_games_words_and_general_ones_in_a_mixed_fight(gm):
    gm.add_in_game("armor-points", "Knight", hp=20, ac=15, ap=10, dr=3)
    assert gauge_headers(gm) == ["AC", "AP", "HP"]
    gm.add_in_game("stress-wounds", "Husk", vitality=2)
    assert gauge_headers(gm) == ["Guard", "Armor", "Health"]
    assert gauge_cells(gm, "Knight") == ["AC 15", "DR 3; AP 10 of 10", "HP 20 of 20"]
    assert gauge_cells(gm, "Husk") == ["TN 1", "DR 0", "Stress 10 of 10, Wound Threshold 6; Wounds 0 of 3"]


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
    add_imp_by_form(gm, ruleset, **fields)
    assert message in gm.shown_text(gm.dialog.form)
    assert (gm.names, gm.dialog.focusWidget().property("wrong")) == ([], True)


@pytest.mark.parametrize("encounter", range(1, 6))
def test_every_action_of_every_demo_fight_opens_and_every_statblock_prints(demo, encounter, tmp_path):
    demo.encounter.switch_to(encounter)
    for action in demo.ruleset(demo.names[0]).actions.values():
        if action.in_menu:
            demo.click_button(action.label, demo.inspector)
            assert demo.dialog.windowTitle().startswith(action.label)
            demo.press("Escape")
    demo.press("Ctrl+A", "Ctrl+P")
    demo.dialog.save_pdf(tmp_path / "all.pdf")
    text = " ".join(pdf_pages(tmp_path / "all.pdf"))
    assert all(
        base_name(profile.name) in text and profile.attacks[0].formula in text
        for profile in demo.fight.profiles.values()
    )


def test_the_fall_to_0_hp_offers_a_check_without_taking_the_focus(gm):
    gm.add_in_game("armor-thresholds", "Imp", "Elf", hp=1, light=1, heavy=9)
    gm.select("Imp")
    gm.press("1", "Return", "J", "1", "Return")
    assert "Imp is downed" in gm.shown_text(gm.turn_bar)
    gm.press("O", "1", "4")
    gm.fill(passed=True)
    gm.press("Return")
    assert gm.log()[0] == "Imp · check at 0 HP: Fortitude 14 passed"
    gm.click_button("Dismiss", gm.turn_bar)
    assert not gm.turn_bar.isVisible()


def test_an_offer_stays_when_its_form_is_cancelled_and_ends_with_a_heal(gm):
    gm.add_in_game("armor-points", "Pell", side="party", hp=5, ap=1)
    gm.act("Pell", "wound")
    gm.hit("Pell", 9)
    assert gm.combatant_table.call_outs == {gm.who("Pell"): "incapacitated"}
    gm.press("O", "R")
    assert 1 <= gm.dialog.form.read()["roll"] <= 20
    gm.press("Escape", "Escape")  # the first asks whether to discard the roll
    assert gm.turn_bar.isVisible()
    gm.enter("+2@p")
    assert not gm.turn_bar.isVisible()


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


def test_the_new_armor_form_previews_as_it_is_filled_and_equips_armor_that_fits(gm):
    gm.add_in_game("armor-points", "Knight", hp=20)
    gm.select("Knight")
    gm.click_button("New armor")
    gm.fill(ap=10, cost=200, size="huge")
    assert gm.dialog.refusal.text().startswith("Huge armor: 18 AP, 250 coins. It does not fit")
    gm.fill(size="large")
    assert "Large armor: 14 AP, 230 coins" in gm.dialog.card.text()
    gm.press("Return")
    assert gauge_cells(gm, "Knight")[1] == "AP 14 of 14"


def test_the_turn_bar_spends_actions_and_the_next_turn_restores_them(gm):
    def first_buttons():
        gm.settle()
        return [button.text() for button in gm.turn_bar.findChildren(QPushButton) if button.isVisible()][:3]

    gm.add_in_game("stress-wounds", "Ila", side="party", vitality=3, strain=3)
    gm.begin()
    gm.click_button("Action", gm.turn_bar)
    gm.click_button("Extra Maneuver, 2 Strain", gm.turn_bar)
    assert (first_buttons(), gm.pools("Ila").strain) == (["Action: spent", "Maneuver ×2", "Reaction"], 1)
    gm.press("N")
    assert first_buttons() == ["Action", "Maneuver", "Reaction"]


def test_a_condition_that_needs_a_tag_asks_for_it(gm):
    gm.add_in_game("stress-wounds", "Husk", vitality=3)
    gm.select("Husk")
    gm.press("/", "w", "e", "Return", "Return")
    assert "Weakened needs its tag." in gm.shown_text(gm.dialog)
    gm.press("b", "l", "Return")
    assert gm.chips("Husk") == ["Weakened blunt · 1 turn"]


def test_abilities_are_granted_unequipped_and_summed_in_the_inspector(gm):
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
    details = gm.inspector.details
    assert gm.sentences(details)[0] == "fire  25% more (vulnerable 100 − resist 75, resistance is at the cap)"
    gm.click_button("Unequip")
    assert gm.sentences(details) == ["fire  100% more", "Cloak  unequipped"]
    gm.act("Kira", "grant", ability={"name": "Ward", "effect": "immune", "type": "fire"})
    gm.inspector.conditions.removal_requested.emit(0)
    assert gm.chips("Kira") == ["Burning 3 · muted", "Hex · 2 rounds", "Ward"]


def test_a_question_about_a_typo_at_the_foot_of_a_long_form_is_scrolled_into_sight(gm):
    gm.press("Ins")
    gm.fill(name="Ogre", stats_hits=9, attacks=[{"name": "Club", "damage": "1 kinetc"}] * 14)
    gm.press("Return")
    gm.wait_until(lambda: not gm.button("Use kinetic").visibleRegion().isEmpty(), seconds=5)


def test_the_condition_form_shows_the_defaults(demo):
    demo.press("C")
    demo.fill(name="Stunned")
    assert demo.field("lasts").widget.currentText() == "Default: 1 turn"
    demo.fill(name="Burning")
    assert demo.field("amount").widget.placeholderText() == "2 fire"


def test_a_smiths_price_is_shown_for_each_of_the_party(gm):
    gm.add_in_game("armor-points", "Kara", "Oz", hp=20, ap=9)
    gm.hit("Kara", 2)
    gm.hit("Oz", 6)
    gm.press("Ctrl+A")
    gm.click_button("Pay a smith")
    assert re.findall(r"(\w+) about (\d) coins", gm.dialog.card.text()) == [("Kara", "2"), ("Oz", "6")]


def test_an_error_under_a_long_list_is_scrolled_into_sight(gm):
    gm.press("Ins")
    gm.fill(name="Ogre", stats_hits=9, attacks=[{"name": "Club"}, *[{"name": "Club", "damage": "1"}] * 20])
    gm.press("Return")
    gm.wait_until(lambda: not gm.dialog.form.first_message.visibleRegion().isEmpty(), seconds=5)


def test_the_preview_says_what_part_of_an_attack_another_game_ignores(gm):
    gm.add_in_game("armor-points", "Drake", hp=9, attacks=[{"name": "Breath", "damage": "6", "save": "DEX", "dc": 13}])
    gm.add_in_game("armor-thresholds", "Elf", light=1, heavy=9)
    gm.select("Drake")
    gm.pick_up(gm.inspector_attacks()[0])
    gm.hover("Elf")
    assert gm.receipt_card.text().endswith("ignores: DEX save DC 13 for half")


def test_nobody_spends_a_reaction_between_fights(gm):
    gm.add_statblocks(make_profile("stress-wounds", "Ila", side="party", vitality=3, strain=4))
    gm.press("Ctrl+4")
    facts = [fact.name for section in gm.app.current_screen.inspector.details.sections for fact in section.facts]
    assert ("Dodge" in facts, "Reaction" in facts, "Initiative" in facts) == (True, False, False)

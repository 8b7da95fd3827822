"""A boss in the statblock's form: what is folded away, what is kept, and where its mistakes are shown."""

import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QPushButton, QWidget

from gritkeeper.bundled import resource
from gritkeeper.domain.fight.initiative import initiatives_of
from gritkeeper.ui.forms.more_panel import MorePanel
from tests.table import grit_profile, make_profile

TURNS_LINK = "+ Turns a round, always acts at, companion of"
SAINT = {
    "ruleset": "grit",
    "name": "The Furnace Saint",
    "role": "Boss",
    "turns": 2,
    "stats": {
        "hits": 48,
        "grit": 6,
        "dr": [{"value": 5}],
        "phases": [{"name": "Meltdown", "below_percent": 50, "modifiers": "damage +1", "grit": 7}],
        "items": [{"name": "Censer", "modifiers": "resist fire"}],
    },
    "counters": [{"name": "Heat", "maximum": 6, "starts": "empty"}],
    "attacks": [
        {"name": "Censer flail", "damage": "2d6 fire ap 2", "tl": 3, "times": 2, "item": "Censer"},
        {"name": "Solar Flare", "damage": "3d6 fire", "defence": "EF", "tl": 4, "aim": "area", "recharge": 5},
        {"name": "Slag Wave", "damage": "2d8 fire", "condition": "Slowed", "uses": 2, "phase": "Meltdown"},
        {"name": "Backdraft", "damage": "1d6 fire", "uses": 1, "per": "round", "trigger": "breakthrough"},
        {"name": "Stoke", "damage": "+5 temp", "aim": "self", "counter": "Heat", "cost": -1, "then": ["Censer flail"]},
    ],
    "traits": [{"name": "Slow to turn", "text": "It cannot attack those behind it.", "trigger": "turn_start"}],
}


def saint(gm):
    return gm.campaign.rulesets["grit"].profile_model.model_validate(SAINT)


def controls(gm, name, *path):
    """Return the widgets in view that have this accessible name, in the order of their rows."""
    within = gm.editor(*(path or ["attacks"])).widget
    return [each for each in within.in_tab_order() if each.accessibleName() == name]


def put(gm, widget, text):
    if isinstance(widget, QComboBox):
        widget.setCurrentIndex([widget.itemText(at) for at in range(widget.count())].index(text))
    else:
        widget.setFocus()
        widget.selectAll()
        gm.type(text)


def fill_last_row(gm, path, **texts):
    for name, text in texts.items():
        put(gm, controls(gm, name.replace("_", " "), *path.split("."))[-1], text)


def open_more(gm, row=-1, kind="attack"):
    gm.click(controls(gm, f"More about this {kind}", f"{kind}s")[row])


def open_editor(gm, profile):
    gm.add_statblocks(profile)
    screen = gm.show_screen("bestiary")
    screen.select_and_show([gm.key(profile.name)])
    gm.settle()
    return screen.editor


def open_add_dialog(gm):
    gm.screen.dialogs.add()
    gm.settle()


def wrong_fields(gm):
    return [each.accessibleName() for each in gm.visible_widgets(QWidget) if each.property("wrong")]


def test_the_furnace_saint_is_built_in_the_add_dialog(gm):
    open_add_dialog(gm)
    gm.fill(name="The Furnace Saint", role="Boss", stats_hits=48, stats_grit=6, initiative="17, 7")
    fill_last_row(gm, "stats.dr", Value="5")
    gm.click_button("+ Phases")
    gm.type("Meltdown\t50\tdam +1\t7")  # the link moves the focus to its first field; the stat is completed
    gm.click_button("+ Items")
    gm.type("Censer\tresist fi")
    gm.click_button("+ Counters")
    gm.type("Heat\t6")
    fill_last_row(gm, "counters", Starts="Empty")
    gm.click_button(TURNS_LINK)
    gm.type("2")
    attacks = [
        {"Name": "Censer flail", "Damage": "2d6 fire ap 2", "TL": "3", "Times": "2", "Item": "C"},
        {"Name": "Solar Flare", "Damage": "3d6 fire", "Defence": "EF", "TL": "4"}
        | {"Aimed at": "An area", "Recharge on": "5"},
        {"Name": "Slag Wave", "Damage": "2d8 fire", "Inflicts": "Slowed", "Uses": "2", "From phase": "M"},
        {"Name": "Backdraft", "Damage": "1d6 fire", "Uses": "1", "Per": "Round", "Trigger": "On a breakthrough"},
        {"Name": "Stoke", "Damage": "+5 temp", "Aimed at": "Itself", "Counter": "H", "Cost": "-1", "Then also": "Ce"},
    ]
    for number, texts in enumerate(attacks):
        if number:
            gm.click_button("+ Add attack")
        open_more(gm)
        fill_last_row(gm, "attacks", **texts)
        open_more(gm)  # which closes it again
    gm.click_button("+ Traits")
    gm.type("Slow to turn\tIt cannot attack those behind it.")
    open_more(gm, kind="trait")
    fill_last_row(gm, "traits", Trigger="As its turn starts")
    gm.click_button("Add")
    assert gm.dialog is None
    assert gm.fight.profiles[gm.who("The Furnace Saint")] == saint(gm)
    assert initiatives_of(gm.fight, gm.who("The Furnace Saint")) == [17, 7]


def test_a_goblin_shows_links_and_no_advanced_field(gm):
    editor = open_editor(gm, grit_profile("Goblin", attacks=[{"name": "Stab", "damage": "1d4"}]))
    fields = {each.accessibleName() for kind in (QLineEdit, QPlainTextEdit) for each in gm.visible_widgets(kind)}
    assert not fields & {"Uses", "Modifiers", "Maximum", "Turns a round", "Companion of"}
    assert all(gm.button_starting(text) for text in ("+ Phases", "+ Items", "+ Counters", TURNS_LINK, "More"))
    assert not editor.findChildren(MorePanel)


def test_what_is_folded_away_is_summed_up_and_saved_without_being_built(gm):
    editor = open_editor(gm, saint(gm))
    assert "Uses: 1  ·  Per: Round  ·  Trigger: On a breakthrough" in gm.text_in_view()
    assert gm.control("Turns a round").text() == "2"
    assert not gm.button_starting("+ Phases")
    editor.form.write({"role": "Final boss"})
    gm.autosave_now()
    assert gm.statblock(SAINT["name"]).profile == saint(gm).model_copy(update={"role": "Final boss"})
    assert not editor.findChildren(MorePanel)


def test_values_that_a_dump_leaves_out_clear_their_editors(gm):
    editor = open_editor(gm, saint(gm))
    plain = grit_profile(SAINT["name"])
    editor.live.show_values(plain.model_dump(mode="json"))
    assert editor.form.valid_values() == plain


def test_a_choice_alone_in_a_panel_is_saved_and_makes_an_empty_row_count(gm):
    open_editor(gm, grit_profile("Asp", attacks=[{"name": "Bite", "damage": "2"}]))
    open_more(gm)
    fill_last_row(gm, "attacks", Aimed_at="An area")
    open_more(gm, kind="trait")
    fill_last_row(gm, "traits", Trigger="When it is hit")
    gm.autosave_now()
    assert gm.statblock("Asp").profile.attacks[0].aim == "area"
    assert "Traits: Name is needed." in gm.text_in_view()


@pytest.mark.parametrize(
    ("row", "field", "text", "message"),
    [
        (2, "Uses", "-1", "Attacks: Uses must be at least 1."),
        (2, "Uses", "100", "Attacks: Uses must be at most 99."),
        (1, "Recharge on", "7", "Attacks: Recharge on must be at most 6."),
        (0, "Times", "21", "Attacks: Times must be at most 20."),
        (4, "Counter", "Fuel", "Counter is wrong in Stoke: the statblock has no counter named “Fuel”."),
        (2, "From phase", "Rage", "From phase is wrong in Slag Wave: the statblock has no phase named “Rage”."),
        (4, "Then also", "Kick", "the statblock has no attack named “Kick”."),
        (4, "Then also", "Slag Wave", "the statblock has no attack without limits named “Slag Wave”."),
        (2, "Inflicts", "Hex: Luck -2", "Inflicts: “Luck” is not a stat of this game."),
        (2, "Inflicts", "DR -2", "Put a name before the effect, as in Ward: DR -2."),
        (4, "Damage", "5 temp", "Temporary health starts with a plus"),
    ],
)
def test_a_mistake_is_shown_at_its_field_and_all_else_is_saved(gm, row, field, text, message):
    editor = open_editor(gm, saint(gm))
    open_more(gm, row)
    found = controls(gm, field)
    line = found[row] if len(found) > 1 else found[0]
    line.setText(text)
    open_more(gm, row)  # closed again
    editor.form.write({"role": "Final boss"})
    gm.autosave_now()
    assert message in gm.text_in_view()
    assert (wrong_fields(gm), line.property("wrong")) == ([field], True)
    assert gm.statblock(SAINT["name"]).profile == saint(gm).model_copy(update={"role": "Final boss"})


@pytest.mark.parametrize("path", ["phases", "items"])
def test_a_modifier_to_a_stat_that_the_game_lacks_is_refused_once_at_its_cell(gm, path):
    editor = open_editor(gm, saint(gm))
    controls(gm, "Modifiers", "stats", path)[0].setText("Evasion +2")
    controls(gm, "Damage")[0].setText("9")
    gm.autosave_now()
    assert gm.shown_text(editor.form).count("“Evasion” is not a stat of this game") == 1
    assert wrong_fields(gm) == ["Modifiers"]
    saved = gm.statblock(SAINT["name"]).profile
    assert (saved.stats, saved.attacks[0].damage) == (saint(gm).stats, "9")


def test_renaming_a_counter_opens_the_panel_of_the_ability_that_needs_it(gm):
    open_editor(gm, saint(gm))
    controls(gm, "Name", "counters")[0].setText("Steam")
    gm.autosave_now()
    assert (wrong_fields(gm), gm.statblock(SAINT["name"]).profile) == (["Counter"], saint(gm))
    fill_last_row(gm, "attacks", Counter="S")
    gm.autosave_now()
    assert gm.statblock(SAINT["name"]).profile.attacks[4].counter == "Steam"


@pytest.mark.parametrize(
    ("attacks", "field"),
    [
        ([{"name": "Spite", "damage": "2", "trigger": "hit", "aim": "self"}], "Aimed at"),
        (
            [
                {"name": "Spite", "damage": "2", "trigger": "hit", "then": ["Cut"]},
                {"name": "Cut", "damage": "1", "aim": "self"},
            ],
            "Then also",
        ),
    ],
)
def test_a_trigger_that_would_set_itself_off_is_refused(gm, attacks, field):
    open_add_dialog(gm)
    gm.fill(name="Imp", stats_hits=5, attacks=attacks)
    gm.click_button("Add")
    assert "set itself off again" in gm.text_in_view()
    assert (wrong_fields(gm), gm.settle().accessibleName()) == ([field], field)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"attacks": [{"name": "Cone", "damage": "3", "recharge": "5-6"}]}, "type 5 for 5–6"),
        ({"turns": 7}, "Turns a round must be at most 6."),
        ({"acts_at": "noon"}, "Always acts at must be a whole number, start or end."),
        ({"counters": [{"name": f"C{at}", "maximum": 1} for at in range(21)]}, "Counters must have at most 20"),
        (
            {"initiative": "17, soon"},
            "Initiative must be a whole number, dice, start or end, with commas between",
        ),
        ({"initiative": "1,2,3,4,5,6,7"}, "Initiative can give 6 turns a round at most."),
    ],
)
def test_each_limit_is_named(gm, fields, message):
    open_add_dialog(gm)
    gm.fill(name="Imp", stats_hits=5, **fields)
    gm.click_button("Add")
    assert message in gm.text_in_view()


@pytest.mark.parametrize("game", ["grit", "armor-thresholds", "armor-points", "stress-wounds", "typed-damage"])
def test_a_hazard_needs_no_stats_in_any_game(gm, game):
    open_add_dialog(gm)
    gm.dialog.ruleset.write(game)
    attacks = [{"name": "Scald", "damage": "1d6 fire ap 2"}, {"name": "Mist", "damage": "+5 temp"}]
    gm.fill(name="Steam vent", side="hazard", initiative="End", attacks=attacks)
    assert not gm.field("stats", gm.campaign.rulesets[game].health_stat).widget.isVisible()
    assert not gm.button_starting("+ Phases")
    gm.click_button("Add")
    assert gm.dialog is None
    profile = gm.fight.profiles[gm.who("Steam vent")]
    assert (profile.side, profile.attacks[0].pierce, profile.attacks[1].gives_temp) == ("hazard", 2, True)
    assert initiatives_of(gm.fight, gm.who("Steam vent")) == ["end"]


def test_a_combatant_that_becomes_a_hazard_keeps_its_hidden_stats_and_its_attacks_tn(gm):
    gm.add_in_game("stress-wounds", "Idol", vitality=4, attacks=[{"name": "Dart", "damage": "3", "tn": 2}])
    profile = gm.fight.profiles[gm.who("Idol")]
    gm.select("Idol")
    gm.screen.dialogs.edit()
    gm.fill(stats_vitality="x", side="hazard")
    gm.click_button("Save")
    saved = gm.fight.profiles[gm.who("Idol")]
    assert (saved.side, saved.stats, saved.attacks) == ("hazard", profile.stats, profile.attacks)


def test_changing_the_ruleset_keeps_what_the_new_game_has_a_place_for(gm):
    open_add_dialog(gm)
    gm.dialog.form.write(SAINT | {"initiative": "17, 7"})
    gm.dialog.ruleset.write("armor-points")
    gm.fill(stats_hp=30)
    gm.click_button("Add")
    profile = gm.fight.profiles[gm.who(SAINT["name"])]
    assert (profile.stats.dr, profile.stats.ac, profile.stats.phases[0].name) == (0, 10, "Meltdown")
    assert (profile.counters, profile.traits, profile.turns) == (saint(gm).counters, saint(gm).traits, 2)
    assert [(each.name, each.max_uses) for each in profile.attacks[1:3]] == [("Solar Flare", 1), ("Slag Wave", 2)]


def test_on_success_is_checked_against_its_own_game(gm):
    open_editor(gm, make_profile("stress-wounds", "Thug", vitality=2, attacks=[{"name": "Club", "damage": "3"}]))
    controls(gm, "On Success")[0].setText("Rattled: Grit -1")
    gm.autosave_now()
    assert "On Success: “Grit” is not a stat of this game." in gm.text_in_view()
    controls(gm, "On Success")[0].setText("Rattled: Might -1, 1 turn")
    gm.autosave_now()
    assert gm.statblock("Thug").profile.attacks[0].on_success == "Rattled: Might -1, 1 turn"


def test_the_button_in_inflicts_writes_the_text_and_reads_it_back(gm):
    open_editor(gm, grit_profile("Juno", attacks=[{"name": "Ward", "damage": "0"}]))
    line = controls(gm, "Inflicts")[0]
    line.setFocus()
    gm.press("Alt+Down")
    gm.type("Hardlight\tDR +2, resist fi\t\t1d4")
    gm.fill(lasts="rounds", rounds=2)
    gm.press("Return")
    text = "Hardlight: DR +2, resist fire, heals 1d4 each turn, 2 rounds"
    assert (gm.dialog, line.text()) == (None, text)
    line.actions()[0].trigger()
    assert f"Written as “{text}”" in gm.text_in_view()
    gm.field("effect", "modifiers").write("Luck +1")
    gm.click_button("Done")
    assert (wrong_fields(gm), line.text()) == (["Modifies"], text)
    gm.click_button("Cancel")
    gm.autosave_now()
    assert gm.statblock("Juno").profile.attacks[0].condition == text


def test_the_boss_in_the_manual_passes_through_the_form_unchanged(gm):
    page = resource("manual", "abilities.md").read_text(encoding="utf-8")
    profile = gm.campaign.rulesets["grit"].profile_model.model_validate_json(page.split("```")[1].removeprefix("json"))
    gm.campaign.rulebook.add_damage_types("kinetic", ["kinetic"])
    assert open_editor(gm, profile).form.validated() == profile


@pytest.mark.parametrize("width", [1280, 1100])
def test_a_narrow_editor_shows_its_links_whole(gm, width):
    gm.window.resize(width, 760)
    editor = open_editor(gm, make_profile("armor-points", "Newt", hp=4))
    gm.settle()
    links = [each for each in editor.form.findChildren(QPushButton) if each.isVisible() and each.text()[0] == "+"]
    assert len(links) > 5
    for link in links:
        assert link.width() >= link.sizeHint().width(), link.text()
        assert link.parentWidget().rect().contains(link.geometry()), link.text()


def test_an_ordinary_damage_fits_its_field_on_a_small_screen(gm):
    gm.window.resize(1280, 760)
    open_editor(gm, make_profile("armor-points", "Newt", attacks=[{"name": "Tail", "damage": "1d6+2 slashing"}], hp=4))
    damage = gm.control("Damage")
    assert damage.width() >= damage.fontMetrics().horizontalAdvance(damage.text()) + 24

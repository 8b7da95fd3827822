"""The pane beside the table: the acting combatant's abilities, the selected combatant, and the dividers."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.interrupts import Interrupt
from gritkeeper.domain.commands.placement import SetLeader
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.board.inspector.attack_card import AttackCard
from gritkeeper.ui.board.inspector.use_controls import Pips, Stepper

SAINT = {
    "name": "The Furnace Saint",
    "turns": 2,
    "stats": {
        "hits": 48,
        "grit": 5,
        "dr": [{"value": 2}],
        "phases": [
            {"name": "Meltdown", "below_percent": 50, "modifiers": "DR +1"},
            {"name": "Critical", "below_percent": 25, "modifiers": "damage +2"},
        ],
    },
    "counters": [{"name": "Heat", "maximum": 6, "starts": "empty"}],
    "attacks": [
        {"name": "Censer flail", "damage": "2d6 kinetic", "times": 2, "tl": 3},
        {"name": "Solar Flare", "damage": "3d6 fire", "aim": "area", "defence": "EF", "tl": 4, "recharge": 5},
        {"name": "Slag Wave", "damage": "2d8 fire", "condition": "Slowed", "tl": 3, "uses": 2, "phase": "Meltdown"},
    ],
    "traits": [
        {"name": "Backdraft", "text": "1d6 fire to the attacker.", "trigger": "breakthrough", "uses": 1},
        {"name": "Vent", "text": "Steam hides it.", "counter": "Heat", "cost": 2},
    ],
}
BRICK = {
    "name": "Brick",
    "side": "party",
    "stats": {"kind": "player", "hits": 14, "dr": [{"value": 4}], "items": [{"name": "Maul", "modifiers": "AF +1"}]},
    "attacks": [{"name": "Smash", "damage": "1d8 kinetic", "item": "Maul"}],
}
JUNO = {
    "name": "Juno",
    "side": "party",
    "stats": {"kind": "player", "hits": 8},
    "attacks": [{"name": "Hardlight", "condition": "Hardlight: DR +2, 2 rounds, concentration", "aim": "friend"}],
}
CLAW = [{"name": "Claw", "damage": "1d4"}]


def profile_of(fields):
    return built_in_rulesets()["grit"].profile_model.model_validate({"ruleset": "grit", **fields})


def add(gm, *statblocks):
    for fields in statblocks:
        gm.do(AddCombatants(profile=profile_of(fields), newcomers=(Newcomer(who=gm.fight.order.last_id + 1),)))


def begin_boss_fight(gm):
    add(gm, SAINT, BRICK, JUNO)
    initiatives = {gm.who("The Furnace Saint"): (17, 7), gm.who("Brick"): 12, gm.who("Juno"): 10}
    gm.do(SetTurnOrder(initiatives=initiatives, begin=True))
    gm.select("Brick")


def cast_hardlight(gm):
    return gm.do(UseAbility(by=gm.who("Juno"), name="Hardlight", targets=(gm.who("Brick"),)))


def cards(gm, within=None):
    gm.settle()
    return [card for card in (within or gm.inspector.acting).findChildren(AttackCard) if card.isVisible()]


def headings(gm):
    gm.settle()
    return [heading.accessibleName() for heading in gm.inspector.acting.headings if heading.isVisible()]


def drag_divider(gm, splitter, offset):
    gm.settle()
    handle = splitter.handle(1)
    start = handle.rect().center()
    QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(handle, start + offset)
    QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=start)
    gm.settle()


def test_the_acting_boss_stays_in_view_while_targets_are_picked(gm):
    begin_boss_fight(gm)
    assert (headings(gm), gm.inspector.acting.turn.text()) == (
        ["The Furnace Saint: Phase 1 of 3 · next below 50%"],
        "turn 1 of 2",
    )
    flail, flare = cards(gm)
    assert (flail.caption, flare.small_print) == (
        "Censer flail × 2 2d6 kinetic",
        "area · EF against TL 4 · recharge 5–6",
    )
    gm.wait_until(lambda: "On Brick" in flail.accessibleDescription(), 10)
    gm.select("Juno")
    assert (cards(gm), gm.inspected_name(), flail.chance) == ([flail, flare], "Juno", "")
    gm.wait_until(lambda: "On Juno" in flail.accessibleDescription(), 10)
    gm.click(flail)
    assert gm.tray.field.text() == "Censer flail"
    gm.next_turns(3)
    assert gm.inspector.acting.turn.text() == "turn 2 of 2"


def test_a_phase_is_announced_before_its_attack_is_offered(gm):
    begin_boss_fight(gm)
    assert "Below 50%, Meltdown: DR +1, Slag Wave" in gm.sentences(gm.inspector.acting)
    gm.hit("The Furnace Saint", 33)
    assert headings(gm) == ["The Furnace Saint: Meltdown, phase 2 of 3 · next below 25%"]
    assert cards(gm)[-1].caption == "Slag Wave 2d8 fire, Slowed"
    assert [text for text in gm.sentences(gm.inspector.acting) if "Below" in text] == ["Below 25%, Critical: damage +2"]


def test_a_pip_spends_a_use_and_gives_it_back(gm):
    begin_boss_fight(gm)
    flare = cards(gm)[1]
    gm.click(gm.widget("Spend a use of Solar Flare"))
    assert (flare.shortage, flare.isEnabled(), gm.tray.field.text()) == ("Solar Flare has not recharged.", True, "")
    gm.click(gm.widget("Give back a use of Solar Flare"))
    assert (flare.shortage, gm.pools("The Furnace Saint").uses_spent) == ("", ())
    gm.press("Ctrl+Z")
    assert flare.shortage


def test_many_uses_get_a_stepper_in_place_of_pips(gm):
    gm.add("Archer", attacks=[{"name": "Bow", "damage": "1d6", "uses": 20}])
    gm.click(gm.widget("Lower the uses of Bow"))
    assert "19 of 20" in gm.shown_text(gm.inspector)


def test_a_trait_that_cannot_be_paid_for_asks_first(gm):
    begin_boss_fight(gm)
    before = gm.encounter.done
    gm.click(gm.widget("Lower Heat"))
    gm.click(gm.widget("Use Vent"))
    assert gm.dialog.text() == "Vent costs 2 Heat, which is at 0 of 6."
    gm.answer_message("Not now")
    assert gm.encounter.done == before
    gm.click(gm.widget("Use Vent"))
    gm.answer_message("Use it anyway")
    assert "allowed by the GM" in gm.log()[0]
    for _ in range(3):
        gm.click(gm.widget("Raise Heat"))
    gm.click(gm.widget("Use Vent"))
    assert (gm.dialog, "1 of 6" in gm.shown_text(gm.inspector.acting)) == (None, True)


def test_nothing_is_shown_twice_and_the_selected_one_has_its_abilities_before_the_fight(gm):
    add(gm, SAINT)
    assert (headings(gm), len(cards(gm, gm.inspector.selected_area))) == ([], 2)
    gm.begin()
    assert (len(cards(gm)), len(cards(gm, gm.inspector)), gm.inspector.name.isVisible()) == (2, 2, False)
    assert gm.inspector_attacks() == cards(gm)


def test_a_groups_turn_shows_one_member_and_a_leaders_turn_shows_its_companion(gm):
    gm.add("Imp 1", "Imp 2", "Imp 3", "Pip", attacks=CLAW)
    add(gm, JUNO)
    gm.set_placement("Imp 1", "Imp 2", "Imp 3", grouped=True)
    gm.do(SetLeader(targets=(gm.who("Pip"),), leader=gm.who("Juno")))
    gm.begin()
    gm.hit("Imp 1", 99)
    assert headings(gm) == ["Imp 2: Enemy · acts with 1 more"]
    gm.next_turns()
    assert headings(gm) == ["Juno: Party", "Pip: Juno's companion"]
    assert [card.attack.name for card in cards(gm)] == ["Hardlight", "Claw"]


def test_one_that_interrupts_takes_the_acting_pane(gm):
    begin_boss_fight(gm)
    gm.do(Interrupt(who=gm.who("Juno")))
    assert (headings(gm), gm.inspector.acting.turn.text()) == (["Juno: Party"], "interrupts The Furnace Saint")


def test_a_hazard_has_its_attack_and_no_stats(gm):
    add(gm, {"name": "Steam vent", "side": "hazard", "attacks": CLAW})
    gm.select("Steam vent")
    inspector = gm.inspector
    assert inspector.subtitle.text() == "Hazard"
    assert not any(each.isVisible() for each in (inspector.cards, inspector.next_hit_hint, inspector.chart))
    assert not gm.menu_action("temp_health").isEnabled()
    gm.begin()
    assert (headings(gm), len(cards(gm))) == (["Steam vent: Hazard"], 1)
    gm.add("Goblin", grit=0)
    gm.select("Goblin")
    gm.wait_until(lambda: cards(gm)[0].chance, 10)
    gm.drag(cards(gm)[0], "Goblin")
    assert gm.pools("Goblin").hits < 10


def test_a_ward_is_cast_by_dragging_its_card(gm):
    begin_boss_fight(gm)
    gm.next_turns(2)
    [ward] = cards(gm)
    assert (ward.caption, ward.small_print) == ("Hardlight DR +2, 2 rounds, concentration", "on a friend")
    gm.drag(ward, "Brick")
    assert gm.conditions("Brick") == ["Hardlight"]
    assert gm.sentences(gm.inspector.acting) == ["Concentrating on Hardlight"]


def test_a_ward_says_what_it_does_and_is_charted_until_its_caster_stops(gm):
    begin_boss_fight(gm)
    entry = cast_hardlight(gm).entry
    conditions, chart = gm.inspector.conditions.model(), gm.inspector.chart
    assert conditions.index(0).data() == (
        "Hardlight. DR +2, from Juno. Ends after round 3, or when Juno stops concentrating"
    )
    assert chart.accessibleDescription().endswith("Hardlight: DR +2")
    gm.wait_until(lambda: chart.modifier_start, 10)
    assert chart.modifier_start == (entry, 1)
    assert not gm.menu_action("stop_concentrating").isEnabled()
    gm.select("Juno")
    gm.click(gm.widget("Stop concentrating"))
    assert gm.conditions("Brick") == []
    gm.press("Ctrl+Z")
    gm.menu("stop_concentrating")
    assert gm.conditions("Brick") == []


def test_dice_healing_and_saves_are_put_in_words(gm):
    begin_boss_fight(gm)
    effect = parse_details("1d6 fire each turn, heals 2 each turn, EF save ends, until its source falls").effect
    gm.do(ApplyCondition(targets=(gm.who("Brick"),), name="Brand", effect=effect, by=gm.who("Juno"), shown=True))
    assert gm.inspector.conditions.model().index(0).data() == (
        "Brand. 1d6 fire at their turn's start, heals 2 at their turn's start, from Juno. "
        "Ends on a successful EF save, or when Juno falls"
    )


def test_an_item_is_unequipped_and_given_away_by_keys(gm):
    begin_boss_fight(gm)
    assert gm.sentences(gm.inspector.details) == ["Maul  AF +1, Smash"]
    gm.click(gm.widget("Unequip Maul"))
    assert gm.inspector_attacks() == []
    gm.click(gm.widget("Equip Maul"))
    gm.press("U", "Return")
    assert [attack.name for attack in gm.fight.profiles[gm.who("Juno")].attacks] == ["Hardlight", "Smash"]
    assert not gm.menu_action("give_item").isEnabled()


def test_an_item_of_typed_damage_is_listed_once_and_needs_a_receiver(gm):
    gm.add_in_game("typed-damage", "Kira", hp=20, items=[{"name": "Ring"}], ablative=[{"name": "Mail", "value": 5}])
    gm.add("Goblin")
    gm.select("Kira")
    assert sorted(gm.inspector.details.item_names) == ["Mail", "Ring"]
    gm.click(gm.widget("Give Mail…"))
    assert (gm.dialog.item.currentText(), gm.dialog.confirm.isEnabled()) == ("Mail", False)
    assert gm.dialog.refusal.text().startswith("Nobody else")


def test_temporary_health_is_given_from_the_menu(gm):
    begin_boss_fight(gm)
    gm.menu("temp_health")
    gm.press("5", "Return")
    assert "+5 temp" in gm.inspector.cards.accessibleName()


def test_a_hit_builds_no_widget(gm):
    begin_boss_fight(gm)
    gm.add_in_game("armor-points", "Knight", hp=30, ap=20)
    for name in ("Brick", "The Furnace Saint", "Knight"):
        gm.select(name)
        gm.hit(name, 6)
        before = set(gm.inspector.findChildren(QWidget))
        gm.hit(name, 6)
        assert set(gm.inspector.findChildren(QWidget)) <= before


def test_four_goblins_show_no_uses_counters_or_turn_count(gm):
    gm.add("Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4", attacks=CLAW)
    gm.begin()
    assert (headings(gm), gm.inspector.acting.turn.text()) == (["Goblin 1: Enemy"], "")
    assert gm.inspector.findChildren(Pips) + gm.inspector.findChildren(Stepper) == []


def test_the_party_rests_in_grit_only_if_someone_has_uses_to_get_back(gm):
    gm.add_statblocks(profile_of(BRICK))
    party = gm.show_screen("party")
    assert "Rest…" not in [chip.text() for chip in party.party_buttons.chips]
    gm.add_statblocks(profile_of(JUNO | {"traits": [{"name": "Overclock", "uses": 2, "per": "rest"}]}))
    assert "Rest…" in [chip.text() for chip in party.party_buttons.chips]
    party.table.select([gm.key("Juno")])
    gm.click(gm.widget("Use Overclock"))
    assert gm.campaign.party.fight.pools[gm.key("Juno")].uses_spent == (("overclock", 1),)
    party.table.select([gm.key("Brick")])
    gm.press("U", "Return")
    assert [item.name for item in gm.statblock("Juno").profile.stats.items] == ["Maul"]


def test_the_dividers_are_remembered_and_a_double_click_resets_one(start):
    gm = start()
    gm.open_new_encounter()
    begin_boss_fight(gm)
    gm.wait_until(lambda: gm.inspector.acting_area.height() == gm.inspector.acting.height(), 5)
    width = gm.inspector.width()
    drag_divider(gm, gm.screen.splitter, QPoint(-80, 0))
    gm.wait_until(lambda: gm.inspector.acting_area.height() == gm.inspector.acting.height(), 5)
    height = gm.inspector.acting_area.height()
    drag_divider(gm, gm.inspector.splitter, QPoint(0, -120))
    sizes = gm.inspector.width(), gm.inspector.acting_area.height()
    assert sizes == pytest.approx((width + 80, height - 120), abs=3)
    gm.press("B")
    assert gm.screen.picker.width() == sizes[0]
    gm = start()  # the demo again, in the middle of a turn
    assert (gm.inspector.width(), gm.inspector.acting_area.height()) == sizes
    QTest.mouseDClick(gm.screen.splitter.handle(1), Qt.MouseButton.LeftButton)
    assert gm.inspector.width() == width


def test_the_top_bar_keeps_the_rarer_actions_in_a_menu(gm):
    begin_boss_fight(gm)
    gm.choose(gm.screen.top_bar.overflow, "Delay the active turn")
    assert gm.active == "Brick"
    assert {gm.menu_action(id_) for id_ in ("line_up", "end", "print")} < set(
        gm.screen.top_bar.overflow.popup_menu.actions()
    )


def test_a_click_on_the_round_offers_to_set_it(gm):
    begin_boss_fight(gm)
    gm.click_button("Round 1")
    gm.press("4", "Return")
    assert gm.screen.top_bar.round.text() == "Round 4"

"""Abilities, phases, extra turns, hazards and clocks on paper."""

import pytest

from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.placement import Withdraw
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.printing import printouts
from gritkeeper.rulesets import built_in_rulesets
from tests.campaign.boss_table import VENT, begin_boss_fight, give_effect, join

SAINT = "The Furnace Saint"


def missing(text, *expected):
    return [each for each in expected if each not in text]


def statblock_of(table, name):
    return printouts.statblocks(table.campaign, printouts.select_combatants(table.encounter, [table.who(name)]))


@pytest.fixture
def fight(table):
    begin_boss_fight(table)
    table.do(UseAbility(by=table.who(SAINT), name="Solar Flare"))
    table.act("Kestrel", "temp", amount=5)
    give_effect(table, "Brick", "Hardlight: DR +2")
    table.do(Withdraw(targets=(table.who("Cultist"),), how="fled"))
    return table


@pytest.mark.parametrize("layout", ["statblock", "sheet"])
def test_abilities_have_their_limits_and_boxes(fight, print_pages, layout):
    printout = (
        statblock_of(fight, SAINT) if layout == "statblock" else printouts.encounter_sheet(fight.encounter, False)
    )
    text = " ".join(print_pages(printout))
    assert not missing(
        text,
        "Flail × 2 2d6 kinetic ap 2",
        "area · recharge 5–6 ■ · adds 2 Heat",
        "twice a fight □□ · from Meltdown",
        "Backdraft on a breakthrough · once a round □",
        "Heat ■■□□□ □",
        "Fuel 200 → ____",
        "Meltdown, below 50% HITS base Grit 7, damage +1, Slag Wave",
        "Ashes, below 25% HITS Crumbling",
        "Censer resist fire, Flail",
    )
    assert text.count("base Grit") == 1


def test_the_sheet_has_every_turn_and_clock(fight, print_pages):
    text = " ".join(print_pages(printouts.encounter_sheet(fight.encounter, blank=False)))
    assert not missing(text, "Temp 5 □□□□□", "DR 3 +2", "Hardlight (DR +2)", "↳ Pip", "acts with Juno", "Enemy · fled")
    assert not missing(text, f"7 {SAINT} turn 2 of 2", "end Steam vent Hazard", "each round 2/6 ■■□□□ □", "Alarm")


def test_a_blank_sheet_has_nothing_spent(fight, print_pages):
    text = " ".join(print_pages(printouts.encounter_sheet(fight.encounter, blank=True)))
    assert not missing(text, "recharge 5–6 □", "Heat □□□□□ □", "end Steam vent", f"___ {SAINT} turn 2 of 2")
    assert [word for word in ("■", "Temp", "+2", "fled") if word in text] == []


def test_the_handout_has_open_clocks_and_none_of_a_bosss_abilities(fight, print_pages):
    [page] = print_pages(printouts.handout(fight.encounter, Disclosure()))
    assert not missing(page, "Reactor critical Clock 2/6", "Temp 5", "DR 3 +2", "▲ Hardlight", "acts twice", "Fled")
    assert [word for word in ("Alarm", "Meltdown", "Heat", "Flare", "Censer", "Backdraft") if word in page] == []


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_a_hazard_has_no_stats(table, print_pages, ruleset):
    join(table, VENT, "end", ruleset)
    [page] = print_pages(statblock_of(table, "Steam vent"))
    name = built_in_rulesets()[ruleset].name
    assert page.startswith(f"Steam vent HAZARD · {name} TURNS acts at the round's end ATTACKS Damage")
    assert "Steam 1d6 fire" in page
    [page] = print_pages(printouts.encounter_sheet(table.encounter, blank=False))
    assert "end Steam vent Hazard Steam 1d6 fire" in page


def test_another_games_phases_wards_and_temporary_health(table, print_pages):
    stats = {"hp": 30, "ac": 12, "phases": [{"name": "Fury", "below_percent": 50, "modifiers": "AC -2"}]}
    attacks = [{"name": "Ward", "condition": "Ward: AC +2", "aim": "friend"}, {"name": "Rally", "damage": "+5 temp"}]
    join(table, {"name": "Drake", "stats": stats, "attacks": attacks, "turns": 3}, ruleset="armor-points")
    table.hit("Drake", 20)
    [page] = print_pages(statblock_of(table, "Drake"))
    assert not missing(page, "Fury, below 50% health AC −2 · reached", "now 12 −2", "TURNS 3 a round")
    assert not missing(page, "Ward gives AC +2 · on a friend", "Rally gives 5 temp")


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_the_reference_has_the_turn_order_pierce_and_temporary_health(table, print_pages, ruleset):
    table.campaign.rulebook.revise("order", turn_order="picked")
    [page] = print_pages(printouts.rules_reference(table.campaign, [ruleset]))
    assert not missing(page, "Turn order The GM picks who is next", "Pierce N", "Temporary health Spent")

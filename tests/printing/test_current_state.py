"""Printouts and exported notes show a combatant's current stats and states, but no warnings about the future."""

import pytest

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.printing import printouts
from tests.rulesets.test_typed_damage_items import KIRA, RULESET_ID
from tests.table import make_profile

CURSE = {"name": "Hex", "effect": "vulnerable", "type": "acid", "percent": 100}
LAYOUTS = {
    "sheet": lambda table: printouts.encounter_sheet(table.encounter, blank=False),
    "statblocks": lambda table: printouts.statblocks(table.campaign, all_combatants(table)),
    "cards": lambda table: printouts.cards(table.campaign, all_combatants(table)),
    "handout": lambda table: printouts.handout(table.encounter, Disclosure()),
}


def all_combatants(table):
    return printouts.select_combatants(table.encounter, table.fight.lineup)


def unequip_and_curse_kira(table):
    table.act("Kira", "revoke", name="Dragon mail")
    table.act("Kira", "revoke", name="Flame sword")
    table.act("Kira", "grant", ability=CURSE)


@pytest.mark.parametrize("layout", ["sheet", "statblocks", "cards"])
def test_resistances_and_attacks_are_the_present_ones(table, print_pages, layout):
    table.add_in_game(RULESET_ID, "Kira", side="party", **KIRA)
    unequip_and_curse_kira(table)
    [page] = print_pages(LAYOUTS[layout](table))
    assert [text for text in ("acid 100% more", "Fist 1d2", "without Dragon mail") if text not in page] == []
    assert [text for text in ("% less", "1d8", "deflects 40%", "resist ") if text in page] == []


def test_a_blank_sheet_leaves_out_an_ability_granted_in_the_fight(table, print_pages):
    table.add_in_game(RULESET_ID, "Kira", side="party", **KIRA)
    table.act("Kira", "grant", ability=CURSE)
    [page] = print_pages(printouts.encounter_sheet(table.encounter, blank=True))
    assert [text for text in ("fire 50% less", "1d8") if text not in page] == []
    assert [text for text in ("acid", "without") if text in page] == []


def test_what_is_unequipped_stays_so_on_a_blank_sheet(table, print_pages):
    table.add_in_game(RULESET_ID, "Kira", side="party", **KIRA)
    unequip_and_curse_kira(table)
    table.hit("Kira", 5)
    [page] = print_pages(printouts.encounter_sheet(table.encounter, blank=True))
    assert [text for text in ("Fist 1d2", "without Dragon mail") if text not in page] == []
    assert [text for text in ("% less", "1d8", "40%", "acid", "■") if text in page] == []


def test_attacks_are_listed_again_whenever_a_row_differs_from_the_last_of_its_kind(table, print_pages):
    table.add_in_game(RULESET_ID, "Imp 1", "Imp 2", "Imp 3", "Imp 4", hp=5, attacks=[{"name": "Claw", "damage": "2"}])
    table.act("Imp 2", "grant", ability=CURSE)
    [page] = print_pages(LAYOUTS["sheet"](table))
    rows = page.split("Imp ")[1:]
    assert [("Claw" in row, "acid 100% more" in row) for row in rows] == [
        (True, False),
        (True, True),
        (True, False),
        (False, False),
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_warning_is_printed_and_a_state_is(table, print_pages, layout):
    table.add_in_game("stress-wounds", "Ila", side="party", vitality=1)
    table.add_in_game("stress-wounds", "Corvin", side="party", vitality=1)
    table.add_in_game(RULESET_ID, "Oswin", side="party", hp=100)
    for amount in (3, 2):
        table.hit("Ila", amount)
    table.apply_condition("Ila", "Bleeding")
    table.act("Corvin", "wound", amount=2)
    table.hit("Oswin", 97)
    assert table.ruleset("Ila").display.warnings(table.target("Ila")) == ("Tick will Wound",)
    page = " ".join(print_pages(LAYOUTS[layout](table)))
    page = page.partition("A HIT IN")[0]  # without the rules at the end of a handout
    assert "Tick will" not in page
    assert [text for text in ("Bleeding", "Critical", "Unconscious") if text not in page] == []


def test_a_party_members_exported_note_shows_their_current_state(table, tmp_path):
    table.add_statblocks(make_profile(RULESET_ID, "Kira", side="party", **KIRA))
    table.open_new_encounter()
    table.begin()
    unequip_and_curse_kira(table)
    carry_over.end_fight(table.encounter)
    list(write_notes(table.campaign, [table.key("Kira")], tmp_path / "notes"))
    note = (tmp_path / "notes/Kira.md").read_text("utf-8")
    assert ("without Dragon mail" in note, "50% (now 10%)" in note, "% less" in note) == (True, True, False)

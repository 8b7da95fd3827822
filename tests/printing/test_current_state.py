"""Paper and notes give what counts now, and no warnings."""

import pytest

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.printing import printouts
from tests.rulesets.test_typed_damage_items import GAME, KIRA
from tests.table import profile_of

CURSE = {"name": "Hex", "effect": "vulnerable", "type": "acid", "percent": 100}
LAYOUTS = {
    "sheet": lambda table: printouts.encounter_sheet(table.encounter, blank=False),
    "statblocks": lambda table: printouts.statblocks(table.campaign, cast(table)),
    "cards": lambda table: printouts.cards(table.campaign, cast(table)),
    "handout": lambda table: printouts.handout(table.encounter, Disclosure()),
}


def cast(table):
    return printouts.combatants(table.encounter, table.fight.lineup)


def strip_and_curse(table):
    table.act("Kira", "revoke", name="Dragon mail")
    table.act("Kira", "revoke", name="Flame sword")
    table.act("Kira", "grant", ability=CURSE)


@pytest.mark.parametrize("layout", ["sheet", "statblocks", "cards"])
def test_resistances_and_attacks_are_the_present_ones(table, printed, layout):
    table.enter(GAME, "Kira", side="party", **KIRA)
    strip_and_curse(table)
    [page] = printed(LAYOUTS[layout](table))
    assert [text for text in ("acid 100% more", "Fist 1d2", "without Dragon mail") if text not in page] == []
    assert [text for text in ("% less", "1d8", "deflects 40%", "resist ") if text in page] == []


def test_a_blank_sheet_has_the_statblocks_own(table, printed):
    table.enter(GAME, "Kira", side="party", **KIRA)
    table.act("Kira", "grant", ability=CURSE)
    [page] = printed(printouts.encounter_sheet(table.encounter, blank=True))
    assert ("fire 50% less" in page, "1d8" in page, "acid" in page, "without" in page) == (True, True, False, False)


def test_what_is_unequipped_stays_so_on_a_blank_sheet(table, printed):
    table.enter(GAME, "Kira", side="party", **KIRA)
    strip_and_curse(table)
    table.hit("Kira", 5)
    [page] = printed(printouts.encounter_sheet(table.encounter, blank=True))
    assert [text for text in ("Fist 1d2", "without Dragon mail") if text not in page] == []
    assert [text for text in ("% less", "1d8", "40%", "acid", "■") if text in page] == []


def test_one_of_a_kind_that_differs_is_described_and_so_is_the_next(table, printed):
    table.enter(GAME, "Imp 1", "Imp 2", "Imp 3", "Imp 4", hp=5, attacks=[{"name": "Claw", "damage": "2"}])
    table.act("Imp 2", "grant", ability=CURSE)
    [page] = printed(LAYOUTS["sheet"](table))
    rows = page.split("Imp ")[1:]
    assert [("Claw" in row, "acid 100% more" in row) for row in rows] == [
        (True, False),
        (True, True),
        (True, False),
        (False, False),
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_warning_is_printed_and_a_state_is(table, printed, layout):
    table.enter("stress-wounds", "Ila", side="party", vitality=1)
    table.enter("stress-wounds", "Corvin", side="party", vitality=1)
    table.enter(GAME, "Oswin", side="party", hp=100)
    for amount in (3, 2):
        table.hit("Ila", amount)
    table.afflict("Ila", "Bleeding")
    table.act("Corvin", "wound", amount=2)
    table.hit("Oswin", 97)
    assert table.ruleset("Ila").display.warnings(table.target("Ila")) == ("Tick will Wound",)
    page = " ".join(printed(LAYOUTS[layout](table))).partition("A HIT IN")[0].partition("A hit in")[0]
    assert [text in page for text in ("Tick will", "Bleeding", "Critical", "Unconscious")] == [False, True, True, True]


def test_a_party_members_note_is_as_they_are_now(table, tmp_path):
    table.stock(profile_of(GAME, "Kira", side="party", **KIRA))
    table.turn_to_new()
    table.begin()
    strip_and_curse(table)
    carry_over.end(table.encounter)
    list(write_notes(table.campaign, [table.key("Kira")], tmp_path / "notes"))
    note = (tmp_path / "notes/Kira.md").read_text("utf-8")
    assert ("without Dragon mail" in note, "50% (now 10%)" in note, "% less" in note) == (True, True, False)

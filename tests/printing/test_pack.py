"""The game-night pack, checked in real PDFs."""

import gc
import re

import pytest
from PySide6.QtGui import QTextDocument

from gritkeeper.domain.abilities import Trait
from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.commands.encounter import WriteNotes
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.profile import Side
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import copy_with
from gritkeeper.printing import printouts
from gritkeeper.printing.pack.printout import PackChoice, pack_printout
from gritkeeper.printing.pages import page_size
from tests.printing.pack_reading import PackText
from tests.table import grit_profile

NIMBLE = Trait(name="Nimble", text="It can **hide** <b>twice</b>.")
SHRIEK = Trait(name="Shriek", text="Everyone hears.", uses=2)
GOBLIN = copy_with(grit_profile("Goblin", hits=7), traits=(NIMBLE, SHRIEK))


def prepare(table, name, *statblocks, count=1):
    table.open_new_encounter(name)
    for statblock in statblocks:
        table.add_from_statblock(statblock, count)
    return table.encounter.id


def edit(table, combatant, **changes):
    who = table.who(combatant)
    table.do(EditCombatant(who=who, profile=copy_with(table.fight.profiles[who], **changes)))


@pytest.fixture
def print_pack(table, print_pages, tmp_path):
    def print_pack(ids, paper="A4", **options):
        print_pages(pack_printout(table.campaign, PackChoice(ids, **options)), paper)
        return PackText(tmp_path / "out.pdf")

    return print_pack


def test_a_statblock_is_printed_once_and_an_edited_one_apart(table, print_pack):
    table.add_statblocks(GOBLIN, grit_profile("Unused"))
    ids = [prepare(table, "Gate", "Goblin", count=2), prepare(table, "Yard", "Goblin")]
    edit(table, "Goblin", name="Grik", side=Side.ALLY)
    table.hit("Grik", 3)
    ids.append(prepare(table, "Keep", "Goblin", count=2))
    edit(table, "Goblin 2", notes="Wears the crown.")
    pack = print_pack(ids)
    assert pack.contents["Statblocks"] == [("Goblin In Gate, Yard and Keep", 5), ("Goblin Edited for Keep", 5)]
    statblocks = pack.page(5)
    assert [statblocks.count(text) for text in ("Nimble", "twice a fight □□", "crown", "Edited for Keep")] == [
        2,
        2,
        1,
        1,
    ]
    assert ("now" in statblocks.split(), "Grik" in statblocks) == (False, False)
    assert "Grik Ally · as Goblin Statblock on page 5" in pack.page(3)
    assert "Goblin 2 Enemy · edited Statblock on page 5" in pack.page(4)


@pytest.mark.parametrize(("blank", "is_edited"), [(True, False), (False, True)])
def test_a_character_has_their_details_when_blank_or_edited(table, print_pack, blank, is_edited):
    details = CharacterDetails(player="Sam", balances=[{"name": "XP", "amount": 70}])
    table.campaign.statblocks.add("add", [Statblock(grit_profile("Ana", side="party"), character=details)])
    ids = [prepare(table, "Gate")]
    if is_edited:
        edit(table, "Ana", notes="Has the key.")
    statblocks = print_pack(ids, blank=blank, with_rules=False).pages[-1]
    assert ("Played by Sam" in statblocks, "XP 70" in statblocks) == (True, True)


def test_a_fight_that_has_begun_keeps_its_version_and_a_deleted_statblock_is_still_printed(table, print_pack):
    table.add_statblocks(GOBLIN, grit_profile("Rat"))
    ids = [prepare(table, "Gate", "Goblin", "Rat", count=2)]
    table.begin()
    table.edit_statblock("Goblin", copy_with(GOBLIN, notes="Stronger."))
    table.campaign.statblocks.write("delete", {table.key("Rat"): None})
    ids.append(prepare(table, "Yard", "Goblin"))
    table.add("Room 101")
    lines = {line for line, _ in print_pack(ids).contents["Statblocks"]}
    assert lines == {"Goblin An earlier version, in Gate", "Rat In Gate", "Goblin In Yard", "Room 101 In Yard"}


def test_every_page_number_is_true_when_each_part_takes_several_pages(table, print_pack):
    names = [f"Beast{number:02}" for number in range(36)]
    lengths = {"Beast05": 2500, "Beast20": 700}  # one is longer than a page, and one than a column
    table.add_statblocks(*(grit_profile(name, notes="Lurks. " * lengths.get(name, 20)) for name in names))
    ids = [prepare(table, "Horde", *names[:30]), prepare(table, "Talk"), prepare(table, "Rest", *names[28:])]
    table.do(WriteNotes(notes="Read this aloud.\n" * 90))
    table.add_in_game("stress-wounds", "Husk", vitality=1)
    pack = print_pack(ids[::-1], "Letter")
    assert [line.split()[1] for line, _ in pack.contents["Encounters"]] == ["Rest", "Talk", "Horde"]
    assert pack.contents["Encounters"][0][1] == 3
    assert (len(pack.contents["Statblocks"]), len(pack.contents["Rules"])) == (37, 2)
    assert pack.wrong_pages() == []
    pages = {line.split()[0]: page for line, page in pack.contents["Statblocks"]}
    references = re.findall(r"(\w+) Enemy (?:[^□]*? )?Statblock on page (\d+)", " ".join(pack.pages))
    assert (len(references), {name: int(page) for name, page in references}) == (39, pages)
    total = len(pack.pages)
    assert all(f"Page {number} of {total}" in page for number, page in enumerate(pack.pages, 1))


def test_the_party_and_the_rules_are_optional(table, print_pack):
    vex = grit_profile("Vex", side="party", notes="Owes money.", attacks=[{"name": "Rifle", "damage": "3"}])
    table.add_statblocks(GOBLIN, vex)
    table.set_house_rules("grit", clean={"damage": "past_dr"})
    ids = [prepare(table, name, "Goblin") for name in ("Gate", "Yard")]
    whole = " ".join(print_pack(ids).pages)
    assert [whole.count(text) for text in ("Owes money.", "Rifle", "(changed)")] == [1, 1, 1]
    pack = print_pack(ids, with_party=False, with_rules=False)
    assert (list(pack.contents), "Owes" in pack.page(4), "Vex" in pack.page(2)) == (
        ["Encounters", "Statblocks"],
        False,
        True,
    )


def test_the_party_is_printed_even_if_no_encounter_has_it(table, print_pack):
    table.add_statblocks(grit_profile("Vex", side="party"))
    pack = print_pack([table.campaign.new_encounter("Duel", with_party=False)])
    assert (pack.contents["Statblocks"], pack.wrong_pages()) == ([("Vex In the party", 3)], [])


def test_names_and_notes_stay_text(table, print_pack):
    table.add_statblocks(grit_profile("<i>Imp</i>"))
    ids = [prepare(table, "<h1>A&B", "<i>Imp</i>")]
    table.do(WriteNotes(notes="<img src=x> **loud**"))
    contents, sheet, statblocks, _ = print_pack(ids).pages
    assert ("1. <h1>A&B <i>Imp</i>" in contents, "<img src=x> **loud**" in sheet) == (True, True)
    assert "In <h1>A&B <i>Imp</i>" in statblocks


def test_a_page_is_dropped_once_it_is_painted(table, themed_app):
    table.add_statblocks(*(grit_profile(f"Beast{number}") for number in range(12)))
    ids = [prepare(table, f"Room {number}", f"Beast{number}") for number in range(12)]

    def documents():
        return sum(isinstance(each, QTextDocument) for each in gc.get_objects())

    before, pages = documents(), pack_printout(table.campaign, PackChoice(ids, with_rules=False)).pages(page_size("A4"))
    next(page for page in pages if page.running_head == "12. Room 11")
    assert documents() - before < 8


def test_a_sheet_has_the_traits_once_and_boxes_for_each_combatant(table, print_pages):
    table.add_statblocks(GOBLIN, grit_profile("Plain", hits=7))
    prepare(table, "Gate", "Plain")
    table.add_from_statblock("Goblin", 3)
    [page] = print_pages(printouts.encounter_sheet(table.encounter, blank=False))
    assert page.count("Nimble It can hide <b>twice</b>.") == page.count("Everyone hears.") == 1
    assert page.count("Shriek twice a fight □□") == 3

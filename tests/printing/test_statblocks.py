"""Statblocks and cards, checked in the PDF that is written."""

import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QRectF

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import PAPERS, PrintError, page_size, write_pdf
from gritkeeper.printing.statblock import stored_sheet
from gritkeeper.rulesets import built_in_rulesets

both_layouts = pytest.mark.parametrize("layout", [printouts.statblocks, printouts.cards])


def printout_of_all(table, layout=printouts.statblocks):
    return layout(table.campaign, printouts.select_combatants(table.encounter, table.fight.lineup))


def words_on_pages(path):
    """Return a list for index page, with the text of index word and its box in points."""
    xml = subprocess.run(["pdftotext", "-bbox", path, "-"], capture_output=True, encoding="utf-8").stdout
    word = re.compile(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<')  # `xMin="1" ... yMax="9">Grub<`

    def box(left, top, right, bottom):
        return QRectF(left, top, right - left, bottom - top)

    pages = xml.split("<page ")[1:]
    return [[(text, box(*map(float, edges))) for *edges, text in word.findall(page)] for page in pages]


def overlapping_words(words):
    """Yield index pair of words whose boxes overlap by more than a point or two."""
    from_the_top = sorted((box.top(), index) for index, (_, box) in enumerate(words))
    for position, (_, upper) in enumerate(from_the_top):
        bottom = words[upper][1].bottom()
        for top, lower in from_the_top[position + 1 :]:
            if top > bottom:
                break
            (first, first_box), (second, second_box) = words[min(upper, lower)], words[max(upper, lower)]
            if first_box.adjusted(1, 2, -1, -2).intersects(second_box):
                yield first, second


def test_a_statblock_holds_every_field(table, print_pages):
    attack = {"name": "Scythe", "damage": "2d6+1 kinetic", "defence": "DF", "tl": 3, "condition": "Prone"}
    dr, phases = [6, {"value": 4, "type": "fire"}], [{"below_percent": 50, "grit": 5}]
    table.add("Queen", hits=40, grit=8, dr=dr, phases=phases, attacks=[attack], notes="Guards the (egg) racks.")
    table.hit("Queen", 17)
    table.apply_condition("Queen", "Burning")
    [page] = print_pages(printout_of_all(table))
    for text in (
        "Queen",
        "Grit 8",
        "DR 6 now 5",
        "fire DR 4",
        "HITS 40 now 37",
        "Below 50% HITS base Grit 5",
        "Burning 2",
    ):
        assert text in page
    assert "Scythe 2d6+1 kinetic DF against TL 3 inflicts Prone" in page
    assert "Guards the (egg) racks." in page


@both_layouts
@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_every_field_of_every_starter_is_in_the_text(table, print_pages, ruleset, layout):
    keys = table.campaign.statblocks.add("stock", starter_statblocks(ruleset))
    text = "".join(print_pages(layout(table.campaign, printouts.select_stored(table.campaign, keys))))
    text = re.sub(r"\s", "", text)
    for statblock in table.campaign.statblocks.iterate(keys):
        sheet = stored_sheet(table.campaign, statblock)
        facts = [
            " ".join((fact.name, *(map(" ".join, fact.scores) if fact.scores else [fact.text])))
            for section in sheet.sections
            for fact in section.facts
        ]
        for field in (sheet.profile.name, *(reading.label + reading.full for reading in sheet.gauges), *facts):
            # A field that runs on to another card has the first card's footer in the middle of it.
            assert re.sub(r"\s", "", field) in text or all(word in text for word in field.split())


@both_layouts
@pytest.mark.parametrize("paper", PAPERS)
def test_twelve_creatures_lose_nothing_and_one_that_fits_a_page_is_not_split(
    table, print_pages, tmp_path, paper, layout
):
    for number in range(12):
        count = {3: 18, 5: 22, 7: 100}.get(number, 4)
        attacks = [
            {"name": f"Claw{number}x{index}y", "damage": "2d6+1 kinetic", "tl": 3, "condition": "Frightened"}
            for index in range(count)
        ]
        table.add(f"Beast{number}x", attacks=attacks, notes="W" * 150 if number == 9 else "")
    pages = print_pages(printout_of_all(table, layout), paper)
    for number, who in enumerate(table.fight.lineup):
        pages_by_attack = [
            [index for index, page in enumerate(pages) if attack.name in page]
            for attack in table.fight.profiles[who].attacks
        ]
        assert all(len(attack_pages) == 1 for attack_pages in pages_by_attack)
        assert f"Beast{number}x" in pages[pages_by_attack[0][0]]
        if layout is printouts.statblocks:
            assert (len({attack_pages[0] for attack_pages in pages_by_attack}) > 1) == (number == 7)
    assert "".join(pages).count("W") == 150
    size = page_size(paper) * (72 / 96)  # in points
    printable = QRectF(0, 0, size.width(), size.height()).adjusted(18, 18, -18, -18)
    for words in words_on_pages(tmp_path / "out.pdf"):
        assert words
        assert all(printable.contains(box) for _, box in words)
        assert list(overlapping_words(words)) == []


def test_statblocks_are_in_two_columns_and_cards_nine_to_a_page(table, print_pages, tmp_path):
    table.add(*(f"Grub {letter}" for letter in "ABCDEFGHIJ"), "Grub A")

    def column_counts():
        return [
            len({round(box.left()) for text, box in page if text == "Grub"})
            for page in words_on_pages(tmp_path / "out.pdf")
        ]

    [page] = print_pages(printout_of_all(table))
    assert (column_counts(), "Grub A × 2" in page) == ([2], True)
    assert [page.count("Grub") for page in print_pages(printout_of_all(table, printouts.cards))] == [9, 1]
    assert column_counts() == [3, 1]
    marks = next(printout_of_all(table, printouts.cards).pages(page_size("A4"))).lines
    cuts = sorted({line.x1() * 25.4 / 96 for line in marks if not line.dx()})
    assert [round(cut, 1) for cut in cuts] == pytest.approx([10.5, 73.5, 136.5, 199.5], abs=0.2)


@both_layouts
@pytest.mark.parametrize("text", ['<b>Ogre</b> & "Co"', "=1+1", "Ærøskøbing 竜", "{{ 7*7 }}", '<img src="a.png">'])
def test_users_text_is_printed_as_typed(table, print_pages, text, layout):
    if "竜" in text and sys.platform == "win32":
        pytest.skip("offscreen, Qt has none of Windows' fonts")
    table.add(text, attacks=[{"name": text, "damage": "1"}], notes=text)
    assert print_pages(printout_of_all(table, layout))[0].count(text) == 3


@pytest.mark.usefixtures("themed_app")
def test_a_pdf_that_is_abandoned_or_fails_replaces_nothing(table, tmp_path):
    table.add("Ogre")
    (tmp_path / "good.pdf").write_text("good")
    writing = write_pdf(tmp_path / "good.pdf", "A4", "", printout_of_all(table).pages(page_size("A4")))
    next(writing)
    writing.close()
    assert [(path.name, path.read_text()) for path in tmp_path.glob("good*")] == [("good.pdf", "good")]
    with pytest.raises(PrintError, match=r"Could not write .*nowhere"):
        list(write_pdf(tmp_path / "nowhere" / "out.pdf", "A4", "", printout_of_all(table).pages(page_size("A4"))))


@both_layouts
def test_notes_that_run_over_pages_have_each_word_once(table, print_pages, layout):
    words = [f"n{number:05}" for number in range(2800)]
    table.add("Sage", notes=" ".join(words))
    assert re.findall("n[0-9]{5}", " ".join(print_pages(printout_of_all(table, layout)))) == words


@both_layouts
def test_an_imports_guesses_are_left_off_cards(table, print_pages, layout):
    table.add("Rat", notes="Craven\nGuessed on import: Grit 1.")
    [page] = print_pages(printout_of_all(table, layout))
    assert ("Craven" in page, "Guessed" in page) == (True, layout is not printouts.cards)

import pytest
from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize

from gritkeeper.printing.pages import Pages, PrintError
from gritkeeper.printing.statblock import combatant
from tests.table import pdf_pages

pytestmark = pytest.mark.usefixtures("dressed")


def laid_out(table, paper=QPageSize.PageSizeId.A4):
    pages = Pages("Test", QPageLayout(QPageSize(paper), QPageLayout.Orientation.Portrait, QMarginsF(40, 40, 40, 40)))
    for who in table.fight.lineup:
        pages.add(combatant(table.encounter, who))
    return pages


def printed(table, path, **options):
    list(laid_out(table, **options).write_pdf(path))
    return pdf_pages(path)


def test_a_statblock_holds_every_field(table, tmp_path):
    attack = {"name": "Scythe", "damage": "2d6+1 kinetic", "defence": "DF", "tl": 3, "condition": "Prone"}
    dr, phases = [6, {"value": 4, "type": "fire"}], [{"below_percent": 50, "grit": 5}]
    table.add("Queen", hits=40, grit=8, dr=dr, phases=phases, attacks=[attack], notes="Guards the (egg) racks.")
    table.hit("Queen", 17)
    table.afflict("Queen", "Burning")
    [page] = printed(table, tmp_path / "out.pdf")
    for text in ("Queen", "Grit DR fire DR HITS", "Below 50% HITS base Grit 5", "Burning 2", "Guards the (egg) racks."):
        assert text in page
    assert all(text in page for text in ("Scythe 2d6+1 kinetic · DF against TL 3 · inflicts Prone", "now 37", "now 5"))


@pytest.mark.parametrize("paper", [QPageSize.PageSizeId.A4, QPageSize.PageSizeId.Letter])
def test_a_block_that_fits_a_page_is_not_split_and_a_longer_one_loses_nothing(table, tmp_path, paper):
    for number in range(12):
        attacks = [{"name": f"Claw{number}x{each}y", "damage": "1"} for each in range({3: 30, 7: 100}.get(number, 4))]
        table.add(f"Beast{number}x", attacks=attacks)
    pages = printed(table, tmp_path / "out.pdf", paper=paper)
    for number, who in enumerate(table.fight.lineup):
        names = [f"Beast{number}x", *(attack.name for attack in table.fight.profiles[who].attacks)]
        found = [[at for at, page in enumerate(pages) if name in page] for name in names]
        assert all(len(places) == 1 for places in found)
        assert (len({places[0] for places in found}) > 1) == (number == 7)


@pytest.mark.parametrize("text", ['<b>Ogre</b> & "Co"', "=1+1", "Ærøskøbing", "{{ 7*7 }}", '<img src="a.png">'])
def test_users_text_is_printed_as_typed(table, tmp_path, text):
    table.add(text, attacks=[{"name": text, "damage": "1"}], notes=text)
    assert printed(table, tmp_path / "out.pdf")[0].count(text) == 3


def test_a_pdf_that_is_abandoned_or_fails_replaces_nothing(table, tmp_path):
    table.add("Ogre")
    (tmp_path / "good.pdf").write_text("good")
    writing = laid_out(table).write_pdf(tmp_path / "good.pdf")
    next(writing)
    writing.close()
    assert (tmp_path / "good.pdf").read_text() == "good"
    with pytest.raises(PrintError, match=r"Could not write .*nowhere"):
        list(laid_out(table).write_pdf(tmp_path / "nowhere" / "out.pdf"))

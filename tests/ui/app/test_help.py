"""What an empty screen says, the manual, and the About dialog."""

import re

import pytest
from PySide6.QtGui import QTextDocument

from gritkeeper import __version__
from tests.pictures import PICTURES


@pytest.mark.parametrize(
    ("screen", "advice", "page"),
    [
        ("fight", "Nobody is in this fight yet", "Running a fight"),
        ("encounters", "Nobody is in it yet", "Encounters"),
        ("bestiary", "The bestiary is empty", "The bestiary"),
        ("party", "The party is empty", "The party"),
        ("rules", "This campaign", "The Rules screen"),
    ],
)
def test_an_empty_screen_says_what_to_do_and_f1_opens_its_page(gm, screen, advice, page):
    gm.show_screen(screen)
    assert advice in gm.text_in_view()
    gm.press("F1")
    assert gm.dialog.contents.currentItem().text() == page


def test_the_manual_shows_every_generated_picture_and_each_fits_the_page(gm):
    gm.press("F1")
    manual, shown = gm.dialog, set()
    for row in range(manual.contents.count()):
        manual.contents.setCurrentRow(row)
        for name in re.findall(r'<img src="(.*?)"', manual.page.toHtml()):
            picture = manual.page.loadResource(QTextDocument.ResourceType.ImageResource.value, name)
            assert 0 < picture.width() < manual.page.viewport().width()
            shown.add(name)
    assert shown == {f"pictures/{each.__name__.replace('_', '-')}.png" for each in PICTURES}


def test_the_about_dialog_has_the_version_the_data_folder_and_the_licences(start, tmp_path):
    gm = start()
    gm.menu("about")
    assert all(text in gm.shown_text(gm.dialog) for text in (__version__, str(tmp_path / "campaigns")))
    gm.dialog.licence_choice.setCurrentText("LGPL-3.0")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in gm.dialog.text.toPlainText()

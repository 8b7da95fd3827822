"""Portraits are scaled down on every way in, and one that is too large to read says so."""

import json
from base64 import b64encode

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageReader

from gritkeeper.campaign.files.open import read_campaign
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.writers.json_file import json_pieces
from gritkeeper.printing.templates import inline_image
from gritkeeper.ui.widgets import portraits
from tests.table import grit_profile, run_gritkeeper


def picture(width, height, kind):
    image = QImage(width, height, QImage.Format.Format_RGB32 if width < 4000 else QImage.Format.Format_Grayscale8)
    image.fill("gray")
    buffer = QBuffer()
    image.save(buffer, kind)
    return bytes(buffer.data().data())


def size_of(data):
    return QImage.fromData(data).size().toTuple()


def exported_with(table, tmp_path, **pictures):
    table.add_statblocks(*map(grit_profile, pictures))
    document = json.loads("".join(json_pieces(table.campaign, [table.key(name) for name in pictures])))
    for each in document["statblocks"]:
        each |= {"name": f"New {each['name']}", "portrait": b64encode(pictures[each["name"]]).decode()}
    (tmp_path / "beasts.json").write_text(json.dumps(document))
    return tmp_path / "beasts.json"


def test_a_photograph_of_81_megapixels_is_scaled_as_it_is_read(qapp, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(picture(9000, 9000, "jpg"))
    assert size_of(portraits.portrait_from(tmp_path / "photo.jpg")) == (512, 512)


def test_another_picture_over_qts_limit_is_refused_by_its_size(qapp, tmp_path):
    (tmp_path / "map.png").write_bytes(picture(1500, 1500, "png"))
    limit = QImageReader.allocationLimit()
    QImageReader.setAllocationLimit(8)
    try:
        with pytest.raises(Refusal, match=r"too large, at 1,500 × 1,500 pixels\. Make it smaller than 2 megapixels"):
            portraits.portrait_from(tmp_path / "map.png")
    finally:
        QImageReader.setAllocationLimit(limit)


def test_the_window_scales_imported_portraits_and_keeps_small_ones_as_they_are(gm, tmp_path):
    small = picture(300, 200, "png")
    gm.drop_files(exported_with(gm, tmp_path, Ogre=picture(3000, 2000, "jpg"), Rat=small))
    gm.preview().confirm.click()
    ogre, rat = (gm.campaign.statblocks.portrait(gm.statblock(f"New {n}").profile.portrait) for n in ("Ogre", "Rat"))
    assert (size_of(ogre), rat) == ((512, 341), small)


def test_the_command_scales_them_too_and_reports_one_that_it_cannot_read(qapp, table, tmp_path):
    file = exported_with(table, tmp_path, Ogre=picture(3000, 2000, "jpg"), Rat=b"no picture")
    result = run_gritkeeper(
        "import", file, "--campaign", tmp_path / "new.gritkeeper", QT_QPA_PLATFORM=None, DISPLAY=None
    )
    assert (result.returncode, "New Rat: No portrait, since it cannot be read" in result.stderr) == (0, True)
    campaign = read_campaign(tmp_path / "new.gritkeeper")
    assert size_of(campaign.statblocks.portrait(campaign.statblocks.get(1).profile.portrait)) == (512, 341)
    campaign.close()


def test_one_that_is_already_stored_at_full_size_is_scaled_for_the_screen_and_for_paper(qapp):
    stored = picture(3000, 2000, "jpg")
    assert len(inline_image(stored, 50).source) < len(stored) / 4
    assert portraits.portrait_image(stored).size().toTuple() == (512, 341)

"""Portraits are scaled down however they arrive, and one that is too large to read is refused."""

import json
from base64 import b64encode

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageReader

from gritkeeper.campaign.files.open import read_campaign
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.writers.json_file import json_pieces
from gritkeeper.printing.portraits import portrait_to_show
from gritkeeper.printing.templates import inline_image
from gritkeeper.ui.widgets import portraits
from tests.table import grit_profile, run_gritkeeper


def image_bytes(width, height, file_format):
    pixel_format = QImage.Format.Format_RGB32 if width < 4000 else QImage.Format.Format_Grayscale8  # to save memory
    image = QImage(width, height, pixel_format)
    image.fill("gray")
    buffer = QBuffer()
    image.save(buffer, file_format)
    return bytes(buffer.data().data())


def size_of(data):
    return QImage.fromData(data).size().toTuple()


def export_with_portraits(table, tmp_path, **pictures):
    """Return a JSON export with a statblock called "New <name>" for each picture, which is its portrait."""
    table.add_statblocks(*map(grit_profile, pictures))
    document = json.loads("".join(json_pieces(table.campaign, [table.key(name) for name in pictures])))
    for statblock in document["statblocks"]:
        statblock |= {"name": f"New {statblock['name']}", "portrait": b64encode(pictures[statblock["name"]]).decode()}
    (tmp_path / "beasts.json").write_text(json.dumps(document))
    return tmp_path / "beasts.json"


def test_a_photograph_of_81_megapixels_is_scaled_as_it_is_read(qapp, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(image_bytes(9000, 9000, "jpg"))
    assert size_of(portraits.portrait_from(tmp_path / "photo.jpg")) == (512, 512)


def test_a_png_over_qts_limit_is_refused_by_its_size(qapp, tmp_path):
    (tmp_path / "map.png").write_bytes(image_bytes(1500, 1500, "png"))
    limit = QImageReader.allocationLimit()
    QImageReader.setAllocationLimit(8)
    try:
        with pytest.raises(Refusal, match=r"too large, at 1,500 × 1,500 pixels\. Make it smaller than 2 megapixels"):
            portraits.portrait_from(tmp_path / "map.png")
    finally:
        QImageReader.setAllocationLimit(limit)


def test_the_window_scales_imported_portraits_and_keeps_small_ones_as_they_are(gm, tmp_path):
    small = image_bytes(300, 200, "png")
    gm.drop_files(export_with_portraits(gm, tmp_path, Ogre=image_bytes(3000, 2000, "jpg"), Rat=small))
    gm.preview()
    gm.click_button("Import 2 statblocks")
    ogre, rat = (
        gm.campaign.statblocks.portrait(gm.statblock(name).profile.portrait) for name in ("New Ogre", "New Rat")
    )
    assert (size_of(ogre), rat) == ((512, 341), small)


def test_the_import_command_scales_portraits_and_reports_one_that_it_cannot_read(qapp, table, tmp_path):
    file = export_with_portraits(table, tmp_path, Ogre=image_bytes(3000, 2000, "jpg"), Rat=b"no picture")
    result = run_gritkeeper(
        "import", file, "--campaign", tmp_path / "new.gritkeeper", QT_QPA_PLATFORM=None, DISPLAY=None
    )
    assert (result.returncode, "New Rat: No portrait, since it cannot be read" in result.stderr) == (0, True)
    campaign = read_campaign(tmp_path / "new.gritkeeper")
    assert size_of(campaign.statblocks.portrait(campaign.statblocks.get(1).profile.portrait)) == (512, 341)
    campaign.close()


def test_a_portrait_that_is_already_stored_at_full_size_is_scaled_for_the_screen_and_for_paper(qapp):
    stored = image_bytes(3000, 2000, "jpg")
    assert len(inline_image(stored, 50).source) < len(stored) / 4
    assert size_of(portrait_to_show(stored)) == (512, 341)

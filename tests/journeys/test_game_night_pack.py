"""From three new encounters to one PDF, through the window."""

import pytest

from tests.driver import Gm
from tests.plain_demo import plain_demo
from tests.printing.pack_reading import PackText


@pytest.fixture
def demo(themed_app, qtbot):
    gm = Gm()
    gm.app.show_campaign(plain_demo())
    yield gm
    gm.leave()


def prepare(gm, name, notes, *creatures):
    gm.press("Ctrl+N")
    gm.type(name)
    gm.press("Return")
    for creature in creatures:
        gm.type(creature)
        gm.press("Return")
    gm.click(gm.control("Notes"))
    gm.type(notes)


def test_three_encounters_are_prepared_and_printed_in_one_job(demo, tmp_path):
    demo.press("Ctrl+2")
    prepare(demo, "Airlock", "The door sticks.", "2 drone")
    prepare(demo, "Ducts", "It is dark.", "3 drone", "stalker")
    prepare(demo, "Nest", "She is waiting.", "drone", "hive queen")
    demo.click_button("Print a pack…")
    demo.click_button("Clear")
    for text in ("nest", "airl", "ducts"):
        demo.type(text)
        demo.press("Return")
    demo.press("Alt+Up", "Alt+Up", "Alt+Down")
    demo.wait_until(lambda: demo.dialog.preview.is_ready)
    previewed = demo.dialog.preview.pageCount()
    demo.press("Ctrl+S")
    demo.name_the_file(tmp_path / "tonight")

    pack = PackText(tmp_path / "tonight.pdf")
    assert (len(pack.pages), pack.wrong_pages()) == (previewed, [])
    encounters = pack.contents["Encounters"]
    assert [line for line, _ in encounters] == ["1. Nest", "2. Ducts", "3. Airlock"]
    statblocks = dict(pack.contents["Statblocks"])
    assert list(statblocks)[:3] == ["Drone In Nest, Ducts and Airlock", "Hive Queen In Nest", "Vent Stalker In Ducts"]
    assert "Vex In the party" in statblocks
    for (_, page), notes in zip(encounters, ("She is waiting.", "It is dark.", "The door sticks."), strict=True):
        assert notes in pack.page(page)
        assert f"Mook Statblock on page {statblocks['Drone In Nest, Ducts and Airlock']}" in pack.page(page)
    assert " ".join(page for page in pack.pages if page.endswith("Statblocks")).count("Drone ENEMY") == 1
    assert " ".join(pack.pages).count("A HIT IN GRIT") == 1

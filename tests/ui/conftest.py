import pytest

from gritkeeper.campaign.opening import kept_in, unsaved_campaign
from gritkeeper.scenario.demo import demo_campaign
from tests.gm import Gm


@pytest.fixture
def gm(dressed, qtbot, tmp_path):
    """The window on an empty fight in a real file. qtbot makes an exception in a slot fail the test."""
    gm = Gm()
    gm.desk.show(kept_in(tmp_path, unsaved_campaign("Test"), "Test"))
    gm.settle()
    yield gm
    gm.leave()


@pytest.fixture
def demo(gm):
    """Round 3 of the demo: it is Orla's turn, and the Hive Queen is selected."""
    gm.desk.show(demo_campaign())
    gm.settle()
    return gm

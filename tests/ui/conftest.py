import pytest

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.settings.user_dirs import UserDirs
from tests.gm import Gm


@pytest.fixture
def gm(dressed, qtbot, tmp_path):
    """The window on an empty fight in a real file. qtbot makes an exception in a slot fail the test."""
    gm = Gm()
    gm.app.show_campaign(save_new_in(tmp_path, unsaved_campaign("Test"), "Test"))
    gm.settle()
    yield gm
    gm.leave()


@pytest.fixture
def demo(gm):
    """Round 3 of the demo: it is Orla's turn, and the Hive Queen is selected."""
    gm.app.show_campaign(demo_campaign())
    gm.settle()
    return gm


@pytest.fixture
def start(dressed, qtbot, tmp_path):
    """Starts the app anew on one user's folders."""
    running = []

    def start(file=None):
        if running:
            running.pop().leave()
        gm = Gm(UserDirs(tmp_path / "campaigns", tmp_path / "settings.ini"))
        gm.app.open_at_start(file)
        gm.settle()
        running.append(gm)
        return gm

    yield start
    running.pop().leave()

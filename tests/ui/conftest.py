import pytest

from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.settings.user_dirs import UserDirs
from tests.driver import Gm


@pytest.fixture
def gm(themed_app, qtbot, request):
    """The window on an empty fight in a real file. qtbot makes an exception in a slot fail the test."""
    gm = Gm()
    gm.app.show_campaign(
        demo_campaign() if "demo" in request.fixturenames else request.getfixturevalue("empty_campaign")
    )
    gm.settle()
    yield gm
    gm.leave()


@pytest.fixture
def demo(gm):
    """The same window on round 3 of the demo: it is Orla's turn, and the Hive Queen is selected."""
    return gm


@pytest.fixture
def start(themed_app, qtbot, tmp_path):
    """A function that starts the app, or restarts it, always with the same user's folders."""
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

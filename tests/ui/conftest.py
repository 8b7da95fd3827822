from contextlib import closing

import pytest

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.connection import Connection
from gritkeeper.ui.settings.user_dirs import UserDirs
from tests.driver import Gm
from tests.plain_demo import plain_demo


@pytest.fixture(scope="session")
def demo_database():
    with closing(plain_demo()) as campaign:
        return campaign.connection._sqlite.serialize()


@pytest.fixture
def demo_copy(demo_database):
    """The plain demo campaign, in memory. Copying it is much quicker than playing its five fights again."""
    connection = Connection(None)
    connection._sqlite.deserialize(demo_database)
    connection.configure()
    return Campaign(CampaignFile(connection))


@pytest.fixture
def gm(themed_app, qtbot, request):
    """The window on an empty fight in a real file. qtbot makes an exception in a slot fail the test."""
    gm = Gm()
    gm.app.show_campaign(request.getfixturevalue("demo_copy" if "demo" in request.fixturenames else "empty_campaign"))
    gm.settle()
    yield gm
    gm.leave()


@pytest.fixture
def demo(gm):
    """The same window on round 3 of the plain demo: it is Orla's turn, and the Hive Queen is selected."""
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

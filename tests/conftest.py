import gc
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from gritkeeper.campaign.files.open import open_campaign, save_new_in, unsaved_campaign
from gritkeeper.rulesets import CLASS_PATHS
from tests.table import Table

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Keep the garbage collector from going through every imported module again and again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def temporary_home(tmp_path, monkeypatch):
    """No test may touch the real user's campaigns or settings."""
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def candles(monkeypatch):
    """Add the toy ruleset to the built-in ones. Ask for this before any fixture that makes a campaign."""
    monkeypatch.setitem(CLASS_PATHS, "candles", "tests.toy:Candles")


@pytest.fixture(scope="session")
def empty_campaign_file(tmp_path_factory):
    with closing(save_new_in(tmp_path_factory.mktemp("template"), unsaved_campaign("Test"), "Test")) as campaign:
        return campaign.path


@pytest.fixture
def empty_campaign(empty_campaign_file, tmp_path):
    """A new campaign in a real file. Copying one is much quicker than making one."""
    return open_campaign(Path(shutil.copy(empty_campaign_file, tmp_path)), backups_in=tmp_path)


@pytest.fixture
def table(empty_campaign):
    """An empty fight, with no window."""
    table = Table(empty_campaign)
    yield table
    table.campaign.close()


@pytest.fixture(scope="session")
def themed_app(qapp):
    from gritkeeper.ui.widgets.theme import init_theme

    init_theme(qapp)
    return qapp

import os

import pytest
from hypothesis import settings

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.rulesets import CLASS_PATHS
from tests.table import Table

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test may touch the real user's campaigns or settings."""
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def candles(monkeypatch):
    """Lists the toy ruleset. Ask for this before any fixture that makes a campaign."""
    monkeypatch.setitem(CLASS_PATHS, "candles", "tests.toy:Candles")


@pytest.fixture
def table(tmp_path):
    """An empty fight in a real file."""
    table = Table(save_new_in(tmp_path, unsaved_campaign("Test"), "Test"))
    yield table
    table.campaign.close()


@pytest.fixture(scope="session")
def dressed(qapp):
    from gritkeeper.ui.widgets.theme import init_theme

    init_theme(qapp)
    return qapp

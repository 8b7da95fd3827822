"""The window keeps painting while a screen is first imported and a large bestiary is first read."""

import gc
import sys
from importlib import import_module

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from shiboken6 import isValid

from gritkeeper.campaign.long_work import LONG, Work
from gritkeeper.ui.tasks import imports, progress
from tests.table import grit_profile


@pytest.fixture
def slow_package(tmp_path, monkeypatch):
    """A package that has a pause due before each of its modules. The second module fails."""
    (tmp_path / "slow").mkdir()
    for name, text in {"__init__": "", "first": "", "second": "1 / 0"}.items():
        (tmp_path / "slow" / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(imports, "_SLOW_PACKAGES", ("slow.",))
    monkeypatch.setattr(progress, "_UPDATE_SECONDS", -1)
    yield
    for name in ("slow", "slow.first"):
        del sys.modules[name]


def test_events_are_handled_between_modules_and_a_failure_leaves_nothing_behind(themed_app, slow_package):
    seen, finders = [], list(sys.meta_path)
    QTimer.singleShot(0, themed_app, lambda: seen.append(("slow" in sys.modules, "slow.first" in sys.modules)))

    def import_both():
        with imports.slow_imports():
            import_module("slow.first")
            import_module("slow.second")

    with pytest.raises(ZeroDivisionError):
        import_both()
    assert seen == [(True, False)]
    assert (sys.meta_path, gc.isenabled(), QGuiApplication.overrideCursor()) == (finders, True, None)


def test_a_statblock_that_is_saved_while_the_bestiary_is_first_read_is_listed(table):
    table.add_statblocks(*(grit_profile(f"Beast {number}") for number in range(LONG + 1)))
    table.reopen()
    latecomers = [grit_profile("Latecomer")]

    def show_progress(_fraction):
        if latecomers:
            table.add_statblocks(latecomers.pop())
        return False

    table.campaign.statblocks.load(Work(show_progress))
    assert (latecomers, len(table.bestiary), table.bestiary[-1]) == ([], LONG + 2, "Latecomer")


def test_the_palette_outlives_the_first_opening_of_the_screen_that_it_leads_to(gm):
    gm.press("Ctrl+K")
    palette, was_alive = gm.dialog, []
    gm.menu_action("show_party").triggered.connect(lambda: was_alive.append(isValid(palette)))
    gm.enter("party")
    assert (gm.app.current_screen.name, was_alive) == ("party", [True])
    gm.wait_until(lambda: not isValid(palette), 5)

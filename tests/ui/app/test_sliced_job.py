"""A job that runs in slices between the window's events."""

import pytest
from PySide6.QtCore import QObject

from gritkeeper.domain.values import Refusal
from gritkeeper.ui.tasks import sliced_job


@pytest.fixture
def job(qapp, monkeypatch):
    monkeypatch.setattr(sliced_job, "_SLICE_SECONDS", 0)
    parent = QObject()
    job = sliced_job.SlicedJob(parent)
    job.heard = []
    for name in ("progressed", "finished", "failed"):
        getattr(job, name).connect(lambda value, name=name: job.heard.append((name, value)))
    yield job
    job.stop()


def steps(last_step):
    yield 0.5
    return last_step()


def refuse():
    raise Refusal("No.")


@pytest.mark.parametrize(("last_step", "end"), [(lambda: 7, ("finished", 7)), (refuse, ("failed", "No."))])
def test_it_reports_its_progress_and_its_end(job, qtbot, last_step, end):
    job.start(steps(last_step))
    assert job.heard == []
    qtbot.waitUntil(lambda: not job.is_running)
    assert job.heard == [("progressed", 0.5), end]


def test_steps_that_lead_to_another_start_give_no_result(job, qtbot):
    job.start(steps(lambda: job.start(steps(lambda: "new"))))
    qtbot.waitUntil(lambda: not job.is_running)
    assert [value for name, value in job.heard if name == "finished"] == ["new"]

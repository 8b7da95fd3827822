"""Cancelling jobs in the worker process. They are standard-library functions, so that the worker can unpickle them."""

import itertools
import time
from functools import partial

import pytest
from PySide6.QtCore import QObject

from gritkeeper.ui.tasks import process_task
from gritkeeper.ui.tasks.process_task import ProcessTask

TIMEOUT_MS = 60_000


@pytest.fixture
def task(qapp):
    parent = QObject()
    task = ProcessTask(parent)
    yield task
    task.close()


def test_a_new_job_cancels_the_running_one_and_reuses_its_process(task, qtbot, monkeypatch):
    monkeypatch.setattr(process_task, "_CANCEL_SECONDS", 60)
    first, second = [], []
    task.start(itertools.count, first.append, first.append)
    qtbot.waitUntil(lambda: bool(first), timeout=TIMEOUT_MS)
    worker, count = task.worker, len(first)
    task.start(partial(iter, ["a", None, "b"]), second.append, second.append)
    qtbot.waitUntil(lambda: not task.is_busy, timeout=TIMEOUT_MS)
    assert (first, second, task.worker) == (list(range(count)), ["a", "b", True], worker)


def test_a_job_that_does_not_stop_is_killed_and_the_next_one_runs(task, qtbot, monkeypatch):
    monkeypatch.setattr(process_task, "_CANCEL_SECONDS", 0.05)
    stuck, results = [], []
    task.start(partial(itertools.chain, ["started"], map(time.sleep, [600])), stuck.append, stuck.append)
    qtbot.waitUntil(lambda: bool(stuck), timeout=TIMEOUT_MS)
    task.start(partial(iter, ["a"]), results.append, results.append)
    qtbot.waitUntil(lambda: not task.is_busy, timeout=TIMEOUT_MS)
    assert (stuck, results) == (["started"], ["a", True])


def test_a_worker_that_is_warmed_up_has_imported_its_module_and_takes_the_first_job(qapp, qtbot):
    task, results = ProcessTask(None, preload="colorsys"), []
    task.warm_up()
    worker = task.worker
    task.start(partial(map, eval, ["'colorsys' in __import__('sys').modules"]), results.append, results.append)
    qtbot.waitUntil(lambda: not task.is_busy, timeout=TIMEOUT_MS)
    assert (results, task.worker) == ([True, True], worker)
    task.close()

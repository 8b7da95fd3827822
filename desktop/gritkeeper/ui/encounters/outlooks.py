"""Forecasts the listed encounters in the background, and remembers each answer.

An answer is kept under a digest of the fight and the rules, so it cannot go stale. A change to the campaign only
forgets which digest an encounter has. If the encounter turns out to be the same, its answer is back with no forecast.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from time import monotonic

from PySide6.QtCore import QObject, Signal

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.fight.records import records_of
from gritkeeper.forecast import jobs
from gritkeeper.forecast.jobs import WORKER_DIED, Refused
from gritkeeper.forecast.report.outlook import Outlook
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.timers import single_shot

Answer = Outlook | Refused

_PAUSE_MS = 300  # after the GM's last edit, before a forecast starts
_SLICE_SECONDS = 0.01  # of reading encounters, before the window handles its events again
_MAX_READ_AT_ONCE = 50  # combatants
_MAX_UNUSED_ANSWERS = 1000
_NOTHING_TO_FORECAST = b""  # in place of a digest


class Outlooks(QObject):
    """It works only between `start` and `stop`. At other times a change to the campaign costs it next to nothing."""

    changed = Signal()

    def __init__(
        self, parent: QObject, campaign: Campaign, task: ProcessTask, wanted: Callable[[], tuple[list[int], list[int]]]
    ) -> None:
        """`wanted` returns the ids of the encounters that are in view, and those of the others."""
        super().__init__(parent)
        self._campaign, self._task, self._wanted = campaign, task, wanted
        self._digests: dict[int, bytes] = {}  # by encounter
        self._answers: dict[bytes, Answer] = {}  # by digest
        self._finished: set[bytes] = set()
        self._running: bytes | None = None
        self._last_read: tuple[bytes, ForecastRequest] | None = None
        self._half_read: dict[int, ForecastRequest] = {}  # at most one encounter, which has no digest yet
        self._rules_json: str | None = None
        self._is_started = False
        self._pause, self._next_slice = single_shot(self, _PAUSE_MS, self._work), single_shot(self, 0, self._work)
        subscribe(self, campaign.encounter_changed, self._on_encounter_changed)
        subscribe(self, campaign.history.changed, self._on_campaign_changed)

    @property
    def is_busy(self) -> bool:
        return self._running is not None or self._pause.isActive() or self._next_slice.isActive()

    def answer_for(self, id_: int) -> Answer | None:
        return self._answers.get(self._digests.get(id_, _NOTHING_TO_FORECAST))

    def start(self) -> None:
        """Show the remembered answers at once, and start the forecasts after a pause."""
        self._is_started = True
        self._pause.start()
        self._next_slice.start()

    def refresh(self) -> None:
        """Call this when other encounters have come into view."""
        if self._is_started:
            self._next_slice.start()

    def stop(self) -> None:
        self._pause.stop()
        self._next_slice.stop()
        if self._running is not None:
            self._task.cancel()
        self._is_started, self._running, self._last_read, self._half_read = False, None, None, {}
        for digest in [digest for digest, answer in self._answers.items() if answer == WORKER_DIED]:
            self._forget_answer(digest)  # there may be more memory next time

    def _on_encounter_changed(self, encounter: Encounter, update: Update) -> None:
        self._digests.pop(encounter.id, None)
        self._after_change()

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        if self._is_started and not (change.keys or change.rules_changed):  # an encounter came or went
            listed = self._campaign.encounter_summaries()
            self._digests = {id_: digest for id_, digest in self._digests.items() if id_ in listed}
        else:
            self._digests, self._rules_json = {}, None
        self._after_change()

    def _after_change(self) -> None:
        self._half_read = {}
        if self._is_started:
            self.start()
            self.changed.emit()

    def _work(self) -> None:
        """Read encounters for a moment, and then run the most urgent forecast."""
        deadline = monotonic() + _SLICE_SECONDS
        in_view, others = self._wanted()
        for ids in (in_view, others):
            for id_ in ids:
                if id_ not in self._digests:
                    if monotonic() > deadline or not self._read(id_):
                        self._next_slice.start()
                        return
                    self.changed.emit()
                if ids is others and self._lacks_first_answer(id_):
                    break
            if self._pause.isActive():
                return
            # Each gets a first answer before any that is near a threshold gets the many fights that settle it.
            open_ids = [id_ for id_ in ids if self._is_open(id_)]
            if open_ids:
                self._run(next(filter(self._lacks_first_answer, open_ids), open_ids[0]))
                return

    def _is_open(self, id_: int) -> bool:
        digest = self._digests.get(id_, _NOTHING_TO_FORECAST)
        return digest != _NOTHING_TO_FORECAST and digest not in self._finished

    def _lacks_first_answer(self, id_: int) -> bool:
        answer = self.answer_for(id_)
        return self._is_open(id_) and not (isinstance(answer, Outlook) and answer.fights >= FIRST_BATCH_SIZE)

    def _read(self, id_: int) -> bool:
        """Return whether the encounter now has its digest. A large one takes two calls, the first of which loads it."""
        request, self._half_read, self._last_read = self._half_read.get(id_), {}, None
        if request is None:
            with suppress(StorageError):  # the GM is told on selecting it
                encounter = self._campaign.get_encounter(id_)
                request = ForecastRequest(encounter.fight, encounter.rules)
                if len(request.fight.profiles) > _MAX_READ_AT_ONCE:
                    self._half_read = {id_: request}
                    return False
        self._digests[id_] = _NOTHING_TO_FORECAST
        if request and request.has_both_sides:
            self._rules_json = self._rules_json or request.rules.model_dump_json()
            records = [record for record in records_of(request.fight) if record.kind != "heading"]  # its name and notes
            self._digests[id_] = blake2b((json.dumps(records) + self._rules_json).encode(), digest_size=16).digest()
            self._last_read = self._digests[id_], request
        return True

    def _run(self, id_: int) -> None:
        if self._digests[id_] == self._running:
            return
        if self._last_read is None or self._last_read[0] != self._digests[id_]:
            self._read(id_)
            self._next_slice.start()  # to read and to send a large fight would be too much for one slice
            return
        self._running, request = self._last_read
        on_answer, on_finished = partial(self._on_answer, self._running), partial(self._on_finished, self._running)
        self._task.start(partial(jobs.outlooks, request), on_answer, on_finished)

    def _on_answer(self, digest: bytes, answer: Answer) -> None:
        known = self._answers.get(digest)
        if isinstance(answer, Outlook) and isinstance(known, Outlook) and answer.fights <= known.fights:
            return  # the forecast was interrupted, and has started over
        self._answers[digest] = answer
        self.changed.emit()
        if isinstance(answer, Outlook) and not answer.is_settled:
            self._next_slice.start()

    def _on_finished(self, digest: bytes, completed: bool) -> None:
        answer = self._answers.get(digest, WORKER_DIED)
        if completed and isinstance(answer, Outlook):  # the Forecast screen would get no further either
            answer = answer._replace(is_settled=True)
        self._answers[digest], self._running = answer, None
        self._finished.add(digest)
        if len(self._answers) > len(self._digests) + _MAX_UNUSED_ANSWERS:
            for unused in self._answers.keys() - set(self._digests.values()):
                self._forget_answer(unused)
        self.changed.emit()
        self._next_slice.start()

    def _forget_answer(self, digest: bytes) -> None:
        del self._answers[digest]
        self._finished.discard(digest)

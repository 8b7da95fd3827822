"""The forecast in one sentence, which the Encounters screen shows while an encounter is being built."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.forecast import jobs
from gritkeeper.forecast.jobs import WORKER_DIED, Refused
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.results import SimulationResult
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.labels import label, set_style_property, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import single_shot

_PAUSE_MS = 300


class ForecastPreview(QWidget):
    def __init__(self, task: ProcessTask, details_button: QPushButton) -> None:
        super().__init__()
        self._task = task
        self._request: ForecastRequest | None = None
        self.sentence = shrinkable(label(face=font(14)))
        row = hbox(Stretch(self.sentence), details_button, margins=(12, 7))
        self.setLayout(hbox(container(row, "proposal")))
        self._pause = single_shot(self, _PAUSE_MS, self._start)

    def show_scene(self, scene: Scene) -> None:
        fight, request = scene.fight, ForecastRequest(scene.fight, scene.rules)
        sides = {profile.side for profile in fight.profiles.values()}
        has_two_sides = any(side.is_enemy for side in sides) and any(side.is_friendly for side in sides)
        self.setVisible(has_two_sides and not fight.turn.ended)
        if self.isHidden():
            self.stop()
        elif request != self._request:
            self.stop()
            self._request = request
            self._show_text("Working out the forecast…", "muted")
            self._pause.start()

    def stop(self) -> None:
        self._pause.stop()
        self._task.cancel()
        self._request = None

    def _start(self) -> None:
        assert self._request is not None
        self._task.start(partial(jobs.simulate, self._request, FIRST_BATCH_SIZE), self._on_result, self._on_finished)

    def _on_finished(self, completed: bool) -> None:
        if not completed:
            self._on_result(WORKER_DIED)

    def _on_result(self, result: SimulationResult | Refused) -> None:
        if isinstance(result, Refused):
            self._show_text(result.reason, "muted")
        else:
            self._show_text(" ".join([summary.describe_simulation(result), *result.warnings[:1]]), "text")

    def _show_text(self, text: str, colour: str) -> None:
        self.sentence.setText(text)
        set_style_property(self.sentence, "tint", colour)

"""The encounter builder's one sentence."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.forecast import jobs
from gritkeeper.forecast.jobs import WORKER_DIED, Refused
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.results import SimulationResult
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.basic import container, hbox, label, restyle, shrinkable
from gritkeeper.ui.widgets.theme import font

_PAUSE_MS = 300


class Glance(QWidget):
    def __init__(self, task: ProcessTask, more: QPushButton) -> None:
        super().__init__()
        self._task = task
        self._question: ForecastRequest | None = None
        self.sentence = shrinkable(label(face=font(14)))
        self.setLayout(hbox(container(row := hbox(self.sentence, more, margins=(12, 7)), "proposal")))
        row.setStretch(0, 1)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._ask)

    def follow(self, scene: Scene) -> None:
        fight, question = scene.fight, ForecastRequest(scene.fight, scene.rules)
        has_two_sides = len({profile.side.is_enemy for profile in fight.profiles.values()}) == 2
        self.setVisible(has_two_sides and not fight.turn.ended)
        if self.isHidden():
            self.stop()
        elif question != self._question:
            self.stop()
            self._question = question
            self.sentence.setText("Working out the forecast…")
            restyle(self.sentence, "tint", "muted")
            self._pause.start()

    def stop(self) -> None:
        self._pause.stop()
        self._task.cancel()
        self._question = None

    def _ask(self) -> None:
        assert self._question is not None
        self._task.start(partial(jobs.simulate, self._question, FIRST_BATCH_SIZE), self._take, self._on_finished)

    def _on_finished(self, completed: bool) -> None:
        if not completed:
            self._take(WORKER_DIED)

    def _take(self, found: SimulationResult | Refused) -> None:
        is_refused = isinstance(found, Refused)
        said = (
            [found.reason] if isinstance(found, Refused) else [summary.describe_simulation(found), *found.warnings[:1]]
        )
        self.sentence.setText(" ".join(said))
        restyle(self.sentence, "tint", "muted" if is_refused else "text")

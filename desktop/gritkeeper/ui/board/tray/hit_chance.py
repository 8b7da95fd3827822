"""Works out the chances of attacks against the selected combatant, for the tray's chips and the inspector's cards.

The usual dice take a few milliseconds, so they are worked out on the window's thread, in short slices. Only larger
ones start a worker process. A thread would not do: it would compete with every repaint for Python's lock.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from time import monotonic

from PySide6.QtCore import QObject, Signal

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.fight.state import COMBATANT_ATTRIBUTES, Fight
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.timers import single_shot

NO_CHANCE = "", ""
_IN_WORKER = "…", "Its chance is being worked out"
_DELAY_MS = 200  # so that working out the chances slows neither a hit nor the start
_SLICE_SECONDS = 0.008


@dataclass
class _Question:
    by: int
    attack: Attack
    who: int
    texts: tuple[str, str] | None = None


def _with_only(fight: Fight, *ids: int) -> Fight:
    """Return the fight with the records of only these combatants, which is far quicker to send than 500."""
    fight = replace(fight)
    for name in COMBATANT_ATTRIBUTES:
        records = getattr(fight, name)
        setattr(fight, name, {who: records[who] for who in ids if who in records})
    return fight


class HitChances(QObject):
    changed = Signal()  # whoever shows chances must call `texts_for` again

    def __init__(self, parent: QObject, scene: Scene, builder: ActionBuilder) -> None:
        super().__init__(parent)
        self._scene, self._builder = scene, builder
        self._target: int | None = None
        self._inputs: tuple[object, ...] = ()  # what the questions are about; any change drops them and their answers
        self._questions: list[_Question] = []
        self._for_window, self._for_worker = deque[_Question](), deque[_Question]()
        self._steps: Iterator[None] | None = None
        self.task = ProcessTask(self)
        self._delay = single_shot(self, _DELAY_MS, self.changed.emit)
        self._next_slice = single_shot(self, 0, self._run_slice)

    def set_target(self, target: int | None) -> None:
        """Give the chances against the target shortly, unless the hit has a mark other than its attacker or type."""
        scene, builder, marks = self._scene, self._builder, self._builder.marks
        is_marked = marks.half or marks.heal or marks.temp or marks.direct or marks.inputs or builder.halved_targets
        target = None if is_marked else target
        # The two objects are kept, so that no later ones can have their ids.
        inputs = (id(scene.fight), id(scene.rulesets), builder.attacker, target, scene.fight, scene.rulesets)
        if inputs[:4] != self._inputs[:4]:
            self._inputs, self._target = inputs, target
            self._drop_questions()
            self._delay.start()
            self.changed.emit()

    def texts_for(self, by: int | None, attack: Attack) -> tuple[str, str] | None:
        """Return a brief text and a full one. If they are not known yet, return None, and signal when they are."""
        if self._delay.isActive():
            return None
        profiles, who = self._scene.fight.profiles, self._target
        if by not in profiles or who not in profiles or not (by and who and attack.is_offensive):
            return NO_CHANCE
        side, other_side = profiles[by].side, profiles[who].side
        if not (side.opposes(other_side) or side.is_hazard):
            return NO_CHANCE
        question = next((each for each in self._questions if (each.by, each.attack) == (by, attack)), None)
        if question is None:
            question = _Question(by, attack, who)
            self._questions.append(question)
            self._for_window.append(question)
            self._next_slice.start()
        return question.texts

    def close(self) -> None:
        """Stop all work, and end the worker process if there is one."""
        self._target = None
        self._delay.stop()
        self._drop_questions()
        self.task.close()

    def _drop_questions(self) -> None:
        self._next_slice.stop()
        self.task.cancel()
        self._steps = None
        for questions in (self._questions, self._for_window, self._for_worker):
            questions.clear()

    def _run_slice(self) -> None:
        deadline = monotonic() + _SLICE_SECONDS
        steps, self._steps = self._steps or self._answer_quickly(), None
        if any(monotonic() > deadline for _ in steps):
            self._steps = steps
            self._next_slice.start()

    def _answer_quickly(self) -> Iterator[None]:
        import_module("gritkeeper.dice.odds")  # these two are late for a quicker start, and apart for shorter stalls
        yield None
        from gritkeeper.forecast.hit_chance import TooSlowError, quick_steps

        while self._for_window:
            yield None
            question, texts = self._for_window.popleft(), NO_CHANCE
            try:
                for step in quick_steps(
                    self._scene.fight, self._scene.rulesets, question.by, question.attack, question.who
                ):
                    texts = step or texts
                    yield None
            except TooSlowError:
                texts = _IN_WORKER
                self._for_worker.append(question)
            self._answer(question, texts)
        yield None
        self._send_next()

    def _answer(self, question: _Question, texts: tuple[str, str]) -> None:
        question.texts = texts
        self.changed.emit()

    def _send_next(self) -> None:
        from gritkeeper.forecast.hit_chance import full_steps

        if self._for_worker and not self.task.is_busy:
            question = self._for_worker.popleft()
            fight = _with_only(self._scene.fight, question.by, question.who)
            job = partial(full_steps, fight, self._scene.rules, question.by, question.attack, question.who)
            self.task.start(job, partial(self._answer, question), partial(self._on_finished, question))

    def _on_finished(self, question: _Question, _completed: bool) -> None:
        if question.texts == _IN_WORKER:
            self._answer(question, NO_CHANCE)
        self._send_next()

"""A field of the roll prompt's grid that answers one target's question, such as the band of its defence roll."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QButtonGroup, QWidget

from gritkeeper.domain.ruleset.prompts import Plan, PromptField
from gritkeeper.domain.values import Inputs
from gritkeeper.ui.board.hit.roll_field import RollField
from gritkeeper.ui.forms.editors import Editor, choice_editor
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.layouts import hbox
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, pen


class _AnswerButtons(QWidget):
    """A numbered button for each answer. The row takes the focus as a whole, and a digit picks from it."""

    picked_by_key = Signal()

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self._labels, self.group = labels, QButtonGroup(self)
        for index, text in enumerate(labels):
            answer = button(f"{index + 1}  {text}", self.setFocus, "small")
            answer.setCheckable(True)
            answer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.group.addButton(answer, index)
        self.setLayout(hbox(*self.group.buttons(), gap=3, margins=(3, 3)))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def read(self) -> str | None:
        return None if self.group.checkedId() < 0 else self._labels[self.group.checkedId()]

    def write(self, text: str) -> None:
        self.group.button(self._labels.index(text)).setChecked(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal() and 1 <= int(event.text()) <= len(self._labels) and not event.isAutoRepeat():
            self.write(self._labels[int(event.text()) - 1])
            self.picked_by_key.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(ANTIALIASING)
                draw_box(painter, self.rect(), None, 7, pen("armor"))


class AnswerField(RollField):
    """It is a row of buttons, or a list if one of the answers is the default."""

    picked_by_key = Signal()

    def __init__(self, plan: Plan) -> None:
        self._answers = {text: answer for text, answer in plan.answers.items() if answer.allowed}
        default = next((text for text, answer in self._answers.items() if answer.is_default), None)
        super().__init__(PromptField(("answer",), plan.question, "choice", default, rolled_by="target"))

    @property
    def _default(self) -> None:
        return None

    def _make_editor(self, spec: PromptField) -> Editor:
        if spec.initial:
            return replace(choice_editor(spec.label, {text: text for text in self._answers}), captioned=False)
        row = _AnswerButtons(list(self._answers))
        row.picked_by_key.connect(self.picked_by_key)
        return Editor(row, row.read, row.write, row.group.idToggled, 0, captioned=False)

    @property
    def inputs(self) -> Inputs:
        return self._answers[self.value].inputs if isinstance(self.value, str) else {}

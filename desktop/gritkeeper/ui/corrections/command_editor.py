"""The inputs of one command, to be changed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command
from gritkeeper.ui.forms.editors import Editor
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.widgets.basic import Choice, button, caption, hbox, vbox


class Target(QWidget):
    """One of those whom it is done to."""

    changed = Signal()

    def __init__(self, scene: Scene, who: int) -> None:
        super().__init__()
        self._scene, self._lineup = scene, scene.fight.lineup
        self.choice = Choice()
        self.choice.setAccessibleName("Target")
        self.choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.addItems([scene.fight.profiles[each].name for each in self._lineup])
        self.choice.setCurrentIndex(self._lineup.index(who))
        self.choice.currentIndexChanged.connect(self.retarget)
        self.remover = button("Remove", look="link")
        self.row = hbox(self.choice, self.remover)
        self.row.setStretchFactor(self.choice, 1)
        self.page = vbox(self.row, gap=0)
        self.setLayout(self.page)

    @property
    def who(self) -> int:
        return self._lineup[self.choice.currentIndex()]

    def stops(self) -> list[QWidget]:
        """For Tab."""
        return [self.choice, self.remover]

    def retarget(self) -> None:
        self.changed.emit()


class CommandEditor(QWidget):
    """A form, and the targets if it has any. `make` is given the form's answer, and may refuse."""

    changed = Signal()

    def __init__(
        self,
        form: Form[Any] | None,
        make: Callable[[Any, Sequence[Any]], Command],
        targets: Sequence[Target] = (),
        another: Callable[[Sequence[Any]], Target] | None = None,
    ) -> None:
        super().__init__()
        self.form, self._make, self._another = form, make, another
        self.targets: list[Target] = []
        self._rows = vbox(gap=6)
        self.adder = button("Add a target", self._add_another, "link")
        whom = [hbox(caption("On"), None, *[self.adder] * bool(another)), self._rows] if targets else []
        self.setLayout(vbox(*([form] if form else []), *whom, gap=4))
        if form:
            form.changed.connect(self.changed)
            form.word_settled.connect(self.changed)
        for target in targets:
            self._add(target)

    def editor(self, *path: str) -> Editor:
        """Of the first form that has one."""
        return next(form.editor(*path) for form in self.forms() if form.has(*path))

    def forms(self) -> list[Form[Any]]:
        return list(self.findChildren(Form))

    def stops(self) -> list[QWidget]:
        own = self.form.in_tab_order() if self.form else []
        adder = [self.adder] * self.isAncestorOf(self.adder)
        return [*own, *(stop for target in self.targets for stop in target.stops()), *adder]

    def command(self, complaining: bool = False) -> Command | None:
        """None while a field is wrong."""
        if not all(form.validated() if complaining else form.as_it_stands() for form in self.forms()):
            return None
        return self._make(self.form and self.form.as_it_stands(), self.targets)

    def _add_another(self) -> None:
        assert self._another is not None
        self._add(target := self._another(self.targets))
        target.choice.setFocus()

    def _add(self, target: Target) -> None:
        self.targets.append(target)
        self._rows.addWidget(target)
        target.show()
        target.changed.connect(self.changed)
        target.remover.clicked.connect(partial(self._remove, target))
        self._recount()

    def _remove(self, target: Target) -> None:
        self.targets.remove(target)
        target.setParent(None)
        target.deleteLater()
        self._recount()

    def _recount(self) -> None:
        for target in self.targets:
            target.remover.setVisible(len(self.targets) > 1)
        self.changed.emit()


def untaken(scene: Scene, targets: Sequence[Target]) -> int:
    """The next in the order after the last of them, who is not yet among them."""
    lineup, taken = scene.fight.lineup, [target.who for target in targets]
    after = lineup.index(taken[-1])
    return next((who for who in lineup[after:] + lineup if who not in taken), taken[-1])
